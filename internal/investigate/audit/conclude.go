package audit

import (
	"context"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// largestShown is how many owner groups a reply has.
const largestShown = 10

// opening returns what a reply can say before the suppliers are vetted.
func (s *Service) opening(j *job) Audit {
	g := j.Gathered
	a := Audit{
		Town: g.Town, From: j.Period.From, To: j.Period.To, Purchase: j.Target.Purchase, Origin: g.Origin, Buyers: []Buyer{}, Contracts: countOf(g.tally()),
		Flags: []procurement.Flag{}, FetchedAt: j.Progress.Oldest.UTC(), GeneratedAt: s.Now().UTC().Truncate(time.Millisecond),
	}
	if a.Purchase != "" {
		a.From, a.To = "", ""
	}
	if len(g.Buyers) == 0 {
		a.Contracts = Count{}
	}
	for _, b := range g.Buyers {
		shown := Buyer{CNPJ: b.CNPJ, Name: b.party().Name, FoundBy: b.FoundBy}
		if b.Tally != nil {
			shown.Contracts = countOf(*b.Tally)
		}
		a.Buyers = append(a.Buyers, shown)
	}
	return a
}

// conclude applies the rules to a job whose suppliers have all been vetted.
func (s *Service) conclude(ctx context.Context, j *job) *Result {
	// What is left is local, so it is finished even when the time has just run out.
	ctx = context.WithoutCancel(ctx)
	g, suppliers := j.Gathered, j.Gathered.suppliers()
	r := &Result{Audit: s.opening(j), Facts: g.facts(j.Period), Lists: j.Lists}
	r.Facts.Suppliers = map[string]*brazil.Company{}
	for _, found := range j.Vetted {
		if root := found.Company.CNPJ.Root(); found.Company.RazaoSocial != "" && r.Facts.Suppliers[root] == nil {
			r.Facts.Suppliers[root] = &found.Company
		}
	}
	r.Facts.Links = s.linksAmong(ctx, toCompare(suppliers, j.Vetted))

	r.Flags = append(append(r.Flags, supplierFlags(suppliers, j.Vetted)...), procurement.Flags(r.Facts)...)
	unread := s.Reviews.Mark(ctx, shownFlags(r.Flags))
	procurement.Sort(r.Flags)
	r.addGaps(j, suppliers)
	r.addTotals(g)
	r.Complete = len(r.Gaps) == 0
	r.NotCovered = append(neverCovered(), j.NotCovered...)
	r.Headline = r.headline()
	releases, _ := s.Registry.Releases(ctx) // A history that cannot be read is a gap of each supplier.
	r.warn(j, releases, unread)
	return r
}

// supplierFlags makes one flag of each fact about a company, with all the contracts on whose day it held.
func supplierFlags(suppliers []supplier, found []*vetted) (flags []procurement.Flag) {
	type fact struct{ root, id, severity, certainty, binds string }
	type raised struct {
		flag casefile.Flag
		// speaker is the deal on which flag was worded.
		speaker *pncp.Contract
		deals   []*pncp.Contract
	}
	var order []*raised
	byFact := map[fact]*raised{}
	for i, s := range suppliers {
		for k, deal := range s.deals {
			for _, flag := range found[i].Answers[k].Flags {
				key := fact{s.cnpj.Root(), flag.ID, flag.Severity, flag.Certainty, flag.BindsBuyer}
				// Its id has the value, which would make a flag of each contract.
				if flag.Rule == rules.ThinCapital {
					key.id = flag.Rule
				}
				if byFact[key] == nil {
					byFact[key] = &raised{}
					order = append(order, byFact[key])
				}
				same := byFact[key]
				if same.speaker == nil || speaksBefore(deal, same.speaker, flag.Rule) {
					same.flag, same.speaker = flag, deal
				}
				same.deals = append(same.deals, deal)
			}
		}
	}
	for _, one := range order {
		flags = append(flags, procurement.NewFlag(one.flag, one.deals))
	}
	return flags
}

// speaksBefore holds for the deal on which a rule's flag says more: the larger for the capital, and otherwise the earlier.
func speaksBefore(a, b *pncp.Contract, rule string) bool {
	if rule == rules.ThinCapital {
		return procurement.Counted(a.Value) > procurement.Counted(b.Value)
	}
	return a.Day < b.Day
}

func shownFlags(flags []procurement.Flag) []reviews.Shown {
	shown := make([]reviews.Shown, len(flags))
	for i := range flags {
		flag := &flags[i]
		shown[i] = reviews.ShownFlag(&flag.Flag, flag.Party.CNPJ)
		if len(flag.Path) > 0 {
			shown[i].Company = flag.Path[0]
		}
	}
	return shown
}

// Deals returns what the totals are of: the contracts or, for one purchase, its winners.
func (r *Result) Deals() []*pncp.Contract {
	if r.Purchase != "" {
		return procurement.Pointers(r.Facts.Winners)
	}
	return procurement.Pointers(r.Facts.Contracts)
}

func (r *Result) addTotals(g *gathered) {
	deals := r.Deals()
	var total procurement.Cents
	r.Shares, total = procurement.GroupsOf(r.Facts.Links).Shares(deals)
	r.Largest = r.Shares[:min(len(r.Shares), largestShown)]

	r.Totals = g.Totals
	r.Totals.Audited, r.Totals.Value, r.Totals.SmallWaivers, r.Totals.Flags = len(deals), total.Money(), len(g.Waivers), len(r.Flags)
	roots, byBuyer := map[string]bool{}, map[brazil.CNPJ]procurement.Cents{}
	for _, deal := range deals {
		value := procurement.Counted(deal.Value)
		byBuyer[deal.Buyer.CNPJ] += value
		if value == 0 {
			r.Totals.Doubtful++
		}
		if deal.Supplier.CNPJ != "" {
			roots[deal.Supplier.CNPJ.Root()] = true
		}
		if len(r.checked[deal].Gaps) > 0 {
			r.Totals.Unchecked++
		}
	}
	r.Totals.Companies = len(roots)
	for i := range r.Buyers {
		r.Buyers[i].Value = byBuyer[r.Buyers[i].CNPJ].Known()
	}
	if g.WaiverTally != nil {
		r.Waivers = new(countOf(*g.WaiverTally))
	}
	r.Severities = map[string]int{}
	for _, flag := range r.Flags {
		if flag.Review == nil {
			r.Severities[flag.Severity]++
		}
	}
}
