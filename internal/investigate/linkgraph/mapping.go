package linkgraph

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

// mapping is one call of Links: the graph being built, and the records fetched for it.
type mapping struct {
	*Service
	Graph
	// records has an empty entry for each lookup that failed.
	records map[brazil.CNPJ]casefile.CompanyRecord
	// byRoot has one record of each root, since all its establishments have the same partners, and stays has those partners.
	byRoot map[string]casefile.CompanyRecord
	stays  map[string][]tenure.Tenure
	// pastUnknown is set if the history of partners could not be read.
	pastUnknown bool
	// dayUnreached is set if it cannot show all who were partners on the graph's date.
	dayUnreached bool
	// local describes the registry, and is nil without one that can be read.
	local *registry.Summary
}

func (m *mapping) addNode(cnpj brazil.CNPJ, depth int) {
	record := m.records[cnpj]
	m.Nodes = append(m.Nodes, Node{
		CNPJ: cnpj, RazaoSocial: record.RazaoSocial, SituacaoCadastral: record.SituacaoCadastral, Depth: depth,
		Missing: record.CNPJ == "", Provenance: record.Provenance,
		Details: Details{
			Opened: record.DataInicioAtividade, Activity: record.CNAEPrincipal.Descricao, Capital: record.CapitalSocial,
			Town: texts.Join("/", record.Endereco.Municipio, record.Endereco.UF),
		},
	})
	if record.Stale || record.Old(brazil.DateOf(m.Now())) {
		m.Warn(fmt.Sprintf("Há cadastros vencidos ou com mais de %d dias; sócios e contatos podem ter mudado.", casefile.OldAfterDays))
	}
}

// compare fills in the links, groups, holders, hubs and gaps among the nodes.
func (m *mapping) compare(ctx context.Context) {
	m.fetchOwners(ctx)
	parties := make([]links.Party, len(m.Nodes))
	cnpjs := make([]brazil.CNPJ, len(m.Nodes))
	var holdings []brazil.CNPJ
	for i, node := range m.Nodes {
		company := m.records[node.CNPJ].Company
		company.CNPJ = node.CNPJ // A missing record has none.
		tree := m.climb(ctx, node.CNPJ, m.partnersOf(ctx, node.CNPJ.Root()))
		cnpjs[i], parties[i] = node.CNPJ, links.NewParty(company, tree)
		m.noteUnknownOwners(node.CNPJ, tree)
		for _, root := range slices.Sorted(maps.Keys(tree.Records)) {
			holdings = append(holdings, tree.Records[root].CNPJ)
		}
	}
	m.noteGaps(parties)
	m.setHubsAside(ctx, parties)
	// In a network, a link that runs through a node would only repeat that node's links. Those of the
	// companies that were asked about all stay, so that they are the same as in a comparison.
	m.Graph.Links = slices.DeleteFunc(links.Among(parties, m.Date), func(link links.Link) bool {
		return !m.Asked(link.A) && !m.Asked(link.B) && m.runsThroughNodes(link)
	})
	m.Groups = links.Groups(cnpjs, m.Graph.Links)
	m.listHolders(ctx, oneOfEachRoot(slices.Concat(cnpjs, holdings)))
}

func (m *mapping) runsThroughNodes(link links.Link) bool {
	return link.Path != nil && !slices.ContainsFunc(link.Path, func(cnpj brazil.CNPJ) bool { return !m.hasRoot(cnpj.Root()) })
}

func oneOfEachRoot(cnpjs []brazil.CNPJ) []brazil.CNPJ {
	seen := map[string]bool{}
	return slices.DeleteFunc(cnpjs, func(cnpj brazil.CNPJ) bool {
		repeated := seen[cnpj.Root()]
		seen[cnpj.Root()] = true
		return repeated
	})
}

func (m *mapping) noteGaps(parties []links.Party) {
	for i, node := range m.Nodes {
		if node.Missing {
			m.gap("record", "O cadastro não foi obtido, e nada além da raiz do CNPJ pôde ser comparado.", node.CNPJ)
			m.Warn("Faltam cadastros, e para essas empresas a ausência de vínculos não quer dizer nada; veja notCompared.")
		} else if node.Depth == 0 {
			m.noteBlanks(parties[i])
		}
		if m.pastUnknown && node.Depth == 0 {
			m.gap("registry", "O histórico de sócios não pôde ser lido, e ex-sócios não foram comparados; veja `mcp-dadosbr registry status`.", node.CNPJ)
		} else if m.dayUnreached && node.Depth == 0 {
			m.gap("history", "O histórico de sócios não cobre a data de referência, e pode faltar quem era sócio nela.", node.CNPJ)
		}
	}
	if m.local != nil && m.local.Lacking() != nil {
		const reason = "Algumas linhas da base da Receita não puderam ser importadas, e pode faltar alguma empresa ou sócio."
		m.gap("registry", reason, m.Nodes[0].CNPJ)
	}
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
