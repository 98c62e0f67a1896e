package thinking

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
)

// maxCandidates bounds the sessions that are read to place one thought. With more, it joins none.
const maxCandidates = 50

// thread is the session that a thought goes to. Its key has no id when that is a new one.
type thread struct {
	key   sessionKey
	basis basis
	// warning tells why a thought that follows others has started a session.
	warning string
}

// basis is how a thought's session was chosen. It is zero for a new one.
type basis int

const (
	// named is a session whose id came with the thought.
	named basis = iota + 1
	// connected is the connection's current session.
	connected
	// inferred is the only recent session that awaits the thought.
	inferred
)

// startOver returns a new session for a thought that should have continued one.
func startOver(owner, cause string) thread {
	warning := cause + ", so this thought starts a new session, which knows nothing of the earlier thoughts, their companies or their flags. " +
		"To go on with those, send it again with the sessionId of their replies."
	return thread{key: sessionKey{owner: owner}, warning: warning}
}

// afterLoss returns the thread to take when this one's session turns out to be gone, or to have gone on.
func (t thread) afterLoss() thread {
	if t.basis == inferred {
		return startOver(t.key.owner, "No sessionId was sent, and the session that this thought fitted got another first")
	}
	return thread{key: sessionKey{owner: t.key.owner}, warning: "The earlier session is gone, so this thought starts a new one."}
}

// threadOf chooses the session of a thought, which came with an id or with none.
func (e *engine) threadOf(ctx context.Context, id string, thought casefile.Thought) (thread, error) {
	connection := caller.From(ctx)
	if id != "" {
		parsed, err := uuid.Parse(strings.TrimSpace(id))
		if err != nil {
			return thread{}, unknownSession(ctx)
		}
		return thread{key: sessionKey{connection.Owner, parsed.String()}, basis: named}, nil
	}
	if thought.ThoughtNumber == 1 && !thought.Revises() && thought.BranchFromThought == 0 {
		return thread{key: sessionKey{owner: connection.Owner}}, nil
	}
	if current := connection.Session(); current != "" {
		return thread{key: sessionKey{connection.Owner, current}, basis: connected}, nil
	}
	return e.infer(ctx, connection.Owner, thought), nil
}

// infer finds the one unfinished session of the owner that a thought can belong to. It never picks among
// several, since a thought in the wrong case would be held to the wrong evidence.
func (e *engine) infer(ctx context.Context, owner string, thought casefile.Thought) thread {
	const unread = "No sessionId was sent, and the recent sessions could not all be read"
	if e.Unfinished == nil {
		return startOver(owner, "No sessionId was sent")
	}
	candidates, err := e.Unfinished(ctx, owner, e.Now().Add(-inquiry.Pause), maxCandidates+1)
	if err != nil || len(candidates) > maxCandidates {
		return startOver(owner, unread)
	}

	byFit := map[fit][]sessionKey{}
	for _, candidate := range candidates {
		key := sessionKey{owner, candidate.ID}
		found, err := e.fitIn(ctx, key, candidate.ThoughtCount, thought)
		if err != nil && casefile.CodeOf(err) != casefile.NotFound {
			return startOver(owner, unread)
		}
		byFit[found] = append(byFit[found], key)
	}
	best := byFit[fitsNumber]
	if len(best) == 0 {
		best = byFit[fitsReference]
	}
	switch len(best) {
	case 0:
		return startOver(owner, "No sessionId was sent, and no unfinished session of the last 30 minutes awaits this thought")
	case 1:
		return thread{key: best[0], basis: inferred}
	}
	return startOver(owner, "No sessionId was sent, and several unfinished sessions could own this thought")
}

// fitIn says how a thought fits a session that has count thoughts in the store, some perhaps from another replica.
func (e *engine) fitIn(ctx context.Context, key sessionKey, count int, thought casefile.Thought) (fit, error) {
	s, err := e.open(ctx, key)
	if err != nil {
		return fitsNot, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stored < count {
		_, err = e.Store.ReadThoughts(ctx, key.owner, key.id, s.stored, func(missed casefile.Thought) bool {
			s.absorb(missed)
			s.stored++
			return true
		})
	}
	if err != nil {
		return fitsNot, err
	}
	return s.window.fit(thought), nil
}

// fit is how well a thought follows a session's.
type fit int

const (
	fitsNot fit = iota
	// fitsReference is a thought whose number skips ahead, and that revises or branches from one of the session's.
	fitsReference
	// fitsNumber is a thought with a number that could come next.
	fitsNumber
)

func (w *window) fit(t casefile.Thought) fit {
	reference := max(t.RevisesThought, t.BranchFromThought)
	if w.concluded || reference > w.highestNumber {
		return fitsNot
	}
	previous := t.ThoughtNumber - 1
	lastInLine, hasLine := w.lastNumbers[t.BranchID]
	switch {
	case previous == w.lastNumber, previous == w.highestNumber, hasLine && previous == lastInLine:
		return fitsNumber
	// A revision or a branch may take up a number that the session has already used.
	case reference > 0 && previous < w.highestNumber:
		return fitsNumber
	case reference > 0, hasLine && t.BranchID != "":
		return fitsReference
	}
	return fitsNot
}
