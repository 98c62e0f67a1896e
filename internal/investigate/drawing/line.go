package drawing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

// line runs from a partner down to a company, or from a trait to a company that has it.
type line struct {
	From, To *box
	// Path is the line's course, as SVG takes it.
	Path string
	// periods are a partner's stays. A trait's line has none, and has a strength instead.
	periods  []tenure.Period
	strength string
	day      brazil.Date
}

// look is how a line is drawn on one day.
type look struct{ Class, Strength string }

func (l *line) lookOn(day brazil.Date) look {
	if len(l.periods) == 0 {
		return look{Class: "shared", Strength: l.strength}
	}
	nearest := tenure.Ended
	for _, period := range l.periods {
		if standing := period.On(day); standing.Compare(nearest) < 0 {
			nearest = standing
		}
	}
	return look{Class: cmp.Or(string(nearest), "held"), Strength: links.StrengthOf(nearest)}
}

// Look is that of the graph's date.
func (l *line) Look() look { return l.lookOn(l.day) }

// Timeline lists each day from which the line looks different, as "day class strength". The first
// has no day. The page's filter by date reads it, and so needs no rules of its own.
func (l *line) Timeline() string {
	days := []brazil.Date{""}
	for _, period := range l.periods {
		days = append(days, period.TurningDays()...)
	}
	slices.Sort(days)
	var steps []string
	var last look
	for _, day := range days {
		if next := l.lookOn(day); next != last {
			steps = append(steps, string(day)+" "+next.Class+" "+next.Strength)
			last = next
		}
	}
	return strings.Join(steps, ",")
}
