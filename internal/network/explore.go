package network

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/registry"
)

const (
	// maxNodes is about as many as a picture can show.
	maxNodes = 60
	// A partner of more companies than this is a hub, such as a professional director or a fund.
	hubHoldings  = 25
	branchesKept = 5
)

// exploration walks outward from one company.
type exploration struct {
	*mapping
	followed map[string]bool
	depth    int
	next     []brazil.CNPJ
}

func (m *mapping) explore(ctx context.Context, start brazil.CNPJ, depth int) {
	e := &exploration{mapping: m, followed: map[string]bool{}, next: []brazil.CNPJ{start}}
	if m.local == nil {
		const reason = "Sem o cadastro local (mcp-dadosbr registry), só se veem as sócias acima da empresa: as empresas de que ela ou seus sócios participam não foram procuradas."
		m.gap("downward", reason, start)
		m.Warn(reason)
	}
	for e.depth = 1; e.depth <= depth; e.depth++ {
		level := e.next
		e.next = nil
		for _, cnpj := range level {
			e.upward(ctx, m.records[cnpj].Company)
		}
		for i := 0; i < len(level) && m.local != nil; i++ {
			e.downward(ctx, m.records[level[i]].Company)
		}
	}
	// Contacts come last and lead no further: they are too weak to build a network on.
	if e.depth = 1; m.local != nil {
		e.sideways(ctx, m.records[start].Company)
	}
}

// admit reports whether there is room for another node.
func (e *exploration) admit() bool {
	if len(e.Nodes) >= maxNodes {
		e.Warn(fmt.Sprintf("A rede tem mais de %d empresas, e só as mais próximas aparecem; use uma profundidade menor, ou parta de outra empresa.", maxNodes))
	}
	return len(e.Nodes) < maxNodes
}

func (e *exploration) upward(ctx context.Context, company brazil.Company) {
	var owners []brazil.CNPJ
	for _, partner := range company.QSA {
		if cnpj, ok := partner.Company(); ok && !e.hasRoot(cnpj.Root()) {
			owners = append(owners, e.Registry.HeadOffice(ctx, cnpj))
		}
	}
	_ = e.lookUp(ctx, owners[:min(len(owners), maxNodes)]) // What failed becomes a missing node.
	for _, cnpj := range owners {
		if !e.hasRoot(cnpj.Root()) && e.admit() {
			e.addNode(cnpj, e.depth)
			e.next = append(e.next, cnpj)
		}
	}
}

// add makes nodes of registry records. Unless branches is set, a root is added once.
func (e *exploration) add(from brazil.CNPJ, related registry.Related, err error, branches bool) {
	if err != nil {
		e.gap("downward", "O cadastro local não pôde ser lido.", from)
	}
	for _, company := range related.Companies {
		known := e.hasRoot(company.CNPJ.Root())
		if branches {
			known = slices.ContainsFunc(e.Nodes, func(n Node) bool { return n.CNPJ == company.CNPJ })
		}
		if !known && e.admit() {
			e.records[company.CNPJ] = casefile.CompanyRecord{Company: company, Provenance: e.local.Origin()}
			e.addNode(company.CNPJ, e.depth)
			e.next = append(e.next, company.CNPJ)
		}
	}
}

// downward follows the company, and each of its people, to the companies that they are partners of.
func (e *exploration) downward(ctx context.Context, company brazil.Company) {
	itself := brazil.Partner{Nome: company.RazaoSocial, Documento: company.CNPJ.Root(), Tipo: brazil.PessoaJuridica}
	for i, partner := range append([]brazil.Partner{itself}, company.People()...) {
		if _, isCompany := partner.Company(); (isCompany && i > 0) || partner.Key() == "" || e.followed[partner.Key()] {
			continue
		}
		e.followed[partner.Key()] = true
		limit := hubHoldings
		if i == 0 && e.depth == 1 { // Its own subsidiaries are what was asked for, however many.
			limit = maxNodes
		}
		holdings, err := e.Registry.Holdings(ctx, partner, limit)
		if holdings.Total > limit && limit == hubHoldings {
			kind := links.CommonPerson
			if i == 0 {
				kind = links.Ownership
			}
			e.Hubs = append(e.Hubs, Hub{Kind: kind, Via: partner.Nome, Count: holdings.Total, Companies: []brazil.CNPJ{company.CNPJ}})
			continue
		}
		e.add(company.CNPJ, holdings, err, false)
	}
}

func (e *exploration) sideways(ctx context.Context, company brazil.Company) {
	establishments, err := e.Registry.Establishments(ctx, company.CNPJ.Root(), branchesKept)
	if e.add(company.CNPJ, establishments, err, true); establishments.Total > branchesKept {
		e.Warn(fmt.Sprintf("A empresa tem %d estabelecimentos, e só os primeiros aparecem.", establishments.Total))
	}
	for _, contact := range match.ContactsOf(company.Telefones, company.Email, company.Endereco) {
		if sharing, err := e.Registry.Sharing(ctx, contact, match.HubCompanies); sharing.Total <= match.HubCompanies && contact.Exact() {
			e.add(company.CNPJ, sharing, err, false)
		}
	}
}
