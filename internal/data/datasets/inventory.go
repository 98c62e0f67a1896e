package datasets

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// Inventory is what is stored of each list.
type Inventory struct {
	Lists []Entry `json:"lists"`
	casefile.Notes
}

// Entry is one list's newest edition.
type Entry struct {
	List string `json:"list"`
	// Status is current, old or missing.
	Status    string      `json:"status"`
	Source    string      `json:"source"`
	DataDate  brazil.Date `json:"dataDate,omitempty"`
	FetchedAt time.Time   `json:"fetchedAt,omitzero"`
	Rows      int         `json:"rows,omitempty"`
	// Unmatchable counts the rows that have no whole CNPJ or CPF, and so can match nobody.
	Unmatchable int `json:"unmatchable,omitempty"`
	// Doubtful marks an edition that shrank or has many such rows. Every search of it has a gap.
	Doubtful  bool   `json:"doubtful,omitempty"`
	ManualURL string `json:"manualUrl"`
}

// Status describes the stored lists, and asks no publisher.
func (s *ListStore) Status(ctx context.Context) (Inventory, error) {
	if err := s.options.Store.OnDisk(); err != nil {
		return Inventory{}, err
	}
	var inventory Inventory
	for _, list := range s.options.Lists {
		editions, err := s.editions(ctx, s.updaters[list.ID])
		if err != nil {
			return Inventory{}, err
		}
		inventory.add(list, editions, s.options.Now())
	}
	return inventory, nil
}

func (i *Inventory) add(list *source.Source, editions []store.Edition, now time.Time) {
	entry := Entry{List: list.ID, Status: "missing", Source: list.Publishers[0].Name, ManualURL: list.ManualURL}
	if len(editions) == 0 {
		i.Lists = append(i.Lists, entry)
		return
	}
	newest := editions[0]
	entry.Status = "current"
	entry.DataDate, entry.FetchedAt = newest.DataDate, newest.FetchedAt
	entry.Rows, entry.Unmatchable = newest.Rows, newest.Rows-newest.Matchable

	switch day, limit := asOf(list, newest), list.Bulk.Cadence.WarnAfterDays; {
	case inFuture(day, now):
		entry.Status = "old"
		i.Warn(fmt.Sprintf("%s was stored under a wrong clock, on %s, so its age is unknown.", list.ID, day))
	case olderThan(list.Bulk.Cadence.GapAfterDays, day, now):
		entry.Status = "old"
		i.Warn(fmt.Sprintf("%s is from %s, over %d days ago, so it clears nobody.", list.ID, day, list.Bulk.Cadence.GapAfterDays))
	case olderThan(limit, day, now):
		entry.Status = "old"
		i.Warn(fmt.Sprintf("%s is from %s, over %d days ago.", list.ID, day, limit))
	}
	switch fuller := fullest(editions); {
	case doubtful(editions):
		entry.Doubtful = true
		i.Warn(fmt.Sprintf("%s has %d rows that can be matched, against %d on %s, so it may be cut short. Both are searched, and no result is complete, "+
			"until a later day's download confirms the size or --force is given.", list.ID, newest.Matchable, fuller.Matchable, fuller.DataDate))
	case manyUnmatchable(list, newest):
		entry.Doubtful = true
		i.Warn(fmt.Sprintf("%d of the %d rows of %s cannot be matched, so no result is complete.", entry.Unmatchable, entry.Rows, list.ID))
	}
	i.Lists = append(i.Lists, entry)
}

// Update downloads the named lists, or all. Those that can be had are stored even if others fail.
// With force, each is trusted whatever its size and date.
func (s *ListStore) Update(ctx context.Context, ids []string, force bool) (Inventory, error) {
	if err := s.options.Store.OnDisk(); err != nil {
		return Inventory{}, err
	}
	if len(ids) == 0 {
		ids = source.IDs(s.options.Lists)
	}
	for _, id := range ids {
		if s.updaters[id] == nil {
			return Inventory{}, casefile.Errorf(casefile.InvalidInput, "%q is not a list; choose from %s", id, strings.Join(source.IDs(s.options.Lists), ", "))
		}
	}

	failures := make([]string, len(ids))
	var downloads sync.WaitGroup
	for i, id := range ids {
		downloads.Go(func() {
			u := s.updaters[id]
			if err := s.refresh(ctx, u, refreshRequest{force: force}); err != nil {
				failures[i] = fmt.Sprintf("%s: %v (%s)", id, err, u.list.Bulk.DownloadPage())
			}
		})
	}
	downloads.Wait()
	if failed := texts.Distinct(failures...); len(failed) > 0 {
		return Inventory{}, casefile.Errorf(casefile.Unavailable, "%d of %d lists could not be updated, and what was stored of them is still searched. "+
			"Files downloaded with a browser, from the addresses below, can be given to `lists import`.\n%s", len(failed), len(ids), strings.Join(failed, "\n"))
	}
	return s.Status(ctx)
}
