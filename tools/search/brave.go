package search

import (
	"html"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

func brave(client *httpclient.Client, key string) engine {
	source := newSource(client, "brave", httpclient.Rate{Requests: 1, Per: time.Second})
	return apiEngine(source, func(q query) httpclient.Request {
		parameters := url.Values{
			"q":                {q.withOperators(map[string]string{"intext": "inbody", "inurl": ""})},
			"count":            {strconv.Itoa(q.limit)},
			"country":          {"BR"},
			"search_lang":      {"pt-br"},
			"result_filter":    {"web"},
			"text_decorations": {"false"},
			"spellcheck":       {"false"}, // Spell checking would rewrite company names.
		}
		return httpclient.Request{
			URL:    "https://api.search.brave.com/res/v1/web/search?" + parameters.Encode(),
			Header: http.Header{"X-Subscription-Token": {key}},
		}
	}, readBrave)
}

func readBrave(q query, response *httpclient.Response) (answer, error) {
	var reply struct {
		Type  string
		Error struct{ Code string }
		// Web is absent when there are no hits.
		Web *struct {
			Results []struct{ Title, URL, Description string }
		}
	}
	err := httpjson.Decode(response.Body, &reply)
	switch {
	case reply.Error.Code == "QUOTA_LIMITED":
		return answer{}, quotaSpent()
	case reply.Error.Code == "SUBSCRIPTION_TOKEN_INVALID":
		return answer{}, errBadKey
	case response.Status != http.StatusOK:
		return answer{}, httpjson.Refused(response)
	case err != nil:
		return answer{}, err
	case reply.Web == nil && reply.Type == "search":
		return q.sift(nil)
	case reply.Web == nil || reply.Web.Results == nil:
		return answer{}, httpjson.ErrUnknownShape
	}
	hits := make([]Hit, len(reply.Web.Results))
	for i, result := range reply.Web.Results {
		hits[i] = Hit{Title: undecorate(result.Title), URL: result.URL, Snippet: undecorate(result.Description)}
	}
	return q.sift(hits)
}

func undecorate(text string) string {
	return html.UnescapeString(strings.NewReplacer("<strong>", "", "</strong>", "").Replace(text))
}
