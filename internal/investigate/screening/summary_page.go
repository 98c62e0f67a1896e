package screening

import (
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

const (
	newsTitle = "Novidades desta triagem"
	// mostNews keeps the rest of the summary within reach.
	mostNews = 100
)

var howToRead = []string{
	"Um alerta é motivo para perguntar, não uma acusação. “A confirmar” pode ser um homônimo.",
	"Sócio em comum é quem tem o mesmo nome e os mesmos seis dígitos públicos do CPF, ou a mesma raiz de CNPJ. Sozinho, não é irregular.",
	"“Sem alerta” vale só para as listas e as datas acima. Nas linhas em cinza, a verificação não foi feita por inteiro. " +
		"Em azul estão os alertas revisados.",
	"Os números das linhas são os do arquivo triado, e estão na coluna “" + rowHeading + "”.",
	"Para revisar um alerta, escreva a decisão e a justificativa na planilha Revisão, salve e rode: mcp-dadosbr review import ARQUIVO",
}

func summaryPage(report *Report, attention []*Row) sheet.Page {
	sections := slices.Concat(report.Absences(), report.Summary(), []sheet.Section{
		sheet.Paragraphs("Avisos", report.Warnings), sheet.Paragraphs("Não coberto", report.NotCovered), sheet.Paragraphs("Como ler", howToRead),
	})
	lines := newsLines(report, attention)
	for _, section := range filter(sections, sheet.Section.HasLines) {
		rows := section.Rows()
		for _, row := range rows {
			if label, value := row[0].Text, row[1].Text; value != "" && brazil.Digits(value) == value && label != "Lista" {
				row[1].Kind = sheet.Number
			}
		}
		lines = append(lines, nil)
		lines = append(lines, rows...)
	}
	return sheet.Page{Name: "Resumo", Widths: []float64{44, 100}, Wrapped: true, Rows: slices.Values(lines)}
}

// newsLines has the headline, and then a line for each new finding and each supplier's changes.
func newsLines(report *Report, attention []*Row) [][]sheet.Cell {
	lines := sheet.Section{Title: newsTitle, Lines: [][2]string{{"Em resumo", report.Headline}}}.Rows()
	today := brazil.DateOf(report.GeneratedAt)
	withNews := filter(attention, func(row *Row) bool { return report.Urgency(row) <= HadNewsToday })
	for _, row := range first(withNews, mostNews) {
		who := text(fmt.Sprintf("Linha %d: %s", row.Row, row.Who()))
		for _, f := range row.Findings {
			if f.IsNewsOn(today) {
				lines = append(lines, []sheet.Cell{who, toned(texts.Join(" ", f.Title()+".", f.details(), row.Alike.Describe()), f.Tone())})
			}
		}
		if len(row.Changes) > 0 {
			lines = append(lines, []sheet.Cell{who, toned(DescribeChanges(row.Changes), sheet.Yellow)})
		} else if row.changedOn(today) {
			lines = append(lines, []sheet.Cell{who, toned(row.LastChanges.Describe(), sheet.Yellow)})
		}
	}
	if more := len(withNews) - mostNews; more > 0 {
		lines = append(lines, []sheet.Cell{{}, text(fmt.Sprintf("Há mais %d linha(s) com novidade nas outras planilhas.", more))})
	}
	return lines
}
