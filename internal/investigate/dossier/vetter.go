// Package dossier answers "may we sign with this company?". One pipeline serves a single dossier
// and a screening of thousands: it gathers the facts, names each gap in them, and applies the rules.
package dossier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
)

const (
	// timeLimit ends every check in time for the dossier to be answered within a tool's own limit.
	timeLimit = 40 * time.Second
	// secondSourceTime is kept back from the wait for a list, so that its copy can still be asked.
	secondSourceTime = 8 * time.Second
)

// Lookup returns a company's record.
type Lookup func(ctx context.Context, cnpj string) (casefile.CompanyRecord, error)

// Services are what a Vetter works with.
type Services struct {
	source.Services
	Lookup   Lookup
	Lists    *datasets.ListStore
	Registry *registry.Registry
	Keeper   casefile.Keeper
	Reviews  *reviews.Book
	Cache    *cache.Cache
	// Providers are the CNPJ providers in use. Only these may serve as a list's second source.
	Providers []string
	// TTL is how long a live source's answer is fresh. The default is an hour.
	TTL time.Duration
	Now func() time.Time
}

// Vetter is safe for concurrent use.
type Vetter struct {
	services Services
	// askers has each live source, and secondSources each list's usable copy, by the id of the check.
	askers, secondSources map[string]source.Asker
}

// New returns a Vetter, having asked nothing of anybody.
func New(services Services) *Vetter {
	services.TTL = cmp.Or(services.TTL, time.Hour)
	v := &Vetter{services: services, askers: map[string]source.Asker{}, secondSources: map[string]source.Asker{}}
	for _, s := range catalog.All() {
		if s.Live != nil {
			v.askers[s.ID] = s.Live.Connect(services.Services)
			continue
		}
		if s.Bulk.SecondSource == nil {
			continue
		}
		if asker := s.Bulk.SecondSource.Connect(services.Services); slices.Contains(services.Providers, asker.Publisher) {
			v.secondSources[s.ID] = asker
		}
	}
	return v
}

// Vet returns the company's dossier with all its records. A source that fails makes the dossier
// incomplete, and is no error.
func (v *Vetter) Vet(ctx context.Context, request Request) (casefile.Dossier, error) {
	asked, err := v.parse(ctx, request)
	if err != nil {
		return casefile.Dossier{}, err
	}
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()

	batch := v.forOneCompany(limited, asked.sources)
	batch.setTerms(limited, asked.terms)
	subject := batch.subject(limited, asked.cnpj)
	finished := 0
	subject.onCheck = func(check casefile.Check) {
		finished++
		toolkit.ReportProgress(ctx, finished, len(asked.sources), check.Check+": "+check.Status)
	}
	result := batch.vet(limited, subject)
	if errors.Is(ctx.Err(), context.Canceled) {
		return casefile.Dossier{}, ctx.Err()
	}

	dossier := batch.File(ctx, result, asked.warning)
	// Reviews change with time and are the user's own, so the evidence does not have them.
	dossier.Warn(batch.Reviews.Mark(ctx, reviews.ShownFlags(dossier.Flags, asked.cnpj)))

	// A row of "nothing found" beside a number that nobody knows would look like a clean company.
	anyFound := slices.ContainsFunc(dossier.Checks, func(check casefile.Check) bool { return check.Status == casefile.Found })
	if _, err := subject.record(); casefile.CodeOf(err) == casefile.NotFound && !anyFound {
		return casefile.Dossier{}, fmt.Errorf("%w It has not been vetted, and this is no clearance", err)
	}
	return dossier, nil
}

// forOneCompany returns the batch of a dossier. It keeps its evidence, and may send the CNPJ to a second source.
func (v *Vetter) forOneCompany(ctx context.Context, sources []*source.Source) *Batch {
	batch := v.newBatch(ctx, sources, timeLimit-secondSourceTime)
	batch.secondSources = v.secondSources
	return batch
}
