package datasets

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// A file that was cut between two rows reads as a good one, and only its size gives it away.
// So a list keeps, behind its newest edition, the fuller ones that were lately in service.
// While one of them is much fuller, the newest is doubtful and all of them are searched.

const (
	// tolerancePercent of its matchable rows is what a list may lose without raising doubt.
	tolerancePercent = 5
	// rememberedFor is how long after it was replaced a fuller edition is still compared with.
	rememberedFor = 30 * 24 * time.Hour
	// A list of at least this many rows that loses half of them is taken for a broken file.
	halvingMinimum = 100
)

func muchSmaller(edition, than store.Edition) bool {
	return edition.Matchable*100 < than.Matchable*(100-tolerancePercent)
}

func halved(edition, before store.Edition) bool {
	return before.Matchable >= halvingMinimum && edition.Matchable < before.Matchable/2
}

// fullest returns the last of the editions in use, because each is fuller than the one before it.
func fullest(editions []store.Edition) store.Edition { return editions[len(editions)-1] }

// doubtful reports whether the newest of the editions in use has shrunk too much to be trusted alone.
func doubtful(editions []store.Edition) bool {
	return len(editions) > 0 && muchSmaller(editions[0], fullest(editions))
}

// admit returns the editions to use once a new one has come. With force, its size is trusted.
func admit(list *source.Source, inUse []store.Edition, next store.Edition, force bool) []store.Edition {
	if force || len(inUse) == 0 || (doubtful(inUse) && confirms(list, next, inUse[0])) {
		return []store.Edition{next}
	}
	if doubtful(inUse) && sameSize(next, inUse[0]) {
		next.DoubtedAt = doubtedAt(inUse[0])
	}
	older := slices.Clone(inUse)
	older[0].ReplacedAt = next.FetchedAt
	older = slices.DeleteFunc(older, func(edition store.Edition) bool {
		forgotten := next.FetchedAt.Sub(edition.ReplacedAt).Abs() > rememberedFor
		return forgotten || edition.Matchable <= next.Matchable
	})
	return append([]store.Edition{next}, older...)
}

// confirms reports whether an edition came on a later day than the doubtful one, with about its size.
// An import, or a daily list, must also be a later file, since the same bad one can come again on any day.
func confirms(list *source.Source, next, suspect store.Edition) bool {
	laterDay := brazil.DateOf(next.FetchedAt) > brazil.DateOf(doubtedAt(suspect))
	laterFile := next.DataDate > suspect.DataDate && next.Dated
	return laterDay && sameSize(next, suspect) && (laterFile || !agedByFile(list, next))
}

func sameSize(a, b store.Edition) bool { return !muchSmaller(a, b) && !muchSmaller(b, a) }

func doubtedAt(suspect store.Edition) time.Time { return cmp.Or(suspect.DoubtedAt, suspect.FetchedAt) }

// manyUnmatchable holds for an edition in which more rows than usual name nobody by a document.
func manyUnmatchable(list *source.Source, edition store.Edition) bool {
	return overPercent(edition.Rows-edition.Matchable, edition.Rows, tolerancePercent+list.Bulk.UndocumentedPercent)
}

// overPercent lets a single odd row pass, however short the file is.
func overPercent(odd, total, percent int) bool { return odd > 1 && odd*100 > total*percent }
