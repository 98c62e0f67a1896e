package catalog_test

import (
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const ana = "123456ANAINVENTADA"

func TestAnOfficeHasAGracePeriodUnlessItHasNoEnd(t *testing.T) {
	const person = "***.123.456-**;Ana Inventáda;"
	list, _ := published(t, "pep", Offices(person+"01/01/2017;31/12/2020;31/12/2025", person+"01/01/2021;29/02/2024;Não informada", person+"01/01/2025;Não informada;"))
	recordsOf(t, list, ana).Want(t, "*.graceEnd", `["2025-12-31","2029-03-01",null]`, "2.end", "", "2.certainty", "", "0.type", "VEREADOR")
}

func TestThePEPFileIsLookedForInThisMonthAndThreeBefore(t *testing.T) {
	month := source.MonthEnd(brazil.DateOf(time.Now()))
	for range 3 {
		month = source.MonthStart(month).AddDays(-1)
	}
	stamp := brazil.Digits(string(month))[:6]
	s := newInstallation(t)
	s.Route(CGU+"pep/", Reply(403, "<?xml version=\"1.0\"?><Error><Code>AccessDenied</Code></Error>"))
	s.Route(CGU+"pep/"+stamp, OK(Zip(stamp+"_PEP.csv", Windows1252(Offices("***.123.456-**;ANA INVENTADA;01/01/2021;;")))))
	list := Must(s.update("pep"))(t)
	WantEqual(t, []any{list.Edition.DataDate, len(s.Requests(CGU)), codes(list.Gaps) == nil, list.Warning != ""}, []any{month, 4, true, month.AddDays(62) < brazil.DateOf(time.Now())})
	WantEqual(t, len(s.Requests(CGU)[0].Target), len(CGU+"pep/"+stamp))
}

func TestRecordedPEP(t *testing.T) {
	recordsOf(t, imported(t, "pep", "cgu/PEP_rebuilt.csv"), "262728VANIAINVENTADADALUZ").Want(t,
		"0.type", "VEREADOR", "0.authority", "MUN. DE EXEMPLO-RN", "0.start", "2017-01-01", "0.end", "2020-12-31", "0.graceEnd", "2025-12-31")
}
