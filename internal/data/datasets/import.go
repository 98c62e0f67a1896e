package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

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
	scratch := s.newScratch()
	defer scratch.close()
	bundles, err := s.bundle(scratch, paths)
	if err != nil {
		return Inventory{}, err
	}

	var notes casefile.Notes
	var drafts []store.Edition
	defer func() {
		for _, unused := range drafts {
			s.discard(ctx, unused)
		}
	}()
	for _, b := range bundles {
		edition, err := s.readBundle(ctx, b, &notes)
		if err != nil {
			return Inventory{}, err
		}
		wanted := force
		if !force {
			wanted, err = s.mayReplace(ctx, edition, b, &notes)
		}
		if wanted {
			drafts = append(drafts, edition)
			continue
		}
		s.discard(ctx, edition)
		if err != nil {
			return Inventory{}, err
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
		s.newScratch().dropParts(edition.List)
		if len(before) > 0 && (before[0].DataDate > edition.DataDate || halved(edition, before[0])) {
			notes.Warn(fmt.Sprintf("%s of %s, with %d rows, replaced that of %s, with %d.",
				edition.List, edition.DataDate, edition.Rows, before[0].DataDate, before[0].Rows))
		}
	}
	inventory, err := s.Status(ctx)
	inventory.Warn(notes.Warnings...)
	return inventory, err
}

// mayReplace passes over a file that is older than the stored list, and fails for one that looks cut short.
func (s *ListStore) mayReplace(ctx context.Context, edition store.Edition, b bundle, notes *casefile.Notes) (bool, error) {
	inUse, err := s.editions(ctx, s.updaters[edition.List])
	if err != nil || len(inUse) == 0 {
		return err == nil, err
	}
	stored := inUse[0]
	// Only the dates that the files themselves carry can be compared.
	if edition.Dated && stored.Dated && edition.DataDate < stored.DataDate && !inFuture(stored.DataDate, s.options.Now()) {
		notes.Warn(fmt.Sprintf("%s is of %s, so the stored %s, of %s, stays in use; `lists import --force` replaces it.",
			b.names(), edition.DataDate, edition.List, stored.DataDate))
		return false, nil
	}
	if halved(edition, stored) {
		return false, casefile.Errorf(casefile.InvalidInput, "%s was not imported: it has %d rows against %d before, so it looks cut short; "+
			"if that is right, use `lists import --force`", strings.Join(b.paths, ", "), edition.Matchable, stored.Matchable)
	}
	return true, nil
}

func (s *ListStore) readBundle(ctx context.Context, b bundle, notes *casefile.Notes) (store.Edition, error) {
	edition, err := s.read(ctx, b.list, b.files, false)
	if errors.As(err, new(badFile)) {
		return store.Edition{}, casefile.Errorf(casefile.InvalidInput, "%s was not imported: %v", strings.Join(b.paths, ", "), err)
	}
	if err != nil {
		return store.Edition{}, err
	}
	edition.URL = importedScheme + b.names()
	if custom := s.updaters[edition.List].list.Bulk.Custom; custom != nil && custom.Caution != nil {
		notes.Warn(custom.Caution(b.files))
	}
	if !edition.Dated {
		edition.DataDate = min(brazil.DateOf(b.savedAt), brazil.DateOf(s.options.Now()))
		notes.Warn(fmt.Sprintf("%s has no date in its name, or one in the future, so it is dated %s, when the file was saved. "+
			"To give it another, put YYYYMMDD in the name.", b.names(), edition.DataDate))
	}
	return edition, nil
}
