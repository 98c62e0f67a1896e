package cnpj

import (
	"context"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
)

// brasilAPI forwards Minha Receita's replies unchanged, its cached 404s included.
func brasilAPI(client *httpclient.Client) provider {
	return provider{
		Source:   client.Source("brasilapi", httpclient.Policy{Rate: httpclient.PerMinute(120)}),
		Upstream: "minhareceita",
		Ask: func(ctx context.Context, send failover.Send, cnpj brazil.CNPJ) (answer, error) {
			return askInBothSpellings(ctx, send, "https://brasilapi.com.br/api/cnpj/v1/", cnpj)
		},
	}
}
