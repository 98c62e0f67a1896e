package dossier

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
)

// screeningListWait is how long a screening waits for a list's first download, unless its caller gives up first.
const screeningListWait = 30 * time.Minute

// Batch vets one company or many against the same sources, and the same edition of each list.
// It is safe for concurrent use.
type Batch struct {
	Services
	sources []*source.Source
	askers  map[string]source.Asker
	// secondSources is empty for a screening, whose CNPJs are never sent out in place of a list.
	secondSources map[string]source.Asker
	// lists wait for each list to be open, by the id of its source.
	lists           map[string]func() *datasets.List
	registrySummary func() (registry.Summary, error)
	releases        func() tenure.Releases
	// terms are the same for every company. buyerRecord is set if they name a buyer.
	terms       casefile.Terms
	buyerRecord func() (casefile.CompanyRecord, error)
}

// newBatch starts opening the lists among the sources, and waits at most listWait for any of them.
func (v *Vetter) newBatch(ctx context.Context, sources []*source.Source, listWait time.Duration) *Batch {
	b := &Batch{Services: v.services, sources: sources, askers: v.askers, lists: map[string]func() *datasets.List{}}
	b.registrySummary = sync.OnceValues(func() (registry.Summary, error) { return b.Registry.Summary(context.WithoutCancel(ctx)) })
	b.releases = sync.OnceValue(func() tenure.Releases {
		releases, _ := b.Registry.Releases(context.WithoutCancel(ctx)) // Each tree gets a gap for a failure.
		return releases
	})
	for _, s := range sources {
		if s.Bulk == nil {
			continue
		}
		open := sync.OnceValue(func() *datasets.List {
			waiting, cancel := context.WithTimeout(ctx, listWait)
			defer cancel()
			return b.Lists.Open(waiting, s.ID)
		})
		b.lists[s.ID] = open
		// A panic is raised again for whoever asks for the list, under their own guard.
		go flight.Guard(func() (*datasets.List, error) { return open(), nil }) //nolint:errcheck // As said above.
	}
	return b
}

func (b *Batch) setTerms(ctx context.Context, terms casefile.Terms) {
	b.terms = terms
	b.buyerRecord = sync.OnceValues(func() (casefile.CompanyRecord, error) { return b.lookUp(ctx, terms.Buyer) })
}

// Screening is what a screening asks of its batch.
type Screening struct {
	// Checks come from ScreeningChecks.
	Checks []string
	Terms  casefile.Terms
	// Lookup gets head offices, owners and the buyer.
	Lookup Lookup
	// KeepsEvidence is set for a list so short that each source's answer about each company is kept.
	KeepsEvidence bool
}

// NewScreening returns the batch of a screening.
func (v *Vetter) NewScreening(ctx context.Context, screening Screening) (*Batch, error) {
	sources, err := v.parseChecks(ctx, screening.Checks)
	if err != nil {
		return nil, err
	}
	b := v.newBatch(ctx, sources, screeningListWait)
	b.Lookup = screening.Lookup
	b.setTerms(ctx, screening.Terms)
	if !screening.KeepsEvidence {
		b.Keeper = forgetful{}
	}
	return b, nil
}

// WithoutEvidence returns the same batch, but one that keeps none of its answers.
func (b *Batch) WithoutEvidence() *Batch {
	unkept := *b
	unkept.Keeper = forgetful{}
	return &unkept
}

// BuyerName returns the name of the batch's buyer, if it has one whose record can be had.
func (b *Batch) BuyerName() string {
	if b.terms.Buyer == "" {
		return ""
	}
	record, _ := b.buyerRecord() // Each company gets a gap for a failure.
	return record.RazaoSocial
}

// List waits for the list of a check, and returns nil if the check is not one of the batch's lists.
func (b *Batch) List(check string) *datasets.List {
	if open := b.lists[check]; open != nil {
		return open()
	}
	return nil
}

// Contract is the day, the value and the buyer on which one company is judged. Any may be empty, for the batch's own.
type Contract struct {
	Day   brazil.Date
	Value brazil.Money
	Buyer *brazil.Company
}

// Vet vets a company that the caller has looked up. record has at least its CNPJ.
func (b *Batch) Vet(ctx context.Context, record casefile.CompanyRecord, lookupErr error, contract Contract) *Result {
	s := b.subject(ctx, record.CNPJ)
	s.day, s.value = cmp.Or(contract.Day, s.day), cmp.Or(contract.Value, s.value)
	s.buyer = contract.Buyer
	s.record = func() (casefile.CompanyRecord, error) { return record, lookupErr }
	result := b.vet(ctx, s)
	// A row is read apart from the report's limits, and must not be green without one of the main lists.
	if slices.ContainsFunc(b.skipped(), isMainList) {
		result.Warnings = append(result.Warnings, b.skippedLimit()+".")
	}
	return result
}

func isMainList(s *source.Source) bool { return AlwaysScreened(s) && !s.Supplementary }

// subject is the company being vetted. What it looks up, it looks up once and only when asked.
type subject struct {
	cnpj       brazil.CNPJ
	day, today brazil.Date
	value      brazil.Money
	// buyer, if set, stands in for the batch's.
	buyer *brazil.Company
	// page is the page of a live source to ask for.
	page   int
	record func() (casefile.CompanyRecord, error)
	// headOffice is the company's own record unless it is a branch, and is empty when unknown.
	headOffice func() casefile.CompanyRecord
	tree       func() *ownership.Tree
	// pastUnknown is set, once the tree is had, if the history of partners could not be read.
	pastUnknown bool
	// onCheck, when set, is told of each check as it finishes, one at a time.
	onCheck func(casefile.Check)
}

// subject returns a company to be judged on the batch's day, which is today if it has none.
func (b *Batch) subject(ctx context.Context, cnpj brazil.CNPJ) *subject {
	today := brazil.DateOf(b.Now())
	s := &subject{cnpj: cnpj, day: cmp.Or(b.terms.Date, today), today: today, value: b.terms.ContractValue}
	s.record = sync.OnceValues(func() (casefile.CompanyRecord, error) { return b.lookUp(ctx, cnpj) })
	s.headOffice = sync.OnceValue(func() casefile.CompanyRecord { return b.findHeadOffice(ctx, s) })
	s.tree = sync.OnceValue(func() *ownership.Tree { return new(b.climb(ctx, s)) })
	return s
}

func (b *Batch) lookUp(ctx context.Context, cnpj brazil.CNPJ) (casefile.CompanyRecord, error) {
	return flight.Guard(func() (casefile.CompanyRecord, error) { return b.Lookup(ctx, string(cnpj)) })
}
