package store

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
)

// SaveEvidence keeps evidence for its owner. Saving it again resets its age, so that it is swept later.
func (s *Store) SaveEvidence(ctx context.Context, owner string, e casefile.Evidence) error {
	body, err := packEvidence(e)
	if err != nil {
		return err
	}
	defer s.sweepIfDue(ctx, len(body))
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		return insertEvidence(ctx, w, owner, Kept{Evidence: e, StoredAt: s.options.Now()}, body, "DO UPDATE SET stored_at = $5")
	})
}

func packEvidence(e casefile.Evidence) ([]byte, error) {
	body, err := json.Marshal(e)
	return packed.Pack(body), err
}

// insertEvidence does what onConflict says if the owner has that evidence already.
func insertEvidence(ctx context.Context, w *writer, owner string, e Kept, body []byte, onConflict string) error {
	changed, err := w.change(ctx, `INSERT INTO evidence (owner, id, kind, subject, stored_at, size, parts, body)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (owner, id) `+onConflict,
		owner, e.ID, e.Kind, string(e.Subject), e.StoredAt.UnixMilli(), len(body), jsonList(e.Parts), body)
	if err != nil || changed == 0 || len(e.Mentions) == 0 {
		return err
	}
	// Without "WHERE true", SQLite would read the ON of ON CONFLICT as part of a join.
	return w.exec(ctx, "INSERT INTO mentions SELECT $1, $2, value FROM json_each($3) WHERE true ON CONFLICT DO NOTHING",
		owner, e.ID, jsonList(e.Mentions))
}

func jsonList[T ~string](items []T) string {
	encoded, _ := json.Marshal(append([]T{}, items...)) // Strings always encode.
	return string(encoded)
}

// packedJSON scans a column of zstd-compressed JSON.
type packedJSON struct{ into any }

func (p packedJSON) Scan(value any) error {
	body, err := unpackColumn(value)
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

// RecentEvidence returns the owner's latest evidence of a kind, the newest first.
func (s *Store) RecentEvidence(ctx context.Context, owner, kind string, most int) ([]casefile.Evidence, error) {
	return readAll(ctx, s, evidenceColumns, "SELECT body FROM evidence WHERE owner = $1 AND kind = $2 ORDER BY stored_at DESC LIMIT $3", owner, kind, most)
}

// Unmentioned returns those of the companies that none of the owner's evidence vouches for, in any order.
func (s *Store) Unmentioned(ctx context.Context, owner string, cnpjs []brazil.CNPJ) ([]brazil.CNPJ, error) {
	return readAll(ctx, s, single[brazil.CNPJ], `SELECT value FROM json_each($2) AS named
		WHERE NOT EXISTS (SELECT 1 FROM mentions WHERE owner = $1 AND cnpj = named.value)`, owner, jsonList(cnpjs))
}

// cite makes a session own the evidence that a thought cites.
func cite(ctx context.Context, w *writer, session int64, thought casefile.Thought) error {
	// A citation that is too long for an index, or that PostgreSQL cannot store, cannot be an evidence id.
	ids := slices.DeleteFunc(thought.Citations(), func(id string) bool { return len(id) > 100 || id != storable(id) })
	return addCitations(ctx, w, session, ids)
}
