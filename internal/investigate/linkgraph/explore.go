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
)

const (
	// maxNodes is about as many as a picture can show.
	maxNodes = 60
	// A partner of more companies than this is a hub, such as a professional director or a fund.
	hubHoldings = 25
	// branchesKept is how many of the first company's establishments become nodes.
	branchesKept = 5
)

// exploration walks outward from one company.
type exploration struct {
	*mapping
	// followed has the keys of the partners whose companies were already looked for.
	followed map[string]bool
	// depth is that of the nodes being added, and next are those to go on from.
	depth int
	next  []brazil.CNPJ
}

func (m *mapping) explore(ctx context.Context, start brazil.CNPJ, depth int) {
	e := &exploration{mapping: m, followed: map[string]bool{}, next: []brazil.CNPJ{start}}
	if m.local == nil {
		const reason = "Sem o cadastro local (mcp-dadosbr registry), só se veem as sócias acima da empresa: " +
			"as empresas de que ela ou seus sócios participam não foram procuradas."
		m.gap("downward", reason, start)
		m.Warn(reason)
	}
	for e.depth = 1; e.depth <= depth; e.depth++ {
		level := e.next
		e.next = nil
		for _, cnpj := range level {
			e.upward(ctx, m.records[cnpj].Company)
		}
		if m.local == nil {
			continue
		}
		for _, cnpj := range level {
			e.downward(ctx, m.records[cnpj].Company)
		}
	}
	// Contacts come last and lead no further, because they are too weak to build a network on.
	if m.local != nil {
		e.depth = 1
		e.sideways(ctx, m.records[start].Company)
	}
}

// admit reports whether there is room for another node, and warns when there is not.
func (e *exploration) admit() bool {
	if len(e.Nodes) < maxNodes {
		return true
	}
	e.Warn(fmt.Sprintf("A rede tem mais de %d empresas, e só as mais próximas aparecem; "+
		"use uma profundidade menor, ou parta de outra empresa.", maxNodes))
	return false
}

// upward adds the company's corporate partners.
func (e *exploration) upward(ctx context.Context, company brazil.Company) {
	var owners []brazil.CNPJ
	for _, partner := range company.QSA {
		if cnpj, ok := partner.Company(); ok && !e.hasRoot(cnpj.Root()) {
			owners = append(owners, e.Registry.HeadOffice(ctx, cnpj))
		}
	}
	_ = e.lookUp(ctx, owners[:min(len(owners), maxNodes)]) // An owner whose lookup fails becomes a missing node.
	for _, cnpj := range owners {
		if !e.hasRoot(cnpj.Root()) && e.admit() {
			e.addNode(cnpj, e.depth)
			e.next = append(e.next, cnpj)
		}
	}
}

// add makes nodes of the records that the registry returned, or a gap of its err. Unless branches
// is set, a root gets one node.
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

// downward adds the companies that the company, or one of its people, is a partner of.
func (e *exploration) downward(ctx context.Context, company brazil.Company) {
	limit := hubHoldings
	// The first company's subsidiaries are what was asked for, so it never counts as a hub.
	if e.depth == 1 {
		limit = maxNodes
	}
	itself := brazil.Partner{Nome: company.RazaoSocial, Documento: company.CNPJ.Root(), Tipo: brazil.PessoaJuridica}
	e.follow(ctx, company.CNPJ, itself, links.Ownership, limit)
	for _, partner := range company.People() {
		// A corporate partner is a node, and is followed from there.
		if _, isCompany := partner.Company(); !isCompany {
			e.follow(ctx, company.CNPJ, partner, links.CommonPerson, hubHoldings)
		}
	}
}

// follow adds up to limit companies of a partner, once. Under the limit hubHoldings, a partner
// with more becomes a hub of that kind instead.
func (e *exploration) follow(ctx context.Context, from brazil.CNPJ, partner brazil.Partner, kind string, limit int) {
	key := partner.Key()
	if key == "" || e.followed[key] {
		return
	}
	e.followed[key] = true
	holdings, err := e.Registry.Holdings(ctx, partner, limit)
	if limit == hubHoldings && holdings.Total > limit {
		e.Hubs = append(e.Hubs, Hub{Kind: kind, Via: partner.Nome, Count: holdings.Total, Companies: []brazil.CNPJ{from}})
		return
	}
	e.add(from, holdings, err, false)
}

// sideways adds the company's branches, and the companies that share a whole phone, e-mail or address with it.
func (e *exploration) sideways(ctx context.Context, company brazil.Company) {
	establishments, err := e.Registry.Establishments(ctx, company.CNPJ.Root(), branchesKept)
	e.add(company.CNPJ, establishments, err, true)
	if establishments.Total > branchesKept {
		e.Warn(fmt.Sprintf("A empresa tem %d estabelecimentos, e só os primeiros aparecem.", establishments.Total))
	}
	for _, contact := range match.ContactsOf(company.Telefones, company.Email, company.Endereco) {
		if !contact.Exact() {
			continue
		}
		sharing, err := e.Registry.Sharing(ctx, contact, match.HubCompanies)
		if sharing.Total <= match.HubCompanies {
			e.add(company.CNPJ, sharing, err, false)
		}
	}
}
