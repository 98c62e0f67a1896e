package screening

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/bidders"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
)

const (
	// The suppliers of chunkSize questions are read from the store, and written to it, together.
	chunkSize     = 500
	progressEvery = 200 * time.Millisecond
)

// run is one stretch of work on a job.
type run struct {
	*Service
	job     *job
	owner   string
	batch   *dossier.Batch
	lookups dossier.WaitingLookup
	// keepsDossiers is set for a list so short that it may be a case, whose thoughts and report need each company's dossier.
	keepsDossiers bool

	mu       sync.Mutex
	done     int
	warnings map[string][]string
	saving   sync.WaitGroup
	reported time.Time
}

// advance answers the job's questions in order until ctx ends. It leaves in the job the results
// up to the first question that was not finished.
func (s *Service) advance(ctx context.Context, j *job) error {
	r := &run{
		Service: s, job: j, owner: caller.From(ctx).Owner, done: len(j.Results), lookups: dossier.WaitingLookup{Lookup: s.Lookup},
		warnings: map[string][]string{},
	}
	total := len(j.agenda.questions)
	if total <= bidders.MaxCompanies {
		r.keepsDossiers = true
		r.lookups.Lookup = s.KeptLookup
	}
	batch, err := s.Vetter.NewScreening(ctx, dossier.Screening{Checks: j.Checks, Terms: j.Terms, Lookup: r.lookups.Get, KeepsEvidence: r.keepsDossiers})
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
	for start := len(j.Results); start < total; start += chunkSize {
		end := min(start+chunkSize, total)
		results, err := r.screenChunk(ctx, start, end)
		j.Results = append(j.Results, results...)
		if err != nil || len(j.Results) < end {
			return err
		}
	}
	return nil
}

// chunk is the histories that some questions need: as they were stored, and as they are to be.
type chunk struct{ stored, learnt map[brazil.CNPJ]string }

// screenChunk answers the questions from start up to end.
func (r *run) screenChunk(ctx context.Context, start, end int) ([]*result, error) {
	stored, err := r.load(ctx, r.job.agenda.companies(start, end))
	if err != nil {
		return nil, err
	}
	c := chunk{stored: stored, learnt: map[brazil.CNPJ]string{}}
	results := make([]*result, end-start)
	next := make(chan span, len(results))
	for _, questions := range r.job.agenda.spans(start, end) {
		next <- questions
	}
	close(next)
	group, ctx := errgroup.WithContext(ctx)
	for range dossier.Workers {
		group.Go(func() error {
			for questions := range next {
				found, err := flight.Guard(func() ([]*result, error) { return r.screenSupplier(ctx, questions, c) })
				copy(results[questions.start-start:], found)
				if err != nil || ctx.Err() != nil {
					return err
				}
			}
			return nil
		})
	}
	err = group.Wait()
	r.saving.Wait()
	r.saving.Go(func() { r.save(ctx, c.learnt) })
	if unfinished := slices.Index(results, nil); unfinished >= 0 {
		results = results[:unfinished]
	}
	return results, err
}

// screenSupplier returns the results of those of a supplier's questions that were finished before ctx ended.
func (r *run) screenSupplier(ctx context.Context, questions span, c chunk) (results []*result, err error) {
	if ctx.Err() != nil {
		return nil, nil //nolint:nilerr // Stopping is no failure.
	}
	var company *supplier
	if cnpj := r.job.agenda.questions[questions.start].cnpj; cnpj != "" {
		if company, err = r.lookUp(ctx, cnpj, c.stored[cnpj]); err != nil {
			return nil, err
		}
	}
	for place := questions.start; place < questions.end; place++ {
		var found *result
		if company == nil {
			found = r.screenPerson(ctx, r.job.agenda.questions[place])
		} else {
			found, err = r.screenCompany(ctx, company, place, c)
		}
		if err != nil || ctx.Err() != nil {
			return results, err
		}
		results = append(results, found)
		r.progress(ctx)
	}
	return results, nil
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

func (r *run) progress(ctx context.Context) {
	total := len(r.job.agenda.questions)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done++
	if r.done == total || time.Since(r.reported) >= progressEvery {
		r.reported = time.Now()
		toolkit.ReportProgress(ctx, r.done, total, fmt.Sprintf("%d of %d screened", r.done, total))
	}
}
