package store

import (
	"context"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Custody is what the store knows of a session's hold on evidence.
type Custody struct {
	ref int64
	// Settled counts the first thoughts, for which the session takes up no more evidence.
	Settled int
	// LeftBehind counts the first thoughts whose evidence is not all here: they were imported without it, or it was erased or damaged.
	LeftBehind int
	// InheritsUntil is set for a session from before sessions owned evidence, until it has claimed what its report showed.
	InheritsUntil time.Time
}

func custodyColumns(c *Custody) []any {
	return []any{&c.ref, &c.Settled, &c.LeftBehind, millis{&c.InheritsUntil}}
}

const selectCustody = "SELECT ref, settled, left_behind, inherits_until FROM sessions "

// Custody returns that of a session. A session that is not stored has the zero Custody, and owns nothing.
func (s *Store) Custody(ctx context.Context, owner, sessionID string) (Custody, error) {
	custody, _, err := readFirst(ctx, s, custodyColumns, selectCustody+"WHERE owner = $1 AND id = $2", owner, sessionID)
	return custody, err
}

// Exhibit is a piece of evidence without its answer, as one session sees it.
type Exhibit struct {
	ID, Kind string
	Subject  brazil.CNPJ
	// StoredAt is when the user last received it.
	StoredAt time.Time
	// Owned is set if the session owns it, and OwnedElsewhere if another session does.
	Owned, OwnedElsewhere bool
}

// Exhibits returns, oldest first, the owner's evidence of some kinds about some companies, if the
// session owns it or it was stored since a time.
func (s *Store) Exhibits(
	ctx context.Context, owner string, custody Custody, subjects []brazil.CNPJ, kinds []string, since time.Time,
) ([]Exhibit, error) {
	const owned = "EXISTS (SELECT 1 FROM citations WHERE session = $2 AND evidence_id = evidence.id)"
	const ownedElsewhere = "EXISTS (SELECT 1 FROM citations WHERE citations.owner = $1 AND evidence_id = evidence.id AND session <> $2)"
	columns := func(e *Exhibit) []any {
		return []any{&e.ID, &e.Kind, &e.Subject, millis{&e.StoredAt}, &e.Owned, &e.OwnedElsewhere}
	}
	return readAll(ctx, s, columns, "SELECT id, kind, subject, stored_at, "+owned+", "+ownedElsewhere+` FROM evidence
		WHERE owner = $1 AND subject IN (SELECT value FROM json_each($3)) AND kind IN (SELECT value FROM json_each($4))
		AND (stored_at >= $5 OR `+owned+") ORDER BY stored_at, rowid",
		owner, custody.ref, jsonList(subjects), jsonList(kinds), since.UnixMilli())
}

// Claim is what a session takes up at one time.
type Claim struct {
	// IDs are the evidence that it comes to own, with all that this was made from.
	IDs []string
	// Settled is the new Custody.Settled, and Inherited clears Custody.InheritsUntil.
	Settled   int
	Inherited bool
}

// Claim records a claim of one of the owner's sessions.
func (s *Store) Claim(ctx context.Context, owner, sessionID string, claim Claim) error {
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		session, found, err := lockedSession(ctx, w, owner, sessionID)
		if err != nil || !found {
			return err
		}
		if err := addCitations(ctx, w, session.ref, claim.IDs); err != nil {
			return err
		}
		if claim.Inherited {
			if err := w.exec(ctx, "UPDATE sessions SET inherits_until = 0 WHERE ref = $1", session.ref); err != nil {
				return err
			}
		}
		return settle(ctx, w, session.ref, claim.Settled)
	})
}

func settle(ctx context.Context, w *writer, session int64, thoughts int) error {
	return w.exec(ctx, "UPDATE sessions SET settled = $2 WHERE ref = $1 AND settled < $2", session, thoughts)
}

// addCitations keeps the sweep away from some evidence, and from all that this evidence was made from.
func addCitations(ctx context.Context, w *writer, session int64, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return w.exec(ctx, `WITH RECURSIVE cited (owner, id) AS (
			SELECT owner, value FROM sessions, json_each($2) WHERE ref = $1
			UNION SELECT cited.owner, part.value FROM cited JOIN evidence USING (owner, id), json_each(evidence.parts) AS part)
		INSERT INTO citations SELECT $1, owner, id FROM cited WHERE true ON CONFLICT DO NOTHING`, session, jsonList(ids))
}

// Kept is evidence with the time at which its user last received it.
type Kept struct {
	casefile.Evidence
	StoredAt time.Time `json:"storedAt"`
}

// OwnedEvidence returns all the evidence that a session owns, oldest first.
func (s *Store) OwnedEvidence(ctx context.Context, owner string, custody Custody) ([]Kept, error) {
	columns := func(k *Kept) []any { return []any{packedJSON{&k.Evidence}, millis{&k.StoredAt}} }
	return readAll(ctx, s, columns, `SELECT body, stored_at FROM citations JOIN evidence ON evidence.owner = $1 AND id = evidence_id
		WHERE session = $2 ORDER BY stored_at, evidence.rowid`, owner, custody.ref)
}
