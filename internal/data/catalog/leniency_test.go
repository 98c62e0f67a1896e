package catalog_test

import (
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestLeniencyReadsAnAgreement(t *testing.T) {
	WantEqual(t, bakeryIn(t, "leniency", Leniency(Bakery)), []casefile.Record{{
		CNPJ: Bakery, Name: "ACORDANTE INVENTADA", Type: "Acordo de leniência", Status: "Em execução", Start: "2020-02-01",
	}})
}

func TestLeniencyMayNameManyForeignCompanies(t *testing.T) {
	own := strings.SplitAfter(Leniency(Bakery), "\n")[1]
	foreign := strings.Replace(own, Bakery, "", 1)
	WantEqual(t, len(bakeryIn(t, "leniency", Leniency(Bakery)+strings.Repeat(own+own+foreign, 10))), 21)
}
