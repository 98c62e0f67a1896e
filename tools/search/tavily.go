package search

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

// Tavily's own statuses for a spent plan and a spent pay-as-you-go limit.
const (
	tavilyPlanSpent   = 432
	tavilyCreditSpent = 433
)

type tavilyRequest struct {
	Query          string   `json:"query"`
	MaxResults     int      `json:"max_results"`
	Country        string   `json:"country"`
	IncludeDomains []string `json:"include_domains,omitempty"`
	ExcludeDomains []string `json:"exclude_domains,omitempty"`
	ExactMatch     bool     `json:"exact_match,omitempty"`
}

func tavily(client *httpclient.Client, key string) engine {
	return apiEngine(newSource(client, "tavily", httpclient.PerMinute(100)), func(q query) httpclient.Request {
		text, _ := q.plain()
		request := httpjson.PostJSON("https://api.tavily.com/search", tavilyRequest{
			Query: text, MaxResults: q.limit, Country: "brazil", ExactMatch: q.requiresPhrases(),
			IncludeDomains: siteNames(q.sites), ExcludeDomains: siteNames(q.excludedSites),
		})
		if key == "" {
			request.Header.Set("X-Tavily-Access-Mode", "keyless")
		} else {
			request.Header.Set("Authorization", "Bearer "+key)
		}
		return request
	}, func(q query, response *httpclient.Response) (answer, error) {
		if response.Status == tavilyPlanSpent || response.Status == tavilyCreditSpent {
			return answer{}, quotaSpent()
		}
		return readPlainResults(q, response)
	})
}
