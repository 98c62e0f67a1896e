package store

import (
	"context"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Arrival is a session that comes from a file or a chain. It has at least one thought.
type Arrival struct {
	// Key is used if it is free.
	Key      string
	Thoughts []casefile.Thought
	Evidence []Kept
	// LeftBehind counts the first thoughts whose evidence does not come with them.
	LeftBehind int
}

// ImportSession stores a whole session with its evidence, and returns how many thoughts were new.
// A session that is already there is only ever extended.
func (s *Store) ImportSession(ctx context.Context, owner string, arrival Arrival) (casefile.Session, int, error) {
	var session sessionRow
	var shared int
	thoughts := arrival.Thoughts
	id := thoughts[0].SessionID
	err := s.write(ctx, func(ctx context.Context, w *writer) (err error) {
		var found bool
		session, found, err = lockedSession(ctx, w, owner, id)
		if err == nil && !found {
			session, err = createSession(ctx, w, owner, id, arrival.Key, s.options.KeyPrefix, thoughts[0].StoredAt)
		}
		if err != nil {
			return err
		}
		shared = min(session.ThoughtCount, len(thoughts))
		if err := checkSameStart(ctx, w, session, thoughts[:shared]); err != nil {
			return err
		}
		if err := addThoughts(ctx, w, &session, thoughts[shared:]); err != nil {
			return err
		}
		if err := importEvidence(ctx, w, owner, session.ref, arrival.Evidence); err != nil {
			return err
		}
		return noteArrival(ctx, w, owner, arrival, shared)
	})
	return session.Session, len(thoughts) - shared, err
}

// importEvidence leaves as it is any evidence that the owner already has.
func importEvidence(ctx context.Context, w *writer, owner string, session int64, evidence []Kept) error {
	ids := make([]string, len(evidence))
	for i, kept := range evidence {
		ids[i] = kept.ID
		body, err := packEvidence(kept.Evidence)
		if err != nil {
			return err
		}
		if err := insertEvidence(ctx, w, owner, kept, body, "DO NOTHING"); err != nil {
			return err
		}
	}
	return addCitations(ctx, w, session, ids)
}

// noteArrival records which thoughts have no evidence here. shared counts those that were stored already.
func noteArrival(ctx context.Context, w *writer, owner string, arrival Arrival, shared int) error {
	custody, _, err := first(ctx, w, custodyColumns, selectCustody+"WHERE owner = $1 AND id = $2", owner, arrival.Thoughts[0].SessionID)
	if err != nil {
		return err
	}
	leftBehind := custody.LeftBehind
	switch {
	case arrival.LeftBehind > shared:
		leftBehind = arrival.LeftBehind
	case len(arrival.Thoughts) >= leftBehind:
		leftBehind = min(leftBehind, arrival.LeftBehind)
	}
	if err := w.exec(ctx, "UPDATE sessions SET left_behind = $2 WHERE ref = $1", custody.ref, leftBehind); err != nil {
		return err
	}
	if shared == len(arrival.Thoughts) {
		return nil
	}
	// What this user happened to look up while the thoughts were written elsewhere is no part of them.
	return settle(ctx, w, custody.ref, len(arrival.Thoughts))
}

// checkSameStart fails unless the stored session begins with the thoughts in start.
func checkSameStart(ctx context.Context, w *writer, session sessionRow, start []casefile.Thought) error {
	hash := session.ID
	for _, thought := range start {
		body, err := thought.Body()
		if err != nil {
			return err
		}
		hash = casefile.ChainHash(hash, body)
	}
	stored, found, err := hashAt(ctx, w, session.ref, len(start))
	if found && stored != hash {
		return casefile.Errorf(casefile.InvalidInput, "session %s is already stored with different thoughts; delete it first to replace it",
			session.ID)
	}
	return err
}
