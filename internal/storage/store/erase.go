package store

import (
	"context"
	"crypto/rand"
	"errors"
	"math"
	"time"
)

// upkeepLimit replaces PostgreSQL's usual limit on a transaction, for work on a whole table.
const upkeepLimit = time.Hour

// Erasure says what to erase.
type Erasure struct {
	// Owner is whose evidence goes, or "" for everybody's. The cache has no owner.
	Owner string
	// Before spares what was stored at that time or later, unless it is zero.
	Before time.Time
}

// Erased counts what an erasure deleted.
type Erased struct {
	Evidence   int `json:"evidence"`
	Cached     int `json:"cachedAnswers"`
	ShownFlags int `json:"shownFlags"`
	// Sessions has the ids of those that owned some of the evidence.
	Sessions []string `json:"-"`
}

// Holdings counts what the store has. But for the cache and OthersEvidence, it counts only what is the owner's.
type Holdings struct {
	Evidence       int `json:"evidence"`
	OthersEvidence int `json:"otherUsersEvidence"`
	Cached         int `json:"cachedAnswers"`
	Sessions       int `json:"sessions"`
	Screenings     int `json:"screenings"`
	Reviews        int `json:"reviews"`
}

// ofOwner takes the owner as $1, and holds for every row if that is empty.
const ofOwner = "(owner = $1 OR $1 = '')"

// Erase deletes evidence, cached answers and the notes of which flags were shown, all or nothing. The sessions that
// owned any of the evidence are marked as lacking it. When it returns, no process answers from its memory of them.
func (s *Store) Erase(ctx context.Context, erasure Erasure) (erased Erased, err error) {
	if err := s.OnDisk(); err != nil {
		return Erased{}, err
	}
	db, err := s.open()
	if err != nil {
		return Erased{}, err
	}
	before := int64(math.MaxInt64)
	if !erasure.Before.IsZero() {
		before = erasure.Before.UnixMilli()
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), upkeepLimit)
	defer cancel()
	err = db.write(ctx, func(ctx context.Context, w *writer) error {
		erased, err = eraseAnswers(ctx, w, erasure.Owner, before)
		return err
	})
	if err != nil {
		return Erased{}, err
	}
	time.Sleep(erasureDelay)
	return erased, nil
}

func eraseAnswers(ctx context.Context, w *writer, owner string, before int64) (erased Erased, err error) {
	if err := w.lock(ctx, "sweep"); err != nil {
		return erased, err
	}
	// A session of an older release has yet to claim its evidence, which can be any from a day before its start until inherits_until.
	erased.Sessions, err = all(ctx, w, single[string], `UPDATE sessions SET left_behind = thought_count WHERE `+ofOwner+` AND (
		EXISTS (SELECT 1 FROM citations JOIN evidence ON evidence.owner = citations.owner AND evidence.id = evidence_id
			WHERE session = ref AND stored_at < $2)
		OR EXISTS (SELECT 1 FROM evidence WHERE inherits_until > 0 AND evidence.owner = sessions.owner AND stored_at < $2
			AND stored_at BETWEEN created_at - 86400000 AND inherits_until)) RETURNING id`, owner, before)
	if err != nil {
		return erased, err
	}
	erased.Evidence, err = w.change(ctx, "DELETE FROM evidence WHERE "+ofOwner+" AND stored_at < $2", owner, before)
	if err != nil {
		return erased, err
	}
	erased.ShownFlags, err = w.change(ctx, "DELETE FROM raised_flags WHERE "+ofOwner+" AND seen_at < $2", owner, before)
	if err != nil {
		return erased, err
	}
	erased.Cached, err = w.change(ctx, "DELETE FROM cache WHERE stored_at < $1", before)
	if err != nil {
		return erased, err
	}
	const setMark = "INSERT INTO leases VALUES ($1, $2, 0) ON CONFLICT (name) DO UPDATE SET holder = $2"
	return erased, w.exec(ctx, setMark, erasureMark, rand.Text())
}

// Holdings counts what an owner has, or what everybody has if owner is "".
func (s *Store) Holdings(ctx context.Context, owner string) (Holdings, error) {
	columns := func(h *Holdings) []any {
		return []any{&h.Evidence, &h.OthersEvidence, &h.Cached, &h.Sessions, &h.Screenings, &h.Reviews}
	}
	holdings, _, err := readFirst(ctx, s, columns, `SELECT
		(SELECT count(*) FROM evidence WHERE `+ofOwner+`),
		(SELECT count(*) FROM evidence WHERE NOT `+ofOwner+`),
		(SELECT count(*) FROM cache),
		(SELECT count(*) FROM sessions WHERE `+ofOwner+`),
		(SELECT count(*) FROM screenings WHERE `+ofOwner+`),
		(SELECT count(*) FROM reviews WHERE `+ofOwner+`)`, owner)
	return holdings, err
}

// Scrub leaves no byte of any deleted row in SQLite's files. Deleting overwrites a row, but neither its
// copies in the log nor those left in the pages that it was once moved out of. It does nothing to PostgreSQL.
func (s *Store) Scrub(ctx context.Context) error {
	if s.Shared() {
		return nil
	}
	return s.read(ctx, func(ctx context.Context, q querier) error {
		if _, err := all(ctx, q, single[int], "VACUUM"); err != nil {
			return err
		}
		emptied, err := emptyLog(ctx, q)
		if err == nil && !emptied {
			return errors.New("another process kept the store busy")
		}
		return err
	})
}
