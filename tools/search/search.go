// Package search searches the web through whichever engine is configured and working.
// It translates operators for each engine, and enforces site: on what comes back.
package search

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

const mostResults = 20

// Options configures a Service. The zero value searches with DuckDuckGo alone.
type Options struct {
	// Providers are asked in this order: any of tavily, brave, perplexity, searxng and
	// duckduckgo. The default is those that have a key or URL, and then duckduckgo.
	Providers     []string
	TavilyKey     string
	BraveKey      string
	PerplexityKey string
	SearXNGURL    string
	// TTL is how long an answer is fresh; an hour by default.
	TTL time.Duration
	// Keeper, when set, keeps each answer as evidence.
	Keeper casefile.Keeper
}

// Service is safe for concurrent use.
type Service struct {
	chain failover.Chain[query, []Hit]
}

// Hit is one page. Its text is the page's own, and proves nothing by itself.
type Hit struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet,omitempty"`
}

// Result is the pages that an engine returned, the best first.
type Result struct {
	Query   string `json:"query"`
	Count   int    `json:"count"`
	Results []Hit  `json:"results"`
	casefile.Provenance
	casefile.Notes
}

// New returns a Service, or an error if an engine is unknown or lacks its key.
func New(client *httpclient.Client, answers *cache.Cache, options Options) (*Service, error) {
	engines, err := newEngines(client, options)
	if err != nil {
		return nil, err
	}
	// The chain has no Hedge, because racing engines would spend paid searches.
	return &Service{chain: failover.Chain[query, []Hit]{
		Providers: engines, Cache: answers, TTL: cmp.Or(options.TTL, time.Hour),
		Describe: func(query) string { return "The web" },
		Keeper:   options.Keeper, Kind: casefile.KindSearch, Subject: query.company,
		Exhibit: func(q query, hits []Hit) (any, []brazil.CNPJ) {
			return Result{Query: brazil.MaskCPFs(q.withOperators(nil)), Count: len(hits), Results: hits}, nil
		},
	}}, nil
}

// Providers returns the names of the engines in use, in order.
func (s *Service) Providers() []string { return s.chain.Names() }

// Search returns up to maxResults pages, from 1 to 20. An empty result means that an
// engine answered and had none; one that is blocked or down gives an error. When no engine
// answered and one was blocked, the error wraps an *httpclient.Error of Kind Blocked.
func (s *Service) Search(ctx context.Context, text string, maxResults int) (Result, error) {
	if maxResults < 1 || maxResults > mostResults {
		return Result{}, casefile.Errorf(casefile.InvalidInput, "max_results must be from 1 to %d, not %d", mostResults, maxResults)
	}
	parsed, err := parseQuery(text)
	if err != nil {
		return Result{}, err
	}
	parsed.limit = maxResults
	// The key is a digest, because a query may hold a CPF.
	digest := sha256.Sum256([]byte(parsed.withOperators(nil)))
	key := fmt.Sprintf("search:%x:%d", digest, maxResults)
	found, err := s.chain.Get(ctx, key, parsed)
	if err != nil {
		return Result{}, err
	}

	result := Result{Query: brazil.MaskCPFs(brazil.CleanText(text)), Provenance: found.Provenance()}
	result.Results = toolkit.Fit(found.Value, toolkit.PageBytes)
	result.Count = len(result.Results)
	if result.Count < len(found.Value) {
		result.Warn(fmt.Sprintf("%d more results did not fit in the reply; narrow the query to see them.", len(found.Value)-result.Count))
	}
	result.Warn(found.Warnings...)
	result.Warn(parsed.unconfirmed(result.Results))
	return result, nil
}
