package screening

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/bidders"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
)

const (
	// workers is also how many requests a free service sees at once.
	workers = 4
	// chunkSize suppliers are read from the store, and written to it, together.
	chunkSize     = 500
	progressEvery = 200 * time.Millisecond
)

// run is one stretch of work on a job.
type run struct {
	*Service
	job     *job
	owner   string
	batch   *dossier.Batch
	lookups waitingLookup
	// keepsDossiers is set for a list so short that it may be a case, whose thoughts and report need each company's dossier.
	keepsDossiers bool

	mu       sync.Mutex
	done     int
	saving   sync.WaitGroup
	reported time.Time
}

// advance screens the job's suppliers in order until ctx ends. It leaves in the job the results
// up to the first supplier that was not finished.
func (s *Service) advance(ctx context.Context, j *job) error {
	r := &run{Service: s, job: j, owner: caller.From(ctx).Owner, done: len(j.Results), lookups: waitingLookup{lookup: s.Lookup}}
	suppliers := j.suppliers()
	if len(suppliers) <= bidders.MaxCompanies {
		r.keepsDossiers = true
		r.lookups.lookup = s.KeptLookup
	}
	batch, err := s.Vetter.NewScreening(ctx, dossier.Screening{Checks: j.Checks, Terms: j.Terms, Lookup: r.lookups.get, KeepsEvidence: r.keepsDossiers})
	if err != nil {
		return err
	}
	r.batch = batch
	for _, check := range j.Checks {
		batch.List(check)
	}
	// A list that was still downloading when the time ran out is no gap: the next call gets it.
	if ctx.Err() != nil {
		return nil
	}
	j.noteLists(batch)
	j.BuyerName = batch.BuyerName()
	defer r.saving.Wait()
	for chunk := range slices.Chunk(suppliers[len(j.Results):], chunkSize) {
		results, err := r.screenChunk(ctx, chunk, len(suppliers))
		j.Results = append(j.Results, results...)
		if err != nil || len(results) < len(chunk) {
			return err
		}
	}
	return nil
}

func (r *run) screenChunk(ctx context.Context, chunk []brazil.CNPJ, total int) ([]*result, error) {
	stored, err := r.load(ctx, chunk)
	if err != nil {
		return nil, err
	}
	results, learnt := make([]*result, len(chunk)), map[brazil.CNPJ]string{}
	next := make(chan int, len(chunk))
	for i := range chunk {
		next <- i
	}
	close(next)
	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() error {
			for i := range next {
				_, err := flight.Guard(func() (_ struct{}, err error) {
					results[i], err = r.screenOne(ctx, chunk[i], stored[chunk[i]], learnt)
					return
				})
				if err != nil || results[i] == nil {
					return err
				}
				r.progress(ctx, total)
			}
			return nil
		})
	}
	err = group.Wait()
	r.saving.Wait()
	r.saving.Go(func() { r.save(ctx, learnt) })
	if unfinished := slices.Index(results, nil); unfinished >= 0 {
		results = results[:unfinished]
	}
	return results, err
}

