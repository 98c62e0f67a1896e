package catalog_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestCEPIMReadsAnImpedimentWithNoPeriod(t *testing.T) {
	WantEqual(t, bakeryIn(t, "cepim", CEPIM(Bakery)), []casefile.Record{{
		CNPJ: Bakery, Name: "ENTIDADE INVENTADA", Type: "NAO PRESTOU CONTAS", Authority: "Ministério Inventado", Process: "42",
	}})
}
