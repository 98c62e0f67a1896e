package cases

import (
	"cmp"
	"math"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// claims decides which evidence a session has used. A tool call carries no session's id, so apart
// from what the thoughts cite, that has to be told from whom it is about, its time and its terms.
type claims struct {
	custody store.Custody
	// sittings are those whose evidence is not yet settled.
	sittings []casefile.Sitting
	// stated are the terms that the thoughts gave.
	stated casefile.Terms
	// ids are the claims that have been made.
	ids []string
}

func newClaims(inquiry casefile.Inquiry, custody store.Custody) *claims {
	c := &claims{custody: custody, stated: inquiry.Terms}
	for _, sitting := range inquiry.Sittings {
		if sitting.Thoughts > custody.Settled {
			c.sittings = append(c.sittings, sitting)
		}
	}
	return c
}

// since returns the time before which nothing can be claimed.
func (c *claims) since() time.Time {
	if len(c.sittings) == 0 {
		return time.UnixMilli(math.MaxInt64)
	}
	return c.sittings[0].From.Add(-inquiry.Pause)
}

// settles returns how many thoughts can claim no more. A concluded case thus keeps the report that it had.
func (c *claims) settles(scope Scope) int {
	last := len(c.sittings) - 1
	if scope == Whole && last >= 0 && c.sittings[last].Concluded {
		return c.sittings[last].Thoughts
	}
	return c.custody.Settled
}

// timing is when evidence came, as a session sees it.
type timing int

const (
	apart timing = iota
	// before is shortly before a sitting, as when a model looks a company up and then starts to think.
	before
	// during is within a sitting, or shortly after one that was not concluded.
	during
)

func (c *claims) timingOf(exhibit store.Exhibit) timing {
	found := apart
	for _, sitting := range c.sittings {
		end := sitting.To
		if !sitting.Concluded {
			end = end.Add(inquiry.Pause)
		}
		switch at := exhibit.StoredAt; {
		case at.After(end), at.Before(sitting.From.Add(-inquiry.Pause)):
		case at.After(sitting.From):
			return during
		default:
			found = before
		}
	}
	return found
}

// takePlain reports whether the session owns an answer that depends on no terms, and claims it if it may.
func (c *claims) takePlain(exhibit store.Exhibit) bool {
	return c.take(exhibit, c.timingOf(exhibit) != apart)
}

// takeJudged is takePlain for an answer that was judged on terms. matches says that they are exactly the session's.
func (c *claims) takeJudged(exhibit store.Exhibit, judgedOn casefile.Terms, matches bool) bool {
	switch c.timingOf(exhibit) {
	case during:
		// A caller may leave a term out, or give one that the thoughts did not. Another value is another case.
		return c.take(exhibit, matches || (!exhibit.OwnedElsewhere && !contradicts(c.stated, judgedOn)))
	case before:
		return c.take(exhibit, matches && !exhibit.OwnedElsewhere)
	}
	return exhibit.Owned
}

func (c *claims) take(exhibit store.Exhibit, claimable bool) bool {
	if claimable && !exhibit.Owned {
		c.ids = append(c.ids, exhibit.ID)
	}
	return claimable || exhibit.Owned
}

// contradicts reports whether some term is set in both, and differs.
func contradicts(a, b casefile.Terms) bool { return a.Or(b) != b.Or(a) }

// termsOf returns what a dossier was judged on. It has no date if it is for the day on which it was made.
func termsOf(vetted casefile.Dossier) casefile.Terms {
	return casefile.Terms{Date: otherDay(vetted.Date, vetted.GeneratedAt), ContractValue: vetted.ContractValue, Buyer: vetted.Buyer.CNPJ}
}

// otherDay returns the day of an answer, unless that is the day on which it was made.
func otherDay(day brazil.Date, madeAt time.Time) brazil.Date {
	if day == brazil.DateOf(madeAt) {
		return ""
	}
	return day
}

// isFor reports whether an answer that was made at some time is for the wanted day, which may be that same day.
func isFor(wanted, day brazil.Date, madeAt time.Time) bool {
	return cmp.Or(wanted, brazil.DateOf(madeAt)) == day
}

// hasTerms reports whether a dossier was judged on exactly these terms.
func hasTerms(vetted casefile.Dossier, wanted casefile.Terms) bool {
	return isFor(wanted.Date, vetted.Date, vetted.GeneratedAt) && vetted.ContractValue == wanted.ContractValue && vetted.Buyer.CNPJ == wanted.Buyer
}

// questionOf tells apart the answers that cannot replace one another: those for one fixed day, and under ""
// those that are each for the day on which they were made.
func questionOf(caseDay, day brazil.Date, madeAt time.Time) brazil.Date {
	if day == caseDay {
		return day
	}
	return otherDay(day, madeAt)
}
