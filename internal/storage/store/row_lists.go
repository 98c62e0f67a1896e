package store

import (
	"context"
	"iter"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Before SQLite format 7 and PostgreSQL format 2, a list was stored with a row for each record.
// Such a list is only read, in order to become an edition, and then dropped.

const rowListPage = 2000

// RowList describes a list that is stored as rows, if there is one.
func (s *Store) RowList(ctx context.Context, list string) (Edition, bool, error) {
	columns := func(e *Edition) []any {
		return []any{&e.List, &e.DataDate, millis{&e.FetchedAt}, &e.URL, &e.SHA256, &e.Rows}
	}
	return readFirst(ctx, s, columns, "SELECT name, data_date, fetched_at, url, sha256, row_count FROM lists WHERE name = $1", list)
}

// ListedRow is a record of a list, and the key of the party that it names.
type ListedRow struct {
	Party  string
	Record casefile.Record
	rowid  int64
}

// RowListRecords yields the records of a list that is stored as rows. It ends after yielding an error.
func (s *Store) RowListRecords(ctx context.Context, list string) iter.Seq2[ListedRow, error] {
	columns := func(r *ListedRow) []any { return []any{&r.rowid, &r.Party, plainJSON{&r.Record}} }
	// The empty concatenation keeps SQLite off the index by party, which would make it sort every page.
	const query = "SELECT rowid, party, body FROM list_rows WHERE list || '' = $1 AND rowid > $2 ORDER BY rowid LIMIT $3"
	return func(yield func(ListedRow, error) bool) {
		for after := int64(0); ; {
			page, err := readAll(ctx, s, columns, query, list, after, rowListPage)
			if err != nil {
				yield(ListedRow{}, err)
				return
			}
			for _, row := range page {
				if !yield(row, nil) {
					return
				}
				after = row.rowid
			}
			if len(page) < rowListPage {
				return
			}
		}
	}
}

// DropRowList deletes a list that is stored as rows. It is one transaction, so that a replica
// of an older release never finds the list without its rows.
func (s *Store) DropRowList(ctx context.Context, list string) error {
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		if err := w.exec(ctx, "DELETE FROM lists WHERE name = $1", list); err != nil {
			return err
		}
		return w.exec(ctx, "DELETE FROM list_rows WHERE list = $1", list)
	})
}
