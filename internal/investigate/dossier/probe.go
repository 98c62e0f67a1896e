package dossier

import (
	"context"
	"errors"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// Probe tries the publisher of one check.
type Probe struct {
	Check, Source string
	Try           func(context.Context) error
	// Untried says why the publisher is not to be asked, if it is not.
	Untried string
}

// Probes returns one for each source that has a publisher of its own. They use no cached answer, and they update the lists.
func (v *Vetter) Probes(cnpj brazil.CNPJ) (probes []Probe) {
	for _, from := range catalog.All() {
		if len(from.Publishers) == 0 {
			continue
		}
		probe := Probe{Check: from.ID, Source: from.Publishers[0].Name}
		switch {
		case slices.Contains(v.services.Lists.Skipped(), from.ID):
			probe.Untried = "DADOSBR_SKIP_CHECKS turns it off"
		case from.Large():
			probe.Untried = "it is large; `lists update " + from.ID + "` tries it"
		case from.Live != nil:
			probe.Source = v.askers[from.ID].Publisher
		}
		probe.Try = func(ctx context.Context) error {
			ctx, cancel := context.WithTimeout(ctx, timeLimit)
			defer cancel()
			if from.Bulk != nil {
				return v.services.Lists.Refresh(ctx, from.ID)
			}
			return v.probeLive(ctx, from, cnpj)
		}
		probes = append(probes, probe)
	}
	return probes
}

func (v *Vetter) probeLive(ctx context.Context, from *source.Source, cnpj brazil.CNPJ) error {
	batch := v.newBatch(ctx, nil, 0)
	batch.Cache, batch.Keeper = cache.New(cache.Options{}), forgetful{}
	// The name and the e-mail give the sources that go by them something that they know.
	company := brazil.Company{CNPJ: cnpj, RazaoSocial: "CAIXA ECONOMICA FEDERAL", Email: "doctor@registro.br", MatrizFilial: brazil.Matriz}
	batch.Lookup = func(context.Context, string) (casefile.CompanyRecord, error) {
		return casefile.CompanyRecord{Company: company}, nil
	}
	// An answer with a gap still shows that the publisher works.
	outcome := batch.ask(ctx, batch.subject(ctx, cnpj), from)
	if len(outcome.Gaps) > 0 && outcome.Origin.FetchedAt.IsZero() {
		return errors.New(outcome.Gaps[0].Text)
	}
	return nil
}
