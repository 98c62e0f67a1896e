// Package tenure works out, with pure functions, who was a partner of a company on a given day.
//
// The Receita publishes only the partners of the moment, once a month, with the day on which each
// entered. A departure is therefore known only to lie between two releases.
package tenure

import (
	"cmp"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

// Period is the time for which a tie held. It is certain from Since to Until, and an empty side is open.
type Period struct {
	// CameAfter is set when the day of entry is not known: the release of that day lacked the
	// partner, and the one of Since had them.
	CameAfter brazil.Date `json:"cameAfter,omitempty"`
	Since     brazil.Date `json:"since,omitempty"`
	// Until is the last release that had the partner, and LeftBy the first sound one that did not.
	Until  brazil.Date `json:"until,omitempty"`
	LeftBy brazil.Date `json:"leftBy,omitempty"`
	// UnknownAfter is the last release that had a partner whom only damaged data has lacked since.
	UnknownAfter brazil.Date `json:"unknownAfter,omitempty"`
}

// Standing says how a Period stands to one day.
type Standing string

// The standings, from the nearest to the farthest. Held is empty, so replies mention only the others.
const (
	Held Standing = ""
	// Uncertain is a day between two releases, of which only one has the partner.
	Uncertain Standing = "uncertain"
	Later     Standing = "later"
	Ended     Standing = "ended"
)

// Standings returns them all, from the nearest to the farthest.
func Standings() []Standing { return []Standing{Held, Uncertain, Later, Ended} }

// Compare is negative when s is nearer to having held on the day than other.
func (s Standing) Compare(other Standing) int {
	return cmp.Compare(slices.Index(Standings(), s), slices.Index(Standings(), other))
}

// MayHaveHeld holds unless the tie is known to be of another time.
func (s Standing) MayHaveHeld() bool { return s == Held || s == Uncertain }

// Note words the standing for analysts, in brackets. It is empty for Held.
func (s Standing) Note() string {
	return map[Standing]string{Uncertain: "(incerto na data)", Later: "(depois da data)", Ended: "(antes da data)"}[s]
}

// On returns the period's standing on a day.
func (p Period) On(day brazil.Date) Standing {
	switch {
	case p.Never(), p.LeftBy != "" && day >= p.LeftBy:
		return Ended
	case day < p.firstPossibleDay():
		return Later
	case day < p.Since, p.Until != "" && day > p.Until, p.UnknownAfter != "" && day > p.UnknownAfter:
		return Uncertain
	}
	return Held
}

// TurningDays returns every day on which the standing may differ from that of the day before. Some may be empty.
func (p Period) TurningDays() []brazil.Date {
	return []brazil.Date{p.firstPossibleDay(), p.Since, p.Until.AddDays(1), p.LeftBy, p.UnknownAfter.AddDays(1)}
}

func (p Period) firstPossibleDay() brazil.Date {
	if p.CameAfter != "" {
		return p.CameAfter.AddDays(1)
	}
	return p.Since
}

// Never holds for the overlap of two periods that have no day in common.
func (p Period) Never() bool { return p.LeftBy != "" && p.LeftBy <= p.firstPossibleDay() }

// Sure returns the period, or nothing for an overlap that is certain on no day, whose dates would run backwards.
func (p Period) Sure() Period {
	if p.Until != "" && p.Since > p.Until {
		return Period{}
	}
	return p
}

// Nearer is negative when p is nearer to having held on the day than other. A period that never was is the farthest.
func (p Period) Nearer(other Period, day brazil.Date) int {
	if p.Never() != other.Never() {
		return map[bool]int{true: 1, false: -1}[p.Never()]
	}
	return p.On(day).Compare(other.On(day))
}

// Overlap returns the time in which both periods held, as for two partnerships of one person, or two steps of a chain.
func (p Period) Overlap(other Period) Period {
	both := Period{
		Since:        max(p.Since, other.Since),
		Until:        earliest(p.Until, other.Until),
		LeftBy:       earliest(p.LeftBy, other.LeftBy),
		UnknownAfter: earliest(p.UnknownAfter, other.UnknownAfter),
	}
	if first := max(p.firstPossibleDay(), other.firstPossibleDay()); first < both.Since {
		both.CameAfter = first.AddDays(-1)
	}
	return both
}

// earliest takes an empty date for one that has not come yet.
func earliest(a, b brazil.Date) brazil.Date {
	if a == "" || b == "" {
		return max(a, b)
	}
	return min(a, b)
}

// Describe words the period for analysts. It is empty when nothing is known of it.
func (p Period) Describe() string {
	switch {
	case p.Never():
		return "em épocas diferentes (um vínculo acabou até " + p.LeftBy.Formatted() + ", e o outro começou em " + p.firstPossibleDay().Formatted() + " ou depois)"
	case p.Sure() != p:
		return "que só pode ter existido entre " + p.firstPossibleDay().Formatted() + " e " + p.LeftBy.Formatted()
	}
	return texts.Join(", ", p.describeStart(), p.describeEnd())
}

func (p Period) describeStart() string {
	if p.CameAfter != "" {
		return "com início entre " + p.firstPossibleDay().Formatted() + " e " + p.Since.Formatted()
	}
	return texts.Prefixed("desde ", p.Since.Formatted())
}

func (p Period) describeEnd() string {
	if p.LeftBy != "" {
		return "com saída entre " + p.Until.Formatted() + " e " + p.LeftBy.Formatted()
	}
	return texts.Prefixed("sem confirmação depois de ", p.UnknownAfter.Formatted())
}

// Remark words what an analyst must know of the period in order to judge a day. It is empty
// for a tie that held on that day and still does.
func (p Period) Remark(day brazil.Date) string {
	switch standing := p.On(day); {
	case p.Never():
		return p.Describe()
	case p.Sure() != p:
		return p.Describe() + " " + standing.Note()
	case standing == Ended:
		return p.describeEnd() + ", antes da data de referência"
	case standing == Later && p.CameAfter == "":
		return texts.Join(", ", "só desde "+p.Since.Formatted(), "depois da data de referência", p.describeEnd())
	case standing == Later:
		return texts.Join(", ", p.describeStart(), "depois da data de referência", p.describeEnd())
	case standing == Uncertain:
		return p.Describe() + ", então não se sabe se valia na data de referência"
	case p.describeEnd() != "":
		return "na data de referência, " + p.describeEnd()
	}
	return ""
}
