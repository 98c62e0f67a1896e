package network

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/registry"
)

const (
	lookupsAtOnce = 6
	maxLookups    = 250
)

// mapping is one call's work.
type mapping struct {
	*Service
	Graph
	// records has an empty entry for each lookup that failed.
	records map[brazil.CNPJ]casefile.CompanyRecord
	// local describes the registry, and is nil without one that can be read.
	local *registry.Summary
}

// lookUp fetches the records that are not yet known, and returns the first failure.
func (m *mapping) lookUp(ctx context.Context, cnpjs []brazil.CNPJ) error {
	var wanted []brazil.CNPJ
	for _, cnpj := range cnpjs {
		if _, known := m.records[cnpj]; !known && !slices.Contains(wanted, cnpj) && len(m.records)+len(wanted) < maxLookups {
			wanted = append(wanted, cnpj)
		}
	}
	found := make([]casefile.CompanyRecord, len(wanted))
	var lookups errgroup.Group
	lookups.SetLimit(lookupsAtOnce)
	for i, cnpj := range wanted {
		lookups.Go(func() (err error) {
			found[i], err = flight.Guard(func() (casefile.CompanyRecord, error) { return m.Lookup(ctx, string(cnpj)) })
			return err
		})
	}
	err := lookups.Wait()
	for i, cnpj := range wanted {
		m.records[cnpj] = found[i]
	}
	return err
}

// partnersUnknown holds when the record is silent on who is behind the company.
func partnersUnknown(company brazil.Company) bool {
	return company.LacksPartners() || (len(company.QSA) == 0 && company.RazaoSocial == "")
}

func (m *mapping) addNode(cnpj brazil.CNPJ, depth int) {
	record := m.records[cnpj]
	m.Nodes = append(m.Nodes, Node{
		CNPJ: cnpj, RazaoSocial: record.RazaoSocial, SituacaoCadastral: record.SituacaoCadastral, Depth: depth,
		Missing: record.CNPJ == "", Provenance: record.Provenance,
	})
	if record.Stale || record.Old(brazil.DateOf(m.Now())) {
		m.Warn(fmt.Sprintf("Há cadastros vencidos ou com mais de %d dias; sócios e contatos podem ter mudado.", casefile.OldAfterDays))
	}
}

// ofRoot returns a known record of the root. All of its establishments have the same partners.
func (m *mapping) ofRoot(root string) brazil.Company {
	for cnpj, record := range m.records {
		if cnpj.Root() == root && record.CNPJ != "" {
			return record.Company
		}
	}
	return brazil.Company{}
}

// climb fetches the owners whose own partners are within reach, and notes whose it could not.
func (m *mapping) climb(ctx context.Context, asked []brazil.CNPJ) {
	unknownOwners := func(cnpj brazil.CNPJ, steps int) (unknown []brazil.CNPJ) {
		for root, owner := range links.OwnersOf(m.records[cnpj].Company, m.ofRoot, steps) {
			if partnersUnknown(m.ofRoot(root)) {
				unknown = append(unknown, m.Registry.HeadOffice(ctx, owner.CNPJ))
			}
		}
		return unknown
	}
	for steps := 1; steps < links.MaxOwnerSteps; steps++ {
		var wanted []brazil.CNPJ
		for _, cnpj := range asked {
			wanted = append(wanted, unknownOwners(cnpj, steps)...)
		}
		slices.Sort(wanted)
		_ = m.lookUp(ctx, wanted) // What failed is named below.
	}
	for _, cnpj := range asked {
		if len(unknownOwners(cnpj, links.MaxOwnerSteps-1)) > 0 {
			m.gap("ownership", "Não se sabe quem são os sócios de alguma sócia pessoa jurídica, e a cadeia acima dela não foi comparada.", cnpj)
		}
	}
}

