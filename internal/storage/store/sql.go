package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"
)

// querier runs statements: the pool of readers, or the writer inside a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// database is SQLite or PostgreSQL. Statements are written for SQLite, in the SQL that both understand.
type database interface {
	read(ctx context.Context, work func(context.Context, querier) error) error
	write(ctx context.Context, work func(context.Context, *writer) error) error
	volatile() error
	close() error
}

// writer is a connection that may write.
type writer struct {
	conn *sql.Conn
	// statements holds SQLite's prepared statements. Preparing each only once halves the time that
	// saving a thought takes. The map is nil for PostgreSQL, whose driver keeps its own.
	statements map[string]*sql.Stmt
}

func (w *writer) postgres() bool { return w.statements == nil }

// lock keeps other transactions that lock the same name waiting until this one ends.
// It does nothing in SQLite, where only one transaction writes at a time.
func (w *writer) lock(ctx context.Context, name ...string) error {
	if !w.postgres() {
		return nil
	}
	return w.exec(ctx, "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", "dadosbr:"+strings.Join(name, ":"))
}

func (w *writer) prepare(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement := w.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := w.conn.PrepareContext(ctx, query)
	if err == nil {
		w.statements[query] = statement
	}
	return statement, err
}

func (w *writer) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	if w.postgres() {
		query, args = inPostgres(query, args)
		return w.conn.QueryContext(ctx, query, args...)
	}
	statement, err := w.prepare(ctx, query) //nolint:sqlclosecheck // Closed with the database.
	if err != nil {
		return nil, err
	}
	// The query cannot be cancelled, because an interrupted connection is discarded, and a database in memory would go with it.
	return statement.QueryContext(context.WithoutCancel(ctx), args...)
}

// change runs a statement and returns the number of rows that it changed.
func (w *writer) change(ctx context.Context, query string, args ...any) (int, error) {
	result, err := w.run(ctx, query, args)
	if err != nil {
		return 0, err
	}
	changed, err := result.RowsAffected()
	return int(changed), err
}

func (w *writer) run(ctx context.Context, query string, args []any) (sql.Result, error) {
	if w.postgres() {
		query, args = inPostgres(query, args)
		return w.conn.ExecContext(ctx, query, args...)
	}
	statement, err := w.prepare(ctx, query) //nolint:sqlclosecheck // Closed with the database.
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (w *writer) exec(ctx context.Context, query string, args ...any) error {
	_, err := w.change(ctx, query, args...)
	return err
}

// insertBatch is how many rows go in one statement.
const insertBatch = 50

// insert adds rows, which must all have the same length. start is the part of the statement
// before VALUES, and onConflict is the part after the values.
func (w *writer) insert(ctx context.Context, start string, rows [][]any, onConflict string) error {
	for len(rows) > 0 {
		count := insertBatch
		if len(rows) < count {
			count = 1 // The rest go one by one, because each other size would be one more prepared statement to keep.
		}
		var values []string
		var args []any
		for _, row := range rows[:count] {
			marks := make([]string, len(row))
			for i := range row {
				marks[i] = "$" + strconv.Itoa(len(args)+i+1)
			}
			values = append(values, "("+strings.Join(marks, ",")+")")
			args = append(args, row...)
		}
		if err := w.exec(ctx, start+" VALUES "+strings.Join(values, ",")+" "+onConflict, args...); err != nil {
			return err
		}
		rows = rows[count:]
	}
	return nil
}

// write runs work in a transaction. One that has begun is finished even if the caller gives up.
func (s *Store) write(ctx context.Context, work func(context.Context, *writer) error) error {
	db, err := s.current(ctx)
	if err != nil {
		return err
	}
	return db.write(context.WithoutCancel(ctx), work)
}

// exec runs a single statement in a transaction of its own.
func (s *Store) exec(ctx context.Context, query string, args ...any) error {
	return s.write(ctx, func(ctx context.Context, w *writer) error { return w.exec(ctx, query, args...) })
}

// read runs work on a connection that sees committed data. work may be run again, and must
// not call back into the store.
func (s *Store) read(ctx context.Context, work func(context.Context, querier) error) error {
	db, err := s.current(ctx)
	if err != nil {
		return err
	}
	return db.read(ctx, work)
}

// all returns the query's rows. columns gives the places in a T that they are scanned into.
func all[T any](ctx context.Context, q querier, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var list []T
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		list = append(list, row)
	}
	return list, rows.Err()
}

// first returns the row of a query that has at most one. Its arguments are those of all.
func first[T any](ctx context.Context, q querier, columns func(*T) []any, query string, args ...any) (row T, found bool, err error) {
	list, err := all(ctx, q, columns, query, args...)
	if len(list) == 0 {
		return row, false, err
	}
	return list[0], true, nil
}

// readAll returns a query's rows, outside any transaction.
func readAll[T any](ctx context.Context, s *Store, columns func(*T) []any, query string, args ...any) (list []T, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		list, err = all(ctx, q, columns, query, args...)
		return err
	})
	return list, err
}

// readFirst returns the row of a query that has at most one, outside any transaction.
func readFirst[T any](
	ctx context.Context, s *Store, columns func(*T) []any, query string, args ...any,
) (row T, found bool, err error) {
	err = s.read(ctx, func(ctx context.Context, q querier) error {
		row, found, err = first(ctx, q, columns, query, args...)
		return err
	})
	return row, found, err
}

// single scans a query of one column.
func single[T any](value *T) []any { return []any{value} }

// millis scans a column of Unix milliseconds into a time. 0 is the zero time.
type millis struct{ into *time.Time }

func (m millis) Scan(value any) error {
	count, ok := value.(int64)
	if !ok {
		return errors.New("a stored time is not a number")
	}
	if count != 0 {
		*m.into = time.UnixMilli(count).UTC()
	}
	return nil
}

// plainJSON scans a column of JSON text.
type plainJSON struct{ into any }

func (p plainJSON) Scan(value any) error {
	text, _ := value.(string)
	return json.Unmarshal([]byte(text), p.into)
}
