package pncp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// MaxRows is the most rows that one list may have.
const MaxRows = 50_000

var errTooManyRows = casefile.Errorf(casefile.TooLarge, "PNCP has over the limit of 50,000 rows for that buyer and those days; give a later from")

// Period is some days, both ends included.
type Period struct{ From, To brazil.Date }

// Tally says how much of a list was read.
type Tally struct {
	// Read counts distinct ids, and Expected is PNCP's own total for the days on which it gave one.
	Read, Expected int
	// Uncounted are the days for which it gave none. A list that is not by days has one empty Period.
	Uncounted []Period
	// Failure is the first, if any request failed.
	Failure source.Failure
}

// Whole holds for a list that is known to lack nothing.
func (t Tally) Whole() bool { return t.Read >= t.Expected && len(t.Uncounted) == 0 }

// Add counts another list in.
func (t *Tally) Add(other Tally) {
	t.Read, t.Expected = t.Read+other.Read, t.Expected+other.Expected
	t.Uncounted = append(t.Uncounted, other.Uncounted...)
	if t.Failure.Code == "" {
		t.Failure = other.Failure
	}
}

// page is one reply, as it is stored.
type page[T any] struct {
	Rows  []T `json:"rows"`
	Total int `json:"total"`
	Pages int `json:"pages"`
}

// wireRow is a row as PNCP sends it, of which T is what is kept.
type wireRow[T any] interface{ kept() T }

// row is what a list holds.
type row interface{ id() ID }

// listing is one list while it is being read.
type listing[T row] struct {
	*Reading
	// path has every parameter but the days and the page.
	path     string
	pageSize int
	read     func(*httpclient.Response) (page[T], error)
	rows     map[ID]T
	Tally
}

// list reads all that was published in a period. belongs tells a row that was asked for, since a service that ignores a filter returns everybody.
func list[T row, W wireRow[T]](ctx context.Context, r *Reading, path string, pageSize int, period Period, belongs func(T) bool) ([]T, Tally, error) {
	l := &listing[T]{Reading: r, path: path, pageSize: pageSize, rows: map[ID]T{}}
	l.read = func(response *httpclient.Response) (page[T], error) { return readPage[T, W](response, belongs) }
	for _, year := range byYear(period) {
		known := len(l.rows)
		total, counted, err := l.window(ctx, year, "")
		if err != nil {
			return nil, Tally{}, err
		}
		l.Expected += max(total, len(l.rows)-known)
		if !counted {
			l.Uncounted = append(l.Uncounted, year)
		}
	}
	l.Read = len(l.rows)
	rows := make([]T, 0, len(l.rows))
	for _, id := range slices.Sorted(maps.Keys(l.rows)) {
		rows = append(rows, l.rows[id])
	}
	return rows, l.Tally, nil
}

func readPage[T row, W wireRow[T]](response *httpclient.Response, belongs func(T) bool) (page[T], error) {
	if response.Status == http.StatusNoContent {
		return page[T]{}, nil
	}
	var reply struct {
		Data  []W
		Total *int `json:"totalRegistros"`
		Pages int  `json:"totalPaginas"`
	}
	if err := httpjson.DecodeOK(response, &reply); err != nil {
		return page[T]{}, err
	}
	// Only status 204 means that there is none.
	if reply.Total == nil || len(reply.Data) == 0 {
		return page[T]{}, source.ErrUnreadable
	}
	read := page[T]{Total: *reply.Total, Pages: max(reply.Pages, 1)}
	for _, wire := range reply.Data {
		// A row without an id cannot be told from another, so it goes missing from the count.
		if kept := wire.kept(); kept.id() != "" {
			if !belongs(kept) {
				return page[T]{}, source.ErrOtherCompany
			}
			read.Rows = append(read.Rows, kept)
		}
	}
	return read, nil
}

