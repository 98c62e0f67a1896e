package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// damagedPrefix starts the name under which a repair keeps the damaged file.
const damagedPrefix = "store-damaged-"

// Repaired is what a repair found and kept.
type Repaired struct {
	// Damage is "" if there was none, and then nothing was changed.
	Damage string `json:"damage,omitempty"`
	// Rows counts those that were kept, by table.
	Rows map[string]int `json:"rows,omitempty"`
	// DamagedFile is where the file is now, as it was.
	DamagedFile string `json:"damagedFile,omitempty"`
	casefile.Notes
}

// DamagedFiles returns the files that repairs have set aside in a data folder.
func DamagedFiles(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), damagedPrefix+"*") // The pattern is valid.
	return names
}

// Repair replaces a data folder's damaged store with one that has all the rows that can still be read.
func Repair(ctx context.Context, dir string) (Repaired, error) {
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(path); err != nil {
		return Repaired{}, casefile.Errorf(casefile.InvalidInput, "there is no store to repair: %v", err)
	}
	workshop, err := os.MkdirTemp(dir, "repair-")
	if err != nil {
		return Repaired{}, err
	}
	defer os.RemoveAll(workshop)

	repaired, err := rebuild(ctx, path, workshop)
	if isBusy(err) {
		return Repaired{}, casefile.Errorf(casefile.Unavailable,
			"another process has the store open, so nothing was changed; close your MCP clients, stop any mcp-dadosbr server, and try again")
	}
	if err != nil || repaired.Damage == "" {
		return Repaired{}, err
	}
	repaired.DamagedFile = filepath.Join(dir, damagedPrefix+time.Now().UTC().Format("20060102-150405")+".db")
	for _, suffix := range []string{logSuffix, indexSuffix, ""} {
		if err := os.Rename(path+suffix, repaired.DamagedFile+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Repaired{}, err
		}
	}
	return repaired, os.Rename(filepath.Join(workshop, FileName), path)
}

// rebuild makes a new store in the folder workshop from the file at path, if that is damaged.
func rebuild(ctx context.Context, path, workshop string) (repaired Repaired, err error) {
	// The exclusive mode shuts out other processes, whose writes would be lost with the old file.
	damaged, err := sql.Open("sqlite", Address(path, fmt.Sprintf(existingFile, 0)+"&_pragma=locking_mode(EXCLUSIVE)"))
	if err != nil {
		return repaired, err
	}
	defer damaged.Close()
	damaged.SetMaxOpenConns(1)
	found, err := damageInFile(ctx, damaged)
	if err != nil || found.description == "" {
		return repaired, err
	}
	repaired.Damage = found.description
	// With this setting, SQLite reads a file that is cut short, or whose list of tables is damaged.
	if _, err := damaged.ExecContext(ctx, "PRAGMA writable_schema = ON"); err != nil && !isDamage(err) {
		return repaired, err
	}

	format, err := schemaOf(ctx, damaged)
	if err != nil {
		return repaired, err
	}
	fresh, err := openFileWith(format, workshop, busyTimeout)
	if err != nil {
		return repaired, err
	}
	err = fresh.write(context.WithoutCancel(ctx), func(_ context.Context, w *writer) error {
		// A damaged table can lose rows and still read without an error.
		s := salvage{from: damaged, to: w, partial: found.tables}
		if err := s.everything(ctx); err != nil {
			return err
		}
		warnings, err := s.warnings(ctx)
		if err != nil {
			return err
		}
		repaired.Warn(warnings...)
		repaired.Rows, err = countRows(ctx, w)
		return err
	})
	if err == nil {
		// Only the main file is moved, so nothing may stay in its log.
		_, err = emptyLog(ctx, fresh.pool)
	}
	return repaired, errors.Join(err, fresh.close())
}

// schemaOf returns the schema as far as a damaged file has come, or the latest if the file does not say.
func schemaOf(ctx context.Context, damaged querier) (schema, error) {
	scripts, latest, err := sqliteSchema.pending(ctx, damaged)
	if isDamage(err) {
		return sqliteSchema, nil
	}
	format := sqliteSchema
	format.last = latest - len(scripts)
	return format, err
}

func countRows(ctx context.Context, q querier) (map[string]int, error) {
	counts := map[string]int{}
	for _, table := range tables {
		count, _, err := first(ctx, q, single[int], "SELECT count(*) FROM "+table)
		if err != nil {
			return nil, err
		}
		if count > 0 {
			counts[table] = count
		}
	}
	return counts, nil
}
