package source_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestAMonthInANameDatesOnlyAListByMonth(t *testing.T) {
	for name, want := range map[string][2]brazil.Date{
		"202402_PEP.csv": {"", "2024-02-29"}, "20261224_CEIS.zip": {"2026-12-24", "2026-12-24"}, "SIDA_2020.csv": {},
		"2026-09-30 arquivo_lai_SIDA_1_202608.csv": {"2026-09-30", "2026-08-31"},
	} {
		WantEqual(t, [2]brazil.Date{source.Daily().DateInName(name), source.Monthly().DateInName(name)}, want)
	}
}
