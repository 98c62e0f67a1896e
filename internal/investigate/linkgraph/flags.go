package linkgraph

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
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
	// Party is set when the flag is about one of the company's owners, and Standing is that of their tie to it.
	Party    casefile.Party  `json:"party,omitzero"`
	Standing tenure.Standing `json:"standing,omitempty"`
	Text     string          `json:"text,omitempty"`
	Evidence []string        `json:"evidence,omitempty"`
	casefile.Reviewed
}

// Findings are what a company's record and the lists say of it.
type Findings struct {
	// Flags is nil if they were not looked for, as in a graph that an earlier release kept.
	Flags []Flag `json:"flags,omitzero"`
	// Partial marks a company of which some checks, named in Unchecked, are missing.
	Partial   bool     `json:"partial,omitempty"`
	Unchecked []string `json:"unchecked,omitempty"`
}

// Vetted holds when all the checks were made.
func (f Findings) Vetted() bool { return f.Flags != nil && !f.Partial }

// flagCompanies vets the nodes, and then the holdings above them that are no nodes.
func (m *mapping) flagCompanies(ctx context.Context) {
	var records []casefile.CompanyRecord
	var findings []*Findings
	add := func(cnpj brazil.CNPJ, into *Findings) {
		record := m.records[cnpj]
		record.CNPJ = cnpj // A missing record has none.
		records, findings = append(records, record), append(findings, into)
	}
	for i := range m.Nodes {
		add(m.Nodes[i].CNPJ, &m.Nodes[i].Findings)
	}
	for i := range m.Owners {
		if owner := &m.Owners[i]; m.records[owner.CNPJ].CNPJ != "" && !m.hasRoot(owner.CNPJ.Root()) {
			add(owner.CNPJ, &owner.Findings)
		}
	}
	for i, glance := range m.Vetter.Survey(ctx, records, m.Date) {
		*findings[i] = findingsOf(glance, records[i].CNPJ)
	}

	var unchecked []string
	for i := range m.Nodes {
		unchecked = append(unchecked, m.Nodes[i].Unchecked...)
	}
	if len(unchecked) > 0 {
		m.Warn("Os alertas de algumas empresas estão incompletos, e nelas a falta de alertas não significa que nada consta. Falta verificar: " +
			strings.Join(texts.Distinct(unchecked...), "; ") + ".")
	}
}

func findingsOf(glance dossier.Glance, company brazil.CNPJ) Findings {
	findings := Findings{Flags: []Flag{}, Partial: len(glance.Unchecked) > 0, Unchecked: glance.Unchecked}
	for _, flag := range glance.Flags {
		if flag.Party.Key() == company.Root() {
			flag.Party = casefile.Party{}
		}
		findings.Flags = append(findings.Flags, Flag{
			ID: flag.ID, Rule: flag.Rule, Severity: flag.Severity, Certainty: flag.Certainty,
			Party: flag.Party, Standing: tenure.Standing(flag.Standing), Text: flag.Text, Evidence: flag.Evidence, Reviewed: flag.Reviewed,
		})
	}
	return findings
}

// ShownFlags returns the flags of all the graph's companies, to be marked with their reviews. The
// graph first gets copies of its own, since others may share the ones that it has.
func (g *Graph) ShownFlags() (shown []reviews.Shown) {
	add := func(company casefile.Party, findings *Findings) {
		findings.Flags = slices.Clone(findings.Flags)
		for i := range findings.Flags {
			flag := &findings.Flags[i]
			party := cmp.Or(flag.Party, company)
			shown = append(shown, reviews.Shown{
				ID: flag.ID, Rule: flag.Rule, Severity: flag.Severity, Party: party, Company: company.CNPJ, Reviewed: &flag.Reviewed,
			})
		}
	}
	g.Nodes, g.Owners = slices.Clone(g.Nodes), slices.Clone(g.Owners)
	for i, node := range g.Nodes {
		add(casefile.Party{Name: node.RazaoSocial, CNPJ: node.CNPJ}, &g.Nodes[i].Findings)
	}
	for i, owner := range g.Owners {
		add(owner.Party, &g.Owners[i].Findings)
	}
	return shown
}

func (f Findings) evidence() (ids []string) {
	for _, flag := range f.Flags {
		ids = append(ids, flag.Evidence...)
	}
	return ids
}

// brief keeps the most serious flags, without what only a drawing shows.
func (f *Findings) brief(most int) {
	f.Flags, f.Unchecked = f.Flags[:min(len(f.Flags), most)], nil
	for i := range f.Flags {
		f.Flags[i].Text, f.Flags[i].Evidence = "", nil
		f.Flags[i].ExpiredReview, f.Flags[i].OutgrownReview = nil, nil
		if review := f.Flags[i].Review; review != nil {
			f.Flags[i].Review = &casefile.Review{Decision: review.Decision, By: review.By, At: review.At, Until: review.Until}
		}
	}
}
