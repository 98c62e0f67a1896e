package search

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

type (
	engine      = failover.Provider[query, []Hit]
	answer      = failover.Answer[[]Hit]
	replyReader = func(query, *httpclient.Response) (answer, error)
)

// blockedPause is how long an engine is left alone after a challenge or a spent quota.
const blockedPause = 10 * time.Minute

func newEngines(client *httpclient.Client, options Options) ([]engine, error) {
	optional := []struct{ name, setting, value string }{
		{"tavily", "TAVILY_API_KEY", options.TavilyKey},
		{"brave", "BRAVE_API_KEY", options.BraveKey},
		{"perplexity", "PERPLEXITY_API_KEY", options.PerplexityKey},
		{"searxng", "DADOSBR_SEARXNG_URL", options.SearXNGURL},
	}
	var configured []string
	for _, o := range optional {
		needsSetting := o.name != "tavily" // Tavily has a keyless trial.
		if o.value != "" {
			configured = append(configured, o.name)
		} else if needsSetting && slices.Contains(options.Providers, o.name) {
			return nil, fmt.Errorf("%s needs %s", o.name, o.setting)
		}
	}
	names := options.Providers
	if len(names) == 0 {
		names = append(configured, "duckduckgo") //nolint:gocritic // configured is not used again.
	}
	return failover.Select("search engine", names, []engine{
		tavily(client, options.TavilyKey), brave(client, options.BraveKey), perplexity(client, options.PerplexityKey),
		searXNG(client, options.SearXNGURL), duckDuckGo(client),
	})
}

// newSource follows no redirects, because a search engine's redirect leads away from its results.
func newSource(client *httpclient.Client, name string, pace httpclient.Rate) *httpclient.Source {
	return client.Source(name, httpclient.Policy{Rate: pace, Timeout: 12 * time.Second, NoRedirects: true})
}

// apiEngine is an engine that takes one request and answers it in JSON.
func apiEngine(source *httpclient.Source, request func(query) httpclient.Request, read replyReader) engine {
	return engine{Source: source, Ask: func(ctx context.Context, send failover.Send, q query) (answer, error) {
		return failover.Exchange(ctx, send, request(q), func(response *httpclient.Response) (answer, error) {
			if response.Status == http.StatusUnauthorized {
				return answer{}, errBadKey
			}
			return read(q, response)
		})
	}}
}

var errBadKey = &httpclient.Error{Kind: httpclient.Unauthorized, Reason: "it refused the API key"}

func quotaSpent() error {
	return &httpclient.Error{Kind: httpclient.Blocked, Reason: "the plan's quota is used up", RetryAfter: blockedPause}
}

// page is a result as Tavily, SearXNG and Perplexity spell it.
type page struct{ Title, URL, Content, Snippet string }

func hitsOf(pages []page) []Hit {
	hits := make([]Hit, len(pages))
	for i, p := range pages {
		hits[i] = Hit{Title: p.Title, URL: p.URL, Snippet: p.Content + p.Snippet}
	}
	return hits
}

// readPlainResults reads the reply of an engine that was sent query.plain.
func readPlainResults(q query, response *httpclient.Response) (answer, error) {
	var reply struct{ Results []page }
	if err := httpjson.DecodeOK(response, &reply); err != nil {
		return answer{}, err
	}
	if reply.Results == nil {
		return answer{}, httpjson.ErrUnknownShape
	}
	_, warnings := q.plain()
	return q.sift(hitsOf(reply.Results), warnings...)
}
