package dossier

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
)

const (
	// Workers is how many companies of a long list are vetted at once, and so how many requests a free service sees.
	Workers = 4
	// longestWait is the longest pause that a run sits out. Past it, the rest is left for a later run.
	longestWait = 90 * time.Second
	// maxFruitlessWaits in a row, with no online answer to any row, end the waiting too.
	maxFruitlessWaits = 3 * Workers
)

// WaitingLookup looks a long list's companies up, waiting when the providers ask for a pause or their budget is spent.
type WaitingLookup struct {
	Lookup    Lookup
	throttled atomic.Bool
	fruitless atomic.Int32
}

// Get is a Lookup.
func (p *WaitingLookup) Get(ctx context.Context, cnpj string) (casefile.CompanyRecord, error) {
	for waits := 0; ; waits++ {
		record, err := p.Lookup(failover.Patient(ctx), cnpj)
		pause, throttled := errors.AsType[*failover.Throttled](err)
		if !throttled {
			if err == nil && record.Source != "registry" {
				p.fruitless.Store(0)
			}
			return record, err
		}
		p.throttled.Store(true)
		if pause.RetryAfter > longestWait || p.fruitless.Add(1) > maxFruitlessWaits || waits == 10*Workers {
			return record, err
		}
		select {
		case <-time.After(pause.RetryAfter):
		case <-ctx.Done():
			return record, ctx.Err()
		}
	}
}

// CutOff holds for a failure that came of throttling, which also opens a provider's breaker.
func (p *WaitingLookup) CutOff(record casefile.CompanyRecord, err error) bool {
	return p.throttled.Load() && (record.Stale || (err != nil && casefile.CodeOf(err) != casefile.NotFound))
}