// screenOne returns nil if ctx ended first. It saves a history at once when an online source was
// asked, so that a crash wastes no request, and otherwise leaves it in learnt to be saved with the chunk.
func (r *run) screenOne(ctx context.Context, cnpj brazil.CNPJ, stored string, learnt map[brazil.CNPJ]string) (*result, error) {
	if ctx.Err() != nil {
		return nil, nil //nolint:nilerr // Stopping is no failure.
	}
	k := &known{FirstIn: r.job.Number}
	if stored != "" && json.Unmarshal([]byte(stored), k) != nil {
		return nil, fmt.Errorf("the list's history of %s is damaged; `mcp-dadosbr screenings delete` starts it anew", cnpj.Formatted())
	}
	lastAsked, hadRecord, hadChecks := k.Asked, k.Record.RazaoSocial != "", len(k.Sanctions)
	record, remark, lookupErr := r.record(ctx, cnpj, k)
	record.CNPJ = cnpj
	if record.SoleTrader() {
		record.Company = record.WithoutContacts()
	}
	vetted := r.batch.Vet(ctx, record, lookupErr, dossier.Contract{})
	if ctx.Err() == nil {
		today := brazil.DateOf(r.Now())
		k.note(k.learnSanctions(vetted, today), r.job.Number, today)
	}
	if r.job.List != "" {
		body, err := json.Marshal(k)
		if err != nil {
			return nil, err
		}
		if k.Asked != lastAsked {
			r.save(ctx, map[brazil.CNPJ]string{cnpj: string(body)})
		} else if string(body) != stored {
			r.mu.Lock()
			learnt[cnpj] = string(body)
			r.mu.Unlock()
		}
	}
	if ctx.Err() != nil {
		return nil, nil //nolint:nilerr // As above.
	}
	if k.FirstIn < r.job.Number && (len(k.Sanctions) > hadChecks || (!hadRecord && lookupErr == nil)) {
		remark = texts.Join(" ", remark, "O cadastro ou alguma lista não foi obtido nas triagens anteriores, então essa parte não foi comparada.")
	}
	result := newResult(record, vetted, k, r.job)
	result.Reason = texts.Join(" ", remark, result.Reason)
	result.Throttled = r.lookups.cutOff(record, lookupErr)
	if r.keepsDossiers {
		result.Evidence = r.batch.File(ctx, vetted).Evidence
	}
	return result, nil
}

// resumeWithin is how long the answers that an unfinished run got are still used.
const resumeWithin = 3 * 24 * time.Hour

var errNotFound = casefile.Errorf(casefile.NotFound, "no source had it")

// record returns the newest record that can be had, having taught it to k.
func (r *run) record(ctx context.Context, cnpj brazil.CNPJ, k *known) (record casefile.CompanyRecord, remark string, err error) {
	if k.Asked.In == r.job.Number && r.Now().Sub(k.Asked.At).Abs() < resumeWithin {
		if k.Asked.NotFound {
			return record, lastSeen(k), errNotFound
		}
		return k.Record, "", nil
	}
	record, err = r.lookups.get(ctx, string(cnpj))
	notFound := casefile.CodeOf(err) == casefile.NotFound
	if notFound || (err == nil && !record.Stale && record.Source != "registry") {
		k.Asked = asked{In: r.job.Number, At: r.Now(), NotFound: notFound}
	}
	switch {
	case err != nil:
		return record, lastSeen(k), err
	case k.predates(record):
		newer := k.Record
		newer.Stale = record.Stale
		return newer, "A fonte trouxe um cadastro mais antigo que o já conhecido; vale o conhecido.", nil
	case !record.Stale:
		// The history outlasts the evidence, so it does not point to any.
		lasting := record
		lasting.Evidence = ""
		k.note(k.learnRecord(lasting, r.job.Number), r.job.Number, brazil.DateOf(r.Now()))
	}
	return record, "", nil
}

func lastSeen(k *known) string {
	if status := k.Record.SituacaoCadastral; status != "" && status != brazil.Ativa {
		return "Em triagem anterior, constava como " + status + "."
	}
	return ""
}

func (r *run) load(ctx context.Context, cnpjs []brazil.CNPJ) (map[brazil.CNPJ]string, error) {
	if r.job.List == "" {
		return nil, nil
	}
	return r.Store.Suppliers(context.WithoutCancel(ctx), r.owner, r.job.List, cnpjs)
}

// save does not stop the run when it fails: the results stand without the history.
func (r *run) save(ctx context.Context, learnt map[brazil.CNPJ]string) {
	if len(learnt) == 0 {
		return
	}
	if err := r.Store.SaveSuppliers(ctx, r.owner, r.job.List, learnt); err != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.job.Warn(notSaved)
	}
}

const notSaved = "O histórico não foi salvo, porque o armazenamento não aceita gravação; a próxima triagem não será comparada com esta."

func (r *run) progress(ctx context.Context, total int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done++
	if r.done == total || time.Since(r.reported) >= progressEvery {
		r.reported = time.Now()
		toolkit.ReportProgress(ctx, r.done, total, fmt.Sprintf("%d of %d companies", r.done, total))
	}
}
