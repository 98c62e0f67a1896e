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
	"“Sem alerta” vale só para as listas e as datas acima. Nas linhas em cinza, a verificação não foi feita por inteiro. Em azul estão os alertas revisados.",
	"Os números das linhas são os do arquivo triado, e estão na coluna “" + rowHeading + "”.",
	"Para revisar um alerta, escreva a decisão e a justificativa na planilha Revisão, salve e rode: mcp-dadosbr review import ARQUIVO",
}

func summaryPage(report *Report, attention []*Row) sheet.Page {
	sections := slices.Concat(report.Absences(), report.Summary(), []Section{
		paragraphs("Avisos", report.Warnings), paragraphs("Não coberto", report.NotCovered), paragraphs("Como ler", howToRead),
	})
	lines := newsLines(report, attention)
	for _, section := range filter(sections, Section.hasLines) {
		lines = append(lines, nil, titleLine(section.Title))
		for _, line := range section.Lines {
			value := text(line[1])
			if line[1] != "" && brazil.Digits(line[1]) == line[1] && line[0] != "Lista" {
				value.Kind = sheet.Number
			}
			lines = append(lines, []sheet.Cell{text(line[0]), value})
		}
	}
	return sheet.Page{Name: "Resumo", Widths: []float64{44, 100}, Wrapped: true, Rows: slices.Values(lines)}
}

func titleLine(title string) []sheet.Cell {
	return []sheet.Cell{toned(title, sheet.Heading), {Tone: sheet.Heading}}
}

func paragraphs(title string, paragraphs []string) Section {
	section := Section{Title: title}
	for _, paragraph := range paragraphs {
		section.Lines = append(section.Lines, [2]string{"", paragraph})
	}
	return section
}

// newsLines has the headline, and then a line for each new finding and each supplier's changes.
func newsLines(report *Report, attention []*Row) [][]sheet.Cell {
	lines := [][]sheet.Cell{titleLine(newsTitle), {text("Em resumo"), text(report.Headline)}}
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
