package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	sqlite3 "modernc.org/sqlite/lib"
)

// lastRowid is where the search for rows beyond the damage gives up. No table comes near it.
const lastRowid = 1 << 40

var (
	// custodyTables hold what sessions rest on.
	custodyTables = []string{"sessions", "evidence", "citations"}
	// listTables are in an order in which they can be emptied.
	listTables = []string{"edition_blocks", "editions", "list_rows", "lists"}
	// withoutRowid are the tables that can be read only from their start.
	withoutRowid = []string{"mentions", "citations"}
)

// salvage copies the rows that can still be read from a damaged SQLite file into an empty store of the same version.
type salvage struct {
	from querier
	to   *writer
	// partial has the tables that could not be copied in full.
	partial []string
}

func (s *salvage) noteLoss(table string) {
	if !s.lostAny(table) {
		s.partial = append(s.partial, table)
	}
}

func (s *salvage) lostAny(names ...string) bool {
	return slices.ContainsFunc(s.partial, func(table string) bool { return slices.Contains(names, table) })
}

// everything upgrades the store only once it has the rows, since a migration may have to change them.
func (s *salvage) everything(ctx context.Context) error {
	present, err := tablesIn(ctx, s.to)
	if err != nil {
		return err
	}
	for _, table := range tables {
		if !slices.Contains(present, table) {
			continue
		}
		if err := s.table(ctx, table); err != nil {
			return err
		}
	}
	if err := s.completeSessions(ctx); err != nil {
		return err
	}
	if err := sqliteSchema.migrate(ctx, s.to); err != nil {
		return err
	}
	return s.markLosses(ctx)
}

func (s *salvage) table(ctx context.Context, table string) error {
	if slices.Contains(withoutRowid, table) {
		_, _, err := s.rows(ctx, table, "SELECT 0, * FROM "+table)
		return err
	}
	// After damage, reading starts again further and further on, until it finds rows or the table's end.
	for after, skip := int64(0), int64(1); after+skip < lastRowid; {
		last, ended, err := s.rows(ctx, table, "SELECT rowid, * FROM "+table+" WHERE rowid >= $1 ORDER BY rowid", after+skip)
		if err != nil {
			return err
		}
		if ended {
			break
		}
		if last > after {
			after, skip = last, 0
		}
		skip += 1 + skip/64
	}
	if table != "sessions" || !s.lostAny(table) {
		return nil
	}
	// A session's thoughts are worth more than its own row, whose main columns are also in an index. A count of -1 stands for unknown.
	_, _, err := s.rows(ctx, table, `SELECT 0, ref, owner, id, id || '-session.jsonl' AS key, created_at, created_at AS updated_at,
		false AS finished, -1 AS thought_count, id AS head FROM sessions INDEXED BY sessions_by_age`)
	return err
}

// rows copies those of a query until they end or cannot be read. The query's first column is not copied:
// it is the rowid, of which rows returns the highest. Its other columns are named as in the table.
func (s *salvage) rows(ctx context.Context, table, query string, args ...any) (last int64, ended bool, err error) {
	rows, err := s.from.QueryContext(ctx, query, args...)
	if err != nil {
		return 0, false, s.readFailure(table, err)
	}
	defer rows.Close()
	columns, err := rows.Columns()
	if err != nil {
		return 0, false, err
	}
	insert := `INSERT INTO ` + table + ` ("` + strings.Join(columns[1:], `", "`) + `")`
	packedAt := slices.Index(columns[1:], packedColumns[table])
	for rows.Next() {
		rowid, values, err := scanAfterRowid(rows, len(columns))
		if err != nil {
			return last, false, err
		}
		last = max(last, rowid)
		if packedAt >= 0 {
			if _, err := unpackColumn(values[packedAt]); err != nil {
				s.noteLoss(table)
				continue
			}
		}
		err = s.to.insert(ctx, insert, [][]any{values}, "ON CONFLICT DO NOTHING")
		// A row is refused when it is garbled, or the row that it belongs to was lost.
		if hasCode(err, sqlite3.SQLITE_CONSTRAINT, sqlite3.SQLITE_MISMATCH, sqlite3.SQLITE_ERROR) {
			s.noteLoss(table)
		} else if err != nil {
			return last, false, err
		}
	}
	return last, rows.Err() == nil, s.readFailure(table, rows.Err())
}

func scanAfterRowid(rows *sql.Rows, width int) (rowid int64, values []any, err error) {
	values = make([]any, width-1)
	places := []any{&rowid}
	for i := range values {
		places = append(places, &values[i])
	}
	err = rows.Scan(places...)
	return rowid, values, err
}

// readFailure notes damage, or a missing table, as a loss. It returns any other error, which ends the repair.
func (s *salvage) readFailure(table string, err error) error {
	if !isDamage(err) && !hasCode(err, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_IOERR) {
		return err
	}
	s.noteLoss(table)
	return nil
}

// completeSessions fills in, from their thoughts, the sessions that were read from an index.
func (s *salvage) completeSessions(ctx context.Context) error {
	const latest = " FROM thoughts WHERE session = ref ORDER BY position DESC LIMIT 1)"
	if err := s.to.exec(ctx, "DELETE FROM sessions WHERE thought_count < 0 AND NOT EXISTS (SELECT 1"+latest); err != nil {
		return err
	}
	return s.to.exec(ctx, `UPDATE sessions SET (thought_count, head, finished, updated_at) = (SELECT position, hash,
		iif(json_valid(body), body ->> 'nextThoughtNeeded' IS false, false),
		coalesce(iif(json_valid(body), unixepoch(body ->> 'storedAt') * 1000, NULL), created_at)`+latest+" WHERE thought_count < 0")
}

// markLosses keeps what is left from passing for all that there was.
func (s *salvage) markLosses(ctx context.Context) error {
	var statements []string
	if s.lostAny(custodyTables...) {
		statements = append(statements, "UPDATE sessions SET left_behind = thought_count")
	}
	if s.lostAny(listTables...) {
		for _, table := range listTables {
			statements = append(statements, "DELETE FROM "+table)
		}
	}
	for _, statement := range statements {
		if err := s.to.exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
