package catalog_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestCNEPReadsAFineUnlessItIsZero(t *testing.T) {
	text := Sanctions("cnep", Sanction{Document: Bakery, Name: "PADARIA", Category: "Multa", Start: "01/01/2024"})
	WantEqual(t, bakeryIn(t, "cnep", text)[0].Amount, "1000.00")
	WantEqual(t, bakeryIn(t, "cnep", strings.ReplaceAll(text, "1000,00", "0,00"))[0].Amount, "")
}

func TestALongCNEPNeedsNoEndDate(t *testing.T) {
	text := Sanctions("cnep", slices.Repeat([]Sanction{{Document: Bakery, Name: "PADARIA", Start: "01/01/2020"}}, 150)...)
	WantEqual(t, len(bakeryIn(t, "cnep", strings.ReplaceAll(text, "01/01/2999", ""))), 150)
}
