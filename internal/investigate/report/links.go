package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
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

// LinkKinds returns each kind of link that the graph has, once.
func (p Page) LinkKinds() (kinds []string) {
	for _, link := range p.Graph.Links {
		kinds = append(kinds, link.Kind)
	}
	return texts.Distinct(kinds...)
}
