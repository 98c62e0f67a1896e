package linkgraph

import (
	"context"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
)

// Vetter finds the red flags of some companies, in their order.
type Vetter interface {
	Survey(ctx context.Context, records []casefile.CompanyRecord, day brazil.Date) []dossier.Glance
}

// Flag is one of a node's red flags. A tool's reply leaves out its text and evidence.
type Flag struct {
	ID        string `json:"id"`
	Rule      string `json:"rule"`
	Severity  string `json:"severity"`
	Certainty string `json:"certainty"`
	// Party is set when the flag is about one of the company's owners.
	Party    casefile.Party `json:"party,omitzero"`
	Text     string         `json:"text,omitempty"`
	Evidence []string       `json:"evidence,omitempty"`
}

func (m *mapping) flagNodes(ctx context.Context) {
	records := make([]casefile.CompanyRecord, len(m.Nodes))
	for i, node := range m.Nodes {
		records[i] = m.records[node.CNPJ]
		records[i].CNPJ = node.CNPJ // A missing record has none.
	}
	var unchecked []string
	for i, glance := range m.Vetter.Survey(ctx, records, m.Date) {
		node := &m.Nodes[i]
		node.Flags, node.Unchecked, node.Partial = []Flag{}, glance.Unchecked, len(glance.Unchecked) > 0
		for _, flag := range glance.Flags {
			if flag.Party.Key() == node.CNPJ.Root() {
				flag.Party = casefile.Party{}
			}
			node.Flags = append(node.Flags, Flag{
				ID: flag.ID, Rule: flag.Rule, Severity: flag.Severity, Certainty: flag.Certainty, Party: flag.Party, Text: flag.Text, Evidence: flag.Evidence,
			})
		}
		unchecked = append(unchecked, glance.Unchecked...)
	}
	if len(unchecked) > 0 {
		m.Warn("Os alertas de algumas empresas estão incompletos, e nelas a falta de alertas não significa que nada consta. Falta verificar: " +
			strings.Join(texts.Distinct(unchecked...), "; ") + ".")
	}
}
