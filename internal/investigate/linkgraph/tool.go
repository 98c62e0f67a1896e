package linkgraph

import (
	"context"
	"fmt"
	"slices"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

const (
	// hubBytes caps the hubs of a reply, and nodeBytes its nodes with their flags, so that they leave room for its links.
	hubBytes, nodeBytes = 4000, 24_000
	// linksReserve is kept free in a reply for its envelope, cursor and last warnings.
	linksReserve = 2000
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

// briefNodes leaves what only a drawing shows to the evidence, and keeps as many of each node's flags as fit, the most serious first.
func (g *Graph) briefNodes() {
	most := 0
	for i := range g.Nodes {
		node := &g.Nodes[i]
		node.Details, node.Unchecked = Details{}, nil
		for j := range node.Flags {
			node.Flags[j].Text, node.Flags[j].Evidence = "", nil
		}
		most = max(most, len(node.Flags))
	}
	for most > 1 && toolkit.Size(g.Nodes) > nodeBytes {
		most /= 2
		for i := range g.Nodes {
			g.Nodes[i].Flags = g.Nodes[i].Flags[:min(len(g.Nodes[i].Flags), most)]
		}
		g.Warn("Só os alertas mais graves de cada empresa aparecem; a evidência tem todos.")
	}
}

// page keeps those that fit, from the cursor on, of one long list: the links, then the people, then the owners.
func (g *Graph) page(cursor string) error {
	allLinks, allPeople, allOwners := g.Links, g.People, g.Owners
	g.Links, g.People, g.Owners = []links.Link{}, []Holder{}, []Holder{}
	items := slices.Concat(asItems(allLinks), asItems(allPeople), asItems(allOwners))
	shown, next, err := toolkit.Page(items, cursor, toolkit.MaxReplyBytes-linksReserve-toolkit.Size(g))
	if err != nil {
		return err
	}
	start, _ := toolkit.Offset(cursor) // Page has read it.
	end := start + len(shown)
	g.Links = between(allLinks, start, end)
	g.People = between(allPeople, start-len(allLinks), end-len(allLinks))
	g.Owners = between(allOwners, start-len(allLinks)-len(allPeople), end-len(allLinks)-len(allPeople))
	g.NextCursor = next
	if len(g.Links) < len(allLinks) {
		g.Warn(fmt.Sprintf("links mostra %d de %d, os mais fortes primeiro; groups considera todos.", len(g.Links), len(allLinks)))
	}
	if holders, all := len(g.People)+len(g.Owners), len(allPeople)+len(allOwners); holders < all {
		g.Warn(fmt.Sprintf("people e owners mostram %d de %d; eles vêm depois dos links, página a página.", holders, all))
	}
	return nil
}

func asItems[T any](list []T) []any {
	items := make([]any, len(list))
	for i := range list {
		items[i] = &list[i]
	}
	return items
}

// between is list[start:end], with both ends brought within the list.
func between[T any](list []T, start, end int) []T {
	within := func(place int) int { return min(max(place, 0), len(list)) }
	return list[within(start):within(end)]
}