// window reads some days, by narrowing them until each part fits one page. It returns PNCP's total, and whether it gave one.
func (l *listing[T]) window(ctx context.Context, days Period, variant string) (total int, counted bool, err error) {
	found := map[ID]bool{}
	first, answered, err := l.page(ctx, days, 1, variant, found)
	switch {
	case err != nil || !answered:
		return 0, false, err
	case l.Expected+first.Total > MaxRows:
		return 0, false, errTooManyRows
	case len(found) >= first.Total:
		return first.Total, true, nil
	case days.From == days.To || first.Pages == 1:
		err := l.reread(ctx, days, first, "", found)
		// The saved rounds were not enough, and another audit should not just repeat them.
		if err == nil && len(found) < first.Total {
			err = l.reread(ctx, days, first, l.anew(), found)
		}
		return first.Total, true, err
	}
	inParts, empty, err := l.windows(ctx, narrowed(days, first.Pages), "")
	// Parts that do not add up were not all empty, so their saved replies are not believed.
	if err == nil && inParts < first.Total {
		var more int
		more, _, err = l.windows(ctx, empty, l.anew())
		inParts += more
	}
	return max(first.Total, inParts), true, err
}

// anew is the variant of a request that no earlier audit's reply may stand in for.
func (l *listing[T]) anew() string { return "anew at " + l.Started.Format(time.RFC3339Nano) }

// windows returns the sum of the parts' totals, and the parts that PNCP said are empty.
func (l *listing[T]) windows(ctx context.Context, parts []Period, variant string) (total int, empty []Period, err error) {
	for _, part := range parts {
		inPart, counted, err := l.window(ctx, part, variant)
		if err != nil {
			return 0, nil, err
		}
		if total += inPart; counted && inPart == 0 {
			empty = append(empty, part)
		}
	}
	return total, empty, nil
}

// mostRounds is how often the pages of one day are read. Each round finds about two thirds of what is still missing.
const mostRounds = 10

// reread is for a day that overflows a page, and for a page that has fewer rows than its total.
func (l *listing[T]) reread(ctx context.Context, days Period, first page[T], variant string, found map[ID]bool) error {
	const mostFruitless = 2
	pages := min(first.Pages, first.Total/max(len(first.Rows), 1)+1)
	for round, fruitless := 0, 0; round < mostRounds && fruitless < mostFruitless; round++ {
		before := len(found)
		for number := 1; number <= pages; number++ {
			if _, _, err := l.page(ctx, days, number, variant+strings.Repeat(" again", round), found); err != nil || len(found) >= first.Total {
				return err
			}
		}
		if len(found) == before {
			fruitless++
		}
	}
	return nil
}

// page adds one page's rows to the list, and their ids to found. A failure of PNCP goes into the tally, and leaves answered unset.
func (l *listing[T]) page(ctx context.Context, days Period, number int, variant string, found map[ID]bool) (reply page[T], answered bool, err error) {
	q := query{base: queriesBase, variant: variant, path: fmt.Sprintf("%s&dataInicial=%s&dataFinal=%s&pagina=%d&tamanhoPagina=%d",
		l.path, brazil.Digits(string(days.From)), brazil.Digits(string(days.To)), number, l.pageSize)}
	// More can be published until the day is over, so such a reply is no good on a later day.
	if days.To >= l.Today {
		q.variant += " on " + string(l.Today)
	}
	reply, err = fetch(ctx, l.Reading, q, l.read)
	if failure, failed := errors.AsType[source.Failure](err); failed {
		l.Add(Tally{Failure: failure})
		return reply, false, nil
	}
	before := len(l.rows)
	for _, row := range reply.Rows {
		l.rows[row.id()], found[row.id()] = row, true
	}
	if l.OnReply != nil {
		l.OnReply(len(l.rows) - before)
	}
	return reply, err == nil, err
}

// byYear cuts a period at each new year, since PNCP takes at most a year.
func byYear(period Period) (years []Period) {
	for from := period.From; from <= period.To; {
		to := min(from[:len("2006")]+"-12-31", period.To)
		years, from = append(years, Period{from, to}), to.AddDays(1)
	}
	return years
}

// narrowed cuts several days into parts that should each fit a page. The cuts lie on a fixed grid, so that
// an audit which is resumed on another day, or begins on another, asks for the same parts and finds them saved.
func narrowed(days Period, pages int) (parts []Period) {
	first, last := dayNumber(days.From), dayNumber(days.To)
	fitting := max((last-first+1)/max(pages, 2), 1)
	size := 1 << (bits.Len(uint(fitting)) - 1)
	for start := first; start <= last; {
		end := min((start/size+1)*size-1, last)
		parts, start = append(parts, Period{days.From.AddDays(start - first), days.From.AddDays(end - first)}), end+1
	}
	return parts
}

func dayNumber(day brazil.Date) int {
	when, _ := time.Parse(time.DateOnly, string(day)) // Every Period has real days.
	return int(when.Unix() / (24 * 60 * 60))
}
