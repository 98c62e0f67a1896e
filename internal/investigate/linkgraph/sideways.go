package linkgraph

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
)

const (
	// branchesKept is how many of a company's establishments become nodes.
	branchesKept = 5
	// namesakesSought bounds both the partners whose names are searched for, and the results of each search.
	namesakesSought = 10
)

// sideways adds the company's branches, the companies that share a contact with it, and its namesakes.
func (e *exploration) sideways(ctx context.Context, company brazil.Company) {
	if e.local == nil || company.CNPJ == "" {
		return
	}
	if e.local.Outdated() != "" {
		e.Warn("O cadastro local tem um índice antigo, que só acha empresas no mesmo endereço quando a grafia é igual; importe-o de novo, com `mcp-dadosbr registry import`.")
	}
	establishments, err := e.Registry.Establishments(ctx, company.CNPJ.Root(), branchesKept)
	e.searched(ctx, company.CNPJ, err)
	for _, establishment := range establishments.Companies {
		e.addEstablishment(establishment)
	}
	if establishments.Total > branchesKept {
		e.Warn(fmt.Sprintf("A empresa tem %d estabelecimentos, e só os primeiros aparecem.", establishments.Total))
	}
	for _, contact := range match.ContactsOf(company.Telefones, company.Email, company.Endereco) {
		sharing, err := e.Registry.Sharing(ctx, contact, company.Endereco, match.HubCompanies)
		if e.searched(ctx, company.CNPJ, err) && sharing.Total <= match.HubCompanies {
			for _, other := range sharing.Companies {
				e.add(other)
			}
		}
	}
	e.namesakes(ctx, company)
}

// namesakes adds, in the company's town, the sole traders named as its partners or, for a sole trader, the companies with such a partner.
func (e *exploration) namesakes(ctx context.Context, company brazil.Company) {
	if name := links.TraderName(company); name != "" {
		e.addInTown(ctx, company, registry.Query{Partner: name}, func(other registry.Match) bool {
			return slices.ContainsFunc(other.Partners, func(partner brazil.Partner) bool { return sameName(partner.Nome, name) })
		})
	}
	people := slices.DeleteFunc(slices.Clone(company.People()), ownership.Organisation)
	for _, person := range people[:min(len(people), namesakesSought)] {
		e.addInTown(ctx, company, registry.Query{Name: person.Nome}, func(other registry.Match) bool {
			return sameName(person.Nome, links.TraderName(other.Company))
		})
	}
}

func sameName(a, b string) bool { return a != "" && brazil.Squeeze(a) == brazil.Squeeze(b) }

func (e *exploration) addInTown(ctx context.Context, company brazil.Company, query registry.Query, wanted func(registry.Match) bool) {
	query.Municipio, query.UF, query.Limit = company.Endereco.Municipio, company.Endereco.UF, namesakesSought
	if query.Municipio == "" || brazil.Squeeze(query.Name+query.Partner) == "" {
		return
	}
	page, err := e.Registry.Find(ctx, query)
	// A town that the registry does not know has no companies in it.
	if casefile.CodeOf(err) == casefile.InvalidInput || !e.searched(ctx, company.CNPJ, err) {
		return
	}
	for _, other := range page.Matches {
		if wanted(other) {
			e.add(other.Company)
		}
	}
}
