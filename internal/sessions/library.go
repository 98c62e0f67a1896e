// Package sessions finds, reads, checks and moves stored thinking sessions, and keeps
// their optional copy on an EVM chain.
package sessions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/redact"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	// pullLimit is how long a listing waits for the chain before it answers from the store alone.
	pullLimit    = 15 * time.Second
	sessionBatch = 200
)

// Library is the calling user's sessions.
type Library struct {
	Store *store.Store
	// Archive is nil unless a chain is configured.
	Archive *Archive
	// Settings are what recallstatus reports.
	Settings Settings
	// Redactor is applied to imported thoughts.
	Redactor redact.Redactor
	Cases    Cases
	Now      func() time.Time
}

// Cases tells what the sessions that are about companies have found.
type Cases interface {
	// Advise returns where a session stands, or nil if it is about no company.
	Advise(ctx context.Context, inquiry casefile.Inquiry) (investigation *casefile.Investigation, warnings []string)
	// Companies returns the companies of a session's case, once the session owns all the evidence that it has used.
	Companies(ctx context.Context, inquiry casefile.Inquiry) ([]brazil.Company, error)
}

func owner(ctx context.Context) string { return caller.From(ctx).Owner }

// refresh brings in what is new on the chain, and returns the bucket's address.
func (l *Library) refresh(ctx context.Context) (string, error) {
	if l.Archive == nil {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, pullLimit)
	defer cancel()
	bucket, _, err := l.Archive.pull(ctx)
	if err != nil {
		return "", casefile.Errorf(casefile.Unavailable,
			"the chain could not be read in full (%v); `mcp-dadosbr sessions sync` tries for longer", toolkit.Explain(err))
	}
	l.Archive.wakeRetry()
	return bucket.Address, nil
}

// Find returns the session that has this key or id, looking on the chain if it must.
func (l *Library) Find(ctx context.Context, keyOrID string) (casefile.Session, error) {
	keyOrID = strings.TrimSpace(keyOrID)
	session, err := l.Store.Session(ctx, owner(ctx), keyOrID)
	if casefile.CodeOf(err) != casefile.NotFound {
		return session, err
	}
	_, chainErr := l.refresh(ctx)
	session, err = l.Store.Session(ctx, owner(ctx), keyOrID)
	if casefile.CodeOf(err) != casefile.NotFound {
		return session, err
	}
	if unsure := errors.Join(chainErr, l.Store.OnDisk()); unsure != nil {
		return session, casefile.Errorf(casefile.Unavailable, "the session is not at hand, and %v", unsure)
	}
	return session, casefile.Errorf(casefile.NotFound, "no session has this key or id; list the sessions to see them")
}

// Exists reports whether the store has a session of that id. It does not look on the chain.
func (l *Library) Exists(ctx context.Context, id string) (bool, error) {
	if err := l.Store.OnDisk(); err != nil {
		return false, err
	}
	_, err := l.Store.Session(ctx, owner(ctx), id)
	if casefile.CodeOf(err) == casefile.NotFound {
		return false, nil
	}
	return err == nil, err
}

// each visits the sessions that follow after, newest first, until visit returns false.
func (l *Library) each(ctx context.Context, after casefile.Session, visit func(casefile.Session) (bool, error)) error {
	for {
		batch, err := l.Store.Sessions(ctx, owner(ctx), after, sessionBatch)
		if err != nil || len(batch) == 0 {
			return err
		}
		for _, session := range batch {
			if more, err := visit(session); !more || err != nil {
				return err
			}
		}
		after = batch[len(batch)-1]
	}
}

// Selection is some sessions, each once, with a warning if others may have been missed.
type Selection struct {
	Sessions []casefile.Session `json:"sessions"`
	casefile.Notes
}

// Select returns the named sessions, or all of them when none is named.
func (l *Library) Select(ctx context.Context, keysOrIDs []string) (Selection, error) {
	selection := Selection{Sessions: []casefile.Session{}}
	if err := l.Store.OnDisk(); err != nil {
		return selection, err
	}
	for _, name := range keysOrIDs {
		session, err := l.Find(ctx, name)
		if err != nil {
			return selection, fmt.Errorf("%s: %w", name, err)
		}
		if !slices.Contains(selection.Sessions, session) {
			selection.Sessions = append(selection.Sessions, session)
		}
	}
	if len(keysOrIDs) > 0 {
		return selection, nil
	}
	l.refreshOrWarn(ctx, &selection.Notes)
	err := l.each(ctx, casefile.Session{}, func(session casefile.Session) (bool, error) {
		selection.Sessions = append(selection.Sessions, session)
		return true, nil
	})
	return selection, err
}

func (l *Library) refreshOrWarn(ctx context.Context, notes *casefile.Notes) (bucketAddress string) {
	bucketAddress, err := l.refresh(ctx)
	if err != nil {
		notes.Warn(fmt.Sprintf("Sessions may be missing: %v.", err))
	}
	return bucketAddress
}

// Resumable is the store, except that a session which is only on the chain is fetched to be read.
type Resumable struct {
	*store.Store
	Library *Library
}

// ReadThoughts reads from the store, after fetching the session from the chain if it is not there.
func (r Resumable) ReadThoughts(
	ctx context.Context, owner, id string, skip int, visit func(casefile.Thought) bool,
) (casefile.Session, error) {
	if _, err := r.Library.Find(ctx, id); err != nil {
		return casefile.Session{}, err
	}
	return r.Store.ReadThoughts(ctx, owner, id, skip, visit)
}

// inquiry returns what a session's thoughts add up to, without holding them all at once.
func (l *Library) inquiry(ctx context.Context, sessionID string) (casefile.Inquiry, error) {
	log := inquiry.NewLog(sessionID)
	var latest casefile.Thought
	_, err := l.Store.ReadThoughts(ctx, owner(ctx), sessionID, 0, func(thought casefile.Thought) bool {
		latest = thought
		log.Add(thought)
		return true
	})
	return log.Inquiry(latest), err
}

// Thoughts returns all of a session's thoughts.
func (l *Library) Thoughts(ctx context.Context, session casefile.Session) ([]casefile.Thought, error) {
	var thoughts []casefile.Thought
	_, err := l.Store.ReadThoughts(ctx, owner(ctx), session.ID, 0, func(thought casefile.Thought) bool {
		thoughts = append(thoughts, thought)
		return true
	})
	return thoughts, err
}
