package thinking

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/recent"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

const (
	// openSessions are kept in memory; any other is read back from the store.
	openSessions = 256
	// branchListBytes keeps a reply small however many branches there are.
	branchListBytes = 6000
)

// Store keeps sessions. A session that is unknown, or another owner's, is casefile.NotFound.
type Store interface {
	// ReadThoughts calls visit with each thought after the first skip, until it returns false.
	ReadThoughts(ctx context.Context, owner, id string, skip int, visit func(casefile.Thought) bool) (casefile.Session, error)
	// AppendThoughts adds what next returns, creating the session when known is 0. next
	// receives the thoughts beyond the first known, and none is added until it returns.
	AppendThoughts(ctx context.Context, owner, id string, known int, next func(missed []casefile.Thought) []casefile.Thought) (casefile.Session, error)
	// Volatile returns why sessions will not outlive the process, or nil.
	Volatile() error
}

// Services are what the tools work with. Any of them may be nil.
type Services struct {
	Store Store
	// Shared is set when other servers use the store. A thought that it does not take is then
	// refused, since they would not see one that waited in memory here.
	Shared bool
	// File is called with a session whose final thought has been saved.
	File func(ctx context.Context, owner string, session casefile.Session) casefile.Filing
	// Guide is called after each thought of a session that names a company or cites evidence.
	Guide func(ctx context.Context, inquiry casefile.Inquiry) (investigation *casefile.Investigation, warnings []string)
	Now   func() time.Time
	// Unfinished returns up to limit of the owner's sessions that have had a thought since a time, and no final one
	// at their end. With it, a thought that has neither a session's id nor a connection can find its session.
	Unfinished func(ctx context.Context, owner string, since time.Time, limit int) ([]casefile.Session, error)
}

// engine is all that the four tools have in common.
type engine struct {
	options Options
	Services

	mu       sync.Mutex
	sessions *recent.Map[sessionKey, *session]
	// behind are the sessions with thoughts that the store refused.
	behind map[*session]bool
}

type sessionKey struct{ owner, id string }

func newEngine(options Options, services Services) *engine {
	if services.Now == nil {
		services.Now = time.Now
	}
	e := &engine{
		options: options, Services: services, sessions: recent.New[sessionKey, *session](openSessions), behind: map[*session]bool{},
	}
	if store, ok := services.Store.(closingStore); ok {
		store.BeforeClose(e.catchUpOnExit)
	}
	return e
}

// trailer ends the reply of every dialect.
type trailer struct {
	SessionID     string                  `json:"sessionId"`
	Investigation *casefile.Investigation `json:"investigation,omitempty"`
	RecallInfo    *casefile.Filing        `json:"recallInfo,omitempty"`
	casefile.Notes
}

// outcome is all that a dialect may put in its reply.
type outcome struct {
	Progress
	trailer
	saved, outOfOrder bool
	strategy          strategyReport
}

func unknownSession(ctx context.Context) error {
	return casefile.Errorf(casefile.NotFound, "there is no session with this sessionId; leave it out to start a new one%s",
		toolkit.IfOffered(ctx, "listsessions", ", or find it with listsessions"))
}

// think records a thought in the session with the given id, or in the one it implies.
func (e *engine) think(ctx context.Context, id string, thought casefile.Thought) (outcome, error) {
	if err := admit(&thought); err != nil {
		return outcome{}, err
	}
	connection := caller.From(ctx)
	to, err := e.threadOf(ctx, id, thought)
	if err != nil {
		return outcome{}, err
	}

	result, err := e.record(ctx, to, thought)
	if casefile.CodeOf(err) == casefile.NotFound {
		if to.basis == named {
			return outcome{}, unknownSession(ctx)
		}
		to = to.afterLoss()
		result, err = e.record(ctx, to, thought)
	}
	if err != nil {
		return outcome{}, err
	}
	result.Warn(to.warning)
	if result.outOfOrder && to.basis == connected && connection.Remote {
		result.Warn("This session already had a thought of this number or later. If it is meant for a new one, its thought 1 had not arrived yet: over HTTP, wait for each reply or send sessionId.")
	}
	if connection.SetSession(result.SessionID) != nil {
		result.Warn("Send this sessionId with the next thought: the connection could not remember it.")
	}
	if result.saved {
		e.catchUp(ctx)
	}
	return result, nil
}

