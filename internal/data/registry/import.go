package registry

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/disk"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	// diskFactor is how many times the size of the zips the work files and the new registry take at their peak.
	diskFactor = 4
	// registryShare is the part of an import's progress, in hundredths, that comes before its history.
	registryShare = 92
)

// Import builds a registry from the zips in dir, beside the current one, and makes it current
// only when it is whole. Unless force is set, it must be neither older nor far smaller, and must
// not lose the history. progress is told the work done and its total.
func (r *Registry) Import(ctx context.Context, dir string, force bool, progress func(done, total int64)) (Summary, error) {
	release, err := receita.Open(dir, time.Now())
	if err != nil {
		return Summary{}, err
	}
	defer release.Close()
	work, finish, err := r.startWork(ctx, diskFactor*release.ZipBytes)
	if err != nil {
		return Summary{}, err
	}
	defer finish()
	var current Summary
	if !force {
		// A registry that is absent or unreadable has an empty summary, which any release may replace.
		current, _ = r.Summary(ctx)
	}
	if release.Date < current.DataDate {
		return Summary{}, needsForce("is of %s, and the current registry is of %s (`registry history` adds an earlier month's partners)", release.Date, current.DataDate)
	}

	draft := filepath.Join(work, "registry.db")
	before := r.files()
	b := newBuild(Summary{Format: formatVersion, DataDate: release.Date}, release.TextBytes, within(progress, 0, registryShare))
	if len(before.registries) > 0 {
		if b.partners, err = newSpill(draft+".partners", b.summary.Partitions); err != nil {
			return Summary{}, err
		}
		defer b.partners.remove()
	}
	if err := b.writeRegistry(ctx, release, draft); err != nil {
		return Summary{}, err
	}
	built := b.summary
	if 2*built.named() < current.named() || 2*built.Partners < current.Partners {
		return Summary{}, needsForce("has %d named establishments and %d partners, where the current registry has %d and %d",
			built.named(), built.Partners, current.named(), current.Partners)
	}
	kept, err := r.carryHistory(ctx, b.asAddition(ctx), before, force, within(progress, registryShare, 100))
	if err != nil {
		return Summary{}, err
	}
	if err := r.install(draft, registryStem, before.registries); err != nil {
		return Summary{}, err
	}
	r.remove(slices.DeleteFunc(slices.Concat(before.registries, before.histories), func(name string) bool { return name == kept }))
	progress(1, 1)
	return r.Summary(ctx)
}

// within reports one stage's progress as a part of the whole, from and to given in hundredths.
func within(progress func(done, total int64), from, to int64) func(done, total int64) {
	const steps = 100
	return func(done, total int64) { progress(steps*from+steps*(to-from)*done/max(total, 1), steps*100) }
}

// carryHistory installs the history of the next registry: the current one's, with the next release added.
// If that cannot be made, it returns the name of an existing history that fits that registry, if there is one.
func (r *Registry) carryHistory(ctx context.Context, next addition, files folder, force bool, progress func(done, total int64)) (kept string, err error) {
	date := next.date
	fitting := newest(files.histories, historyStem(date))

	old, err := r.openCurrent(ctx, files)
	if err == nil {
		defer old.close()
		switch {
		case old.history == nil && len(files.histories) > 0 && fitting == "" && !force:
			err = errors.New("it belongs to a registry of another date")
		case old.history == nil && old.summary.DataDate == date:
			return "", nil
		default:
			err = r.addRelease(ctx, old, next, date, progress)
			if !errors.Is(err, errUnreadableRows) {
				return "", err
			}
		}
	}
	if len(files.histories) == 0 || fitting != "" || force {
		return fitting, ctx.Err()
	}
	return "", needsForce("would lose the history of partners in %s (%v). Import the release of that file's date first",
		files.histories[len(files.histories)-1], err)
}

// openCurrent opens the current registry and its history apart from those that readers share, for work that takes long.
func (r *Registry) openCurrent(ctx context.Context, files folder) (*edition, error) {
	if len(files.registries) == 0 {
		return nil, errors.New("its registry is gone")
	}
	current, err := openEdition(ctx, filepath.Join(r.dir, files.newestRegistry()), formatVersion)
	if err != nil {
		return nil, err
	}
	if current.history, err = r.openHistory(ctx, files, current.summary.DataDate); err != nil {
		current.close()
		return nil, err
	}
	return current, nil
}

func needsForce(format string, args ...any) error {
	return casefile.Errorf(casefile.InvalidInput, "the release "+format+", so nothing was changed; --force imports it all the same", args...)
}

// startWork keeps other imports out, and returns an empty folder with that much room. finish undoes both.
func (r *Registry) startWork(ctx context.Context, room int64) (work string, finish func(), err error) {
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return "", nil, casefile.Errorf(casefile.Unavailable, "the data folder cannot be used: %v", err)
	}
	unlock, err := lock(ctx, filepath.Join(r.dir, "import.lock"))
	if err != nil {
		return "", nil, err
	}
	folder := r.workFolder()
	finish = func() {
		_ = os.RemoveAll(folder) // What is left is removed by the next import.
		unlock()
	}
	// An import that was killed leaves its work files behind.
	err = errors.Join(os.RemoveAll(folder), os.Mkdir(folder, 0o700))
	if err == nil {
		err = disk.Require(r.dir, room)
	}
	if err != nil {
		finish()
		return "", nil, err
	}
	return folder, finish, nil
}

func (r *Registry) workFolder() string { return filepath.Join(r.dir, "work") }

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