func (m *mapping) compare(ctx context.Context, ownerSteps int) {
	parties := make([]links.Party, len(m.Nodes))
	cnpjs := make([]brazil.CNPJ, len(m.Nodes))
	for i, node := range m.Nodes {
		company := m.records[node.CNPJ].Company
		company.CNPJ, cnpjs[i] = node.CNPJ, node.CNPJ
		parties[i] = links.Party{Company: company, Owners: links.OwnersOf(company, m.ofRoot, ownerSteps), Contacts: match.ContactsOf(company.Telefones, company.Email, company.Endereco)}
		if node.Missing {
			m.gap("record", "O cadastro não foi obtido, e nada além da raiz do CNPJ pôde ser comparado.", node.CNPJ)
			m.Warn("Faltam cadastros, e para essas empresas a ausência de vínculos não quer dizer nada; veja notCompared.")
		} else if node.Depth == 0 {
			m.noteBlanks(parties[i])
		}
	}
	if m.local != nil && m.local.Lacking() != nil {
		m.gap("registry", "Algumas linhas da base da Receita não puderam ser importadas, e pode faltar alguma empresa ou sócio.", cnpjs[0])
	}
	m.setHubsAside(ctx, parties)
	m.Graph.Links = links.Among(parties, m.Date)
	if ownerSteps == 1 { // Sister companies are already joined through their owner.
		m.Graph.Links = slices.DeleteFunc(m.Graph.Links, func(link links.Link) bool {
			return link.Indirect || (link.Through != "" && m.hasRoot(link.Through.Root()))
		})
	}
	m.Groups = links.Groups(cnpjs, m.Graph.Links)
}

func (m *mapping) hasRoot(root string) bool {
	return slices.ContainsFunc(m.Nodes, func(n Node) bool { return n.CNPJ.Root() == root })
}

func (m *mapping) noteBlanks(party links.Party) {
	for _, field := range []struct{ name, kind, reason string }{
		{"endereco", links.Address, "Sem rua e número para comparar."},
		{"telefones", links.Phone, "Sem telefone válido para comparar."},
		{"email", links.Email, "Sem e-mail para comparar; algumas fontes o omitem."},
	} {
		if !slices.ContainsFunc(party.Contacts, func(c match.Contact) bool { return links.KindOf(c) == field.kind }) {
			m.gap(field.name, field.reason, party.CNPJ)
		}
	}
	_, ownerKnown := party.Owner()
	if partnersUnknown(party.Company) || (party.SoleTrader() && !ownerKnown) || slices.ContainsFunc(party.QSA, func(p brazil.Partner) bool { return p.Key() == "" }) {
		m.gap("qsa", "Faltam os sócios, ou o documento de algum, e só o nome não identifica ninguém.", party.CNPJ)
	}
}

// setHubsAside takes the contacts that many companies share out of the comparison.
func (m *mapping) setHubsAside(ctx context.Context, parties []links.Party) {
	holders := map[match.Contact][]*links.Party{}
	var contacts []match.Contact
	for i := range parties {
		for _, contact := range parties[i].Contacts {
			if holders[contact] == nil {
				contacts = append(contacts, contact)
			}
			holders[contact] = append(holders[contact], &parties[i])
		}
	}
	for _, contact := range contacts {
		hub, roots, personal := Hub{Kind: links.KindOf(contact)}, map[string]bool{}, false
		for _, holder := range holders[contact] {
			hub.Companies, roots[holder.CNPJ.Root()], personal = append(hub.Companies, holder.CNPJ), true, personal || holder.SoleTrader()
		}
		// Alone among the nodes it could link nothing, and matters only for not being followed.
		if len(roots) == 1 && (m.compared() || !contact.Exact() || !m.Asked(hub.Companies[0])) {
			continue
		}
		sharing, _ := m.Registry.Sharing(ctx, contact, 0) // Without a registry only the nodes are counted.
		if hub.Count = max(sharing.Total, len(roots)); hub.Count <= match.HubCompanies {
			continue
		}
		for _, holder := range holders[contact] {
			holder.Contacts = slices.DeleteFunc(holder.Contacts, func(c match.Contact) bool { return c == contact })
		}
		// A hub's domain or building says nothing more than its e-mail or address.
		if hub.Via = links.Describe(contact, holders[contact][0].Company, personal); contact.Exact() || !m.hasHub(hub) {
			m.Hubs = append(m.Hubs, hub)
		}
	}
	slices.SortStableFunc(m.Hubs, func(a, b Hub) int { return cmp.Compare(len(b.Companies), len(a.Companies)) })
}

func (m *mapping) hasHub(hub Hub) bool {
	return slices.ContainsFunc(m.Hubs, func(h Hub) bool { return h.Kind == hub.Kind && slices.Equal(h.Companies, hub.Companies) })
}
