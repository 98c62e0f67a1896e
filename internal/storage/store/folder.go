package store

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"time"
)

const (
	// restFactor keeps the tries to leave memory to about a tenth of the time, and longestRest bounds the pause between two.
	restFactor  = 10
	longestRest = 5 * time.Second
)

// folder is the database of a data folder. It follows the file that is at the store's path, whatever happens
// to that. While no file can be used it works from memory, and it moves all that to the file as soon as it can.
type folder struct {
	dir    string
	logger *slog.Logger
	// onLoss is called when the file that was in use has gone, with all that it held.
	onLoss func()

	// mu is held for reading while db is in use, and for writing while it is exchanged.
	mu sync.RWMutex
	db *sqliteDB
	// nextTry is when a database in memory may try the file again.
	nextTry time.Time
	closed  bool
}

func openFolder(dir string, logger *slog.Logger, onLoss func()) (*folder, error) {
	f := &folder{dir: dir, logger: logger, onLoss: onLoss}
	return f, f.open()
}

func (f *folder) open() error {
	db, err := openFile(f.dir, busyTimeout)
	if err != nil {
		f.logger.Warn("the data folder cannot be used, so nothing is saved until it can", "error", err)
		db, err = openMemory(err)
	}
	if err == nil {
		f.db = db
	}
	return err
}

func (f *folder) inMemory() bool { return f.db.fileErr != nil }

// outdated reports whether the file has gone, or it is time to try for one again.
func (f *folder) outdated() bool {
	switch {
	case f.closed:
		return false
	case f.inMemory():
		return !time.Now().Before(f.nextTry)
	}
	return !f.db.files.inPlace()
}

// use runs work on the database that is right at this moment.
func (f *folder) use(work func(*sqliteDB) error) error {
	f.mu.RLock()
	if f.outdated() {
		f.mu.RUnlock()
		if err := f.renew(); err != nil {
			return err
		}
		f.mu.RLock()
	}
	defer f.mu.RUnlock()
	err := work(f.db)
	if isDamage(err) {
		return fmt.Errorf("%w; run `mcp-dadosbr doctor`", err)
	}
	return err
}

func (f *folder) renew() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.outdated() {
		return nil
	}
	if f.inMemory() {
		f.leaveMemory(0)
		return nil
	}
	f.logger.Warn("the store's file was removed or replaced, so it is opened anew", "path", filepath.Join(f.dir, FileName))
	if err := f.db.close(); err != nil {
		f.logger.Warn("the earlier store was not closed cleanly", "error", err)
	}
	f.onLoss()
	return f.open()
}

// leaveMemory moves to the file if it can, and waits for another process's lock for no longer than wait.
func (f *folder) leaveMemory(wait time.Duration) {
	started := time.Now()
	db, err := f.copyToFile(wait)
	if err != nil {
		f.db.fileErr = err
		f.nextTry = time.Now().Add(min(restFactor*time.Since(started), longestRest))
		return
	}
	_ = f.db.close() // All that it held is in the file.
	f.db = db
	f.logger.Info("the data folder can be used again, and what waited in memory is saved")
}

func (f *folder) copyToFile(wait time.Duration) (*sqliteDB, error) {
	db, err := openFile(f.dir, wait)
	if err != nil {
		return nil, err
	}
	_, err = copyAll(context.Background(), f.db, db, func(owner string) string { return owner })
	_ = db.close() // The copy is committed or rolled back by now.
	if err != nil {
		return nil, err
	}
	// The file is opened once more, for connections that wait for locks as usual.
	return openFile(f.dir, busyTimeout)
}

func (f *folder) read(ctx context.Context, work func(context.Context, querier) error) error {
	return f.use(func(db *sqliteDB) error { return db.read(ctx, work) })
}

func (f *folder) write(ctx context.Context, work func(context.Context, *writer) error) error {
	return f.use(func(db *sqliteDB) error { return db.write(ctx, work) })
}

func (f *folder) volatile() error { return f.use((*sqliteDB).volatile) }

// close makes a last try to save the sessions that are only in memory.
func (f *folder) close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.closed = true
	waiting := f.sessionsInMemory()
	if waiting > 0 {
		f.leaveMemory(busyTimeout)
	}
	if waiting > 0 && f.inMemory() {
		f.logger.Error("sessions were lost, because the data folder still cannot be used", "sessions", waiting, "error", f.db.fileErr)
	}
	return f.db.close()
}

func (f *folder) sessionsInMemory() int {
	if !f.inMemory() {
		return 0
	}
	// What cannot be read cannot be saved, so an error counts as none.
	count, _, _ := first(context.Background(), f.db.writer, single[int], "SELECT count(*) FROM sessions")
	return count
}
