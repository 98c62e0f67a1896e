package store

import (
	"context"
	"database/sql"
	"embed"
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

// Each file is one schema version. A released file is never edited.
//
//go:embed migrations/*.sql
var migrations embed.FS

type database struct {
	pool     *sql.DB
	volatile error

	writing sync.Mutex
	writer  *writer
}

// Address returns what the SQLite driver opens for a path, which may hold any character.
func Address(path, parameters string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: parameters}).String()
}

func openFile(dir string) (*database, error) {
	path := filepath.Join(dir, FileName)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// SQLite would create it readable by all, and gives its other files the same mode.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600); err == nil { //nolint:gosec // The user's own data folder.
		_ = file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}

	// Switching a new file to WAL does not wait for other processes as statements do.
	for deadline := time.Now().Add(busyTimeout); ; time.Sleep(10 * time.Millisecond) {
		db, err := connect(Address(path, filePragmas))
		if err == nil {
			return db, nil
		}
		if failure, ok := errors.AsType[*sqlite.Error](err); !ok || failure.Code()&0xff != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
}

func openMemory(cause error) (*database, error) {
	db, err := connect("file::memory:?" + memoryPragmas)
	if err != nil {
		return nil, errors.Join(cause, err)
	}
	db.volatile = cause
	return db, nil
}

func connect(address string) (*database, error) {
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
	db := &database{pool: pool, writer: &writer{conn: conn, statements: map[string]*sql.Stmt{}}}
	if err := db.migrate(ctx); err != nil {
		return nil, errors.Join(err, db.close())
	}
	return db, nil
}

func (db *database) migrate(ctx context.Context) error {
	scripts, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if version, err := schemaVersion(ctx, db.writer, len(scripts)); err != nil || version == len(scripts) {
		return err
	}
	if _, err := db.writer.conn.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return db.write(ctx, func(ctx context.Context, w *writer) error {
		// Read again under the lock: another process may have been first.
		version, err := schemaVersion(ctx, w, len(scripts))
		if err != nil {
			return err
		}
		for _, name := range scripts[version:] {
			script, err := migrations.ReadFile(name)
			if err == nil {
				_, err = w.conn.ExecContext(ctx, string(script))
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
		return w.exec(ctx, fmt.Sprintf("PRAGMA user_version = %d", len(scripts)))
	})
}

func schemaVersion(ctx context.Context, q querier, latest int) (int, error) {
	version, _, err := first(ctx, q, single[int], "PRAGMA user_version")
	if version > latest || version < 0 {
		return 0, fmt.Errorf("a newer release wrote it (format %d; this one reads up to %d), so upgrade mcp-dadosbr", version, latest)
	}
	return version, err
}

func (db *database) close() error {
	db.writing.Lock()
	defer db.writing.Unlock()
	var failures []error
	for _, statement := range db.writer.statements {
		failures = append(failures, statement.Close())
	}
	return errors.Join(append(failures, db.writer.conn.Close(), db.pool.Close())...)
}
