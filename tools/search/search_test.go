package search_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/search"
)

const challenge = `<html><form id="challenge-form" action="/anomaly.js"></form></html>`

func service(t *testing.T, handler http.HandlerFunc, engines ...string) (*search.Service, *Mirror) {
	t.Helper()
	mirror := NewMirror(t)
	mirror.Route("", handler)
	options := search.Options{
		Providers: engines,
		TavilyKey: "t-key", BraveKey: "b-key", PerplexityKey: "p-key", SearXNGURL: "https://searx.example/",
	}
	return Must(search.New(httpclient.New(mirror.Options("duckduckgo", "brave")), cache.New(cache.Options{}), options))(t), mirror
}

func TestQueriesAreRewrittenForDuckDuckGo(t *testing.T) {
	s, mirror := service(t, OK(DuckDuckGo()), "duckduckgo")
	for typed, sent := range map[string]string{
		`"PADARIA EXEMPLO" site:linkedin.com OR site:gov.br`:           `"PADARIA EXEMPLO" (site:linkedin.com OR site:gov.br)`,
		`(SITE:https://www.gov.br/cgu/ OR site:*.jus.br) multa`:        `multa (site:www.gov.br/cgu OR site:jus.br)`,
		`a -(site:x.br OR site:y.br) NOT site:z.br +site:br -(b OR c)`: `a -b -c site:br -site:x.br -site:y.br -site:z.br`,
		`a site:x.br OR site:y.br b`:                                   `a b (site:x.br OR site:y.br)`,
		`“pão doce” -site:x.com filetype:PDF (a OR b) -vagas`:          `"pão doce" ( a OR b ) -vagas filetype:pdf -site:x.com`,
		`!g \padaria intext:"a b" intitle:c site: gov.br "sem fim`:     `g padaria "a b" intitle:c "sem fim" site:gov.br`,
		`"site:gov.br é texto" 11.222.333/0001-81 site:são-paulo.br`:   `"site:gov.br é texto" 11.222.333/0001-81 site:xn--so-paulo-rza.br`,
	} {
		Must(s.Search(t.Context(), typed, 5))(t)
		requests := mirror.Requests("")
		WantEqual(t, Must(url.ParseQuery(requests[len(requests)-1].Body))(t).Get("q"), sent)
	}
}

func TestEachEngineGetsItsOwnForm(t *testing.T) {
	const query = `"Padaria Exemplo" site:gov.br OR site:jus.br -site:x.gov.br filetype:pdf`
	const operators = `"Padaria Exemplo" (site:gov.br OR site:jus.br) filetype:pdf -site:x.gov.br`
	s, mirror := service(t, Reply(400, "{}"))
	_, err := s.Search(t.Context(), query, 7)
	WantError(t, err, casefile.Unavailable)

	sent := mirror.Requests("")
	Parse(t, sent[0].Body).Want(t, "query", `"Padaria Exemplo" pdf`, "include_domains", `["gov.br","jus.br"]`,
		"exclude_domains", `["x.gov.br"]`, "exact_match", true, "max_results", 7)
	WantEqual(t, sent[1].Query.Get("q")+sent[1].Query.Get("spellcheck")+sent[1].Query.Get("count"), operators+"false7")
	Parse(t, sent[2].Body).Want(t, "search_domain_filter", `["gov.br","jus.br"]`, "country", "BR")
	WantEqual(t, sent[3].Query.Get("q")+sent[3].Query.Get("format"), operators+"json")
	var keys []string
	for _, request := range sent {
		keys = append(keys, request.Target+" "+request.Header.Get("Authorization")+request.Header.Get("X-Subscription-Token"))
	}
	WantEqual(t, keys, []string{
		"api.tavily.com/search Bearer t-key", "api.search.brave.com/res/v1/web/search b-key", "api.perplexity.ai/search Bearer p-key",
		"searx.example/search ", "html.duckduckgo.com/html/ ", "lite.duckduckgo.com/lite/ ",
	})
}

