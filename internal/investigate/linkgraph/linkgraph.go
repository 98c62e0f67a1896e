// Package linkgraph answers who is linked to whom. It gathers the records, and package links compares them.
package linkgraph

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/bidders"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

const (
	maxCompanies = bidders.MaxCompanies
	maxDepth     = 3
	defaultDepth = 2
	timeLimit    = 38 * time.Second
)

// Service is safe for concurrent use.
type Service struct {
	// Lookup must keep a sole trader's contacts in the record. They are compared and never shown.
	Lookup   func(ctx context.Context, cnpj string) (casefile.CompanyRecord, error)
	Registry *registry.Registry
	Keeper   casefile.Keeper
	Now      func() time.Time
}

// LinksRequest is the arguments of cnpj_links.
type LinksRequest struct {
	CNPJs  []string `json:"cnpjs" desc:"2 to 50 CNPJs to compare, or one for its network."`
	Text   string   `json:"text" desc:"Pasted minutes or notes, in place of cnpjs. A public body in them is taken for the buyer."`
	Depth  int      `json:"depth" arg:"min=1,max=3" desc:"For one company, how many steps out to go. Default 2."`
	Date   string   `json:"date" desc:"The day that matters, as YYYY-MM-DD. Default today."`
	Cursor string   `json:"cursor" desc:"A reply's nextCursor, for more links."`
}

// Links compares the companies, or maps the network of one. When a lookup fails, the other
// companies are still compared.
func (s *Service) Links(ctx context.Context, request LinksRequest) (Graph, error) {
	m := &mapping{
		Service: s,
		Graph:   Graph{Hubs: []Hub{}, NotCompared: []Gap{}},
		records: map[brazil.CNPJ]casefile.CompanyRecord{},
	}
	limited, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	asked, err := m.parse(limited, request)
	if err != nil {
		return Graph{}, err
	}
	failure := m.lookUp(limited, asked)
	for _, cnpj := range asked {
		m.addNode(cnpj, 0)
	}
	if summary, err := s.Registry.Summary(limited); err == nil {
		m.local = &summary
	}

	ownerSteps := links.MaxOwnerSteps
	if len(asked) > 1 {
		m.fetchOwners(limited, asked)
	} else {
		// A network shows each owner as a node, so each step up is a link of its own.
		ownerSteps = 1
		if failure == nil {
			m.explore(limited, asked[0], cmp.Or(request.Depth, defaultDepth))
		}
	}
	m.compare(limited, ownerSteps)
	if err := ctx.Err(); err != nil {
		return Graph{}, err
	}
	m.keep(ctx)
	// With no record at all, an empty list of links would look like an answer.
	anyRecord := slices.ContainsFunc(m.Nodes, func(n Node) bool { return !n.Missing })
	if len(m.Graph.Links) == 0 && !anyRecord {
		return Graph{}, failure
	}
	return m.Graph, nil
}

func (m *mapping) parse(ctx context.Context, request LinksRequest) (asked []brazil.CNPJ, err error) {
	if len(request.CNPJs) > maxCompanies {
		return nil, casefile.Errorf(casefile.TooLarge, "cnpjs has %d companies, over the limit of %d", len(request.CNPJs), maxCompanies)
	}
	if (len(request.CNPJs) == 0) == (request.Text == "") || request.Depth < 0 || request.Depth > maxDepth {
		return nil, casefile.Errorf(casefile.InvalidInput, "give from 1 to %d cnpjs, or else text, and a depth from 1 to %d", maxCompanies, maxDepth)
	}
	today := brazil.DateOf(m.Now())
	m.Date = brazil.ParseDate(cmp.Or(request.Date, string(today)))
	if m.Date == "" {
		return nil, casefile.Errorf(casefile.InvalidInput, "date must be a real day, as YYYY-MM-DD or DD/MM/YYYY")
	}
	if request.Text != "" {
		return m.readText(ctx, request.Text)
	}
	for i, text := range request.CNPJs {
		cnpj, padded, err := brazil.ParseCNPJ(text)
		switch {
		case err != nil:
			return nil, casefile.Errorf(casefile.InvalidInput, "CNPJ number %d of the list: %v", i+1, err)
		case slices.Contains(asked, cnpj):
			m.Warn("O CNPJ " + cnpj.Formatted() + " foi informado mais de uma vez.")
		case padded != "":
			m.Warn("Um CNPJ tinha perdido os zeros à esquerda e foi lido como " + cnpj.Formatted() + ".")
			asked = append(asked, cnpj)
		default:
			asked = append(asked, cnpj)
		}
	}
	return asked, nil
}

// readText returns the companies in pasted text, and notes in the graph what else was there.
func (m *mapping) readText(ctx context.Context, text string) ([]brazil.CNPJ, error) {
	reading, err := bidders.Read(ctx, text, bidders.Options{Lookup: m.Lookup, Most: maxCompanies})
	if err != nil {
		return nil, err
	}
	m.Buyer, m.Unreadable = reading.Buyer, reading.Numbers.Unreadable()
	m.Warn(reading.Warnings...)
	if len(m.Unreadable) > 0 {
		m.Warn("O texto tem números que parecem CNPJ e não são, e essas empresas não foram comparadas; confira no original: " + strings.Join(m.Unreadable, ", ") + ".")
	}
	return reading.Numbers.CNPJs(), nil
}

// keep stores the graph as evidence.
func (m *mapping) keep(ctx context.Context) {
	evidence := casefile.Evidence{Kind: casefile.KindLinks, Subject: m.Nodes[0].CNPJ, FetchedAt: m.Now().UTC()}
	for _, node := range m.Nodes {
		if !node.Missing {
			evidence.Mentions = append(evidence.Mentions, node.CNPJ)
		}
		if node.Evidence != "" {
			evidence.Parts = append(evidence.Parts, node.Evidence)
		}
	}
	m.Evidence = m.Keeper.Keep(ctx, evidence, m.Graph)
}
