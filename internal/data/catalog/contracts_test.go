package catalog_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// The replies of PNCP here are synthetic: no real one was available.
func pncpContract(supplier brazil.Company, description string) string {
	return pncpItem(Args{"fornecedor_ni": supplier.CNPJ, "description": description, "valor_global": 10.5, "item_url": "/contratos/1"})
}

func pncpItem(item Args) string { return JSON(Args{"total": 1, "items": []Args{item}}) }

func portalContract(supplier brazil.Company, object string) string {
	return JSON([]Args{{"fornecedor": Args{"cnpjFormatado": supplier.CNPJ.Formatted()}, "objeto": "Objeto: " + object}})
}

func TestPNCPKeepsOnlyTheContractsThatTheCompanySupplies(t *testing.T) {
	for reply, want := range map[string][]any{
		pncpContract(bakery, "Pão"):                                     {"records.0.amount", "10.50", "records.0.url", "https://pncp.gov.br/app/contratos/1"},
		pncpItem(Args{"fornecedor_ni": stranger, "orgao_cnpj": Bakery}): {"status", "none"},
		pncpItem(Args{"fornecedor_ni": "", "orgao_cnpj": stranger}):     {"status", "found", "records.0.certainty", "probable"},
	} {
		inquire(t, "contracts", OK(reply)).shown().Want(t, want...)
	}
}

func TestPNCPIsAskedAgainThroughASpellOfResets(t *testing.T) {
	t.Parallel()
	i := inquire(t, "contracts", InTurn(Drop, Drop, Drop, Drop, OK(pncpContract(bakery, "Pão"))))
	i.shown().Want(t, "status", "found")
}

func TestThePortalIsAskedWithAKey(t *testing.T) {
	for reply, want := range map[string][]any{
		portalContract(bakery, "Pão"):      {"source", "transparencia", "records.0.text", "Pão"},
		`[]`:                               {"status", "none"},
		`{"Erro na API":"Chave inválida"}`: {"status", "not_checked"},
	} {
		i := inquire(t, "contracts", OK(reply))
		i.key = "the-key"
		i.shown().Want(t, want...)
		WantEqual(t, i.Requests("")[0].Header.Get("Chave-Api-Dados"), "the-key")
	}
}
