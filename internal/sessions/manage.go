package sessions

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Verified is sessions whose hash chains hold.
type Verified struct {
	Count    int                `json:"count"`
	Sessions []casefile.Session `json:"sessions"`
}

// Verify recomputes the hashes of the named sessions, or of all. A break is an error that
// names each session and thought concerned.
func (l *Library) Verify(ctx context.Context, keysOrIDs []string) (Verified, error) {
	selected, err := l.Select(ctx, keysOrIDs)
	if err != nil {
		return Verified{}, err
	}
	var broken []string
	for _, session := range selected {
		problem, err := l.Store.VerifySession(ctx, owner(ctx), session.ID)
		if err != nil {
			return Verified{}, err
		}
		if problem != "" {
			broken = append(broken, fmt.Sprintf("%s (%s): %s", session.Key, session.ID, problem))
		}
	}
	if len(broken) > 0 {
		return Verified{}, casefile.Errorf(casefile.Internal, "%d of %d sessions have been altered:\n%s", len(broken), len(selected), strings.Join(broken, "\n"))
	}
	return Verified{Count: len(selected), Sessions: selected}, nil
}

// Deletion counts the sessions removed.
type Deletion struct {
	Deleted int `json:"deleted"`
	casefile.Notes
}

func (l *Library) deletion(count int) Deletion {
	deletion := Deletion{Deleted: count}
	if l.Archive != nil && count > 0 {
		deletion.Warn("Encrypted copies on the chain cannot be deleted.")
	}
	return deletion
}

// Delete removes the named sessions, or all of them when none is named. If one is
// unknown, none is removed.
func (l *Library) Delete(ctx context.Context, keysOrIDs []string) (Deletion, error) {
	selected, err := l.Select(ctx, keysOrIDs)
	for i := 0; i < len(selected) && err == nil; i++ {
		err = l.Store.DeleteSession(ctx, owner(ctx), selected[i].ID)
	}
	return l.deletion(len(selected)), err
}

// Prune removes the sessions that have had no thought for age.
func (l *Library) Prune(ctx context.Context, age time.Duration) (Deletion, error) {
	if err := l.Store.OnDisk(); err != nil {
		return Deletion{}, err
	}
	count, err := l.Store.PruneSessions(ctx, owner(ctx), l.Now().Add(-age))
	return l.deletion(count), err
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
