package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// Import stores files that were downloaded by hand. All are read before any is put in use, so
// that a bad one changes nothing. With force, each is trusted whatever its size and date.
func (s *ListStore) Import(ctx context.Context, paths []string, force bool) (Inventory, error) {
	if err := s.options.Store.OnDisk(); err != nil {
		return Inventory{}, err
	}
	var notes casefile.Notes
	var drafts []store.Edition
	defer func() {
		for _, unused := range drafts {
			s.discard(ctx, unused)
		}
	}()
	for _, path := range paths {
		edition, err := s.readUsersFile(ctx, path, &notes)
		if err != nil {
			return Inventory{}, err
		}
		drafts = append(drafts, edition)
		inUse, err := s.editions(ctx, s.updaters[edition.List])
		if err != nil {
			return Inventory{}, err
		}
		if len(inUse) > 0 && !force && s.isOlder(edition, inUse[0]) {
			notes.Warn(fmt.Sprintf("%s is of %s, so the stored %s, of %s, stays in use; `lists import --force` replaces it.",
				filepath.Base(path), edition.DataDate, edition.List, inUse[0].DataDate))
			s.discard(ctx, edition)
			drafts = drafts[:len(drafts)-1]
			continue
		}
		if len(inUse) > 0 && halved(edition, inUse[0]) && !force {
			return Inventory{}, casefile.Errorf(casefile.InvalidInput, "%s was not imported: it has %d rows against %d before, so it looks cut short; "+
				"if that is right, use `lists import --force`", path, edition.Matchable, inUse[0].Matchable)
		}
	}

	// Of two files of one list, the newer is put in use last.
	slices.SortStableFunc(drafts, func(a, b store.Edition) int { return cmp.Compare(a.DataDate, b.DataDate) })
	for len(drafts) > 0 {
		edition := drafts[0]
		drafts = drafts[1:]
		before, _, err := s.publish(ctx, edition, force)
		if err != nil {
			return Inventory{}, err
		}
		if len(before) > 0 && (before[0].DataDate > edition.DataDate || halved(edition, before[0])) {
			notes.Warn(fmt.Sprintf("%s of %s, with %d rows, replaced that of %s, with %d.",
				edition.List, edition.DataDate, edition.Rows, before[0].DataDate, before[0].Rows))
		}
	}
	inventory, err := s.Status(ctx)
	inventory.Warn(notes.Warnings...)
	return inventory, err
}

// isOlder goes only by dates that the files themselves carry.
func (s *ListStore) isOlder(edition, than store.Edition) bool {
	return edition.Dated && than.Dated && edition.DataDate < than.DataDate && !inFuture(than.DataDate, s.options.Now())
}

func (s *ListStore) readUsersFile(ctx context.Context, path string, notes *casefile.Notes) (store.Edition, error) {
	info, err := os.Stat(path)
	if err != nil {
		return store.Edition{}, casefile.Errorf(casefile.InvalidInput, "%v", err)
	}
	if info.Size() > maxFileBytes {
		return store.Edition{}, casefile.Errorf(casefile.TooLarge, "%s was not imported: %v", path, errTooLarge)
	}
	copied, err := s.spoolFile(path)
	if err != nil {
		return store.Edition{}, err
	}
	defer copied.close()

	name := filepath.Base(path)
	edition, err := s.readFile(ctx, file{name: name, content: io.NewSectionReader(copied.file, 0, copied.size)})
	if errors.As(err, new(badFile)) {
		return store.Edition{}, casefile.Errorf(casefile.InvalidInput, "%s was not imported: %v", path, err)
	}
	if err != nil {
		return store.Edition{}, err
	}
	edition.URL = importedScheme + name
	if !edition.Dated {
		edition.DataDate = min(brazil.DateOf(info.ModTime()), brazil.DateOf(s.options.Now()))
		notes.Warn(fmt.Sprintf("%s has no date in its name, or one in the future, so it is dated %s, when the file was saved. "+
			"To give it another, put YYYYMMDD in the name.", name, edition.DataDate))
	}
	return edition, nil
}

// spoolFile copies a user's file, which may be a pipe or may still be growing, so that what is
// read and what is hashed are the same bytes.
func (s *ListStore) spoolFile(path string) (*spool, error) {
	original, err := os.Open(path) //nolint:gosec // The user names the file.
	if err != nil {
		return nil, casefile.Errorf(casefile.InvalidInput, "%v", err)
	}
	defer original.Close()
	copied, err := s.newSpool()
	if err != nil {
		return nil, err
	}
	if _, err := io.Copy(copied, original); err != nil {
		copied.close()
		return nil, cmp.Or(copied.failure, casefile.Errorf(casefile.InvalidInput, "%s was not imported: %v", path, err))
	}
	return copied, nil
}
