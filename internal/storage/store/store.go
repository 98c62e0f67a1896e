// Package store keeps everything that outlives a process in an embedded SQLite database,
// which several processes may use at once, or in PostgreSQL, which several machines may.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Options configures a Store.
type Options struct {
	// Dir is the data folder, which is created on first use.
	Dir string
	// DatabaseURL, when set, names the PostgreSQL to use instead.
	DatabaseURL string
	// KeyPrefix starts the key of each new session.
	KeyPrefix string
	// MaxDisposableBytes bounds the cache and the uncited evidence, which can be fetched again. It is 500 MiB by default.
	MaxDisposableBytes int
	Logger             *slog.Logger
	Now                func() time.Time
}

// Store is safe for concurrent use. It opens on first use, and when the data folder
// cannot be used it works from memory until it can, which Volatile reports.
type Store struct {
	options     Options
	open        func() (database, error)
	opened      atomic.Bool
	sweeping    sweepState
	losses      losses
	beforeClose []func()
}

// New returns a Store without touching the disk.
func New(options Options) *Store {
	options.MaxDisposableBytes = cmp.Or(options.MaxDisposableBytes, maxDisposableBytes)
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	if options.Now == nil {
		options.Now = time.Now
	}
	s := &Store{options: options}
	s.open = sync.OnceValues(func() (database, error) {
		defer s.opened.Store(true)
		if s.Shared() {
			return openPostgres(options.DatabaseURL, options.Logger)
		}
		return openFolder(options.Dir, options.Logger, s.losses.announce)
	})
	return s
}

// Shared reports whether the store is PostgreSQL, which other replicas may be using.
func (s *Store) Shared() bool { return s.options.DatabaseURL != "" }

// Volatile returns why nothing will outlive the process, or nil when the store is on disk.
func (s *Store) Volatile() error {
	db, err := s.open()
	if err != nil {
		return err
	}
	return db.volatile()
}

// OnDisk fails when the data folder cannot be used. Callers check it so that such a folder does not pass for an empty one.
func (s *Store) OnDisk() error {
	if err := s.Volatile(); err != nil {
		return casefile.Errorf(casefile.Unavailable, "the data folder cannot be used: %v", err)
	}
	return nil
}

// BeforeClose names a function that Close calls first, for whoever has something waiting to be saved.
// It must be called before the store is first used.
func (s *Store) BeforeClose(save func()) { s.beforeClose = append(s.beforeClose, save) }

// Close releases the database.
func (s *Store) Close() error {
	if !s.opened.Load() {
		return nil
	}
	for _, save := range s.beforeClose {
		save()
	}
	db, err := s.open()
	if err != nil {
		return nil //nolint:nilerr // What never opened needs no closing.
	}
	return db.close()
}

// Ping returns nil when the store is on disk and takes writes. It changes nothing.
func (s *Store) Ping(ctx context.Context) error {
	// A write ignores cancellation, so it runs in a goroutine that Ping can stop waiting for.
	written := make(chan error, 1)
	go func() { written <- cmp.Or(s.OnDisk(), s.write(ctx, writeAndUndo)) }()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// writeAndUndo needs room on the disk, as a statement that matches no row does not.
func writeAndUndo(ctx context.Context, w *writer) error {
	name := rand.Text()
	if err := w.exec(ctx, "INSERT INTO leases VALUES ($1, '', 0)", name); err != nil {
		return err
	}
	return w.exec(ctx, "DELETE FROM leases WHERE name = $1", name)
}
