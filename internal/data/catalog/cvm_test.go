package catalog_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestCVMReadsAnIssuerDespiteBareQuotes(t *testing.T) {
	WantEqual(t, bakeryIn(t, "cvm", Issuers(Bakery, "ATIVO", "EM RECUPERAÇÃO JUDICIAL")), []casefile.Record{{
		CNPJ: Bakery, Name: "ABERTA INVENTADA S.A.", Type: "EM RECUPERAÇÃO JUDICIAL", Status: "ATIVO", Authority: "Comissão de Valores Mobiliários",
	}})
}
