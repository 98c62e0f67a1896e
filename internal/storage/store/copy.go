package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const (
	copyLimit = 6 * time.Hour
	copyBatch = 10 * insertBatch
)

// Copied is what a copy read, by table, and what it left out.
type Copied struct {
	Rows map[string]int `json:"rows"`
	casefile.Notes
}

// copier moves rows as they are, so that a session's hashes still prove what they did.
type copier struct {
	from   querier
	to     *writer
	rename func(owner string) string
	Copied
}

// CopyTo adds all that s holds to target, in one transaction, giving each owner the name that
// rename returns. What target has already stays, so copying twice adds nothing.
func (s *Store) CopyTo(ctx context.Context, target *Store, rename func(owner string) string) (Copied, error) {
	from, fromErr := s.open()
	to, toErr := target.open()
	if err := cmp.Or(fromErr, toErr, s.OnDisk()); err != nil {
		return Copied{}, err
	}
	return copyAll(ctx, from, to, rename)
}

func copyAll(ctx context.Context, source, target database, rename func(owner string) string) (Copied, error) {
	ctx, cancel := context.WithTimeout(ctx, copyLimit)
	defer cancel()
	c := copier{rename: rename, Copied: Copied{Rows: map[string]int{}}}
	// The source's own write lock keeps it still meanwhile.
	err := source.write(context.WithoutCancel(ctx), func(_ context.Context, from *writer) error {
		return target.write(ctx, func(ctx context.Context, to *writer) error {
			c.from, c.to = from, to
			return c.everything(ctx)
		})
	})
	return c.Copied, err
}

func (c *copier) everything(ctx context.Context) error {
	for _, step := range []func(context.Context) error{c.sessions, c.lists, c.screenings} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	for _, table := range [][2]string{
		{"cache", "key, stored_at, size, value"}, {"evidence", "owner, id, kind, subject, stored_at, size, parts, body"}, {"mentions", "owner, evidence_id, cnpj"},
		{"buckets", "bucket, chain_id, address, deployment, searched_to, synced_block"}, {"outbox", "bucket, owner, session_id, thought_count, tx_hash, tx_count"},
		{"chain_records", "bucket, tx_hash, owner, session_id, thought_count"},
		{"raised_flags", "owner, id, about, seen_at"}, {"reviews", "owner, flag, made_at, decision, note, made_by, last_day, about"},
	} {
		if err := c.rows(ctx, table[0], table[1], "SELECT "+table[1]+" FROM "+table[0]); err != nil {
			return err
		}
	}
	return nil
}

// rows inserts the rows of a query as the given columns of a table.
func (c *copier) rows(ctx context.Context, table, columns, query string, args ...any) error {
	rows, err := c.from.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	names := strings.Split(columns, ", ")
	var batch [][]any
	flush := func() error {
		defer func() { c.Rows[table], batch = c.Rows[table]+len(batch), nil }()
		return c.to.insert(ctx, "INSERT INTO "+table+" ("+columns+")", batch, "ON CONFLICT DO NOTHING")
	}
	for err == nil && rows.Next() {
		row, places := make([]any, len(names)), make([]any, len(names))
		for i := range row {
			places[i] = &row[i]
		}
		err = rows.Scan(places...)
		if i := slices.Index(names, "owner"); i >= 0 {
			row[i] = c.rename(fmt.Sprint(row[i]))
		}
		if batch = append(batch, row); err == nil && len(batch) == copyBatch {
			err = flush()
		}
	}
	if err = cmp.Or(err, rows.Err()); err != nil {
		return err
	}
	return flush()
}

func (c *copier) sessions(ctx context.Context) error {
	owners, err := all(ctx, c.from, single[string], "SELECT DISTINCT owner FROM sessions")
	for i := 0; i < len(owners) && err == nil; i++ {
		var sessions []sessionRow
		sessions, err = all(ctx, c.from, sessionColumns, selectSessions, owners[i])
		for j := 0; j < len(sessions) && err == nil; j++ {
			c.Rows["sessions"]++
			err = c.session(ctx, c.rename(owners[i]), sessions[j])
		}
	}
	return err
}

