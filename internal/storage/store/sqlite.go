package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// FileName is the database's name inside the data folder.
const FileName = "store.db"

const (
	busyTimeout = 5 * time.Second
	// Deleted thoughts and evidence name people, so their bytes are overwritten.
	sharedPragmas = "_pragma=foreign_keys(1)&_pragma=secure_delete(1)"
	// existingFile opens a file and never makes one. It takes the milliseconds to wait for a lock.
	existingFile = "mode=rw&_pragma=busy_timeout(%d)"
	// In WAL mode, NORMAL loses nothing when a process is killed, and stays consistent
	// when the power fails.
	filePragmas = existingFile + "&" + sharedPragmas + "&_pragma=synchronous(NORMAL)&_pragma=journal_size_limit(8388608)"
	// 16,384 pages are 64 MiB.
	memoryPragmas = sharedPragmas + "&_pragma=max_page_count(16384)"
)

var sqliteSchema = schema{files: "migrations/*.sql", version: "PRAGMA user_version", setVersion: "PRAGMA user_version = %d"}

// sqliteDB is the embedded database. It has one connection that writes, and a pool that reads.
type sqliteDB struct {
	pool *sql.DB
	// fileErr is why the file could not be used. When it is set, the database is in memory.
	fileErr error
	files   databaseFiles

	writing sync.Mutex
	writer  *writer
}

// Address returns what the SQLite driver opens for a path, which may hold any character.
func Address(path, parameters string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	address := url.URL{Scheme: "file", Path: rooted, RawQuery: parameters}
	return address.String()
}

// openFile opens a data folder's database, whose statements wait for another process's lock for no longer than wait.
func openFile(dir string, wait time.Duration) (*sqliteDB, error) {
	return openFileWith(sqliteSchema, dir, wait)
}

func openFileWith(format schema, dir string, wait time.Duration) (*sqliteDB, error) {
	path := filepath.Join(dir, FileName)
	if err := createFile(path); err != nil {
		return nil, err
	}
	// The file is noted first, so that one which is replaced while it is being opened counts as gone.
	main := noteFile(path)

	// Connecting is retried because switching a new file to WAL, unlike other statements, does not wait for other processes.
	deadline := time.Now().Add(wait)
	for {
		db, err := connect(format, Address(path, fmt.Sprintf(filePragmas, wait.Milliseconds())))
		if err == nil {
			db.files = noteFiles(path)
			db.files.main = main
			return db, nil
		}
		if !isBusy(err) || time.Now().After(deadline) {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func hasCode(err error, codes ...int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(codes, failure.Code()&0xff) // The low byte is the primary result code.
}

func isBusy(err error) bool { return hasCode(err, sqlite3.SQLITE_BUSY) }

func isDamage(err error) bool {
	return hasCode(err, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) || errors.Is(err, errGarbled)
}

func openMemory(cause error) (*sqliteDB, error) {
	db, err := connect(sqliteSchema, "file::memory:?"+memoryPragmas)
	if err != nil {
		return nil, errors.Join(cause, err)
	}
	db.fileErr = cause
	return db, nil
}

func connect(format schema, address string) (*sqliteDB, error) {
	ctx := context.Background()
	pool, err := sql.Open("sqlite", address)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(5)
	pool.SetMaxIdleConns(5)
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	db := &sqliteDB{pool: pool, writer: &writer{conn: conn, statements: map[string]*sql.Stmt{}}}
	if err := db.migrate(ctx, format); err != nil {
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

func (db *sqliteDB) migrate(ctx context.Context, format schema) error {
	if scripts, _, err := format.pending(ctx, db.writer); err != nil || len(scripts) == 0 {
		return err
	}
	if _, err := db.writer.conn.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return db.write(ctx, format.migrate)
}

func (db *sqliteDB) volatile() error { return db.fileErr }

func (db *sqliteDB) write(ctx context.Context, work func(context.Context, *writer) error) error {
	db.writing.Lock()
	defer db.writing.Unlock()
	if err := db.writer.exec(ctx, "BEGIN IMMEDIATE"); err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			_ = db.writer.exec(ctx, "ROLLBACK") // After some errors SQLite has rolled back already.
		}
	}()
	if err := work(ctx, db.writer); err != nil {
		return err
	}
	err := db.writer.exec(ctx, "COMMIT")
	committed = err == nil
	return err
}

// read uses the pool, unless the database is in memory, where only the writer's connection can see it.
func (db *sqliteDB) read(ctx context.Context, work func(context.Context, querier) error) error {
	if db.fileErr == nil {
		return work(ctx, db.pool)
	}
	db.writing.Lock()
	defer db.writing.Unlock()
	return work(ctx, db.writer)
}

// emptyLog moves all of the write-ahead log into the main file, and reports whether other processes let it.
func emptyLog(ctx context.Context, q querier) (emptied bool, err error) {
	columns := func(busy *bool) []any { return []any{busy, new(int), new(int)} }
	busy, _, err := first(ctx, q, columns, "PRAGMA wal_checkpoint(TRUNCATE)")
	return !busy, err
}

func (db *sqliteDB) close() error {
	db.writing.Lock()
	defer db.writing.Unlock()
	var failures []error
	// SQLite does nothing about the log of a file that has moved. That file needs what is in it, and the next one must not find it.
	if !db.files.inPlace() {
		_, err := emptyLog(context.Background(), db.writer)
		failures = append(failures, err, db.files.removeLog())
	}
	for _, statement := range db.writer.statements {
		failures = append(failures, statement.Close())
	}
	failures = append(failures, db.writer.conn.Close(), db.pool.Close())
	return errors.Join(failures...)
}
