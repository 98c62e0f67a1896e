package cep_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/cep"
)

const wholeTown = `{"cep":"99999-998","logradouro":"","bairro":"","localidade":"Vila Exemplo","uf":"RS","ibge":"4399999"}`

func service(t *testing.T, openCEP, viaCEP, brasilAPI http.HandlerFunc, providers ...string) (*cep.Service, *Mirror) {
	t.Helper()
	mirror := NewMirror(t)
	mirror.Route("opencep.com/v1/", openCEP)
	mirror.Route("viacep.com.br/ws/", viaCEP)
	mirror.Route("brasilapi.com.br/api/cep/v1/", brasilAPI)
	return Must(cep.New(httpclient.New(mirror.Options()), cache.New(cache.Options{}), cep.Options{Providers: providers}))(t), mirror
}

func TestOutcomes(t *testing.T) {
	missing, down := Reply(404, `{"error":true}`), OK("{}")
	english := OK(`{"cep":"99999998","state":"RS","city":"Vila Exemplo","street":null,"ibge":{"city":"4399999","state":"43"}}`)
	for name, test := range map[string]struct {
		openCEP, viaCEP, brasilAPI http.HandlerFunc
		want                       casefile.Code
	}{
		"a stale 404":                   {missing, OK(wholeTown), down, ""},
		"another CEP, then a hang":      {OK(`{"cep":"01001-000","localidade":"X","uf":"SP"}`), Hang, english, ""},
		"erro as text":                  {missing, OK(`{"erro":"true"}`), down, casefile.NotFound},
		"erro as a boolean":             {missing, OK(`{"erro":true}`), down, casefile.NotFound},
		"BrasilAPI's 404 is no witness": {down, OK(`{"erro":true}`), missing, casefile.Unavailable},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := service(t, test.openCEP, test.viaCEP, test.brasilAPI)
			result, err := s.Lookup(t.Context(), "99999-998")
			WantEqual(t, casefile.CodeOf(err), test.want)
			if err == nil {
				WantEqual(t, JSON(result.Address), `{"cep":"99999998","municipio":"Vila Exemplo","uf":"RS","ibge":"4399999"}`)
			}
		})
	}
}

func TestSearchByStreet(t *testing.T) {
	s, mirror := service(t, nil, InTurn(OK("["+wholeTown+"]"), OK("[]"), OK(`{"erro":true}`)), nil)
	WantEqual(t, Must(s.Search(t.Context(), "rs", "Vila Exemplo", "../Praça 1/2?x#"))(t).Count, 1)
	WantEqual(t, mirror.Requests("")[0].Target, "viacep.com.br/ws/RS/Vila%20Exemplo/..%20Pra%C3%A7a%201%202%3Fx%23/json/")
	WantEqual(t, JSON(Must(s.Search(t.Context(), "RS", "Vila Exemplo", "Nenhuma"))(t).Results), "[]")
	_, err := s.Search(t.Context(), "RS", "Vila Exemplo", "Outra")
	WantError(t, err, casefile.Unavailable)

	_, err = s.Search(t.Context(), "XX", "Vila Exemplo", "Outra")
	WantError(t, err, casefile.InvalidInput, "two-letter")
	_, err = s.Search(t.Context(), "RS", "Vila Exemplo", "...")
	WantError(t, err, casefile.InvalidInput, "logradouro")
	WantEqual(t, len(mirror.Requests("")), 3)

	s, _ = service(t, nil, nil, nil, "opencep")
	_, err = s.Search(t.Context(), "RS", "Vila Exemplo", "Outra")
	WantError(t, err, casefile.NotConfigured, "viacep")
}

func TestRecordings(t *testing.T) {
	for _, test := range []struct{ provider, file, cep, want string }{
		{"opencep", "opencep/37539050.json", "37539050", "Avenida Embaixador Bilac Pinto, São Roque, Santa Rita do Sapucaí/MG, 37539-050"},
		{"opencep", "opencep/63708004.json", "63708004", "Rua B, (Lot Porto Seguro II), José Rosa, Crateús/CE, 63708-004"},
		{"viacep", "viacep/01001000.json", "1001000", "Praça da Sé, lado ímpar, Sé, São Paulo/SP, 01001-000"},
		{"brasilapi", "brasilapi-cep/v1-64001100.json", "64001100", "Praça Pedro II, Centro, Teresina/PI, 64001-100"},
		{"brasilapi", "brasilapi-cep/v2-80060000.json", "80060000", "Rua XV de Novembro, Centro, Curitiba/PR, 80060-000"},
	} {
		reply := OK(Recorded(t, "lookup", test.file))
		s, _ := service(t, reply, reply, reply, test.provider)
		WantEqual(t, Must(s.Lookup(t.Context(), test.cep))(t).String(), test.want)
	}
	for _, file := range []string{"viacep/not-found-bool.json", "viacep/not-found-string.json"} {
		s, _ := service(t, Reply(404, Recorded(t, "lookup", "opencep/not-found.json")), OK(Recorded(t, "lookup", file)),
			Reply(404, Recorded(t, "lookup", "brasilapi-cep/v1-not-found.json")))
		_, err := s.Lookup(t.Context(), "99999998")
		WantError(t, err, casefile.NotFound)
	}
	s, _ := service(t, nil, OK(Recorded(t, "lookup", "viacep/search-sp-praca-da-se.json")), nil)
	WantEqual(t, Must(s.Search(t.Context(), "SP", "São Paulo", "Praça da Sé"))(t).Count, 5)
}

func ExampleService_Lookup() {
	own := httptest.NewServer(OK(wholeTown))
	defer own.Close()

	// Without BaseURL, the public providers are asked.
	addresses, _ := cep.New(httpclient.New(httpclient.Options{}), cache.New(cache.Options{}), cep.Options{BaseURL: own.URL})
	address, err := addresses.Lookup(context.Background(), "99999-998")
	fmt.Println(address.Municipio, address.UF, err)
	// Output: Vila Exemplo RS <nil>
}
