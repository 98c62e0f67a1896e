package store

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
)

// SaveEvidence keeps evidence for its owner. Saving it again resets its age, so that it is swept later.
func (s *Store) SaveEvidence(ctx context.Context, owner string, e casefile.Evidence) error {
	body, err := json.Marshal(e)
	if err != nil {
		return err
	}
	body = packed.Pack(body)
	defer s.sweepIfDue(ctx, len(body))
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		err := w.exec(ctx, `INSERT INTO evidence (owner, id, kind, subject, stored_at, size, parts, body)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
			ON CONFLICT (owner, id) DO UPDATE SET stored_at = $5`,
			owner, e.ID, e.Kind, string(e.Subject), s.options.Now().UnixMilli(), len(body), jsonList(e.Parts), body)
		if err != nil || len(e.Mentions) == 0 {
			return err
		}
		// Without "WHERE true", SQLite would read the ON of ON CONFLICT as part of a join.
		return w.exec(ctx, "INSERT INTO mentions SELECT $1, $2, value FROM json_each($3) WHERE true ON CONFLICT DO NOTHING",
			owner, e.ID, jsonList(e.Mentions))
	})
}

func jsonList[T ~string](items []T) string {
	encoded, _ := json.Marshal(append([]T{}, items...)) // Strings always encode.
	return string(encoded)
}

// packedJSON scans a column of zstd-compressed JSON.
type packedJSON struct{ into any }

func (p packedJSON) Scan(value any) error {
	body, _ := value.([]byte)
	body, err := packed.Unpack(body)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, p.into)
}

func evidenceColumns(e *casefile.Evidence) []any { return []any{packedJSON{e}} }

// Evidence returns the owner's evidence of that id, if there is any.
func (s *Store) Evidence(ctx context.Context, owner, id string) (casefile.Evidence, bool, error) {
	return readFirst(ctx, s, evidenceColumns, "SELECT body FROM evidence WHERE owner = $1 AND id = $2", owner, id)
}

// EvidenceAbout returns the owner's latest evidence of one kind about a company that was
// saved between two times, newest first.
func (s *Store) EvidenceAbout(
	ctx context.Context, owner string, subject brazil.CNPJ, kind string, from, to time.Time, limit int,
) ([]casefile.Evidence, error) {
	return readAll(ctx, s, evidenceColumns, `SELECT body FROM evidence WHERE owner = $1 AND subject = $2 AND kind = $3
		AND stored_at BETWEEN $4 AND $5 ORDER BY stored_at DESC, rowid DESC LIMIT $6`,
		owner, string(subject), kind, from.UnixMilli(), to.UnixMilli(), limit)
}

// Mentioned reports whether any of the owner's evidence vouches for the company.
func (s *Store) Mentioned(ctx context.Context, owner string, cnpj brazil.CNPJ) (bool, error) {
	_, found, err := readFirst(ctx, s, single[int], "SELECT 1 FROM mentions WHERE owner = $1 AND cnpj = $2 LIMIT 1", owner, string(cnpj))
	return found, err
}

// cite keeps the sweep away from the evidence that a thought cites, and from all that this evidence was made from.
func cite(ctx context.Context, w *writer, session int64, thought casefile.Thought) error {
	// A citation that is too long for an index, or that PostgreSQL cannot store, cannot be an evidence id.
	ids := slices.DeleteFunc(thought.Citations(), func(id string) bool { return len(id) > 100 || id != storable(id) })
	if len(ids) == 0 {
		return nil
	}
	return w.exec(ctx, `WITH RECURSIVE cited (owner, id) AS (
			SELECT owner, value FROM sessions, json_each($2) WHERE ref = $1
			UNION SELECT cited.owner, part.value FROM cited JOIN evidence USING (owner, id), json_each(evidence.parts) AS part)
		INSERT INTO citations SELECT $1, owner, id FROM cited WHERE true ON CONFLICT DO NOTHING`, session, jsonList(ids))
}
