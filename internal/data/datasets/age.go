package datasets

import (
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// importedScheme starts the URL of an edition that the user imported.
const importedScheme = "file:"

func imported(edition store.Edition) bool { return strings.HasPrefix(edition.URL, importedScheme) }

// agedByFile holds for an edition that is as old as its file, however lately it came.
func agedByFile(list *source.Source, edition store.Edition) bool {
	return list.Bulk.DatedByPublisher() || imported(edition)
}

// hasPublishersDate is false for a download that came without a date, and for an import whose
// date may be only the day on which the user saved it. Neither can be compared with a new file's.
func hasPublishersDate(list *source.Source, edition store.Edition) bool {
	switch {
	case !edition.Dated || !imported(edition):
		return edition.Dated
	case list.Bulk.Cadence.ByMonth:
		return edition.DataDate == source.MonthEnd(edition.DataDate)
	}
	return list.Bulk.DatedByPublisher()
}

// asOf returns the day up to which an edition is known to be current. A file that its publisher
// leaves unchanged for months is current on each day that a download confirms it.
func asOf(list *source.Source, edition store.Edition) brazil.Date {
	if agedByFile(list, edition) {
		return edition.DataDate
	}
	return brazil.DateOf(edition.FetchedAt)
}

// inFuture holds for a day that only a wrong clock can have given. One day's margin allows for time zones.
func inFuture(day brazil.Date, now time.Time) bool { return day > brazil.DateOf(now).AddDays(1) }

func olderThan(days int, day brazil.Date, now time.Time) bool {
	return day.AddDays(days) < brazil.DateOf(now)
}

// due reports whether a list should be downloaded again before it is searched.
func due(list *source.Source, edition store.Edition, now time.Time) bool {
	cadence := list.Bulk.Cadence
	age := now.Sub(edition.FetchedAt)
	switch {
	case age >= cadence.RefreshAfter:
		return true
	case age < -time.Hour:
		// The edition was stored under a wrong clock, so its age is unknown.
		return true
	}
	// An import is no sign that the publisher has nothing newer.
	return imported(edition) && olderThan(cadence.WarnAfterDays, edition.DataDate, now)
}
