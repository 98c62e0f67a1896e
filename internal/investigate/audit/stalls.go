package audit

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
)

// This file makes sure that following the tool's cursor ends, even while a source throttles or hangs.

const (
	// After stallsToHurry, nothing is waited for, and what is missing becomes a gap. After stallsToGiveUp, so do the suppliers that are left.
	stallsToHurry  = 3
	stallsToGiveUp = 5
)

// noteStall takes the number of suppliers that were left before a stretch.
func (j *job) noteStall(leftBefore int) {
	if j.unvetted() == leftBefore {
		j.Stalls++
	} else if j.Stalls < stallsToHurry {
		j.Stalls = 0
	}
}

func (s *Service) hurriedWait() time.Duration { return cmp.Or(s.Stretch, workLimit) / 8 }

// hurriedLookup waits little for a company, and asks no second time for one that failed.
func (s *Service) hurriedLookup() dossier.Lookup {
	var failures sync.Map
	return func(ctx context.Context, cnpj string) (casefile.CompanyRecord, error) {
		if failure, failed := failures.Load(cnpj); failed {
			return casefile.CompanyRecord{}, failure.(error)
		}
		ctx, stop := context.WithTimeout(ctx, s.hurriedWait())
		defer stop()
		record, err := s.Lookup(ctx, cnpj)
		if err != nil {
			failures.Store(cnpj, err)
		}
		return record, err
	}
}

func (j *job) giveUp(suppliers []supplier) {
	gap := casefile.Gap{Code: casefile.GapUnavailable, Check: checkSuppliers, Text: "As fontes não responderam a tempo, e o fornecedor não foi verificado."}
	for i, s := range suppliers {
		if j.Vetted[i] != nil {
			continue
		}
		j.Vetted[i] = &vetted{Company: brazil.Company{CNPJ: s.cnpj}}
		for range s.deals {
			j.Vetted[i].Answers = append(j.Vetted[i].Answers, answer{Gaps: []casefile.Gap{gap}})
		}
	}
}
