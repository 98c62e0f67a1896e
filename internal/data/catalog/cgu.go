package catalog

import (
	"cmp"

	"golang.org/x/text/encoding/charmap"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// This file has what the CGU's lists share. The misspelt columns are the CGU's own.

const cguPortal = "https://portaldatransparencia.gov.br/"

// cgu has a slow pace, because its firewall has blocked a client after 18 downloads in a row.
func cgu() []source.Publisher {
	return []source.Publisher{{
		Name: "cgu", PerMinute: 60,
		Notes: "Open data (Decreto 8.777/2016) from the Portal da Transparência; the last eight days, or four months, are tried. It may refuse addresses outside Brazil",
	}}
}

// cguFile completes a layout with where and how the CGU publishes the list of that slug.
func cguFile(slug string, layout source.Bulk) *source.Bulk {
	layout.URL = cguPortal + "download-de-dados/" + slug + "/"
	layout.DateInURL = true
	layout.Cadence = cmp.Or(layout.Cadence, source.Daily())
	layout.Encoding = charmap.Windows1252
	layout.Separator = ';'
	return &layout
}

const (
	sanctionStart = "DATA INICIO SANCAO"
	sanctionEnd   = "DATA FINAL SANCAO"
	sanctionFine  = "VALOR DA MULTA"
)

// sanctionLayout is that of CEIS and CNEP. Other lists of the CGU have the same columns, and
// only the label in each row tells them apart.
func sanctionLayout(label string) source.Bulk {
	return source.Bulk{
		Document:   "CPF OU CNPJ DO SANCIONADO",
		Name:       "NOME DO SANCIONADO",
		OtherName:  "NOME INFORMADO PELO ORGAO SANCIONADOR",
		Columns:    []string{"CATEGORIA DA SANCAO", sanctionStart, sanctionEnd, "ORGAO SANCIONADOR"},
		PersonType: "TIPO DE PESSOA",
		Label:      source.Label{Column: "CADASTRO", Value: label},
		NeverBlank: []string{sanctionStart},
		Read:       readSanction,
	}
}

func readSanction(row *source.Row) casefile.Record {
	record := casefile.Record{
		Type:       row.Text("CATEGORIA DA SANCAO"),
		Start:      row.Date(sanctionStart),
		End:        row.Date(sanctionEnd),
		Authority:  row.Text("ORGAO SANCIONADOR"),
		Sphere:     row.Text("ESFERA ORGAO SANCIONADOR"),
		UF:         row.Text("UF ORGAO SANCIONADOR"),
		Scope:      row.Text("ABRAGENCIA DA SANCAO", "ABRANGENCIA DA SANCAO"),
		LegalBasis: citations(row.Cell("FUNDAMENTACAO LEGAL")),
		Process:    source.CaseNumber(row.Cell("NUMERO DO PROCESSO")),
		Text:       row.Text("OBSERVACOES"),
	}
	if fine := brazil.ParseMoney(row.Cell(sanctionFine)); fine != "0.00" {
		record.Amount = fine
	}
	return record
}
