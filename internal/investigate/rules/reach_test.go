package rules

import (
	"fmt"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestTheWidestSanctionIsNamedFirst(t *testing.T) {
	widest := casefile.Record{Type: "Proibição de contratar", Start: "2019-01-01", LegalBasis: "LEI 8429 - ART. 12", Scope: "Todas as Esferas em todos os Poderes"}
	for _, basis := range []string{"LEI 8666 - ART. 87, III", "LEI 13303 - ART. 83, III", ""} {
		records := []casefile.Record{widest}
		for year := 2023; year < 2026; year++ {
			records = append(records, casefile.Record{Type: "Suspensão", Start: brazil.Date(fmt.Sprint(year, "-01-01")), LegalBasis: basis, Scope: "No órgão sancionador"})
		}
		WantText(t, Flags(bakeryFacts().with("ceis", records...))[0].Text, "Consta sanção no CEIS. Proibição de contratar; desde 01/01/2019")
	}
}

func TestALawIsKnownByItsWholeNumberAndKind(t *testing.T) {
	for basis, want := range map[string][]string{
		"LEI 8443 - ART. 46":                       {"8443"},
		"Lei 8.443, art. 46":                       {"8443"},
		"Lei Federal nº 8.666/93; LEI 10520 - ART": {"8666", "10520"},
		"LEI 18443 - ART. 1":                       {"18443"},
		"DECRETO 48443":                            nil,
		"DECRETO 8443 - ART. 1":                    nil,
		"DECRETO-LEI 8443":                         nil,
		"LEI COMPLEMENTAR 8443":                    nil,
		"LEI ESTADUAL 8443":                        nil,
		"LEI 8443 (BA) - ART. 186, III":            nil,
	} {
		WantEqual(t, federalLaws(basis), want)
	}
	got, _ := reachOf(casefile.Record{Type: "Suspensão", LegalBasis: "DECRETO 48443"})
	WantEqual(t, got, unknownReach)
}
