// Package linkgraph answers who is linked to whom. It gathers the records, and package links compares them.
package linkgraph

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

const (
	defaultDepth = 2
	// timeLimit is for the links. The flags get what is left of it, and flagsTime more.
	timeLimit, flagsTime = 38 * time.Second, 4 * time.Second
)

// Service is safe for concurrent use.
type Service struct {
	// Lookup must keep a sole trader's contacts in the record. They are compared and never shown.
	Lookup   func(ctx context.Context, cnpj string) (casefile.CompanyRecord, error)
	Registry *registry.Registry
	Vetter   Vetter
	Keeper   casefile.Keeper
	Now      func() time.Time
}

// Links compares the companies, or maps the network of one. When a lookup fails, the other
// companies are still compared.
func (s *Service) Links(ctx context.Context, request LinksRequest) (Graph, error) {
	m := &mapping{
		Service: s,
		Graph:   Graph{People: []Holder{}, Owners: []Holder{}, Hubs: []Hub{}, NotCompared: []Gap{}},
		records: map[brazil.CNPJ]casefile.CompanyRecord{},
		byRoot:  map[string]casefile.CompanyRecord{},
		stays:   map[string][]tenure.Tenure{},
	}
	withFlags, cancel := context.WithTimeout(ctx, timeLimit+flagsTime)
	defer cancel()
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	asked, err := m.parse(limited, request)
	if err != nil {
		return Graph{}, err
	}
	m.openRegistry(limited)
	failure := m.lookUp(limited, asked)
	for _, cnpj := range asked {
		m.addNode(cnpj, 0)
	}
	if len(asked) == 1 && failure == nil {
		m.explore(limited, asked[0], cmp.Or(request.Depth, defaultDepth))
	}
	m.expand(limited, request.Expand)
	m.compare(limited)
	// With no record at all, an empty list of links would look like an answer.
	anyRecord := slices.ContainsFunc(m.Nodes, func(n Node) bool { return !n.Missing })
	if len(m.Graph.Links) == 0 && !anyRecord {
		return Graph{}, cmp.Or(ctx.Err(), failure)
	}
	m.flagCompanies(withFlags)
	if err := ctx.Err(); err != nil {
		return Graph{}, err
	}
	m.keep(ctx)
	return m.Graph, nil
}

// openRegistry notes what the local registry can tell, and warns if it cannot tell who the partners were on the graph's date.
func (m *mapping) openRegistry(ctx context.Context) {
	if summary, err := m.Registry.Summary(ctx); err == nil {
		m.local = &summary
	}
	releases, _ := m.Registry.Releases(ctx) // A history that cannot be read becomes a gap when it is first needed.
	m.HistoryFrom = releases.Reach()
	warning := releases.Warning(m.Date, brazil.DateOf(m.Now()))
	m.Warn(warning)
	m.dayUnreached = warning != ""
}

// keep stores the graph as evidence.
func (m *mapping) keep(ctx context.Context) {
	evidence := casefile.Evidence{Kind: casefile.KindLinks, Subject: m.Nodes[0].CNPJ, FetchedAt: m.Now().UTC()}
	for _, node := range m.Nodes {
		if !node.Missing {
			evidence.Mentions = append(evidence.Mentions, node.CNPJ)
		}
		evidence.Parts = append(append(evidence.Parts, node.Evidence), node.evidence()...)
	}
	for _, owner := range m.Owners {
		evidence.Parts = append(evidence.Parts, owner.evidence()...)
	}
	evidence.Parts = texts.Distinct(evidence.Parts...)
	m.Evidence = m.Keeper.Keep(ctx, evidence, m.Graph)
}