func TestSiteIsEnforcedOnResults(t *testing.T) {
	var fields []string
	for _, link := range []string{
		"https://www.gov.br/a", "https://notgov.br/", "https://gov.br.example.com/", "https://example.com/gov.br", "https://gov.br@example.com/",
		"https://x.gov.br/", "HTTPS://SP.GOV.BR.:443/b", "https://www.gov.br/a", "javascript://gov.br/",
		"https://tj.jus.br/cgu/1", "https://tj.jus.br/cgux",
	} {
		fields = append(fields, "CPF 123.456.789-09", link, "text")
	}
	s, _ := service(t, OK(DuckDuckGo(fields...)), "duckduckgo")
	Parse(t, JSON(Must(s.Search(t.Context(), "x site:gov.br OR site:jus.br/cgu -site:x.gov.br", 20))(t))).Want(t,
		"results.*.url", `["https://www.gov.br/a","HTTPS://SP.GOV.BR.:443/b","https://tj.jus.br/cgu/1"]`,
		"count", 3, "results.0.title", "CPF ***456789**")
	WantText(t, JSON(Must(s.Search(t.Context(), "x site:leg.br", 5))(t)), `"results":[]`, "may have ignored")
	WantText(t, JSON(Must(s.Search(t.Context(), Bakery+` "text"`, 2))(t)), "2 of 2 results do not show the CNPJ")
}

func TestAChallengeIsBlockedAndNeverWorkedAround(t *testing.T) {
	for _, status := range []int{200, 202, 403} {
		echoing := DuckDuckGo("anomaly-modal challenge-form", "https://example.com/", "no-results")
		s, mirror := service(t, InTurn(OK(DuckDuckGo()), OK(echoing), Reply(status, challenge)), "duckduckgo")
		WantEqual(t, Must(s.Search(t.Context(), "nothing", 5))(t).Count, 0)
		WantEqual(t, Must(s.Search(t.Context(), "anomaly-modal", 5))(t).Count, 1)
		for _, query := range []string{`"Padaria Exemplo" fraude`, "another"} {
			_, err := s.Search(t.Context(), query, 5)
			WantError(t, err, casefile.Unavailable, "blocked")
		}
		WantEqual(t, len(mirror.Requests("")), 3)
	}
}

func TestAChallengeTellsTheWayOut(t *testing.T) {
	s, _ := service(t, OK(challenge), "duckduckgo")
	// The second search is turned away without a request, and must say the same.
	for _, query := range []string{"padaria", "mercearia"} {
		_, err := s.Search(t.Context(), query, 5)
		WantError(t, err, casefile.Unavailable, "may never lift", "TAVILY_API_KEY", "BRAVE_API_KEY", "DADOSBR_SEARCH_PROVIDERS=tavily")
		WantNoText(t, err.Error(), "try again later")
		WantEqual(t, httpclient.KindOf(err), httpclient.Blocked)
	}
}

func TestOnlyABlockIsRecognisedAsOne(t *testing.T) {
	longPause := Reply(429, "{}", "Retry-After", "600")
	for name, test := range map[string]struct {
		tavily, duckDuckGo http.HandlerFunc
		code               casefile.Code
		blocked, wayOut    bool
	}{
		"a challenge after a bad key": {Reply(401, "{}"), OK(challenge), casefile.Unavailable, true, true},
		"a challenge after a pause":   {longPause, OK(challenge), casefile.Unavailable, true, true},
		"a spent quota":               {Reply(432, "{}"), OK("<html>"), casefile.Unavailable, true, false},
		"broken pages":                {OK("{}"), OK("<html>"), casefile.Unavailable, false, false},
		"pauses":                      {longPause, longPause, casefile.RateLimited, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			s, mirror := service(t, test.duckDuckGo, "tavily", "duckduckgo")
			mirror.Route("api.tavily.com", test.tavily)
			_, err := s.Search(t.Context(), "padaria", 5)
			WantError(t, err, test.code, "try again later")
			failure, ok := errors.AsType[*httpclient.Error](err)
			WantEqual(t, ok && failure.Kind == httpclient.Blocked, test.blocked)
			WantEqual(t, strings.Contains(err.Error(), "DADOSBR_SEARCH_PROVIDERS"), test.wayOut)
		})
	}
}

func TestAFailureIsNeverAnEmptyList(t *testing.T) {
	for _, test := range []struct {
		engine string
		reply  http.HandlerFunc
		cause  string
	}{
		{"duckduckgo", OK("<html>new design</html>"), "neither results nor"},
		{"duckduckgo", Reply(302, "", "Location", "https://elsewhere.example/"), "HTTP 302"},
		{"tavily", OK("{}"), "unknown shape"},
		{"tavily", OK(`{"results":[{"link":"x"}]}`), "unknown shape"},
		{"tavily", Reply(432, "{}"), "quota"},
		{"perplexity", Reply(401, `{"error":{"message":"bad key p-key"}}`), "API key"},
		{"brave", OK("{}"), "unknown shape"},
		{"brave", Reply(422, `{"error":{"code":"SUBSCRIPTION_TOKEN_INVALID"}}`), "API key"},
		{"brave", Reply(429, `{"error":{"code":"QUOTA_LIMITED"}}`), "quota"},
		{"searxng", Reply(403, "Forbidden"), "search.formats"},
		{"searxng", OK(`{"results":[],"unresponsive_engines":[["bing","timeout"]]}`), "did not answer"},
	} {
		s, mirror := service(t, test.reply, test.engine)
		_, err := s.Search(t.Context(), "padaria", 5)
		WantError(t, err, casefile.Unavailable, test.cause)
		WantNoText(t, err.Error(), "p-key")
		WantEqual(t, len(mirror.Requests("elsewhere")), 0)
	}
	s, _ := service(t, OK(`{"type":"search"}`), "brave")
	WantEqual(t, Must(s.Search(t.Context(), "padaria", 5))(t).Count, 0)
}