// session extends one that the target has, if both begin alike.
func (c *copier) session(ctx context.Context, owner string, own sessionRow) error {
	there, found, err := lockedSession(ctx, c.to, owner, own.ID)
	if err == nil && !found {
		there, err = createSession(ctx, c.to, owner, own.ID, own.Key, "", own.CreatedAt)
	}
	if err != nil {
		return err
	}
	shared := min(own.ThoughtCount, there.ThoughtCount)
	ownHash, _, ownErr := hashAt(ctx, c.from, own.ref, shared)
	thereHash, _, err := hashAt(ctx, c.to, there.ref, shared)
	if ownHash != thereHash {
		c.Warn(fmt.Sprintf("Session %s went on differently in the database, and was left as it is there.", own.ID))
	}
	if err = cmp.Or(ownErr, err); err != nil || ownHash != thereHash {
		return err
	}
	// A session can come to own more evidence with no new thought.
	err = c.rows(ctx, "citations", "session, owner, evidence_id", "SELECT $1, owner, evidence_id FROM citations WHERE session = $2", there.ref, own.ref)
	if err != nil || shared == own.ThoughtCount {
		return err
	}
	err = c.rows(ctx, "thoughts", "session, position, body, hash", "SELECT $1, position, body, hash FROM thoughts WHERE session = $2 AND position > $3", there.ref, own.ref, shared)
	if err != nil {
		return err
	}
	if err := c.custody(ctx, own.ref, there.ref); err != nil {
		return err
	}
	own.ref = there.ref
	return saveSessionEnd(ctx, c.to, own)
}

func (c *copier) custody(ctx context.Context, from, to int64) error {
	custody, _, err := first(ctx, c.from, custodyColumns, selectCustody+"WHERE ref = $1", from)
	if err != nil {
		return err
	}
	// The zero time is before 1970, and is stored as 0.
	return c.to.exec(ctx, "UPDATE sessions SET settled = $2, left_behind = $3, inherits_until = $4 WHERE ref = $1",
		to, custody.Settled, custody.LeftBehind, max(custody.InheritsUntil.UnixMilli(), 0))
}

// lists copies those that the target lacks, each with its editions in use.
func (c *copier) lists(ctx context.Context) error {
	const stored = "SELECT name FROM lists UNION SELECT list FROM editions WHERE place > 0"
	names, err := all(ctx, c.from, single[string], stored)
	if err != nil {
		return err
	}
	for _, name := range names {
		if err := c.to.lock(ctx, "list", name); err != nil {
			return err
		}
		_, there, err := first(ctx, c.to, single[int], "SELECT 1 FROM ("+stored+") AS stored WHERE name = $1", name)
		if err == nil && !there {
			err = c.list(ctx, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *copier) list(ctx context.Context, name string) error {
	const inUse = "list = $1 AND place > 0"
	listsBefore := c.Rows["lists"]
	for _, table := range []struct{ name, columns, condition string }{
		{"lists", "name, data_date, fetched_at, url, sha256, row_count", "name = $1"},
		{"list_rows", "list, party, body", "list = $1 ORDER BY rowid"},
		{"editions", "id, list, place, changed_at, description", inUse},
		{"edition_blocks", "edition, number, data", "edition IN (SELECT id FROM editions WHERE " + inUse + ")"},
	} {
		if err := c.matching(ctx, table.name, table.columns, table.condition, name); err != nil {
			return err
		}
	}
	// A list counts once, in whichever form it is stored.
	c.Rows["lists"] = listsBefore + 1
	return nil
}

func (c *copier) matching(ctx context.Context, table, columns, condition string, args ...any) error {
	return c.rows(ctx, table, columns, "SELECT "+columns+" FROM "+table+" WHERE "+condition, args...)
}

// screenings copies those that the target lacks, since two histories of a list cannot be merged.
func (c *copier) screenings(ctx context.Context) error {
	type list struct {
		owner, name string
		finishedAt  int64
	}
	lists, err := all(ctx, c.from, func(l *list) []any { return []any{&l.owner, &l.name, &l.finishedAt} }, "SELECT owner, list, finished_at FROM screenings")
	for i := 0; i < len(lists) && err == nil; i++ {
		const condition = "owner = $1 AND list = $2"
		l, finishedAt, there := lists[i], int64(0), false
		finishedAt, there, err = first(ctx, c.to, single[int64], "SELECT finished_at FROM screenings WHERE "+condition, c.rename(l.owner), l.name)
		if there && finishedAt != l.finishedAt {
			c.Warn(fmt.Sprintf("The database has another history of the list %q, which was left as it is.", l.name))
		}
		if err == nil && !there {
			err = c.matching(ctx, "screenings", "owner, list, runs, finished_at, editions, seen", condition, l.owner, l.name)
		}
		if err == nil && !there {
			err = c.matching(ctx, "suppliers", "owner, list, cnpj, known", condition, l.owner, l.name)
		}
	}
	return err
}
