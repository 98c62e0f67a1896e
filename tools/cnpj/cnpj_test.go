package cnpj_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/cnpj"
)

const lettered = "A1B2C3D4000193"

var (
	hosts = map[string]string{
		"opencnpj": "api.opencnpj.org/", "minhareceita": "minhareceita.org/", "brasilapi": "brasilapi.com.br/api/cnpj/v1/",
		"cnpja": "open.cnpja.com/office/", "receitaws": "receitaws.com.br/v1/cnpj/", "cnpjws": "publica.cnpj.ws/cnpj/",
	}
	notFound = Reply(404, `{"message":"não encontrado"}`)
	bakery   = OK(OpenCNPJ(Company(Bakery, "PADARIA EXEMPLO LTDA"), ""))
)

type routes map[string]http.HandlerFunc

func service(t testing.TB, options cnpj.Options, handlers routes) (*cnpj.Service, *Mirror) {
	t.Helper()
	mirror := NewMirror(t)
	for name, handler := range handlers {
		mirror.Route(hosts[name], handler)
	}
	client := httpclient.New(mirror.Options("opencnpj", "minhareceita", "brasilapi", "cnpja"))
	return Must(cnpj.New(client, cache.New(cache.Options{}), options))(t), mirror
}

// echo answers as Minha Receita, about whichever company was asked for.
func echo(w http.ResponseWriter, r *http.Request) {
	OK(MinhaReceita(r.URL.Path[strings.LastIndex(r.URL.Path, "/")+1:], "EXEMPLO"))(w, r)
}

func nth(i int) string { return string(brazil.UsualHeadOffice(fmt.Sprintf("7%07d", i))) }

func TestAFaultyFirstProviderIsPassedOverAndThenNotAskedAtAll(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{
		"hang": Hang, "500": Reply(500, ""), "plain 429": Reply(429, "Too Many Requests", "Retry-After", "600"),
		"challenge": Reply(403, "<html>Just a moment...</html>"), "page as 200": OK("<html></html>"), "page as 404": Reply(404, "<html></html>"),
		"blank": OK(""), "null": OK("null"), "empty object": OK("{}"), "list": OK("[]"), "cut short": OK(`{"cnpj":"7`), "another company": bakery,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, mirror := service(t, cnpj.Options{}, routes{"opencnpj": fault, "minhareceita": echo})
			for i := range 10 {
				result := Must(s.Lookup(t.Context(), nth(i)))(t)
				WantEqual(t, result.Source+" "+string(result.CNPJ), "minhareceita "+nth(i))
			}
			// The fifth failure is counted a moment after the winner returns, so a sixth may slip in.
			if asked := len(mirror.Requests(hosts["opencnpj"])); asked > 6 {
				t.Errorf("the faulty provider was asked %d times", asked)
			}
		})
	}
}

func TestASlowProviderStillAnswersWhenItIsTheLastOneLeft(t *testing.T) {
	t.Parallel()
	s, mirror := service(t, cnpj.Options{Providers: []string{"opencnpj", "minhareceita"}}, routes{"opencnpj": Hang, "minhareceita": echo})
	for i := range 6 {
		Must(s.Lookup(t.Context(), nth(i)))(t)
	}
	mirror.Route(hosts["opencnpj"], bakery)
	mirror.Route(hosts["minhareceita"], OK("rubbish"))
	WantEqual(t, Must(s.Lookup(t.Context(), Bakery))(t).Source, "opencnpj")
}

