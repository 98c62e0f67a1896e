package search

import (
	"cmp"
	"context"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

const defaultResults = 5

type arguments struct {
	Query      string `json:"query" arg:"required" desc:"Up to 400 characters. Takes \"phrases\", site:a OR site:b, -site: and filetype:."`
	MaxResults int    `json:"max_results" arg:"min=1,max=20" desc:"Default 5."`
}

// Tool returns cnpj_search.
func (s *Service) Tool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name:  "cnpj_search",
		Title: "Search the web",
		Description: "Search the web about a Brazilian company, as in: \"11.222.333/0001-81\" site:gov.br. A hit may concern a namesake, so " +
			"confirm it before attributing it. A blocked or failed search is an error, never an empty list.",
		Outside: true,
	}, func(ctx context.Context, args arguments) (Result, error) {
		return s.Search(ctx, args.Query, cmp.Or(args.MaxResults, defaultResults))
	})
}
