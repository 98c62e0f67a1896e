package sessions

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Verified lists the sessions whose hash chains hold.
type Verified struct {
	Count int `json:"count"`
	Selection
}

// Verify recomputes the hashes of the named sessions, or of all. A break is an error that
// names each session and thought concerned.
func (l *Library) Verify(ctx context.Context, keysOrIDs []string) (Verified, error) {
	selection, err := l.Select(ctx, keysOrIDs)
	if err != nil {
		return Verified{}, err
	}
	var altered []string
	for _, session := range selection.Sessions {
		problem, err := l.Alteration(ctx, session)
		if err != nil {
			return Verified{}, err
		}
		if problem != "" {
			altered = append(altered, problem)
		}
	}
	if len(altered) > 0 {
		err = casefile.Errorf(casefile.Internal, "%d of %d sessions have been altered:\n%s",
			len(altered), len(selection.Sessions), strings.Join(altered, "\n"))
	}
	return Verified{Count: len(selection.Sessions), Selection: selection}, err
}

// Alteration describes the break in a session's hashes, or returns "" if they hold.
func (l *Library) Alteration(ctx context.Context, session casefile.Session) (string, error) {
	problem, err := l.Store.VerifySession(ctx, owner(ctx), session.ID)
	if err != nil || problem == "" {
		return "", err
	}
	return fmt.Sprintf("%s (%s): %s", session.Key, session.ID, problem), nil
}

// Deletion counts the sessions removed.
type Deletion struct {
	Deleted int `json:"deleted"`
	casefile.Notes
}

func (l *Library) deletion(count int, notes casefile.Notes) Deletion {
	if l.Archive != nil && count > 0 {
		notes.Warn("Encrypted copies on the chain cannot be deleted.")
	}
	return Deletion{Deleted: count, Notes: notes}
}

// Delete removes the named sessions, or all of them when none is named. If one is
// unknown, none is removed.
func (l *Library) Delete(ctx context.Context, keysOrIDs []string) (Deletion, error) {
	selection, err := l.Select(ctx, keysOrIDs)
	if err != nil {
		return Deletion{}, err
	}
	ids := make([]string, len(selection.Sessions))
	for i, session := range selection.Sessions {
		ids[i] = session.ID
	}
	count, err := l.Store.DeleteSessions(ctx, owner(ctx), ids)
	return l.deletion(count, selection.Notes), err
}

// Prune removes the sessions that have had no thought for age.
func (l *Library) Prune(ctx context.Context, age time.Duration) (Deletion, error) {
	if err := l.Store.OnDisk(); err != nil {
		return Deletion{}, err
	}
	var notes casefile.Notes
	l.refreshOrWarn(ctx, &notes)
	count, err := l.Store.PruneSessions(ctx, owner(ctx), l.Now().Add(-age))
	return l.deletion(count, notes), err
}

// Synced counts the records that went to the chain and came from it.
type Synced struct {
	Written       int    `json:"written"`
	Fetched       int    `json:"fetched"`
	BucketAddress string `json:"bucketAddress,omitempty"`
}

// Sync writes what waits in the outbox and fetches what is only on the chain.
func (l *Library) Sync(ctx context.Context) (Synced, error) {
	if l.Archive == nil {
		return Synced{}, casefile.Errorf(casefile.NotConfigured, "no chain is configured; set RECALL_RPC_URL and RECALL_PRIVATE_KEY")
	}
	if err := l.Store.OnDisk(); err != nil {
		return Synced{}, err
	}
	written, pushErr := l.Archive.push(ctx)
	bucket, fetched, pullErr := l.Archive.pull(ctx)
	if err := cmp.Or(pushErr, pullErr); err != nil {
		return Synced{}, casefile.Errorf(casefile.Unavailable, "%d written and %d fetched, but then %v", written, fetched, err)
	}
	return Synced{Written: written, Fetched: fetched, BucketAddress: bucket.Address}, nil
}