// record adds the thought to a session, or to a new one when the thread has no id.
func (e *engine) record(ctx context.Context, to thread, thought casefile.Thought) (outcome, error) {
	key := to.key
	s, err := e.open(ctx, key)
	if err != nil {
		return outcome{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.spoilt {
		e.forget(s.key)
		return outcome{}, casefile.Errorf(casefile.Unavailable, "the thought was not saved; send it again")
	}

	thought.SessionID, thought.StoredAt = s.key.id, e.Now().UTC().Truncate(time.Millisecond)
	result := outcome{trailer: trailer{SessionID: s.key.id}}
	result.outOfOrder = thought.ThoughtNumber <= s.window.highestNumber && !thought.Revises() && thought.Branch() == ""
	stored, failure := s.save(ctx, e.Store, &thought, to.basis == inferred, &result.Notes)
	if casefile.CodeOf(failure) == casefile.NotFound {
		e.forget(s.key)
		return outcome{}, failure
	}
	if failure != nil && e.Shared {
		s.spoilt = true
		e.forget(s.key)
		return outcome{}, casefile.Errorf(casefile.Unavailable, "the thought may not have been saved (%v); send it again", failure)
	}
	if len(s.unsaved) > 0 {
		e.fallBehind(s)
	}
	e.options.draw(thought)

	result.Progress = s.window.progress(thought)
	if listed := toolkit.Fit(result.Branches, branchListBytes); len(listed) < len(result.Branches) {
		result.Warn(fmt.Sprintf("Only %d of %d branches are listed%s.", len(listed), len(result.Branches),
			toolkit.IfOffered(ctx, "getsession", "; getsession shows them all")))
		result.Branches = listed
	}
	if result.saved = failure == nil; !result.saved {
		result.Warn(fmt.Sprintf("Nothing was saved, and this session will be lost unless the store works again before the server stops: %v.",
			failure))
	}
	if thought.Strategy != "" {
		result.strategy = s.strategy.report(&result.Notes)
	}
	if e.Guide != nil && !s.inquiry.IsEmpty() {
		var warnings []string
		result.Investigation, warnings = e.Guide(ctx, s.inquiry.Inquiry(thought))
		result.Warn(warnings...)
	}
	if !thought.NextThoughtNeeded {
		result.Warn(s.openDoubts())
		if s.window.firstNumber > 1 && to.warning == "" {
			result.Warn(fmt.Sprintf("This session began at thought %d, so the conclusion was not held to the companies and flags of the thoughts before that.", s.window.firstNumber))
		}
		result.RecallInfo = e.file(ctx, key.owner, stored, result.saved)
		result.Warn(result.RecallInfo.Problem)
	}
	return result, nil
}

func (e *engine) file(ctx context.Context, owner string, stored casefile.Session, saved bool) *casefile.Filing {
	switch {
	case !saved:
		return &casefile.Filing{Backend: casefile.BackendMemory}
	case e.File == nil:
		return &casefile.Filing{Success: true, Key: stored.Key, Backend: casefile.BackendLocal}
	}
	return new(e.File(ctx, owner, stored))
}

func (e *engine) open(ctx context.Context, key sessionKey) (*session, error) {
	e.mu.Lock()
	s, ok := e.sessions.Get(key)
	e.mu.Unlock()
	if !ok {
		var err error
		if s, err = e.load(ctx, key); err != nil {
			return nil, err
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.sessions.Set(s.key, s)
	return s, nil
}

func (e *engine) load(ctx context.Context, key sessionKey) (*session, error) {
	if key.id == "" {
		return newSession(sessionKey{key.owner, uuid.NewString()}, e.options.MaxHistory), nil
	}
	if e.Store == nil {
		return nil, unknownSession(ctx)
	}
	s := newSession(key, e.options.MaxHistory)
	stored, err := e.Store.ReadThoughts(ctx, key.owner, key.id, 0, func(thought casefile.Thought) bool {
		s.absorb(thought)
		return true
	})
	// A store that lives in memory cannot tell whether the session exists on disk.
	if volatile := e.Store.Volatile(); err != nil && (volatile != nil || casefile.CodeOf(err) != casefile.NotFound) {
		return nil, casefile.Errorf(casefile.Unavailable, "the session could not be read: %v. Leave sessionId out to go on in a new one.",
			cmp.Or(volatile, err))
	}
	s.stored = stored.ThoughtCount
	return s, err
}

func (e *engine) forget(key sessionKey) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.sessions.Delete(key)
}
