package cep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

type (
	provider = failover.Provider[brazil.CEP, brazil.Address]
	answer   = failover.Answer[brazil.Address]
)

const viaCEPURL = "https://viacep.com.br/ws/"

// service is all that tells one CEP provider from another, since one reader takes
// every shape of reply.
type service struct {
	name           string
	perMinute      int
	prefix, suffix string
	header         http.Header
	// notFound is what its 404 means.
	notFound failover.Meaning
}

func newProviders(client *httpclient.Client, options Options) ([]provider, error) {
	if options.BaseURL != "" {
		return []provider{service{name: "custom", prefix: options.BaseURL, header: options.Header}.provider(client)}, nil
	}
	names := options.Providers
	if len(names) == 0 {
		names = []string{"opencep", "viacep", "brasilapi"}
	}
	return failover.Select("CEP provider", names, []provider{
		service{name: "opencep", perMinute: 600, prefix: "https://opencep.com/v1/"}.provider(client),
		service{name: "viacep", perMinute: 120, prefix: viaCEPURL, suffix: "/json/"}.provider(client),
		// BrasilAPI asks the other two, and answers 404 also when they are down.
		service{name: "brasilapi", perMinute: 120, prefix: "https://brasilapi.com.br/api/cep/v1/", notFound: failover.Unconfirmed}.provider(client),
	})
}

func (s service) provider(client *httpclient.Client) provider {
	return provider{
		Source: client.Source(s.name, httpclient.Policy{Rate: httpclient.PerMinute(s.perMinute)}),
		Ask: func(ctx context.Context, send failover.Send, cep brazil.CEP) (answer, error) {
			request := httpclient.Request{URL: failover.Append(s.prefix, string(cep)) + s.suffix, Header: s.header}
			return failover.Exchange(ctx, send, request, func(response *httpclient.Response) (answer, error) {
				return s.read(response, cep)
			})
		},
	}
}

func (s service) read(response *httpclient.Response, asked brazil.CEP) (answer, error) {
	miss := &failover.Miss{Meaning: s.notFound, Detail: "not in its data"}
	if httpjson.IsNotFound(response) {
		return answer{}, miss
	}
	var reply addressReply
	if err := httpjson.DecodeOK(response, &reply); err != nil {
		return answer{}, err
	}
	address := reply.address()
	switch {
	case reply.Erro == "true":
		return answer{}, miss
	case address.CEP == "" || address.Municipio == "" || address.UF == "":
		return answer{}, errors.New("the reply holds no address")
	case address.CEP != asked:
		return answer{}, errors.New("the reply is about another CEP")
	}
	return answer{Value: address}, nil
}

// addressReply has the Portuguese names of ViaCEP and OpenCEP, and the English ones of
// BrasilAPI and AwesomeAPI.
type addressReply struct {
	// Erro is ViaCEP's "not found", sent with status 200 as true or as "true".
	Erro                                                 httpjson.Text
	CEP                                                  httpjson.Text
	Logradouro, Complemento, Bairro, Localidade, UF      string
	Street, Address, Neighborhood, District, City, State string
	IBGE                                                 json.RawMessage
	CityIBGE                                             httpjson.Text `json:"city_ibge"`
}

func (r addressReply) address() brazil.Address {
	var ibge struct{ City httpjson.Text }
	if json.Unmarshal(r.IBGE, &ibge.City) != nil {
		_ = json.Unmarshal(r.IBGE, &ibge) // BrasilAPI's is an object; any other shape leaves it unknown.
	}
	return brazil.Address{
		CEP: brazil.CEP(r.CEP), Logradouro: cmp.Or(r.Logradouro, r.Street, r.Address), Complemento: r.Complemento,
		Bairro: cmp.Or(r.Bairro, r.Neighborhood, r.District), Municipio: cmp.Or(r.Localidade, r.City),
		UF: cmp.Or(r.UF, r.State), IBGE: string(cmp.Or(ibge.City, r.CityIBGE)),
	}.Normalized()
}
