package dossier_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/screening"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func (o *office) review(flag string, until brazil.Date) {
	o.t.Helper()
	book := &reviews.Book{Store: o.store, Now: o.clock}
	Must(book.Record(o.t.Context(), reviews.Request{Flag: flag, Decision: casefile.Accepted, Note: "Conferido", Until: string(until)}, "Bia"))(o.t)
}

func TestMonthsOfOneList(t *testing.T) {
	closed, clean := Company(numbered(1), "FECHADA LTDA"), Company(numbered(2), "LIMPA LTDA")
	closed.SituacaoCadastral = brazil.Baixada
	o := newOffice(t, closed, clean, bakery)
	sanctions := []Sanction{debarment(Bakery)}
	nextMonth := func() (screening.Report, Value) {
		o.pass(30)
		o.Publish("ceis", Sanctions("ceis", sanctions...))
		report := o.screen(nil, string(closed.CNPJ), string(clean.CNPJ), Bakery)
		return report, shown(t, report.Attention())
	}

	report, rows := nextMonth()
	WantEqual(t, report.Alerts, screening.Alerts{New: 2})
	rows.Want(t, "*.row", "[1,3]")
	reviewed := report.Rows[2].Findings[0].ID
	o.review(reviewed, "")
	o.review(report.Rows[0].Findings[0].ID, o.today().AddDays(100))

	for range 2 {
		report, _ = nextMonth()
		WantEqual(t, report.Alerts, screening.Alerts{Reviewed: 2})
		WantText(t, report.Headline, "Nada de novo desde a triagem de "+o.today().AddDays(-30).Formatted()+". 2 alertas revisados.")
		WantEqual(t, report.Urgency(&report.Rows[2]), screening.HasReviewedFlags)
	}

	another := debarment(Bakery)
	another.Start = o.today().Formatted()
	sanctions = append(sanctions, another)
	report, rows = nextMonth()
	WantText(t, report.Headline, "1 alerta novo e 1 linha com mudança")
	rows.Want(t, "*.row", "[3,1]", "0.findings.0.new", true, "0.findings.0.review", "", "0.changes.*.field", `["ceis"]`)
	WantEqual(t, report.Rows[2].Findings[0].ID == reviewed, false)

	// The closed company's review has run out by now, which is news once.
	report, rows = nextMonth()
	WantEqual(t, report.Alerts, screening.Alerts{New: 1, Known: 1})
	rows.Want(t, "*.row", "[1,3]", "0.findings.0.review", "", "0.findings.0.expiredReview.by", "Bia", "1.lastChanges.on", o.today().AddDays(-30))
	report, _ = nextMonth()
	WantEqual(t, report.Alerts, screening.Alerts{Known: 2})
}
