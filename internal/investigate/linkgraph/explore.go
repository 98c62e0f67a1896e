package linkgraph

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

const (
	// maxNodes is about as many as a page can show, and maxExpandedNodes as many as a reply has room for.
	maxNodes, maxExpandedNodes = 60, 80
	// A partner of more companies than this is a hub, such as a professional director or a fund.
	hubHoldings = 25
)

// exploration walks outward, a step at a time.
type exploration struct {
	*mapping
	// most is how many nodes there may be.
	most int
	// followed has the keys of the partners whose companies were already looked for.
	followed map[string]bool
	// depth is that of the nodes being added, and next are those to go on from.
	depth int
	next  []brazil.CNPJ
	// formerToo is set for a step that also takes the ties which ended before the graph's date.
	formerToo bool
}

func (m *mapping) explore(ctx context.Context, start brazil.CNPJ, depth int) {
	e := &exploration{mapping: m, most: maxNodes, followed: map[string]bool{}, next: []brazil.CNPJ{start}}
	m.noteNoRegistry(start)
	for e.depth = 1; e.depth <= depth; e.depth++ {
		level := e.next
		e.next = nil
		e.step(ctx, level...)
	}
	// Former ties and contacts come last and lead no further, because they are too weak to build a network on.
	e.depth, e.formerToo = 1, true
	clear(e.followed)
	e.step(ctx, start)
	e.sideways(ctx, m.records[start].Company)
}

// step adds the neighbours of some nodes.
func (e *exploration) step(ctx context.Context, level ...brazil.CNPJ) {
	for _, cnpj := range level {
		e.upward(ctx, cnpj)
	}
	for _, cnpj := range level {
		e.downward(ctx, cnpj)
	}
}

// takes reports whether the present step goes along a tie.
func (e *exploration) takes(stay tenure.Tenure) bool { return e.formerToo || e.matters(stay) }

// admit reports whether there is room for another node, and warns when there is not.
func (e *exploration) admit() bool {
	if len(e.Nodes) < e.most {
		return true
	}
	e.Warn(fmt.Sprintf("A rede tem mais de %d empresas, e só as mais próximas aparecem; "+
		"use uma profundidade menor, ou parta de outra empresa.", e.most))
	return false
}

// upward adds the company's corporate partners.
func (e *exploration) upward(ctx context.Context, company brazil.CNPJ) {
	var owners []brazil.CNPJ
	for _, partner := range e.partnersOf(ctx, company.Root()) {
		if cnpj, ok := partner.Company(); ok && e.takes(partner) && !e.hasRoot(cnpj.Root()) {
			owners = append(owners, e.Registry.HeadOffice(ctx, cnpj))
		}
	}
	_ = e.lookUp(ctx, owners[:min(len(owners), e.most)]) // An owner whose lookup fails becomes a missing node.
	for _, cnpj := range owners {
		if !e.hasRoot(cnpj.Root()) && e.admit() {
			e.addNode(cnpj, e.depth)
			e.next = append(e.next, cnpj)
		}
	}
}

// add makes a node of a record from the registry, unless its root has one.
func (e *exploration) add(company brazil.Company) {
	if !e.hasRoot(company.CNPJ.Root()) {
		e.addEstablishment(company)
	}
}

func (e *exploration) addEstablishment(company brazil.Company) {
	if slices.ContainsFunc(e.Nodes, func(n Node) bool { return n.CNPJ == company.CNPJ }) || !e.admit() {
		return
	}
	// A record that was looked up as an owner's has its evidence, and stays.
	if e.records[company.CNPJ].CNPJ == "" {
		e.remember(company.CNPJ, casefile.CompanyRecord{Company: company, Provenance: e.local.Origin()})
	}
	e.addNode(company.CNPJ, e.depth)
	e.next = append(e.next, company.CNPJ)
}

// searched reports whether a search of the registry from a company worked, and adds a gap if not.
func (m *mapping) searched(ctx context.Context, from brazil.CNPJ, err error) bool {
	switch {
	case err != nil && ctx.Err() != nil:
		m.gap("downward", "O tempo acabou antes de toda a rede ser procurada.", from)
	case err != nil:
		m.gap("downward", "O cadastro local não pôde ser lido.", from)
	}
	return err == nil
}

// noteNoRegistry adds a gap if nothing below a company can be searched for.
func (m *mapping) noteNoRegistry(from brazil.CNPJ) {
	if m.local != nil {
		return
	}
	const reason = "Sem o cadastro local (mcp-dadosbr registry), só se veem as sócias acima da empresa: " +
		"as empresas de que ela ou seus sócios participam não foram procuradas."
	m.gap("downward", reason, from)
	m.Warn(reason)
}

// downward adds the companies that the company, or one of its people, is a partner of.
func (e *exploration) downward(ctx context.Context, company brazil.CNPJ) {
	// The subsidiaries of a company that was asked about or expanded are what is wanted, so it never counts as a hub.
	mayBeHub := e.depth > 1 && !e.formerToo
	itself := brazil.Partner{Nome: e.records[company].RazaoSocial, Documento: company.Root(), Tipo: brazil.PessoaJuridica}
	e.follow(ctx, company, itself, links.Ownership, mayBeHub)
	for _, partner := range e.partnersOf(ctx, company.Root()) {
		// A corporate partner is a node, and is followed from there.
		if _, isCompany := partner.Company(); !isCompany && e.takes(partner) {
			e.followPerson(ctx, company, partner, true)
		}
	}
}

func (e *exploration) followPerson(ctx context.Context, from brazil.CNPJ, person tenure.Tenure, mayBeHub bool) {
	for _, spelt := range person.Variants() {
		e.follow(ctx, from, spelt, links.CommonPerson, mayBeHub)
	}
}

// follow adds the companies of a partner, once. If mayBeHub is set, one with over hubHoldings becomes a hub of that kind instead.
func (e *exploration) follow(ctx context.Context, from brazil.CNPJ, partner brazil.Partner, kind string, mayBeHub bool) {
	key := partner.Key()
	if e.local == nil || key == "" || e.followed[key] {
		return
	}
	e.followed[key] = true
	limit := e.most
	if mayBeHub {
		limit = hubHoldings
	}
	// Reading a node's record again would cost a cooperative as many reads as it has members.
	stakes, err := e.Registry.Stakes(ctx, partner, limit, func(root string) bool { return !e.hasRoot(root) })
	if !e.searched(ctx, from, err) {
		return
	}
	e.pastUnknown = e.pastUnknown || stakes.PastUnknown
	if mayBeHub && max(stakes.Present, stakes.Former) > limit {
		hub := Hub{Kind: kind, Via: partner.Nome, Count: stakes.Present + stakes.Former, Companies: []brazil.CNPJ{from}}
		if !slices.ContainsFunc(e.Hubs, func(h Hub) bool { return h.Via == hub.Via && h.Count == hub.Count }) {
			e.Hubs = append(e.Hubs, hub)
		}
		if stakes.Present > limit {
			return
		}
	}
	for _, stake := range stakes.Found {
		if slices.ContainsFunc(stake.Stays, e.takes) {
			e.add(stake.Company)
		}
	}
}
