package screening

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/roster"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

var accepted = casefile.Reviewed{Review: &casefile.Review{Decision: casefile.Accepted}}

func TestAFindingIsNewsAgainWhenItGrowsOrReachesAnotherSupplier(t *testing.T) {
	const other = brazil.CNPJ("00456789000190")
	reportOf := func(cnpj brazil.CNPJ, severity string, reviewed casefile.Reviewed) *Report {
		return &Report{Rows: []Row{{CNPJ: cnpj, Findings: []Finding{{ID: "fl_1", Severity: severity, Reviewed: reviewed}}}}}
	}
	sightings := reportOf(testkit.Bakery, casefile.Medium, casefile.Reviewed{}).addSightings(nil, "2026-01-05")
	for want, report := range map[string]*Report{
		"Conhecido desde 05/01/2026": reportOf(testkit.Bakery, casefile.Low, casefile.Reviewed{}),
		"AGRAVADO":                   reportOf(testkit.Bakery, casefile.High, casefile.Reviewed{OutgrownReview: accepted.Review}),
		"NOVO":                       reportOf(other, casefile.Medium, casefile.Reviewed{}),
		"Revisado":                   reportOf(other, casefile.Medium, accepted),
	} {
		report.markFindings(sightings)
		testkit.WantEqual(t, report.Rows[0].Findings[0].Novelty(), want)
	}
}

func TestAReviewNeverMakesAnUncheckedRowLookChecked(t *testing.T) {
	findings := []Finding{{Severity: casefile.High, Reviewed: accepted}}
	for _, row := range []Row{{Status: NotChecked}, {Status: Screened, Partial: true}, {Status: Invalid, Kind: Person, Partial: true}} {
		row.Findings = findings
		_, tone := row.Outcome()
		testkit.WantEqual(t, tone, sheet.Grey)
		testkit.WantEqual(t, (&Report{}).Urgency(&row), NotFullyChecked)
	}
}

func TestAPageLeavesOutWholeFindingsAndSaysSo(t *testing.T) {
	row := Row{Findings: make([]Finding, 200)}
	row.shorten()
	testkit.WantEqual(t, len(row.Findings) < 200, true)
	testkit.WantText(t, row.Reason, "Há mais")
}

func TestEarlierRowsComeAgainWhenTheNameColumnChanges(t *testing.T) {
	j := &job{}
	replied := func(rows int, nameColumns ...string) int {
		report := &Report{Rows: make([]Row, rows), Layout: roster.Layout{NameColumns: nameColumns}}
		j.dropReported(report)
		return len(report.Rows)
	}
	testkit.WantEqual(t, []int{replied(1), replied(3), replied(6, "B"), replied(7, "B")}, []int{1, 2, 6, 1})
}
