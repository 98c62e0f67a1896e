package linkgraph

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

const (
	// hubBytes caps the hubs of a reply, so that they leave room for its nodes and links.
	hubBytes = 5000
	// linksReserve is kept free in a reply for its envelope, cursor and last warning.
	linksReserve = 2000
)

// LinksTool returns cnpj_links.
func (s *Service) LinksTool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "cnpj_links", Title: "Find links between companies", Outside: true,
		Description: "Find what links Brazilian companies, such as bidders in a tender: ownership, people, address, phone and e-mail. " +
			"With one CNPJ it maps that company's network. Only certain and strong links form groups, a link alone is not wrongdoing, " +
			"and a field in notCompared was not checked.",
	}, func(ctx context.Context, request LinksRequest) (Graph, error) {
		graph, err := s.Links(ctx, request)
		if err != nil {
			return Graph{}, err
		}
		if hubs := toolkit.Fit(graph.Hubs, hubBytes); len(hubs) < len(graph.Hubs) {
			graph.Warn(fmt.Sprintf("hubs mostra %d de %d; a evidência tem todos.", len(hubs), len(graph.Hubs)))
			graph.Hubs = hubs
		}
		all := graph.Links
		graph.Links = nil
		room := toolkit.MaxReplyBytes - linksReserve - toolkit.Size(graph)
		graph.Links, graph.NextCursor, err = toolkit.Page(all, request.Cursor, room)
		if len(graph.Links) < len(all) {
			graph.Warn(fmt.Sprintf("links mostra %d de %d, os mais fortes primeiro; groups considera todos.", len(graph.Links), len(all)))
		}
		return graph, err
	})
}
