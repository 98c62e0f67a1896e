package main

import (
	"fmt"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/screening"
)

var (
	urgencyTitles = map[screening.Urgency]string{
		screening.HasNews:          "Novidades",
		screening.HadNewsToday:     "Novidades de uma triagem anterior de hoje",
		screening.HasKnownFlags:    "Alertas já conhecidos, sem revisão",
		screening.NotFullyChecked:  "Linhas não verificadas por inteiro",
		screening.HasRemarks:       "Linhas com aviso",
		screening.HasReviewedFlags: "Alertas revisados",
		screening.IsPerson:         "Pessoas físicas, procuradas nas listas por estes nomes",
	}
	toneColors = map[sheet.Tone]terminal.Color{sheet.Red: terminal.Red, sheet.Yellow: terminal.Yellow, sheet.Grey: terminal.Yellow, sheet.Blue: terminal.Blue}
)

// showScreening is in Portuguese, like all that is written for analysts. The headline comes first, and again last, where it stays in view.
func showScreening(page *terminal.Page, report screening.Report) {
	page.Colored(terminal.Bold, "%s", report.Headline)
	var lastTitle string
	for place, row := range report.Attention() {
		urgency := report.Urgency(row)
		if title := urgencyTitles[urgency]; title != lastTitle {
			page.Heading("%s", title)
			lastTitle = title
		}
		showScreenedRow(page, row, urgency, place < rowsSpeltOut)
	}
	showGroups(page, report)
	for _, section := range append(report.Absences(), report.Summary()...) {
		page.Heading("%s", section.Title)
		showPairs(page, section.Lines)
	}
	page.Heading("Não coberto")
	page.Line("  %s.", strings.Join(report.NotCovered, ". "))
	showNotices(page, report.Warnings)
	page.Heading("Em resumo")
	page.Line("  %s", report.Headline)
	showReportFile(page, report.Out)
}

// rowsSpeltOut is how many rows get the whole text of their new findings. Any other finding is only named.
const rowsSpeltOut = 100

func showScreenedRow(page *terminal.Page, row *screening.Row, urgency screening.Urgency, spellOut bool) {
	outcome, tone := row.Outcome()
	page.Colored(toneColors[tone], "Linha %d: %s [%s]", row.Row, row.Who(), outcome)
	if urgency == screening.IsPerson {
		return
	}
	var file string
	if row.InvoiceKey != "" && row.CNPJ != "" {
		file = row.Input
	}
	page.Field("Referência", texts.Join(", ", file, row.Terms()))
	for _, f := range row.Findings {
		var details string
		if spellOut && (f.New || (f.IsOpen() && urgency == screening.HadNewsToday)) {
			details = f.Text
		}
		page.Field("Alerta", texts.Join(": ", f.Novelty(), f.Title())+" "+f.ID, details, reviews.Describe(f.Reviewed))
	}
	page.Field("Mudanças", strings.Split(screening.DescribeChanges(row.Changes), " | ")...)
	if urgency == screening.HadNewsToday {
		page.Field("Mudou antes", strings.Split(row.LastChanges.Describe(), " | ")...)
	}
	page.Field("Observações", row.Remarks(), row.Alike.Describe())
}

// showGroups names each company of each group once.
func showGroups(page *terminal.Page, report screening.Report) {
	if len(report.Groups) == 0 {
		return
	}
	members := make([][]string, len(report.Groups))
	listed := map[brazil.CNPJ]bool{}
	for i := range report.Rows {
		if row := &report.Rows[i]; row.Group > 0 && !listed[row.CNPJ] {
			listed[row.CNPJ] = true
			members[row.Group-1] = append(members[row.Group-1], fmt.Sprintf("Linha %d: %s (%s)", row.Row, row.Who(), row.Shared()))
		}
	}
	page.Heading("Grupos por sócio em comum, o que sozinho não é irregular")
	for i, group := range members {
		page.Field(fmt.Sprint("Grupo ", i+1), group...)
	}
}
