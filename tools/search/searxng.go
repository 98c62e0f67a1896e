package search

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

func searXNG(client *httpclient.Client, base string) engine {
	return apiEngine(newSource(client, "searxng", httpclient.PerMinute(60)), func(q query) httpclient.Request {
		text := q.withOperators(map[string]string{"inbody": "intext"})
		parameters := url.Values{"q": {text}, "format": {"json"}, "language": {"pt-BR"}}
		return httpclient.Request{URL: strings.TrimRight(base, "/") + "/search?" + parameters.Encode()}
	}, readSearXNG)
}

func readSearXNG(q query, response *httpclient.Response) (answer, error) {
	if response.Status == http.StatusForbidden {
		return answer{}, errors.New("it refused JSON (HTTP 403): add json to search.formats in its settings.yml")
	}
	var reply struct {
		Results      []page
		Unresponsive []json.RawMessage `json:"unresponsive_engines"`
	}
	switch err := httpjson.DecodeOK(response, &reply); {
	case err != nil:
		return answer{}, err
	case reply.Results == nil:
		return answer{}, httpjson.ErrUnknownShape
	case len(reply.Unresponsive) == 0:
		return q.sift(hitsOf(reply.Results))
	case len(reply.Results) == 0:
		return answer{}, errors.New("the engines behind it did not answer")
	}
	warning := fmt.Sprintf("%d of the engines behind SearXNG did not answer, so results may be missing.", len(reply.Unresponsive))
	return q.sift(hitsOf(reply.Results), warning)
}