func TestAProviderWithoutBudgetIsSkipped(t *testing.T) {
	mirror := NewMirror(t)
	mirror.Route(hosts["opencnpj"], bakery)
	mirror.Route(hosts["minhareceita"], echo)
	options := mirror.Options()
	options.Rates["opencnpj"], options.Rates["minhareceita"] = httpclient.PerMinute(1), httpclient.PerMinute(1)
	s := Must(cnpj.New(httpclient.New(options), cache.New(cache.Options{}), cnpj.Options{Providers: []string{"opencnpj", "minhareceita"}}))(t)
	WantEqual(t, Must(s.Lookup(t.Context(), Bakery))(t).Source, "opencnpj")
	WantEqual(t, Must(s.Lookup(t.Context(), lettered))(t).Source, "minhareceita")
	_, err := s.Lookup(t.Context(), nth(1))
	WantError(t, err, casefile.RateLimited, "budget", "retry in")
	WantEqual(t, len(mirror.Requests("")), 2)
}

func TestAbsenceNeedsIndependentWitnesses(t *testing.T) {
	down := OK("rubbish")
	rejected := OK(`{"status":"ERROR","message":"CNPJ rejeitado pela Receita Federal"}`)
	for name, test := range map[string]struct {
		handlers routes
		want     casefile.Code
	}{
		"two independent":         {routes{"opencnpj": notFound, "minhareceita": notFound, "cnpja": down}, casefile.NotFound},
		"the first hangs":         {routes{"opencnpj": Hang, "minhareceita": notFound, "cnpja": notFound}, casefile.NotFound},
		"the only one configured": {routes{"opencnpj": notFound}, casefile.NotFound},
		"one, the other down":     {routes{"opencnpj": notFound, "minhareceita": down}, casefile.Unavailable},
		"one and its forwarder":   {routes{"opencnpj": down, "minhareceita": notFound, "brasilapi": notFound}, casefile.Unavailable},
		"one and a rejection":     {routes{"opencnpj": notFound, "receitaws": rejected, "cnpja": down}, casefile.Unavailable},
		"not in a cache":          {routes{"receitaws": Reply(404, `{"status":"ERROR","message":"not in cache"}`)}, casefile.Unavailable},
		"known to be new": {routes{
			"opencnpj": notFound, "minhareceita": notFound, "cnpja": Reply(402, `{"message":"recently founded offices only available in commercial api"}`),
		}, casefile.Unavailable},
		"a slow third has it": {routes{"opencnpj": notFound, "minhareceita": notFound, "brasilapi": func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(1500 * time.Millisecond)
			echo(w, r)
		}}, ""},
		"a third has it":    {routes{"opencnpj": notFound, "minhareceita": notFound, "brasilapi": echo}, ""},
		"after a rejection": {routes{"receitaws": rejected, "minhareceita": echo}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var options cnpj.Options
			for _, provider := range []string{"receitaws", "opencnpj", "minhareceita", "cnpja", "brasilapi"} {
				if test.handlers[provider] != nil {
					options.Providers = append(options.Providers, provider)
				}
			}
			s, _ := service(t, options, test.handlers)
			if _, err := s.Lookup(t.Context(), lettered); casefile.CodeOf(err) != test.want {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}

func TestAnAbsenceIsDatedHedgedAndNotCached(t *testing.T) {
	s, mirror := service(t, cnpj.Options{}, routes{"opencnpj": notFound, "minhareceita": notFound, "cnpja": notFound, "brasilapi": notFound})
	mirror.Route("minhareceita.org/updated", OK(`{"message":"2026-11"}`))
	_, err := s.Lookup(t.Context(), lettered)
	WantError(t, err, casefile.NotFound, "extract of 2026-11", "new company may be missing")
	WantNoText(t, err.Error(), "does not exist")

	mirror.Route("minhareceita.org/A1.B2C.3D4%2F0001-93", OK(MinhaReceita(lettered, "NOVA LTDA")))
	result := Must(s.Lookup(t.Context(), strings.ToLower(lettered)))(t)
	WantEqual(t, result.Source+" "+result.DataDate, "minhareceita 2026-11")
	WantEqual(t, mirror.Requests(hosts["opencnpj"])[1].Target, hosts["opencnpj"]+lettered)
}

func TestAnExpiredCopyAnswersThroughAnyOutage(t *testing.T) {
	for _, outage := range []http.HandlerFunc{OK("rubbish"), notFound} {
		s, mirror := service(t, cnpj.Options{Providers: []string{"opencnpj"}, TTL: -1}, routes{"opencnpj": InTurn(bakery, outage)})
		fresh, stale := Must(s.Lookup(t.Context(), Bakery))(t), Must(s.Lookup(t.Context(), Bakery))(t)
		if fresh.Stale || !stale.Stale || !stale.FetchedAt.Equal(fresh.FetchedAt) || len(mirror.Requests("")) != 2 {
			t.Errorf("%+v then %+v", fresh.Provenance, stale.Provenance)
		}
		WantText(t, stale.Warnings[0], "expired copy")
	}
}

func TestEverySpellingSharesOneFetch(t *testing.T) {
	s, mirror := service(t, cnpj.Options{}, routes{"opencnpj": bakery})
	var calls sync.WaitGroup
	for i := range 20 {
		calls.Go(func() {
			if _, err := s.Lookup(t.Context(), []string{Bakery, "11.222.333/0001-81"}[i%2]); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	WantEqual(t, len(mirror.Requests("")), 1)
}

func TestBadInputAsksNoSource(t *testing.T) {
	s, mirror := service(t, cnpj.Options{}, nil)
	for _, input := range []string{"A1B2C3D4000115", "11.222.xyz333/0001-81", "00.000.000/0000-00", "00000000191", "4,50002E+13", "11222333", "../info"} {
		_, err := s.Lookup(t.Context(), input)
		WantError(t, err, casefile.InvalidInput)
	}
	WantEqual(t, len(mirror.Requests("")), 0)
}

func TestAnOldRecordShowsItsDateApartFromTheFetch(t *testing.T) {
	christmas := func() time.Time { return time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC) }
	for updated, warnings := range map[string]int{"2026-09-14": 1, "2026-11-01": 0} {
		s, _ := service(t, cnpj.Options{Now: christmas}, routes{"opencnpj": OK(OpenCNPJ(Company(Bakery, "X"), updated+"T21:47:27Z"))})
		result := Must(s.Lookup(t.Context(), Bakery))(t)
		if result.DataDate != updated || result.FetchedAt.IsZero() || len(result.Warnings) != warnings {
			t.Errorf("%+v %v", result.Provenance, result.Warnings)
		}
	}
}

func TestASoleTraderIsAPerson(t *testing.T) {
	trader := Company(Bakery, "JOSE INVENTADO 12345678909")
	trader.NaturezaJuridica, trader.QSA = brazil.Coded{Codigo: "2135"}, nil
	contacts := []string{"RUA DAS AMOSTRAS", "1130004321", "contato@"}
	for _, show := range []bool{false, true} {
		s, _ := service(t, cnpj.Options{ShowContacts: show}, routes{"opencnpj": OK(OpenCNPJ(trader, ""))})
		reply := JSON(Must(s.Lookup(t.Context(), Bakery))(t))
		WantText(t, reply, "JOSE INVENTADO ***456789**", "SAO PAULO")
		if show {
			WantText(t, reply, contacts...)
		} else {
			WantNoText(t, reply, contacts...)
			WantText(t, reply, "DADOSBR_SHOW_CONTACTS")
		}
	}
}

func ExampleService_Lookup() {
	own := httptest.NewServer(bakery)
	defer own.Close()

	// Without BaseURL, the public providers are asked.
	companies, _ := cnpj.New(httpclient.New(httpclient.Options{}), cache.New(cache.Options{}), cnpj.Options{BaseURL: own.URL})
	company, err := companies.Lookup(context.Background(), "11.222.333/0001-81")
	fmt.Println(company.RazaoSocial, company.SituacaoCadastral, err)
	// Output: PADARIA EXEMPLO LTDA ATIVA <nil>
}