func TestABrokenPageOrARefusedKeyIsPassedOver(t *testing.T) {
	s, mirror := service(t, Reply(401, "{}"), "tavily", "duckduckgo")
	mirror.Route("lite.", OK(DuckDuckGo()))
	for _, query := range []string{"a", "b"} {
		WantText(t, JSON(Must(s.Search(t.Context(), query, 5))(t)), "tavily refused its API key")
	}
	WantEqual(t, len(mirror.Requests("html.")), 1)
}

func TestBadQueriesAskNoEngine(t *testing.T) {
	s, mirror := service(t, OK(DuckDuckGo()), "duckduckgo")
	for query, cause := range map[string]string{
		" ": "nothing", `"" OR -x`: "nothing", "x filetype:p/d": "extension",
		"x site:": "needs a domain", "x site:a@b": "needs a domain", "x site:jusbrasil": "needs a domain",
	} {
		_, err := s.Search(t.Context(), query, 5)
		WantError(t, err, casefile.InvalidInput, cause)
	}
	_, err := s.Search(t.Context(), strings.Repeat("é", 401), 5)
	WantError(t, err, casefile.TooLarge, "400")
	WantEqual(t, len(mirror.Requests("")), 0)
	Must(s.Search(t.Context(), strings.Repeat("é", 400), 5))(t)
}

func TestRecordings(t *testing.T) {
	for _, test := range []struct {
		engine, file, query, firstURL string
		count                         int
	}{
		{"duckduckgo", "duckduckgo-html/results-direct-links.html", "rust", "https://rust-lang.org/", 10},
		{"duckduckgo", "duckduckgo-html/results-redirect-links-with-ad.html", "keyboard", "https://www.", 10},
		{"duckduckgo", "duckduckgo-lite/results.html", "tauri", "https://", 10},
		{"duckduckgo", "duckduckgo-lite/results-site-or.html",
			"site:nasa.gov OR site:spacex.com OR site:wikipedia.org", "https://science.nasa.gov/", 10},
		{"tavily", "tavily/search-include-domains.json", "site:arxiv.org", "https://arxiv.org/abs/2507.13043", 5},
		{"brave", "brave/web-python.json", "python", "https://www.python.org", 20},
		{"searxng", "searxng/python.json", "python", "https://www.python.org/", 20},
	} {
		s, _ := service(t, OK(Recorded(t, "lookup", test.file)), test.engine)
		result := Must(s.Search(t.Context(), test.query, 20))(t)
		if first := result.Results[0]; result.Count != test.count || !strings.HasPrefix(first.URL, test.firstURL) || first.Snippet == "" {
			t.Errorf("%s: %d results, the first %+v", test.file, result.Count, first)
		}
		WantNoText(t, fmt.Sprint(result.Results), "duckduckgo.com", "<b>", "<strong>", "&#x27;")
	}
	for _, file := range []string{"duckduckgo-html/challenge.html", "duckduckgo-lite/challenge.html"} {
		s, _ := service(t, OK(Recorded(t, "lookup", file)), "duckduckgo")
		_, err := s.Search(t.Context(), "padaria", 5)
		WantError(t, err, casefile.Unavailable, "blocked")
	}
}

func ExampleService_Search() {
	own := httptest.NewServer(OK(`{"results":[{"title":"Extrato","url":"https://www.in.gov.br/1"},{"title":"Other","url":"https://example.com/"}]}`))
	defer own.Close()

	options := search.Options{Providers: []string{"searxng"}, SearXNGURL: own.URL}
	web, _ := search.New(httpclient.New(httpclient.Options{}), cache.New(cache.Options{}), options)
	result, err := web.Search(context.Background(), "padaria site:gov.br", 5)
	fmt.Println(result.Count, result.Results[0].URL, err)
	// Output: 1 https://www.in.gov.br/1 <nil>
}
