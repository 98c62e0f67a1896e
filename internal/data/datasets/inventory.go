package datasets

import (
	"context"
	"fmt"
	"strings"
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
	// Large marks a list that is downloaded only once it is named.
	Large bool `json:"large,omitempty"`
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
	entry := Entry{List: list.ID, Status: "missing", Source: list.Publishers[0].Name, ManualURL: list.ManualURL, Large: list.Bulk.Large}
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
	i.Warn(texts.Prefixed(list.ID+" is incomplete, and so is every result: ", newest.Lacks))
	i.Lists = append(i.Lists, entry)
}

// Update downloads the named lists, or all that are available. Those that can be had are stored even if
// others fail. With force, each is trusted whatever its size and date. report is told how far it has come.
func (s *ListStore) Update(ctx context.Context, ids []string, force bool, report func(done, total int64)) (Inventory, error) {
	if err := s.options.Store.OnDisk(); err != nil {
		return Inventory{}, err
	}
	if len(ids) == 0 {
		ids = source.IDs(s.Available(ctx, s.options.Lists))
	}
	for _, id := range ids {
		if s.updaters[id] == nil {
			return Inventory{}, casefile.Errorf(casefile.InvalidInput, "%q is not a list; choose from %s", id, strings.Join(source.IDs(s.options.Lists), ", "))
		}
	}

	attempts := make([]*attempt, len(ids))
	for i, id := range ids {
		attempts[i] = s.joinOrStart(ctx, s.updaters[id], refreshRequest{force: force})
	}
	var failures []string
	for i, a := range attempts {
		if err := watch(ctx, a, attempts, report); err != nil {
			failures = append(failures, fmt.Sprintf("%s: %v (%s)", ids[i], err, s.updaters[ids[i]].list.Bulk.DownloadPage()))
		}
	}
	if failed := texts.Distinct(failures...); len(failed) > 0 {
		return Inventory{}, casefile.Errorf(casefile.Unavailable, "%d of %d lists could not be updated, and what was stored of them is still searched. "+
			"Files downloaded with a browser, from the addresses below, can be given to `lists import`.\n%s", len(failed), len(ids), strings.Join(failed, "\n"))
	}
	return s.Status(ctx)
}

// watch waits for one attempt, and meanwhile reports the progress of all.
func watch(ctx context.Context, awaited *attempt, all []*attempt, report func(done, total int64)) error {
	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-awaited.done:
			return awaited.err
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
		var done, total int64
		for _, a := range all {
			itsDone, itsTotal := a.progress.steps()
			done, total = done+itsDone, total+itsTotal
		}
		report(done, total)
	}
}
