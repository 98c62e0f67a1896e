package tenure

import (
	"cmp"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// filingDays is how long the register may take to show a partner who has entered.
const filingDays = 90

// Tenure is one unbroken stay of a partner in a company.
type Tenure struct {
	// Partner is the latest entry of that stay.
	brazil.Partner
	Period
	// Spellings has each way in which the company's releases wrote the partner, the latest first. It is empty without a document.
	Spellings []Spelling
	// Others are the partner's other stays in the company. Only On sets them.
	Others []Period
	// Listed is set when the company's present record has the partner.
	Listed bool
	// party is the same for all the stays of one partner in one company.
	party int
}

// Spelling is a name and a document, with their Key.
type Spelling struct{ Key, Name, Document string }

func spellingOf(partner brazil.Partner) Spelling {
	return Spelling{Key: partner.Key(), Name: partner.Nome, Document: partner.Documento}
}

// Has reports whether any of the partner's spellings has that key.
func (t *Tenure) Has(key string) bool {
	return slices.ContainsFunc(t.Spellings, func(s Spelling) bool { return s.Key == key })
}

// Variants returns the partner under each spelling, for a search that must miss none.
func (t *Tenure) Variants() []brazil.Partner {
	variants := make([]brazil.Partner, len(t.Spellings))
	for i, spelling := range t.Spellings {
		variants[i] = brazil.Partner{Nome: spelling.Name, Documento: spelling.Document, Tipo: t.Tipo}
	}
	return variants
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
		if spelling := spellingOf(partner); spelling.Key != "" {
			tenures[i].Spellings = []Spelling{spelling}
		}
		// The owner of a sole trader is in its name and has no entry of their own.
		if i == len(company.QSA) && company.MatrizFilial != brazil.Filial {
			tenures[i].Since = company.DataInicioAtividade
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
	if company.SoleTrader() && len(company.QSA) == 0 && len(tenures) > 0 {
		return withOwner(tenures, company, line.dates[len(line.dates)-1])
	}
	return tenures
}

// withOwner adds the owner of a company that had partners and has become a sole trader, whose owner is only in its name.
func withOwner(tenures []Tenure, company brazil.Company, latest brazil.Date) []Tenure {
	lastSeen := func(stay Tenure) brazil.Date { return cmp.Or(stay.Until, stay.UnknownAfter) }
	lastPartner := slices.MaxFunc(tenures, func(a, b Tenure) int { return cmp.Compare(lastSeen(a), lastSeen(b)) })
	owner, identified := company.Owner()
	place, party := len(tenures), len(tenures)
	for i, stay := range tenures {
		isOwner := stay.Has(owner.Key()) || (!identified && opensWith(company.RazaoSocial, stay.Nome))
		// Somebody who was a partner until the company became theirs alone never left.
		if isOwner && lastSeen(stay) == lastSeen(lastPartner) {
			tenures[i].Period, tenures[i].Listed = Period{CameAfter: stay.CameAfter, Since: stay.Since}, true
			return tenures
		}
		if isOwner {
			place, party = i+1, stay.party
		}
	}
	if !identified {
		return tenures
	}
	stay := OfRecord(company)[0]
	stay.Period, stay.party = Period{CameAfter: lastSeen(lastPartner), Since: cmp.Or(lastPartner.LeftBy, latest)}, party
	return slices.Insert(tenures, place, stay)
}

// opensWith holds for a sole trader's legal name that is a person's whole name, with or without a trade after it.
func opensWith(legalName, person string) bool {
	words, own := match.ParseName(legalName).Words, match.ParseName(person).Words
	return len(own) > 1 && len(own) <= len(words) && slices.Equal(words[:len(own)], own)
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
		standing, kept := stay.On(day), &nearest[last]
		if order := standing.Compare(kept.On(day)); order < 0 || (order == 0 && standing == Ended) {
			stay.Others = slices.Concat(kept.Others, []Period{kept.Period})
			*kept = stay
		} else {
			kept.Others = append(kept.Others, stay.Period)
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
		line.telling = append(line.telling, !release.Damaged && !slices.Contains(release.LostPartnersOf, company.CNPJ.Root()))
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
	stay := Tenure{Spellings: p.spellings, Listed: p.entries[0] < line.recorded}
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
	switch declared := stay.Since; {
	case declared > lastAbsent:
	case declared == "" || returned:
		// An entry date from before a departure is that of the earlier stay.
		stay.CameAfter, stay.Since = lastAbsent, line.dates[first]
	case declared <= lastAbsent.AddDays(-filingDays):
		// Either the date is wrong or it was filed very late, so the days in between are in doubt.
		stay.CameAfter, stay.Since = declared.AddDays(-1), line.dates[first]
	}
	return stay
}
