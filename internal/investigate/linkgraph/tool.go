package linkgraph

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

const (
	// hubBytes caps the hubs of a reply, and nodeBytes its nodes with their flags, so that they leave room for its links.
	hubBytes, nodeBytes = 4000, 24_000
	// linksReserve is kept free in a reply for its envelope, cursor and last warnings.
	linksReserve = 2000
	// holderFlags is how many of a holding's flags a reply has.
	holderFlags = 3
)

// LinksTool returns cnpj_links.
func (s *Service) LinksTool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "cnpj_links", Title: "Find links between companies", Outside: true,
		Description: "Find what links Brazilian companies on a day, such as bidders in a tender: ownership, people, address, phone and e-mail. " +
			"With one CNPJ it maps that company's network. Only certain and strong links form groups, a link alone is not wrongdoing, " +
			"a probable one may be a namesake, and a field in notCompared was not checked.",
	}, func(ctx context.Context, request LinksRequest) (Graph, error) {
		graph, err := s.Links(ctx, request)
		if err != nil {
			return Graph{}, err
		}
		if hubs := toolkit.Fit(graph.Hubs, hubBytes); len(hubs) < len(graph.Hubs) {
			graph.Warn(fmt.Sprintf("hubs mostra %d de %d; a evidência tem todos.", len(hubs), len(graph.Hubs)))
			graph.Hubs = hubs
		}
		graph.briefNodes()
		err = graph.page(request.Cursor)
		return graph, err
	})
}

// briefNodes makes the nodes fit nodeBytes. It gives up their lesser flags first, and then the length of names.
func (g *Graph) briefNodes() {
	const shortName = 40
	most := 0
	for i := range g.Nodes {
		most = max(most, len(g.Nodes[i].Flags))
	}
	trim := func(change func(*Node)) {
		for i := range g.Nodes {
			change(&g.Nodes[i])
		}
	}
	trim(func(node *Node) {
		node.Details = Details{}
		node.brief(most)
	})
	for most > 1 && toolkit.Size(g.Nodes) > nodeBytes {
		most /= 2
		trim(func(node *Node) { node.brief(most) })
		g.Warn("Só os alertas mais graves de cada empresa aparecem; a evidência tem todos.")
	}
	if toolkit.Size(g.Nodes) > nodeBytes {
		trim(func(node *Node) {
			node.RazaoSocial, node.FetchedAt = brazil.Shorten(node.RazaoSocial, shortName), time.Time{}
			for i := range node.Flags {
				node.Flags[i].Party = casefile.Party{}
			}
		})
		g.Warn("Os nomes foram encurtados, e os alertas não dizem de que sócio tratam; a evidência tem tudo.")
	}
}

// page keeps the links and the holders that fit, from the cursor on. The cursor counts both, and the
// holders get up to a third of the room, so that thousands of links do not keep them from the first page.
func (g *Graph) page(cursor string) error {
	allLinks, holders, people := g.Links, slices.Concat(g.People, g.Owners), len(g.People)
	firstLink, firstHolder, err := toolkit.Offsets(cursor)
	if err != nil || firstLink > len(allLinks) || firstHolder > len(holders) {
		return toolkit.ErrBadCursor
	}
	for i := range holders {
		holders[i].brief(holderFlags)
	}
	g.Links, g.People, g.Owners = nil, nil, nil
	room := toolkit.MaxReplyBytes - linksReserve - toolkit.Size(g)
	restOfHolders := holders[firstHolder:]
	g.Links = atLeastOne(allLinks[firstLink:], room-toolkit.Size(atLeastOne(restOfHolders, room/3)))
	shown := toolkit.Fit(restOfHolders, room-toolkit.Size(g.Links))
	if len(g.Links) == 0 {
		shown = atLeastOne(restOfHolders, room)
	}
	split := min(max(people-firstHolder, 0), len(shown))
	g.People, g.Owners = append([]Holder{}, shown[:split]...), append([]Holder{}, shown[split:]...)

	nextLink, nextHolder := firstLink+len(g.Links), firstHolder+len(shown)
	if nextLink < len(allLinks) || nextHolder < len(holders) {
		g.NextCursor = fmt.Sprintf("%d.%d", nextLink, nextHolder)
	}
	if len(g.Links) < len(allLinks) {
		g.Warn(fmt.Sprintf("links mostra %d de %d, os mais fortes primeiro; groups considera todos.", len(g.Links), len(allLinks)))
	}
	if len(shown) < len(holders) {
		g.Warn(fmt.Sprintf("people e owners mostram %d de %d.", len(shown), len(holders)))
	}
	return nil
}

// atLeastOne is toolkit.Fit for a page that must move on.
func atLeastOne[T any](items []T, budget int) []T {
	return items[:max(len(toolkit.Fit(items, budget)), min(len(items), 1))]
}
