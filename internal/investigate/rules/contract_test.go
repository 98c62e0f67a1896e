package rules

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func sized(size string, mei bool, value brazil.Money) *Facts {
	f := bakeryFacts()
	f.Company.Porte, f.Company.OpcaoMEI, f.Company.CapitalSocial, f.ContractValue = size, &mei, "0.00", value
	return f
}

func TestAContractIsTooBigPastTheYearlyLimitOfItsSize(t *testing.T) {
	const low, medium = "too_big_for_size:low ", "too_big_for_size:medium "
	for want, cases := range map[string][]*Facts{
		"": {
			sized(brazil.MicroEmpresa, true, "81000.00"), sized(brazil.MicroEmpresa, false, "360000.00"),
			sized(brazil.PequenoPorte, false, "4800000.00"), sized(brazil.DemaisPortes, false, "9000000.00"),
		},
		low:    {sized(brazil.MicroEmpresa, true, "81000.01"), sized("", true, "900000.00"), sized(brazil.MicroEmpresa, false, "360000.01")},
		medium: {sized(brazil.PequenoPorte, false, "4800000.01"), sized(brazil.MicroEmpresa, true, "4800000.01")},
	} {
		for _, f := range cases {
			WantEqual(t, raised(f), want)
		}
	}
	earlier := sized(brazil.MicroEmpresa, true, "70000.00")
	earlier.Day = "2017-12-31"
	WantEqual(t, raised(earlier), low)
}

func TestTheYearsPublicContractsAddUp(t *testing.T) {
	january := day[:len("2006")] + "-01-01"
	contracts := []casefile.Record{
		{Date: january, Amount: "4800000.00"}, {Date: january.AddDays(-1), Amount: "1.00"}, {Date: day.AddDays(1), Amount: "1.00"},
		{Date: day, Amount: "1.00", Certainty: casefile.Probable},
	}
	WantEqual(t, raised(sized(brazil.PequenoPorte, false, "").with("contracts", contracts...)), "")
	contracts[3].Certainty = ""
	WantEqual(t, raised(sized(brazil.PequenoPorte, false, "").with("contracts", contracts...)), "too_big_for_size:medium ")
}

func TestADebarmentIsANoteForAYearAfterItEnds(t *testing.T) {
	yearAgo := source.AddYears(day, -1)
	for end, want := range map[brazil.Date]string{
		day: "debarred:high ", day.AddDays(-1): "recently_debarred:note ", yearAgo: "recently_debarred:note ", yearAgo.AddDays(-1): "",
	} {
		record := casefile.Record{Type: "Suspensão", Start: "2015-01-01", End: end}
		onCertificate := casefile.Record{List: "CEIS", Type: "Suspensão", End: end}
		WantEqual(t, raised(bakeryFacts().with("ceis", record).with("tcu", onCertificate)), want)
	}
}
