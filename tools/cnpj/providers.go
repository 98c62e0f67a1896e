package cnpj

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

type (
	provider = failover.Provider[brazil.CNPJ, brazil.Company]
	answer   = failover.Answer[brazil.Company]
	// parser translates the body of a 200 reply, leaving the spelling to Company.Normalized.
	parser func(body []byte) (answer, error)
)

func newProviders(client *httpclient.Client, answers *cache.Cache, options Options) ([]provider, error) {
	if options.BaseURL != "" {
		return []provider{custom(client, options.BaseURL, options.Header)}, nil
	}
	names := slices.DeleteFunc(slices.Clone(options.Providers), func(name string) bool { return name == registryName })
	return failover.Select("CNPJ provider", names, []provider{
		openCNPJ(client), minhaReceita(client, answers), cnpja(client), brasilAPI(client), receitaWS(client), cnpjWS(client),
	})
}

// plainProvider is a service that answers at a prefix followed by the CNPJ.
func plainProvider(client *httpclient.Client, name string, perMinute int, prefix string, parse parser) provider {
	return provider{
		Source: client.Source(name, httpclient.Policy{Rate: httpclient.PerMinute(perMinute)}),
		Ask: func(ctx context.Context, send failover.Send, cnpj brazil.CNPJ) (answer, error) {
			return fetch(ctx, send, httpclient.Request{URL: prefix + string(cnpj)}, cnpj, parse)
		},
	}
}

func fetch(ctx context.Context, send failover.Send, request httpclient.Request, cnpj brazil.CNPJ, parse parser) (answer, error) {
	return failover.Exchange(ctx, send, request, func(response *httpclient.Response) (answer, error) {
		if response.Status != http.StatusOK {
			return answer{}, explainStatus(response)
		}
		found, err := parse(response.Body)
		if err != nil {
			return answer{}, err
		}
		return accept(found, cnpj)
	})
}

func explainStatus(response *httpclient.Response) error {
	var body struct{ Message httpjson.Text }
	_ = httpjson.Decode(response.Body, &body) // A reply without a message is judged by its status.
	message := strings.ToLower(string(body.Message))
	switch {
	case response.Status == http.StatusPaymentRequired && strings.Contains(message, "recently founded"):
		return &failover.Miss{Meaning: failover.Exists, Detail: "the company was founded recently and is only in the paid service"}
	case !httpjson.IsNotFound(response):
		return httpjson.Refused(response)
	case message == "not in cache":
		return &failover.Miss{Meaning: failover.Unanswered, Detail: "not in its cache"}
	}
	return &failover.Miss{Meaning: failover.Absent, Detail: "not in its data"}
}

// accept lets through only a usable record of the company that was asked for.
func accept(found answer, asked brazil.CNPJ) (answer, error) {
	answered, _, err := brazil.ParseCNPJ(string(found.Value.CNPJ))
	if err != nil {
		return answer{}, errors.New("the reply holds no company")
	}
	if answered != asked {
		return answer{}, errors.New("the reply is about another company")
	}
	found.Value.CNPJ = asked
	found.Value = found.Value.Normalized()
	if found.Value.RazaoSocial == "" {
		return answer{}, errors.New("the record is blank")
	}
	if found.Value.SituacaoCadastral == "" {
		found.Warnings = append(found.Warnings, "The source gave no known registration status, so the company cannot be taken as active.")
	}
	found.DataDate = string(brazil.ParseDate(found.DataDate))
	return found, nil
}
