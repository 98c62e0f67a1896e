package linkgraph

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
)

const (
	lookupsAtOnce = 6
	maxLookups    = 250
)

// mapping is one call of Links: the graph being built, and the records fetched for it.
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
		_, known := m.records[cnpj]
		hasRoom := len(m.records)+len(wanted) < maxLookups
		if !known && hasRoom && !slices.Contains(wanted, cnpj) {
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

// recordOfRoot returns any known record of the root, since all its establishments have the same partners.
func (m *mapping) recordOfRoot(root string) brazil.Company {
	for cnpj, record := range m.records {
		if cnpj.Root() == root && record.CNPJ != "" {
			return record.Company
		}
	}
	return brazil.Company{}
}

// fetchOwners looks up the owners of the asked companies. Those of the last level need no record,
// because the level below names them. An owner that stays unknown is a gap.
func (m *mapping) fetchOwners(ctx context.Context, asked []brazil.CNPJ) {
	// The companies are climbed together, as the partners of one, so that each level is one round of lookups.
	var together brazil.Company
	for _, cnpj := range asked {
		together.QSA = append(together.QSA, m.records[cnpj].QSA...)
	}
	ownership.Climb(together, ownership.Limits{Levels: links.MaxOwnerSteps, Companies: maxLookups}, func(owners []ownership.Holder) []ownership.Fetched {
		var wanted []brazil.CNPJ
		for _, owner := range owners {
			if partnersUnknown(m.recordOfRoot(owner.Key)) {
				wanted = append(wanted, m.Registry.HeadOffice(ctx, owner.CNPJ))
			}
		}
		_ = m.lookUp(ctx, wanted) // The loop below turns each failure into a gap.
		fetched := make([]ownership.Fetched, len(owners))
		for i, owner := range owners {
			fetched[i].Record.Company = m.recordOfRoot(owner.Key)
		}
		return fetched
	})
	for _, cnpj := range asked {
		for root := range links.OwnersOf(m.records[cnpj].Company, m.recordOfRoot, links.MaxOwnerSteps-1) {
			if partnersUnknown(m.recordOfRoot(root)) {
				const reason = "Não se sabe quem são os sócios de alguma sócia pessoa jurídica, e a cadeia acima dela não foi comparada."
				m.gap("ownership", reason, cnpj)
				break
			}
		}
	}
}

// compare fills in the links, groups, hubs and gaps among the nodes.
func (m *mapping) compare(ctx context.Context, ownerSteps int) {
	parties := make([]links.Party, len(m.Nodes))
	cnpjs := make([]brazil.CNPJ, len(m.Nodes))
	for i, node := range m.Nodes {
		company := m.records[node.CNPJ].Company
		company.CNPJ = node.CNPJ // A missing record has none.
		cnpjs[i] = node.CNPJ
		parties[i] = links.Party{
			Company:  company,
			Owners:   links.OwnersOf(company, m.recordOfRoot, ownerSteps),
			Contacts: match.ContactsOf(company.Telefones, company.Email, company.Endereco),
		}
		if node.Missing {
			m.gap("record", "O cadastro não foi obtido, e nada além da raiz do CNPJ pôde ser comparado.", node.CNPJ)
			m.Warn("Faltam cadastros, e para essas empresas a ausência de vínculos não quer dizer nada; veja notCompared.")
		} else if node.Depth == 0 {
			m.noteBlanks(parties[i])
		}
	}
	if m.local != nil && m.local.Lacking() != nil {
		const reason = "Algumas linhas da base da Receita não puderam ser importadas, e pode faltar alguma empresa ou sócio."
		m.gap("registry", reason, cnpjs[0])
	}
	m.setHubsAside(ctx, parties)
	m.Graph.Links = links.Among(parties, m.Date)
	// In a network the owners are nodes, so a link that goes through one would repeat that owner's links.
	if ownerSteps == 1 {
		m.Graph.Links = slices.DeleteFunc(m.Graph.Links, func(link links.Link) bool {
			return link.Indirect || (link.Through != "" && m.hasRoot(link.Through.Root()))
		})
	}
	m.Groups = links.Groups(cnpjs, m.Graph.Links)
}

func (m *mapping) hasRoot(root string) bool {
	return slices.ContainsFunc(m.Nodes, func(n Node) bool { return n.CNPJ.Root() == root })
}

// noteBlanks adds a gap for each field in which the party has nothing to compare.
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
	unidentifiedOwner := party.SoleTrader() && !ownerKnown
	unidentifiedPartner := slices.ContainsFunc(party.QSA, func(p brazil.Partner) bool { return p.Key() == "" })
	if partnersUnknown(party.Company) || unidentifiedOwner || unidentifiedPartner {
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
		hub, isHub := m.hubOf(ctx, contact, holders[contact])
		if !isHub {
			continue
		}
		for _, holder := range holders[contact] {
			holder.Contacts = slices.DeleteFunc(holder.Contacts, func(c match.Contact) bool { return c == contact })
		}
		// A domain or a building is not listed when a hub of that kind has the same companies, as it adds nothing.
		if contact.Exact() || !m.hasHub(hub) {
			m.Hubs = append(m.Hubs, hub)
		}
	}
	slices.SortStableFunc(m.Hubs, func(a, b Hub) int { return cmp.Compare(len(b.Companies), len(a.Companies)) })
}

// hubOf counts the companies that share a contact, and reports whether they make a hub worth listing.
func (m *mapping) hubOf(ctx context.Context, contact match.Contact, holders []*links.Party) (Hub, bool) {
	hub := Hub{Kind: links.KindOf(contact)}
	roots := map[string]bool{}
	personal := false
	for _, holder := range holders {
		hub.Companies = append(hub.Companies, holder.CNPJ)
		roots[holder.CNPJ.Root()] = true
		personal = personal || holder.SoleTrader()
	}
	// A contact that one company among the nodes has links nothing. It is listed only where a
	// network would have followed it, to explain why the others that share it are absent.
	wouldBeFollowed := !m.IsComparison() && contact.Exact() && m.Asked(hub.Companies[0])
	if len(roots) == 1 && !wouldBeFollowed {
		return Hub{}, false
	}
	sharing, _ := m.Registry.Sharing(ctx, contact, 0) // Without a registry only the nodes are counted.
	hub.Count = max(sharing.Total, len(roots))
	hub.Via = links.Describe(contact, holders[0].Company, personal)
	return hub, hub.Count > match.HubCompanies
}

func (m *mapping) hasHub(hub Hub) bool {
	return slices.ContainsFunc(m.Hubs, func(h Hub) bool { return h.Kind == hub.Kind && slices.Equal(h.Companies, hub.Companies) })
}
