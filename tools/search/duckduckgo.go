package search

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/PuerkitoBio/goquery"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

// challengeAdvice does not suggest waiting, because DuckDuckGo also blocks by TLS fingerprint,
// which is the same on every try.
const challengeAdvice = "DuckDuckGo's challenge may never lift, so use another engine: " +
	"set TAVILY_API_KEY, BRAVE_API_KEY, PERPLEXITY_API_KEY or DADOSBR_SEARXNG_URL, " +
	"or set DADOSBR_SEARCH_PROVIDERS=tavily, which needs no key."

func duckDuckGo(client *httpclient.Client) engine {
	pages := [2]string{"https://html.duckduckgo.com/html/", "https://lite.duckduckgo.com/lite/"}
	// The page that worked last is asked first, so that a broken one does not eat the budget.
	var first atomic.Int32
	return engine{
		Source:        newSource(client, "duckduckgo", httpclient.PerMinute(20)),
		BlockedAdvice: challengeAdvice,
		Ask: func(ctx context.Context, send failover.Send, q query) (answer, error) {
			page := first.Load()
			found, err := askDuckDuckGo(ctx, send, pages[page], q)
			if !pageBroken(err) {
				return found, err
			}
			other := 1 - page
			found, err = askDuckDuckGo(ctx, send, pages[other], q)
			// A throttled request leaves the other page untried, so the retry starts with it.
			if err == nil || httpclient.KindOf(err) == httpclient.Throttled {
				first.Store(other)
			}
			return found, err
		},
	}
}

// pageBroken reports whether the other page may stand in. It does not after a challenge or a 429,
// which are refusals and are never worked around.
func pageBroken(err error) bool {
	kind := httpclient.KindOf(err)
	return kind == httpclient.Unreachable || kind == httpclient.BadReply || kind == httpclient.TimedOut
}

func askDuckDuckGo(ctx context.Context, send failover.Send, address string, q query) (answer, error) {
	form := url.Values{"q": {q.withOperators(map[string]string{"intext": "", "inbody": ""})}, "kl": {"br-pt"}}
	request := httpclient.Request{
		Method: http.MethodPost, URL: address, Body: []byte(form.Encode()),
		Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Accept": {"text/html"}},
	}
	return failover.Exchange(ctx, send, request, func(response *httpclient.Response) (answer, error) {
		hits, err := readDuckDuckGo(response)
		if err != nil {
			return answer{}, err
		}
		return q.sift(hits)
	})
}

// readDuckDuckGo goes by elements and never by text, since the page echoes the query.
func readDuckDuckGo(response *httpclient.Response) ([]Hit, error) {
	document, err := goquery.NewDocumentFromReader(bytes.NewReader(response.Body))
	if err != nil {
		return nil, errors.New("the page could not be read")
	}
	challenge := document.Find(`form#challenge-form, form[action*="anomaly.js"], [class*="anomaly-modal"]`).Length() > 0
	if challenge || response.Status == http.StatusAccepted || response.Status == http.StatusForbidden {
		return nil, &httpclient.Error{Kind: httpclient.Blocked, Reason: "blocked by a bot challenge", RetryAfter: blockedPause}
	}
	if response.Status != http.StatusOK {
		return nil, httpjson.Refused(response)
	}

	var hits []Hit
	for _, link := range document.Find("a.result__a, a.result-link").EachIter() {
		target := unwrapLink(link.AttrOr("href", ""))
		if target != "" && link.Closest(".result--ad, .result-sponsored").Length() == 0 {
			hits = append(hits, Hit{Title: link.Text(), URL: target, Snippet: snippetOf(link)})
		}
	}
	if len(hits) == 0 && document.Find(".no-results, .result--no-result").Length() == 0 {
		return nil, errors.New("the page has neither results nor a no-results notice")
	}
	return hits, nil
}

func snippetOf(link *goquery.Selection) string {
	if link.HasClass("result__a") {
		return link.Closest(".result").Find(".result__snippet").First().Text()
	}
	// The lite page has no wrapper: a result is the rows up to the next link.
	return link.Closest("tr").NextUntil("tr:has(a.result-link)").Find(".result-snippet").First().Text()
}

// unwrapLink returns where a result leads, or "" for an advertisement.
func unwrapLink(href string) string {
	link, err := url.Parse(href)
	if err != nil {
		return ""
	}
	if link.Host != "" && !strings.HasSuffix("."+link.Hostname(), ".duckduckgo.com") {
		return href
	}
	if target := link.Query().Get("uddg"); link.Path == "/l/" && target != "" {
		return unwrapLink(target)
	}
	return ""
}
