package store

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// thoughtBatch bounds the memory of reading a long session.
const thoughtBatch = 200

type thoughtRow struct {
	position int
	body     []byte
	hash     string
}

// thoughtRows finds the session by its owner and id, because its ref may be another's once the store's file has been exchanged.
func thoughtRows(ctx context.Context, q querier, owner, id string, after, limit int) ([]thoughtRow, error) {
	columns := func(r *thoughtRow) []any { return []any{&r.position, &r.body, &r.hash} }
	return all(ctx, q, columns, `SELECT position, body, hash FROM thoughts
		WHERE session = (SELECT ref FROM sessions WHERE owner = $1 AND id = $2) AND position > $3 ORDER BY position LIMIT $4`,
		owner, id, after, limit)
}

func (r thoughtRow) thought() (casefile.Thought, error) {
	var thought casefile.Thought
	if err := json.Unmarshal(r.body, &thought); err != nil {
		return thought, fmt.Errorf("stored thought %d is damaged; run `mcp-dadosbr sessions verify`", r.position)
	}
	thought.Hash = r.hash
	return thought, nil
}

// eachRow calls visit with the session's rows after the first skip, holding no lock
// meanwhile, and returns the session as it stood when reading began.
func (s *Store) eachRow(ctx context.Context, owner, id string, skip int, visit func(thoughtRow) bool) (casefile.Session, error) {
	session, found, err := readFirst(ctx, s, sessionColumns, selectSessions+"AND id = $2", owner, id)
	if err == nil && !found {
		err = errNoSession
	}
	for err == nil && skip < session.ThoughtCount {
		var rows []thoughtRow
		err = s.read(ctx, func(ctx context.Context, q querier) (err error) {
			rows, err = thoughtRows(ctx, q, owner, id, skip, min(thoughtBatch, session.ThoughtCount-skip))
			return err
		})
		if len(rows) == 0 {
			break
		}
		for _, row := range rows {
			skip = row.position
			if !visit(row) {
				return session.Session, nil
			}
		}
	}
	return session.Session, err
}

// ReadThoughts calls visit with each thought after the first skip, until it returns false.
func (s *Store) ReadThoughts(
	ctx context.Context, owner, id string, skip int, visit func(casefile.Thought) bool,
) (casefile.Session, error) {
	var damage error
	session, err := s.eachRow(ctx, owner, id, skip, func(row thoughtRow) bool {
		var thought casefile.Thought
		thought, damage = row.thought()
		return damage == nil && visit(thought)
	})
	if damage != nil {
		return session, damage
	}
	return session, err
}

// VerifySession recomputes a session's hashes and describes the first break, or gives "".
func (s *Store) VerifySession(ctx context.Context, owner, id string) (problem string, err error) {
	previous := id
	count := 0
	session, err := s.eachRow(ctx, owner, id, 0, func(row thoughtRow) bool {
		count++
		if row.position != count {
			problem = fmt.Sprintf("thought %d was removed", count)
			return false
		}
		previous = casefile.ChainHash(previous, row.body)
		if previous != row.hash {
			problem = fmt.Sprintf("thought %d was changed after it was saved", count)
			return false
		}
		return true
	})
	if err == nil && problem == "" && (count != session.ThoughtCount || previous != session.Head) {
		problem = fmt.Sprintf("its end, after thought %d, was removed or replaced", count)
	}
	return problem, err
}

// AppendThoughts adds the thoughts that next returns to a session, creating it when known
// is 0. known is how many stored thoughts the caller has seen: next receives those that
// other processes added since, and none can be added until it returns.
func (s *Store) AppendThoughts(
	ctx context.Context, owner, id string, known int, next func(missed []casefile.Thought) []casefile.Thought,
) (casefile.Session, error) {
	var session sessionRow
	err := s.write(ctx, func(ctx context.Context, w *writer) (err error) {
		var found bool
		session, found, err = lockedSession(ctx, w, owner, id)
		if err != nil {
			return err
		}
		if session.ThoughtCount < known {
			return errNoSession
		}
		missed, err := missedThoughts(ctx, w, owner, session, known)
		if err != nil {
			return err
		}
		thoughts := next(missed)
		if !found {
			session, err = createSession(ctx, w, owner, id, "", s.options.KeyPrefix, thoughts[0].StoredAt)
			if err != nil {
				return err
			}
		}
		return addThoughts(ctx, w, &session, thoughts)
	})
	return session.Session, err
}

func missedThoughts(ctx context.Context, w *writer, owner string, session sessionRow, known int) ([]casefile.Thought, error) {
	if session.ThoughtCount == known {
		return nil, nil
	}
	rows, err := thoughtRows(ctx, w, owner, session.ID, known, math.MaxInt32)
	missed := make([]casefile.Thought, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		missed[i], err = rows[i].thought()
	}
	return missed, err
}

// createSession adds an empty session under key. If key is empty or taken, it makes one from
// prefix and the first millisecond, from createdAt on, that gives a free key.
func createSession(ctx context.Context, w *writer, owner, id, key, prefix string, createdAt time.Time) (sessionRow, error) {
	for stamp := createdAt.UnixMilli(); ; stamp++ {
		if key == "" {
			key = fmt.Sprintf("%s%d-session.jsonl", prefix, stamp)
		}
		added, err := w.change(ctx, `INSERT INTO sessions (owner, id, key, created_at, updated_at, finished, thought_count, head)
			VALUES ($1, $2, $3, $4, $4, false, 0, $2) ON CONFLICT (owner, key) DO NOTHING`, owner, id, key, createdAt.UnixMilli())
		if err != nil {
			return sessionRow{}, err
		}
		if added == 1 {
			session, _, err := sessionByID(ctx, w, owner, id)
			return session, err
		}
		key = ""
	}
}

func addThoughts(ctx context.Context, w *writer, session *sessionRow, thoughts []casefile.Thought) error {
	for _, thought := range thoughts {
		body, err := thought.Body()
		if err != nil {
			return err
		}
		session.ThoughtCount++
		session.Head = casefile.ChainHash(session.Head, body)
		session.UpdatedAt = thought.StoredAt
		session.Finished = !thought.NextThoughtNeeded
		err = w.exec(ctx, "INSERT INTO thoughts (session, position, body, hash) VALUES ($1, $2, $3, $4)",
			session.ref, session.ThoughtCount, string(body), session.Head)
		if err != nil {
			return err
		}
		if err := cite(ctx, w, session.ref, thought); err != nil {
			return err
		}
	}
	return saveSessionEnd(ctx, w, *session)
}

func saveSessionEnd(ctx context.Context, w *writer, session sessionRow) error {
	return w.exec(ctx, "UPDATE sessions SET updated_at = $2, finished = $3, thought_count = $4, head = $5 WHERE ref = $1",
		session.ref, session.UpdatedAt.UnixMilli(), session.Finished, session.ThoughtCount, session.Head)
}

func hashAt(ctx context.Context, q querier, session int64, position int) (string, bool, error) {
	return first(ctx, q, single[string], "SELECT hash FROM thoughts WHERE session = $1 AND position = $2", session, position)
}
