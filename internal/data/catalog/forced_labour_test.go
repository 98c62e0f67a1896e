package catalog_test

import (
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestForcedLabourReadsEachListingPeriod(t *testing.T) {
	first := casefile.Period{Start: "2024-04-05", End: "2024-05-10"}
	for cell, want := range map[string]casefile.Record{
		"09/04/2025":                          {Start: "2025-04-09"},
		"09/04/2025 (*2)":                     {Start: "2025-04-09"},
		"05/04/2024 a 10/05/2024":             {Start: first.Start, End: first.End},
		"05/04/2024 – 10/05/2024":             {Start: first.Start, End: first.End},
		"05/04/2024 a 10/05/2024, 09/04/2025": {Start: "2025-04-09", EarlierPeriods: []casefile.Period{first}},
		"05/04/2024 a 10/05/2024, 09/04/202":  {EarlierPeriods: []casefile.Period{first}, Certainty: casefile.Probable},
		"05/04/2024 a 10/05/202":              {Start: first.Start, Certainty: casefile.Probable},
		"05/04/2024 a 31/02/2025":             {Start: first.Start, Certainty: casefile.Probable},
		"por decisão judicial":                {Certainty: casefile.Probable},
	} {
		t.Run(cell, func(t *testing.T) {
			got := bakeryIn(t, "forced_labour", Employers(Bakery, cell))[0]
			WantEqual(t, got.Name, "FAZENDA INVENTADA")
			WantEqual(t, casefile.Record{Start: got.Start, End: got.End, EarlierPeriods: got.EarlierPeriods, Certainty: got.Certainty}, want)
		})
	}
}

func TestForcedLabourCutAnywhereInItsLastRowIsRefused(t *testing.T) {
	const start = "ID;Empregador;CNPJ/CPF;Inclusão no Cadastro de Empregadores\n1;OUTRA;K7.M2P.9X4/0003-04;01/01/2024\n"
	const last = "2;FAZENDA;11.222.333/0001-81;05/04/2024 a 10/05/2024, 06/10/2025"
	for length := 1; length <= len(last); length++ {
		list, _ := published(t, "forced_labour", start+last[:length])
		// A row that ends with a whole date and is in force clears nobody, whether or not it was cut.
		inForce := strings.HasSuffix(strings.TrimSpace(last[:length]), ";05/04/2024") || length == len(last)
		if list.Searchable() != inForce {
			t.Errorf("a file that ends in %q: searchable is %v", last[:length], list.Searchable())
		}
	}
}

func TestAListingPeriodThatLostItsEndIsOnlyProbable(t *testing.T) {
	others := strings.Repeat("2;OUTRA;"+string(stranger)+";01/01/2024\n", 30)
	WantEqual(t, bakeryIn(t, "forced_labour", Employers(Bakery, "05/04/2020 a")+others)[0].Certainty, casefile.Probable)
}
