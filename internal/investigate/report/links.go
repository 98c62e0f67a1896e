package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
)

// NodeName returns the name of a company of the graph, after its number in the picture.
func (p Page) NodeName(cnpj brazil.CNPJ) string {
	i := slices.IndexFunc(p.Graph.Nodes, func(n linkgraph.Node) bool { return n.CNPJ == cnpj })
	if i < 0 {
		return cnpj.Formatted()
	}
	return fmt.Sprintf("%d. %s", i+1, cmp.Or(p.Graph.Nodes[i].RazaoSocial, cnpj.Formatted()))
}

// missesFormerPartners holds for a comparison of a past day that the history of partners did not reach.
func (p Page) missesFormerPartners() bool {
	graph := p.Graph
	return graph.Date < brazil.DateOf(p.GraphAt) && (graph.HistoryFrom == "" || graph.Date < graph.HistoryFrom)
}
