package audit

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

func (r *Result) summaryPage() sheet.Page {
	var buyers [][2]string
	for _, b := range r.Buyers {
		buyers = append(buyers, [2]string{b.CNPJ.Formatted(), texts.Join("; ", b.Describe(), b.How())})
	}
	var gaps []string
	for _, gap := range r.Gaps {
		gaps = append(gaps, DescribeGap(gap))
	}
	sections := []sheet.Section{
		{Title: "Auditoria de comprador", Lines: slices.Concat([][2]string{{"De", r.Title()}, {"Em resumo", r.Headline}}, r.Summary())},
		{Title: "Compradores", Lines: buyers},
		sheet.Paragraphs("Lacunas", gaps),
		sheet.Paragraphs("Avisos", r.Warnings),
		{Title: "Listas consultadas", Lines: r.Lists},
		sheet.Paragraphs("Não coberto", r.NotCovered),
		sheet.Paragraphs("Como ler", HowToRead()),
	}
	var lines [][]sheet.Cell
	for _, section := range sections {
		if section.HasLines() {
			lines = append(lines, section.Rows()...)
			lines = append(lines, nil)
		}
	}
	return sheet.Page{Name: "Resumo", Widths: []float64{40, 110}, Wrapped: true, Rows: slices.Values(lines)}
}

// HowToRead returns what every output says of its own worth.
func HowToRead() []string {
	return []string{
		"Um alerta é motivo para perguntar, não uma acusação. Leia a causa inocente mais comum de cada um, e os documentos no PNCP.",
		"Um grupo é feito de empresas com dono ou sócio em comum. Pessoas são reconhecidas pelo nome e por seis dígitos do CPF, e podem ser homônimas.",
		"As regras sobre fracionamento e limite de dispensa não foram testadas em séries reais de compras.",
	}
}
