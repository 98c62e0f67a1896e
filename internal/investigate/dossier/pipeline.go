package dossier

import (
	"context"
	"slices"
	"sync"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// vet is the one pipeline: the record and its relatives, then the sources, then the rules.
func (b *Batch) vet(ctx context.Context, s *subject) *Result {
	outcomes := make(map[string]*source.Outcome, len(b.sources))
	r := &Result{facts: rules.Facts{Outcomes: outcomes, Day: s.day, Today: s.today, ContractValue: s.value}}
	checks := make([]casefile.Check, len(b.sources))
	var mu sync.Mutex
	run := func(i int) {
		from := b.sources[i]
		outcome := b.ask(ctx, s, from)
		checks[i] = b.checkOf(s, from, &outcome)
		mu.Lock()
		defer mu.Unlock()
		r.facts.Outcomes[from.ID] = &outcome
		if s.onCheck != nil {
			s.onCheck(checks[i])
		}
	}

	// The live sources are slow and most need only the CNPJ, so they run beside all the rest.
	var live sync.WaitGroup
	for i, from := range b.sources {
		if from.Live != nil {
			live.Go(func() { run(i) })
		}
	}
	var buyerGaps []casefile.Gap
	if s.buyer != nil {
		r.buyer, r.facts.Buyer = casefile.Party{Name: s.buyer.RazaoSocial, CNPJ: s.buyer.CNPJ}, rules.BuyerOf(*s.buyer)
	} else if b.terms.Buyer != "" {
		live.Go(func() { buyerGaps = b.findBuyer(r) })
	}
	gatherRecords(s, r)
	historyWarning := b.releases().Warning(s.day, s.today)
	r.facts.Partners, r.facts.AllPartnersKnown = partnersOnTheDay(r.tree), historyWarning == ""
	for i, from := range b.sources {
		if from.Bulk != nil {
			run(i)
		}
	}
	successorGaps := b.findSuccessors(ctx, r)
	live.Wait()

	// The gaps in the record come first, as all else rests on it, and those in its relatives last.
	r.addFactGaps(recordGaps(s, r, len(b.lists) > 0))
	for i, from := range b.sources {
		r.addCheck(checks[i], r.facts.Outcomes[from.ID])
	}
	r.addFactGaps(slices.Concat(treeGaps(s, &r.facts), successorGaps, buyerGaps))
	r.Flags = rules.Flags(&r.facts)
	r.warn(b.sources, historyWarning)
	return r
}

// gatherRecords gets the company's own record, its head office's and its owners'.
func gatherRecords(s *subject, r *Result) {
	r.tree = s.tree()
	record, err := s.record()
	if err != nil {
		r.facts.Company.CNPJ = s.cnpj
		return
	}
	r.facts.Company, r.facts.HeadOffice, r.facts.Owners = record, s.headOffice(), r.tree.Records
}

// partnersOnTheDay gives each the earliest day on which they may have entered.
func partnersOnTheDay(tree *ownership.Tree) (partners []brazil.Partner) {
	for _, holder := range tree.PartnersOnTheDay() {
		partner := holder.Partner
		partner.DataEntrada = min(holder.Since, partner.DataEntrada)
		partners = append(partners, partner)
	}
	return partners
}

// findBuyer returns a gap if the buyer's record cannot be had. Any debarment may then bind it.
func (b *Batch) findBuyer(r *Result) []casefile.Gap {
	record, err := b.buyerRecord()
	r.buyer = casefile.Party{Name: record.RazaoSocial, CNPJ: b.terms.Buyer}
	r.buyerEvidence = record.Evidence
	r.facts.Buyer = rules.BuyerOf(record.Company)
	if err == nil {
		return nil
	}
	const text = "O cadastro do comprador não foi obtido, então não se sabe quais sanções o alcançam."
	return []casefile.Gap{{Code: lookupGapCode(err), Check: rules.FactBuyer, Party: r.buyer, Text: text}}
}

// ask returns what one source has on the subject, judged on the subject's day.
func (b *Batch) ask(ctx context.Context, s *subject, from *source.Source) source.Outcome {
	outcome, err := flight.Guard(func() (source.Outcome, error) {
		if from.Bulk != nil {
			return b.searchList(ctx, s, from), nil
		}
		return b.askers[from.ID].Ask(ctx, b.question(s, from)), nil
	})
	if err != nil {
		return source.Failed(err)
	}
	outcome.Records = rules.Judge(from, outcome.Records, s.day)
	for i := range outcome.Partners {
		outcome.Partners[i].Records = rules.Judge(from, outcome.Partners[i].Records, s.day)
	}
	if from.Notice != "" && len(outcome.Records) > 0 {
		outcome.Warnings = append(outcome.Warnings, from.Notice)
	}
	if from.Notice != "" && len(outcome.Partners) > 0 {
		outcome.Warnings = append(outcome.Warnings, from.Title+": consta a sócia "+outcome.Partners[0].Party.Name+"; veja a evidência.")
	}
	return outcome
}

func (b *Batch) question(s *subject, from *source.Source) source.Question {
	return source.Question{
		Check: from.ID, CNPJ: s.cnpj, Page: s.page, Company: s.record,
		HeadOffice: func() brazil.CNPJ { return s.headOffice().CNPJ },
		Cache:      b.Cache, TTL: b.TTL, Keeper: b.Keeper, Now: b.Now,
	}
}

// checkOf returns an outcome as replies show it. Even a failed one names its source and a page to check by hand.
func (b *Batch) checkOf(s *subject, from *source.Source, outcome *source.Outcome) casefile.Check {
	shown := *outcome
	// A list of people can name only the owners, so theirs are its records.
	if from.About == source.People {
		shown.Limit = ""
		for _, entry := range outcome.Partners {
			shown.Records = append(shown.Records, asProbable(entry.Records)...)
		}
	}
	check := shown.Check(from.ID)
	if from.Totals != nil && check.Status != casefile.NotChecked {
		check.Totals = from.Totals(outcome.Records)
	}
	check.ManualURL = from.ManualURL
	asker := b.askers[from.ID]
	if asker.ManualURL != nil {
		check.ManualURL = asker.ManualURL(s.cnpj)
	}
	if check.Source == "" {
		check.Source = asker.Publisher
	}
	if outcome.More {
		check.NextCursor = cursorAt(s.page+1, 0)
	}
	return check
}
