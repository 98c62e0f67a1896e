package catalog_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestTheWebCheckKeepsAPageOnlyForTheWholeName(t *testing.T) {
	for text, want := range map[string][]any{
		"Multa à Sól-Mar.":                {"records.*.certainty", `["probable"]`},
		"sol mar":                         {"records.*.certainty", `["probable"]`},
		"CNPJ " + bakery.CNPJ.Formatted(): {"records.0.cnpj", Bakery, "records.0.certainty", ""},
		"Girassol Mar":                    {"status", "not_checked"},
		"Sol Marinho":                     {"status", "not_checked"},
		"Solmar":                          {"status", "not_checked"},
		"Sol e Mar":                       {"status", "not_checked"},
	} {
		i := inquire(t, "web", OK(DuckDuckGo("Notícia", "https://jornal.example/1", text)))
		i.company.RazaoSocial = "SOL MAR"
		i.shown().Want(t, want...)
	}
}

func TestABlockedSearchEngineIsARefusalWithItsWayOut(t *testing.T) {
	i := inquire(t, "web", Reply(202, "<html></html>"))
	gaps := i.ask().Gaps
	WantEqual(t, codes(gaps), []casefile.GapCode{casefile.GapRefused})
	WantText(t, gaps[0].Text, "DADOSBR_SEARCH_PROVIDERS=tavily")
	WantEqual(t, len(i.Requests("")), 1)
}
