package tenure

import (
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// FirstMonth is the oldest month that the Receita publishes.
const FirstMonth = "2023-05"

// longestStep is more than the days between two monthly releases, and less than those between every second one.
const longestStep = 48

// Release is one month's list of all partners.
type Release struct {
	Date     brazil.Date `json:"date"`
	Partners int         `json:"partners"`
	// Unreadable counts the rows of partners that could not be read.
	Unreadable int `json:"unreadable,omitempty"`
	// Damaged marks a release that has lost rows, so that a partner's absence from it means nothing.
	Damaged bool `json:"damaged,omitempty"`
}

// Releases are in the order of their dates.
type Releases []Release

const (
	// monthsCompared is how many earlier releases show what a release should be like.
	monthsCompared = 3
	// The real list only grows, by under 1% a month. Even its smallest zip is over 2% of it.
	mostGrowth, mostLoss = 0.01, 0.02
	// fewRows are too few for their loss to mean anything.
	fewRows = 20
)

// Judged returns the releases with Damaged set on each one that is shorter, or has more
// unreadable rows, than its neighbours lead one to expect.
func (all Releases) Judged() Releases {
	judged := slices.Clone(all)
	for i, release := range all {
		earlier := all[max(0, i-monthsCompared):i]
		expected := 0.0
		for _, other := range earlier {
			expected = max(expected, float64(other.Partners))
		}
		if i+1 < len(all) {
			next := all[i+1]
			months := float64(daysBetween(release.Date, next.Date)) / 30
			expected = max(expected, float64(next.Partners)*(1-mostGrowth*months))
		}
		lost := expected - float64(release.Partners)
		judged[i].Damaged = (lost > fewRows && lost > mostLoss*expected) || release.Unreadable > earlier.usuallyUnreadable()
	}
	return judged
}

// usuallyUnreadable allows for a bad row that the Receita repeats every month, which would otherwise spoil them all.
func (all Releases) usuallyUnreadable() int {
	if len(all) < monthsCompared {
		return 0
	}
	return slices.MinFunc(all, func(a, b Release) int { return a.Unreadable - b.Unreadable }).Unreadable
}

func daysBetween(from, to brazil.Date) int {
	start, _ := time.Parse(time.DateOnly, string(from)) // A release's date is a real day.
	end, _ := time.Parse(time.DateOnly, string(to))
	return int(end.Sub(start).Hours() / 24)
}

func (all Releases) sound() Releases {
	return slices.DeleteFunc(slices.Clone(all), func(release Release) bool { return release.Damaged })
}

// Reach returns the first day for which the releases can show who has left since. It is empty without any.
func (all Releases) Reach() brazil.Date {
	if sound := all.sound(); len(sound) > 0 {
		return sound[0].Date
	}
	return ""
}

// Warning tells analysts when the releases cannot show all who were partners on a past day. Otherwise it is empty.
func (all Releases) Warning(day, today brazil.Date) string {
	if day >= today {
		return ""
	}
	sound := all.sound()
	next := slices.IndexFunc(sound, func(release Release) bool { return release.Date > day })
	// The release of the day's own month may be dated after it, so the advice starts one month earlier.
	month := max(FirstMonth, string(day.AddDays(-longestStep))[:len(FirstMonth)])
	advice := "`mcp-dadosbr registry history --from " + month + "`"
	invisible := "ex-sócios são invisíveis: quem era sócio em " + day.Formatted() + " e saiu "
	switch {
	case len(sound) == 0:
		return "Sem histórico de sócios, " + invisible + "depois não aparece. Importe o cadastro local e use " + advice + "."
	case next == 0 && string(day) < FirstMonth:
		return "O histórico de sócios começa em " + sound[0].Date.Formatted() + ", e " + invisible +
			"antes disso não aparece. A Receita só publica bases desde 05/2023; consulte a Junta Comercial."
	case next == 0:
		return "O histórico de sócios começa em " + sound[0].Date.Formatted() + ", e " + invisible + "antes disso não aparece. Use " + advice + "."
	case next > 0 && day > sound[next-1].Date && daysBetween(sound[next-1].Date, sound[next].Date) > longestStep:
		return "O histórico de sócios não tem base íntegra entre " + sound[next-1].Date.Formatted() + " e " + sound[next].Date.Formatted() +
			", e quem entrou e saiu nesse intervalo não aparece. Use " + advice + "."
	}
	return ""
}
