package search

import (
	"net/url"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func FuzzQuery(f *testing.F) {
	f.Add(`“Padaria Exemplo” (fraude OR golpe) -vaga site:gov.br OR site:*.jus.br/x filetype:pdf intitle:"a b" !g 11.222.333/0001-81`)
	f.Fuzz(func(t *testing.T, text string) {
		q, err := parseQuery(text)
		if code := casefile.CodeOf(err); code == casefile.Internal {
			t.Fatalf("%q: %v", text, err)
		} else if err != nil {
			return
		}
		plain, _ := q.plain()
		for _, sent := range []string{plain, q.withOperators(nil)} {
			if strings.TrimSpace(sent) == "" || strings.ContainsAny(sent, "\r\n\x00") || strings.HasPrefix(sent, "!") {
				t.Errorf("%q is sent as %q", text, sent)
			}
		}
	})
}

func FuzzResultsPage(f *testing.F) {
	f.Add(testkit.DuckDuckGo("Título", "//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.gov.br%2Fx", "CPF 529.982.247-25"))
	f.Add(testkit.DuckDuckGo())
	q, _ := parseQuery("padaria site:gov.br")
	q.limit = 5
	f.Fuzz(func(t *testing.T, page string) {
		hits, _ := readDuckDuckGo(&httpclient.Response{Status: 200, Body: []byte(page)})
		found, _ := q.sift(hits)
		for _, hit := range found.Value {
			address, err := url.Parse(hit.URL)
			if err == nil && (!strings.HasPrefix(address.Scheme, "http") || !strings.Contains(strings.ToLower(address.Host), "gov.br")) {
				t.Errorf("%q got through", hit.URL)
			}
		}
	})
}
