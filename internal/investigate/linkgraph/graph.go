package linkgraph

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

// Graph is companies and the links between them. Its texts are in Portuguese.
type Graph struct {
	Nodes []Node       `json:"nodes"`
	Links []links.Link `json:"links"`
	// People and Owners are the persons and the organisations that are, or were, partners of the nodes
	// or of the holdings above them. Both are nil in a graph that an earlier release kept.
	People []Holder `json:"people"`
	Owners []Holder `json:"owners"`
	// Groups are joined by certain and strong links only.
	Groups [][]brazil.CNPJ `json:"groups"`
	Hubs   []Hub           `json:"hubs"`
	// NotCompared are the fields that could not be compared, so a link through them may have been missed.
	NotCompared []Gap       `json:"notCompared"`
	Date        brazil.Date `json:"date"`
	// HistoryFrom is the first day for which former partners are known, if there is one.
	HistoryFrom brazil.Date `json:"historyFrom,omitempty"`
	// Buyer is the public body that pasted text named, and Unreadable what was given as a CNPJ and is none.
	Buyer      casefile.Party `json:"buyer,omitzero"`
	Unreadable []string       `json:"unreadable,omitempty"`
	NextCursor string         `json:"nextCursor,omitempty"`
	Evidence   string         `json:"evidence,omitempty"`
	casefile.Notes
}

// Node is a company. Depth is 0 for those that were asked about.
type Node struct {
	CNPJ              brazil.CNPJ `json:"cnpj"`
	RazaoSocial       string      `json:"razao_social,omitempty"`
	SituacaoCadastral string      `json:"situacao_cadastral,omitempty"`
	Depth             int         `json:"depth"`
	// Missing marks a company whose record could not be had.
	Missing bool `json:"missing,omitempty"`
	casefile.Provenance
	Findings
	Details
}

// Details are the rest of a node's record that a drawing shows.
type Details struct {
	Opened   brazil.Date  `json:"opened,omitempty"`
	Activity string       `json:"activity,omitempty"`
	Capital  brazil.Money `json:"capital,omitempty"`
	Town     string       `json:"town,omitempty"`
}

// Hub is a contact or a partner that so many companies share that it is not followed.
type Hub struct {
	Kind string `json:"kind"`
	Via  string `json:"via"`
	// Count is of all the companies known to share it, and Companies are those among the nodes.
	Count     int           `json:"count"`
	Companies []brazil.CNPJ `json:"companies"`
}

// Effect says, in Portuguese, what was left out because of the hub.
func (h Hub) Effect() string {
	if h.Kind == links.CommonPerson || h.Kind == links.Ownership {
		return "as demais não foram incluídas"
	}
	return "não conta como vínculo"
}

// Gap is a field that could not be compared for some companies.
type Gap struct {
	Field  string        `json:"field"`
	CNPJs  []brazil.CNPJ `json:"cnpjs"`
	Reason string        `json:"reason"`
}

// Asked reports whether the company is one of those that were asked about.
func (g Graph) Asked(cnpj brazil.CNPJ) bool {
	return slices.ContainsFunc(g.Nodes, func(n Node) bool { return n.CNPJ == cnpj && n.Depth == 0 })
}

// Lacks reports whether the company is among the nodes without its record.
func (g Graph) Lacks(cnpj brazil.CNPJ) bool {
	return slices.ContainsFunc(g.Nodes, func(n Node) bool { return n.CNPJ == cnpj && n.Missing })
}

// FlaggedHoldings returns the owners that are no nodes and have flags of their own.
func (g Graph) FlaggedHoldings() []Holder {
	return slices.DeleteFunc(slices.Clone(g.Owners), func(owner Holder) bool { return len(owner.Flags) == 0 })
}

// nodeOfRoot returns the first node with that root, or "".
func (g *Graph) nodeOfRoot(root string) brazil.CNPJ {
	for i := range g.Nodes {
		if g.Nodes[i].CNPJ.Root() == root {
			return g.Nodes[i].CNPJ
		}
	}
	return ""
}

func (g *Graph) hasRoot(root string) bool { return g.nodeOfRoot(root) != "" }

func (g *Graph) gap(field, reason string, cnpj brazil.CNPJ) {
	i := slices.IndexFunc(g.NotCompared, func(gap Gap) bool { return gap.Field == field })
	if i < 0 {
		i = len(g.NotCompared)
		g.NotCompared = append(g.NotCompared, Gap{Field: field, Reason: reason})
	}
	if !slices.Contains(g.NotCompared[i].CNPJs, cnpj) {
		g.NotCompared[i].CNPJs = append(g.NotCompared[i].CNPJs, cnpj)
	}
}

// IsComparison reports whether several companies were asked about, as opposed to the network of one.
func (g Graph) IsComparison() bool { return len(g.Nodes) > 1 && g.Nodes[1].Depth == 0 }
