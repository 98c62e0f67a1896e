package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// SQLite keeps a database's latest changes in a log beside it, and an index of that log in a third file. It finds
// both by name alone, so those of one database ruin another that takes its place.
const (
	logSuffix   = "-wal"
	indexSuffix = "-shm"
)

// knownFile is a path, and the file that was once found there.
type knownFile struct {
	path string
	// info is nil if there was none.
	info fs.FileInfo
}

func noteFile(path string) knownFile {
	info, _ := os.Stat(path) // A file that cannot be seen counts as absent.
	return knownFile{path: path, info: info}
}

// gone reports whether the path now leads to another file, or to none.
func (f knownFile) gone() bool {
	if f.info == nil {
		return false
	}
	now, err := os.Stat(f.path)
	return err != nil || !os.SameFile(f.info, now)
}

// remove leaves alone any other file that has taken the name since.
func (f knownFile) remove() error {
	if f.info == nil || f.gone() {
		return nil
	}
	if err := os.Remove(f.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// databaseFiles are the three files of one database.
type databaseFiles struct{ main, log, index knownFile }

func noteFiles(path string) databaseFiles {
	return databaseFiles{main: noteFile(path), log: noteFile(path + logSuffix), index: noteFile(path + indexSuffix)}
}

// inPlace reports whether what is written to these files will be found by the next process.
func (f databaseFiles) inPlace() bool { return !f.main.gone() && !f.log.gone() }

func (f databaseFiles) removeLog() error { return errors.Join(f.log.remove(), f.index.remove()) }

// createFile makes an empty database unless there is one. It is not left to SQLite, which would make
// the file readable by all. SQLite gives its other files this one's mode.
func createFile(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	before := noteFiles(path)
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600) //nolint:gosec // The path is in the user's own data folder.
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	// A log that is older than its database belongs to one that was deleted.
	return errors.Join(before.removeLog(), file.Close())
}
