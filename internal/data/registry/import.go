package registry

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/disk"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// diskFactor is how many times the size of the zips the work files and the new registry take at their peak.
const diskFactor = 4

// Import builds a registry from the zips in dir, beside the current one, and makes it current
// only when it is whole. Unless force is set, it must be neither older nor far smaller.
// progress is told the work done and its total.
func (r *Registry) Import(ctx context.Context, dir string, force bool, progress func(done, total int64)) (Summary, error) {
	release, err := receita.Open(dir, time.Now())
	if err != nil {
		return Summary{}, err
	}
	defer release.Close()
	var current Summary
	if !force {
		// A registry that is absent or unreadable has an empty summary, which any release may replace.
		current, _ = r.Summary(ctx)
	}
	if release.Date < current.DataDate {
		return Summary{}, needsForce("is of %s, and the current registry is of %s", release.Date, current.DataDate)
	}

	work := filepath.Join(r.dir, "work")
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return Summary{}, casefile.Errorf(casefile.Unavailable, "the data folder cannot be used: %v", err)
	}
	unlock, err := lock(ctx, filepath.Join(r.dir, "import.lock"))
	if err != nil {
		return Summary{}, err
	}
	defer unlock()
	defer os.RemoveAll(work)
	// An import that was killed leaves its work files behind.
	if err := errors.Join(os.RemoveAll(work), os.Mkdir(work, 0o700)); err != nil {
		return Summary{}, err
	}
	if err := disk.Require(r.dir, diskFactor*release.ZipBytes); err != nil {
		return Summary{}, err
	}

	draft := filepath.Join(work, "registry.db")
	built, err := buildFile(ctx, release, draft, progress)
	if err != nil {
		return Summary{}, err
	}
	if 2*built.named() < current.named() || 2*built.Partners < current.Partners {
		return Summary{}, needsForce("has %d named establishments and %d partners, where the current registry has %d and %d",
			built.named(), built.Partners, current.named(), current.Partners)
	}
	if err := r.install(draft); err != nil {
		return Summary{}, err
	}
	return r.Summary(ctx)
}

func needsForce(format string, args ...any) error {
	return casefile.Errorf(casefile.InvalidInput, "the release "+format+", so nothing was changed; --force imports it all the same", args...)
}

// lock borrows SQLite's file lock, which works on every system and ends with the process.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	db, err := sql.Open("sqlite", store.Address(path, "_pragma=journal_mode(off)"))
	if err != nil {
		return nil, err
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, errors.Join(errImportRunning, db.Close())
	}
	unlock = func() {
		_ = conn.Close()
		_ = db.Close()
	}
	if _, err := conn.ExecContext(ctx, "BEGIN EXCLUSIVE"); err != nil {
		unlock()
		return nil, errImportRunning
	}
	return unlock, nil
}

var errImportRunning = casefile.Errorf(casefile.Unavailable, "another import is running in this data folder, or the folder cannot be written")

// install gives the draft the next name. Readers take the last name, so nothing that is open
// has to be replaced, which Windows would refuse.
func (r *Registry) install(draft string) error {
	file, err := os.OpenFile(draft, os.O_RDWR, 0) //nolint:gosec // A name of ours in the data folder.
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close(), os.Chmod(draft, 0o600)); err != nil {
		return err
	}
	older := r.files()
	generation := 0
	if len(older) > 0 {
		_, _ = fmt.Sscanf(older[len(older)-1], fileName, &generation) // files returns only names of this form.
	}
	if err := os.Rename(draft, filepath.Join(r.dir, fmt.Sprintf(fileName, generation+1))); err != nil {
		return err
	}
	for _, name := range older {
		// Windows cannot remove a file that is still open. The next import tries again.
		_ = os.Remove(filepath.Join(r.dir, name))
	}
	return nil
}
