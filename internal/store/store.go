// Package store keeps everything that outlives a process in one embedded SQLite
// database, which several processes may use at once.
package store

import (
	"cmp"
	"context"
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
	// KeyPrefix starts the key of each new session.
	KeyPrefix string
	// MaxDisposableBytes bounds what can be fetched again; 500 MiB by default.
	MaxDisposableBytes int
	Logger             *slog.Logger
	Now                func() time.Time
}

// Store is safe for concurrent use. It opens on first use, and when the data folder
// cannot be used it works from memory instead; Volatile tells.
type Store struct {
	options  Options
	open     func() (*database, error)
	opened   atomic.Bool
	sweeping sweepState
}

// New returns a Store without touching the disk.
func New(options Options) *Store {
	options.MaxDisposableBytes = cmp.Or(options.MaxDisposableBytes, maxDisposableBytes)
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	if options.Now == nil {
		options.Now = time.Now
	}
	s := &Store{options: options}
	s.open = sync.OnceValues(func() (*database, error) {
		defer s.opened.Store(true)
		db, err := openFile(options.Dir)
		if err != nil {
			options.Logger.Warn("the data folder cannot be used, so nothing will be saved", "error", err)
			return openMemory(err)
		}
		return db, nil
	})
	return s
}

// Volatile returns why nothing will outlive the process, or nil when the store is on disk.
func (s *Store) Volatile() error {
	db, err := s.open()
	if err != nil {
		return err
	}
	return db.volatile
}

// OnDisk fails when the data folder cannot be used, which must not look like its being empty.
func (s *Store) OnDisk() error {
	if err := s.Volatile(); err != nil {
		return casefile.Errorf(casefile.Unavailable, "the data folder cannot be used: %v", err)
	}
	return nil
}

// Close releases the database.
func (s *Store) Close() error {
	if !s.opened.Load() {
		return nil
	}
	db, err := s.open()
	if err != nil {
		return nil //nolint:nilerr // What never opened needs no closing.
	}
	return db.close()
}

// Check returns nil when the store is on disk and can be written.
func (s *Store) Check(ctx context.Context) error {
	if err := s.Volatile(); err != nil {
		return err
	}
	return s.Exclusively(ctx, "check", time.Second, func(context.Context) error { return nil })
}
