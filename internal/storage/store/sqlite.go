package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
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
	// In WAL mode, NORMAL loses nothing when a process is killed, and stays consistent
	// when the power fails.
	filePragmas = sharedPragmas + "&_pragma=busy_timeout(5000)&_pragma=synchronous(NORMAL)&_pragma=journal_size_limit(8388608)"
	// 16,384 pages are 64 MiB.
	memoryPragmas = sharedPragmas + "&_pragma=max_page_count(16384)"
)

var sqliteSchema = schema{files: "migrations/*.sql", version: "PRAGMA user_version", setVersion: "PRAGMA user_version = %d"}

// sqliteDB is the embedded database. It has one connection that writes, and a pool that reads.
type sqliteDB struct {
	pool *sql.DB
	// fileErr is why the file could not be used. When it is set, the database is in memory.
	fileErr error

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

func openFile(dir string) (*sqliteDB, error) {
	path := filepath.Join(dir, FileName)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// The file is created here because SQLite would make it readable by all. SQLite gives its other files this one's mode.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600) //nolint:gosec // The path is in the user's own data folder.
	if err == nil {
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}

	// Connecting is retried because switching a new file to WAL, unlike other statements, does not wait for other processes.
	deadline := time.Now().Add(busyTimeout)
	for {
		db, err := connect(Address(path, filePragmas))
		if err == nil {
			return db, nil
		}
		if !isBusy(err) || time.Now().After(deadline) {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func isBusy(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&0xff == sqlite3.SQLITE_BUSY // The low byte is the primary result code.
}

func openMemory(cause error) (*sqliteDB, error) {
	db, err := connect("file::memory:?" + memoryPragmas)
	if err != nil {
		return nil, errors.Join(cause, err)
	}
	db.fileErr = cause
	return db, nil
}

func connect(address string) (*sqliteDB, error) {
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
	if err := db.migrate(ctx); err != nil {
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

func (db *sqliteDB) migrate(ctx context.Context) error {
	if scripts, _, err := sqliteSchema.pending(ctx, db.writer); err != nil || len(scripts) == 0 {
		return err
	}
	if _, err := db.writer.conn.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return db.write(ctx, sqliteSchema.migrate)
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

func (db *sqliteDB) close() error {
	db.writing.Lock()
	defer db.writing.Unlock()
	var failures []error
	for _, statement := range db.writer.statements {
		failures = append(failures, statement.Close())
	}
	failures = append(failures, db.writer.conn.Close(), db.pool.Close())
	return errors.Join(failures...)
}
