package cases

import (
	"cmp"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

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

// days are the date that a case has, which may be none, and the terms that it had before.
type days struct {
	present brazil.Date
	former  []casefile.FormerTerms
	// answered is set once an answer for the present date has been met.
	answered bool
}

// questionOf tells apart the answers that cannot replace one another, and is given them from the oldest on. One for the
// day on which it was made goes under "", and any other under its own day. One for the date that the case had at the time
// goes under its present date, so that the present date's answer replaces it, unless that answer came first.
func (d *days) questionOf(day brazil.Date, madeAt, storedAt time.Time) brazil.Date {
	wasTheCases := slices.ContainsFunc(d.former, func(former casefile.FormerTerms) bool { return former.Date == day && !storedAt.After(former.Until) })
	d.answered = d.answered || day == d.present
	if day == d.present || (wasTheCases && !d.answered) {
		return d.present
	}
	return otherDay(day, madeAt)
}
