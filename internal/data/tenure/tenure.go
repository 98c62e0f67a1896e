package tenure

import (
	"cmp"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// filingDays is how long the register may take to show a partner who has entered.
const filingDays = 90

// Tenure is one unbroken stay of a partner in a company.
type Tenure struct {
	// Partner is the latest entry of that stay.
	brazil.Partner
	Period
	// Keys has Partner.Key for each way in which the partner was written, the latest first. It is empty without a document.
	Keys []string
	// Listed is set when the company's present record has the partner.
	Listed bool
	// party is the same for all the stays of one partner in one company.
	party int
}

// Past is what the releases have said about one company's partners.
type Past struct {
	Releases Releases
	Entries  []Entry
}

// Entry is one form of a partner's row, and says for each release whether it had that row.
type Entry struct {
	Partner brazil.Partner
	In      []bool
}

// OfRecord returns the tenures that a record shows by itself: each has its entry date and no end.
func OfRecord(company brazil.Company) []Tenure {
	people := company.People()
	tenures := make([]Tenure, len(people))
	for i, partner := range people {
		tenures[i] = Tenure{Partner: partner, Period: Period{Since: partner.DataEntrada}, Listed: true, party: i}
		if key := partner.Key(); key != "" {
			tenures[i].Keys = []string{key}
		}
	}
	return tenures
}

// Of returns every known stay in a company, given its record as of some day and its past. The
// record's own partners come first, in their order.
func Of(company brazil.Company, recordDay brazil.Date, past Past) []Tenure {
	if len(past.Entries) == 0 {
		return OfRecord(company)
	}
	line := newTimeline(company, recordDay, past)
	var tenures []Tenure
	for number, party := range identify(line.entries) {
		tenures = append(tenures, line.staysOf(party, number)...)
	}
	// The owner of a sole trader is in its name, and in no list of partners.
	for _, owner := range OfRecord(company)[len(company.QSA):] {
		owner.party = len(tenures)
		tenures = append(tenures, owner)
	}
	return tenures
}

// On returns, for each partner, the stay that is nearest to having held on the day.
func On(tenures []Tenure, day brazil.Date) []Tenure {
	nearest := make([]Tenure, 0, len(tenures))
	for _, stay := range tenures {
		last := len(nearest) - 1
		if last < 0 || nearest[last].party != stay.party {
			nearest = append(nearest, stay)
			continue
		}
		// Stays are in order of time, so of two that have ended the second is nearer, and of two to come the first.
		standing := stay.On(day)
		if order := standing.Compare(nearest[last].On(day)); order < 0 || (order == 0 && standing == Ended) {
			nearest[last] = stay
		}
	}
	return nearest
}

// timeline is a company's past with its record in place among the releases.
type timeline struct {
	dates []brazil.Date
	// telling marks the dates on which a partner's absence means that they were no partner.
	telling []bool
	// entries start with the record's own, of which there are recorded.
	entries  []Entry
	recorded int
}

func newTimeline(company brazil.Company, recordDay brazil.Date, past Past) timeline {
	line := timeline{recorded: len(company.QSA)}
	for _, release := range past.Releases {
		line.dates = append(line.dates, release.Date)
		line.telling = append(line.telling, !release.Damaged)
	}
	recordDay = cmp.Or(recordDay, line.dates[len(line.dates)-1])
	place, isRelease := slices.BinarySearch(line.dates, recordDay)
	if !isRelease {
		// The date of a provider's copy is rough, so it is trusted over the releases only when it is the newest.
		line.telling = slices.Insert(line.telling, place, place == len(line.dates))
		line.dates = slices.Insert(line.dates, place, recordDay)
	}
	for _, partner := range company.QSA {
		entry := Entry{Partner: partner, In: make([]bool, len(line.dates))}
		entry.In[place] = true
		line.entries = append(line.entries, entry)
	}
	for _, entry := range past.Entries {
		if !isRelease {
			entry.In = slices.Insert(slices.Clone(entry.In), place, false)
		}
		line.entries = append(line.entries, entry)
	}
	// A company cannot be left with nobody, unless it became a sole trader. Its rows were lost, or it had not yet been opened.
	for i := range line.dates {
		listsAnybody := slices.ContainsFunc(line.entries, func(entry Entry) bool { return entry.In[i] })
		line.telling[i] = line.telling[i] && (listsAnybody || company.SoleTrader())
	}
	return line
}

// staysOf cuts a party's presence into stays, at each telling date that lacks them.
func (line timeline) staysOf(p party, number int) (stays []Tenure) {
	var lastAbsent brazil.Date
	first, last := -1, -1
	for i, date := range line.dates {
		switch {
		case p.in[i] && first < 0:
			first, last = i, i
		case p.in[i]:
			last = i
		case line.telling[i]:
			if first >= 0 {
				stay := line.stay(p, first, last, lastAbsent, len(stays) > 0)
				stay.Until, stay.LeftBy = line.dates[last], date
				stays = append(stays, stay)
			}
			first, lastAbsent = -1, date
		}
	}
	if first >= 0 {
		stay := line.stay(p, first, last, lastAbsent, len(stays) > 0)
		if last < len(line.dates)-1 {
			stay.UnknownAfter = line.dates[last]
		}
		stays = append(stays, stay)
	}
	for i := range stays {
		stays[i].party = number
	}
	return stays
}

// stay describes the party between two places of the timeline. lastAbsent is the last telling date before, if there is one.
func (line timeline) stay(p party, first, last int, lastAbsent brazil.Date, returned bool) Tenure {
	stay := Tenure{Keys: p.keys, Listed: p.entries[0] < line.recorded}
	named := false
	for _, i := range p.entries {
		entry := line.entries[i]
		if entry.In[last] && !named {
			stay.Partner, named = entry.Partner, true
		}
		// A change of role can reset the entry date, so the earliest is the true one.
		if slices.Contains(entry.In[first:last+1], true) {
			stay.Since = earliest(stay.Since, entry.Partner.DataEntrada)
		}
	}
	// A source that has lost the document does not make a known partner unknown.
	if stay.Documento == "" {
		stay.Documento = p.document
	}
	if lastAbsent == "" {
		return stay
	}
	// An entry date that a release contradicts is that of an earlier stay, or is wrong.
	believable := stay.Since > lastAbsent || (!returned && stay.Since > lastAbsent.AddDays(-filingDays))
	if !believable {
		stay.CameAfter, stay.Since = lastAbsent, line.dates[first]
	}
	return stay
}
