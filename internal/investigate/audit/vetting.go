package audit

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
)

// supplier is one establishment, with its contracts and its awards.
type supplier struct {
	cnpj  brazil.CNPJ
	deals []*pncp.Contract
}

// suppliers returns those that can be vetted, in the order of their first deals. A deal on no known day cannot.
func (g *gathered) suppliers() (suppliers []supplier) {
	places := map[brazil.CNPJ]int{}
	for _, deal := range procurement.Pointers(g.Contracts, g.Winners) {
		cnpj := deal.Supplier.CNPJ
		if cnpj == "" || deal.Day == "" {
			continue
		}
		if _, listed := places[cnpj]; !listed {
			places[cnpj], suppliers = len(suppliers), append(suppliers, supplier{cnpj: cnpj})
		}
		suppliers[places[cnpj]].deals = append(suppliers[places[cnpj]].deals, deal)
	}
	return suppliers
}

// vetted is what the dossier's pipeline found about a supplier.
type vetted struct {
	// Company has only a CNPJ if its record could not be had. Holders are its owners on any of its days.
	Company brazil.Company     `json:"company"`
	Holders []ownership.Holder `json:"holders,omitempty"`
	// Answers has one for each of its deals.
	Answers []answer `json:"answers"`
}

type answer struct {
	Flags   []casefile.Flag `json:"flags,omitempty"`
	Gaps    []casefile.Gap  `json:"gaps,omitempty"`
	Notices []string        `json:"notices,omitempty"`
}

// vetting is one stretch of vetting a job's suppliers.
type vetting struct {
	job    *job
	batch  *dossier.Batch
	lookUp dossier.Lookup
	buyers map[brazil.CNPJ]*brazil.Company

	mu   sync.Mutex
	left int
	told time.Time
}

// vetSuppliers vets those that the job has not reached, until ctx ends.
func (s *Service) vetSuppliers(ctx context.Context, j *job) error {
	suppliers := j.Gathered.suppliers()
	if j.Vetted == nil {
		j.Vetted = make([]*vetted, len(suppliers))
	}
	if j.unvetted() == 0 {
		return nil
	}
	if j.Stalls >= stallsToGiveUp {
		j.giveUp(suppliers)
		return nil
	}
	defer j.noteStall(j.unvetted())
	v, err := s.newVetting(ctx, j)
	if err != nil || ctx.Err() != nil {
		return err
	}
	var workers errgroup.Group
	workers.SetLimit(dossier.Workers)
	for i, next := range suppliers {
		if j.Vetted[i] != nil || ctx.Err() != nil {
			continue
		}
		workers.Go(func() error {
			found, err := flight.Guard(func() (*vetted, error) { return v.vet(ctx, next), nil })
			// What was cut short has gaps that are only of that, and is vetted again.
			if err == nil && ctx.Err() == nil {
				j.Vetted[i] = found
				v.progress(ctx)
			}
			return err
		})
	}
	return workers.Wait()
}

// newVetting waits for the lists.
func (s *Service) newVetting(ctx context.Context, j *job) (*vetting, error) {
	checks, err := s.Vetter.ScreeningChecks(ctx, nil)
	if err != nil {
		return nil, err
	}
	v := &vetting{job: j, lookUp: (&dossier.WaitingLookup{Lookup: s.Lookup}).Get, buyers: map[brazil.CNPJ]*brazil.Company{}, left: j.unvetted()}
	opening := ctx
	if j.Stalls >= stallsToHurry {
		var stop func()
		opening, stop = context.WithTimeout(ctx, s.hurriedWait())
		defer stop()
		v.lookUp = s.hurriedLookup()
	}
	if v.batch, err = s.Vetter.NewScreening(opening, dossier.Screening{Checks: checks, Lookup: v.lookUp}); err != nil {
		return nil, err
	}
	for _, b := range j.Gathered.Buyers {
		v.buyers[b.CNPJ] = &b.Record
	}
	j.Lists = nil
	for _, check := range checks {
		if list := v.batch.List(check); ctx.Err() == nil {
			j.Lists = append(j.Lists, [2]string{dossier.Title(check), cmp.Or(texts.Prefixed("dados de ", list.Edition.DataDate.Formatted()), "NÃO CONSULTADA")})
			j.Warn(list.Warning)
		}
	}
	j.NotCovered = v.batch.NotCovered()
	return v, nil
}

func (j *job) unvetted() (count int) {
	for _, found := range j.Vetted {
		if found == nil {
			count++
		}
	}
	return count
}

// terms are all that a deal's vetting depends on.
type terms struct {
	day          brazil.Date
	value        brazil.Money
	buyer        brazil.CNPJ
	mayBeReserve bool
}

func (v *vetting) vet(ctx context.Context, s supplier) *vetted {
	record, lookupErr := v.lookUp(ctx, string(s.cnpj))
	record.CNPJ = s.cnpj
	found := &vetted{Company: record.Company, Answers: make([]answer, len(s.deals))}
	if record.SoleTrader() {
		record.Company = record.WithoutContacts()
	}
	answers, holders := map[terms]answer{}, map[string]bool{}
	for i, deal := range s.deals {
		on := terms{deal.Day, procurement.ValueToVet(deal), deal.Buyer.CNPJ, deal.MayBeReserve}
		if _, answered := answers[on]; !answered && ctx.Err() == nil {
			result := v.batch.Vet(ctx, record, lookupErr, dossier.Contract{Day: on.day, Value: on.value, Buyer: v.buyers[on.buyer]})
			answers[on] = answerOf(result, &record.Company, deal)
			found.addHolders(result.Holders(), holders)
		}
		found.Answers[i] = answers[on]
	}
	return found
}

func answerOf(result *dossier.Result, company *brazil.Company, deal *pncp.Contract) answer {
	a := answer{Gaps: result.Gaps, Notices: result.Warnings}
	for _, flag := range result.Flags {
		if shown, applies := procurement.InAudit(flag, company, deal); applies {
			shown.Evidence = nil
			a.Flags = append(a.Flags, shown)
		}
	}
	return a
}

// addHolders adds those that known lacks.
func (v *vetted) addHolders(holders []ownership.Holder, known map[string]bool) {
	for _, holder := range holders {
		if key := strings.Join([]string{string(holder.Of()), holder.Key, holder.Nome}, "|"); !known[key] {
			known[key], v.Holders = true, append(v.Holders, holder)
		}
	}
}

func (v *vetting) progress(ctx context.Context) {
	const every = 200 * time.Millisecond
	v.mu.Lock()
	defer v.mu.Unlock()
	v.left--
	if v.left > 0 && time.Since(v.told) < every {
		v.job.steps++
		return
	}
	v.told = time.Now()
	total := len(v.job.Vetted)
	v.job.tell(ctx, v.left, fmt.Sprintf("Vetting suppliers: %d of %d", total-v.left, total))
}
