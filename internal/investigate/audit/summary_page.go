package audit

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

func (r *Result) summaryPage() sheet.Page {
	var lines [][]sheet.Cell
	section := func(title string, pairs ...[2]string) {
		if len(pairs) == 0 {
			return
		}
		lines = append(lines, []sheet.Cell{{Text: title, Tone: sheet.Heading}, {Tone: sheet.Heading}})
		for _, pair := range pairs {
			lines = append(lines, []sheet.Cell{text(pair[0]), text(pair[1])})
		}
		lines = append(lines, nil)
	}
	var buyers, gaps [][2]string
	for _, b := range r.Buyers {
		buyers = append(buyers, [2]string{b.CNPJ.Formatted(), texts.Join("; ", b.Name, "lidos: "+b.Contracts.String(), b.Value.Formatted(), b.How())})
	}
	for _, gap := range r.Gaps {
		gaps = append(gaps, [2]string{"", DescribeGap(gap)})
	}
	section("Auditoria de comprador", slices.Concat([][2]string{{"De", r.Title()}, {"Em resumo", r.Headline}}, r.Summary())...)
	section("Compradores", buyers...)
	section("Lacunas", gaps...)
	section("Avisos", paragraphs(r.Warnings)...)
	section("Listas consultadas", r.Lists...)
	section("Não coberto", paragraphs(r.NotCovered)...)
	section("Como ler", paragraphs(HowToRead())...)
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

func paragraphs(all []string) (pairs [][2]string) {
	for _, paragraph := range all {
		pairs = append(pairs, [2]string{"", paragraph})
	}
	return pairs
}
