package cnpj

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

// custom is the user's own service, which speaks like one of the known ones.
func custom(client *httpclient.Client, base string, header http.Header) provider {
	return provider{
		Source: client.Source("custom", httpclient.Policy{}),
		Ask: func(ctx context.Context, send failover.Send, cnpj brazil.CNPJ) (answer, error) {
			return fetch(ctx, send, httpclient.Request{URL: failover.Append(base, string(cnpj)), Header: header}, cnpj, parseByShape)
		},
	}
}

func parseByShape(body []byte) (answer, error) {
	var members map[string]json.RawMessage
	if err := httpjson.Decode(body, &members); err != nil {
		return answer{}, err
	}
	has := func(name string) bool { return members[name] != nil }
	switch {
	case has("estabelecimento"):
		return parseCNPJWS(body)
	case has("taxId"):
		return parseCNPJa(body)
	case has("cnae_fiscal"), has("descricao_situacao_cadastral"):
		return parseMinhaReceita(body)
	case has("razao_social"):
		return parseOpenCNPJ(body)
	case has("status"):
		return parseReceitaWS(body)
	}
	return answer{}, httpjson.ErrUnknownShape
}
