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
	// LostPartnersOf has the roots of the companies with a row that could not be read, and Unreadable counts the rows of no known company.
	LostPartnersOf []string `json:"lostPartnersOf,omitempty"`
	Unreadable     int      `json:"unreadable,omitempty"`
	// Damaged marks a release that has lost rows, so that a partner's absence from it means nothing.
	Damaged bool `json:"damaged,omitempty"`
}

// Releases are in the order of their dates.
type Releases []Release

const (
	// monthsCompared is how many releases on either side show what a release should be like.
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
		earlier, later := all[max(0, i-monthsCompared):i], all[i+1:min(len(all), i+1+monthsCompared)]
		expected := 0.0
		for _, other := range earlier {
			expected = max(expected, float64(other.Partners))
		}
		if len(later) > 0 {
			months := float64(daysBetween(release.Date, later[0].Date)) / 30
			expected = max(expected, float64(later[0].Partners)*(1-mostGrowth*months))
		}
		lost := expected - float64(release.Partners)
		// A bad row that the Receita repeats every month hides nobody who was listed before, and must not spoil them all.
		readsBetter := func(other Release) bool { return other.Unreadable < release.Unreadable }
		judged[i].Damaged = (lost > fewRows && lost > mostLoss*expected) || slices.ContainsFunc(slices.Concat(earlier, later), readsBetter)
	}
	return judged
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

// Hole is a stretch between two sound releases in which a month is missing or damaged.
type Hole struct{ After, Before brazil.Date }

// Holes returns them in order.
func (all Releases) Holes() (holes []Hole) {
	sound := all.sound()
	for i := 1; i < len(sound); i++ {
		if daysBetween(sound[i-1].Date, sound[i].Date) > longestStep {
			holes = append(holes, Hole{After: sound[i-1].Date, Before: sound[i].Date})
		}
	}
	return holes
}

// Warning tells analysts when the releases cannot show all who were partners on a day. Otherwise it is empty.
func (all Releases) Warning(day, today brazil.Date) string {
	sound := all.sound()
	if len(sound) == 0 {
		return ifPast(day, today, "Sem histórico de sócios, "+invisible(day)+"depois não aparece. Importe o cadastro local e use "+advice(day)+".")
	}
	first, last := sound[0].Date, sound[len(sound)-1].Date
	begins := "O histórico de sócios começa em " + first.Formatted() + ", e " + invisible(day) + "antes disso não aparece. "
	switch {
	case day > last && all[len(all)-1].Damaged:
		return "A base da Receita de " + all[len(all)-1].Date.Formatted() + " veio incompleta, e quem entrou em uma sociedade depois de " +
			last.Formatted() + " pode não aparecer. Baixe-a e importe-a de novo."
	case day > last.AddDays(longestStep):
		// For today the record's own age says as much.
		ends := "O histórico de sócios termina em " + last.Formatted() + ", e quem entrou e saiu depois não aparece. "
		return ifPast(day, today, ends+"Importe uma base mais nova e use "+advice(last)+".")
	case string(day) < FirstMonth:
		return begins + "A Receita só publica bases desde 05/2023; consulte a Junta Comercial."
	case day < first:
		return ifPast(day, today, begins+"Use "+advice(day)+".")
	}
	for _, hole := range all.Holes() {
		if hole.After < day && day < hole.Before {
			return "O histórico de sócios não tem base íntegra entre " + hole.After.Formatted() + " e " + hole.Before.Formatted() +
				", e quem entrou e saiu nesse intervalo não aparece. Use " + advice(day) + "."
		}
	}
	return ""
}

func ifPast(day, today brazil.Date, warning string) string {
	if day >= today {
		return ""
	}
	return warning
}

func invisible(day brazil.Date) string {
	return "ex-sócios são invisíveis: quem era sócio em " + day.Formatted() + " e saiu "
}

// advice starts a month early, since the release of the day's own month may be dated after it.
func advice(day brazil.Date) string {
	month := max(FirstMonth, string(day.AddDays(-longestStep))[:len(FirstMonth)])
	return "`mcp-dadosbr registry history --from " + month + "`"
}
