package search

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

type perplexityRequest struct {
	Query        string   `json:"query"`
	MaxResults   int      `json:"max_results"`
	Country      string   `json:"country"`
	DomainFilter []string `json:"search_domain_filter,omitempty"`
}

func perplexity(client *httpclient.Client, key string) engine {
	return apiEngine(newSource(client, "perplexity", httpclient.PerMinute(60)), func(q query) httpclient.Request {
		text, _ := q.plain()
		// Perplexity takes sites to allow or sites to deny. When the query has both, sift applies the exclusions.
		filter := siteNames(q.sites)
		if len(filter) == 0 {
			for _, name := range siteNames(q.excludedSites) {
				filter = append(filter, "-"+name)
			}
		}
		body := perplexityRequest{Query: text, MaxResults: q.limit, Country: "BR", DomainFilter: filter}
		request := httpjson.PostJSON("https://api.perplexity.ai/search", body)
		request.Header.Set("Authorization", "Bearer "+key)
		return request
	}, readPlainResults)
}
