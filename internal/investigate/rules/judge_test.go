package rules

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestASanctionIsInForceFromItsFirstDayToItsLast(t *testing.T) {
	for on, want := range map[brazil.Date]bool{"2025-01-09": false, "2025-01-10": true, "2027-01-10": true, "2027-01-11": false} {
		WantEqual(t, InForce(Judge(catalog.Find("ceis"), []casefile.Record{suspension}, on)[0]), want)
	}
}

func TestASanctionThatStartsAfterItEndsIsNeverCertain(t *testing.T) {
	for _, period := range []casefile.Period{{Start: "2030-01-01", End: "2025-01-01"}, {Start: "2025-03-01", End: "2025-01-01"}} {
		flags := Flags(bakeryFacts().with("ceis", casefile.Record{Start: period.Start, End: period.End}))
		Parse(t, JSON(flags)).Want(t, "*.certainty", `["probable"]`)
	}
}

func TestTheCertificatesRegistersRaiseTheirListsFlags(t *testing.T) {
	for register, want := range map[string]string{
		catalog.RegisterCEIS: "debarred:high ", catalog.RegisterCNEP: "anticorruption_penalty:high ", catalog.RegisterUnfit: "tcu_debarred:high ",
		catalog.RegisterCNIA: "", "CEPIM": "",
	} {
		WantEqual(t, raised(bakeryFacts().with("tcu", casefile.Record{List: register})), want)
	}
}
