package audit

import (
	"context"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// mostDrawn is how many suppliers a picture can show and still be read on a page.
const mostDrawn = 20

// Graph compares the suppliers of the most serious linked_suppliers flags, as of their latest signing day. It is nil if there are none.
func (s *Service) Graph(ctx context.Context, r *Result) (*linkgraph.Graph, error) {
	var request linkgraph.LinksRequest
	for _, flag := range r.Flags {
		room := mostDrawn - len(request.CNPJs)
		// Only the first set may be drawn in part.
		if flag.Rule != rules.LinkedSuppliers || (len(flag.Suppliers) > room && room < mostDrawn) {
			continue
		}
		for _, party := range flag.Suppliers[:min(len(flag.Suppliers), room)] {
			request.CNPJs = texts.Distinct(append(request.CNPJs, string(party.CNPJ))...)
		}
	}
	if len(request.CNPJs) == 0 {
		return nil, nil
	}
	for _, deal := range procurement.Pointers(r.Facts.Contracts, r.Facts.Winners) {
		if slices.Contains(request.CNPJs, string(deal.Supplier.CNPJ)) {
			request.Date = max(request.Date, string(deal.Day))
		}
	}
	linker := linkgraph.Service{Lookup: s.Lookup, Registry: s.Registry, Vetter: auditsFlags{r}, Keeper: s.Keeper, Now: s.Now}
	graph, err := linker.Links(ctx, request)
	return &graph, err
}

// auditsFlags gives a graph the audit's own flags, which were judged on each signing day and for each buyer.
type auditsFlags struct{ *Result }

// Survey implements linkgraph.Vetter.
func (a auditsFlags) Survey(_ context.Context, records []casefile.CompanyRecord, _ brazil.Date) []dossier.Glance {
	glances := make([]dossier.Glance, len(records))
	for i, record := range records {
		glances[i] = a.glanceAt(record.CNPJ.Root())
	}
	return glances
}

func (a auditsFlags) glanceAt(root string) (glance dossier.Glance) {
	for _, flag := range a.Flags {
		if len(flag.Path) > 0 && flag.Path[0].Root() == root {
			glance.Flags = append(glance.Flags, flag.Flag)
		}
	}
	if a.Facts.Suppliers[root] == nil {
		glance.Unchecked = []string{"Só os fornecedores com cadastro foram verificados por inteiro"}
	}
	for deal, found := range a.checked {
		for _, gap := range found.Gaps {
			if deal.Supplier.CNPJ.Root() == root {
				glance.Unchecked = texts.Distinct(append(glance.Unchecked, checkTitle(gap.Check))...)
			}
		}
	}
	slices.Sort(glance.Unchecked)
	return glance
}
