package catalog

import (
	"cmp"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const (
	embargoDate      = "DAT EMBARGO"
	embargoCancelled = "SIT CANCELADO"
	embargoLifted    = "SIT DESEMBARGO"
	embargoLiftDate  = "DAT DESEMBARGO"
	embargoExported  = "ULTIMA ATUALIZACAO RELATORIO"

	embargoWeighYears = 10
	// No embargo is as old as this, so an earlier date is a typing slip.
	firstEmbargoDay brazil.Date = "1970-01-01"
)

func embargoes() *source.Source {
	return &source.Source{
		ID:            "embargoes",
		Title:         "Embargos ambientais (IBAMA)",
		Summary:       "IBAMA's embargoes, about 210 MB",
		Publishers:    []source.Publisher{{Name: "ibama", PerMinute: 60, Notes: "Public under Decreto 6.514/2008, art. 18. No licence is declared"}},
		ManualURL:     "https://dadosabertos.ibama.gov.br/dataset/fiscalizacao-termo-de-embargo",
		Supplementary: true,
		Holds:         source.Sanctions,
		Bulk: &source.Bulk{
			URL:       "https://stibamadadosabertosprd.blob.core.windows.net/dados-abertos/dados/TERMOS_DE_EMBARGO/TERMO_EMBARGO/termo_de_embargo.csv",
			Large:     true,
			Cadence:   source.Weekly(),
			Encoding:  unicode.UTF8BOM,
			Separator: ';',
			// One cell holds the outline of the whole area.
			LongRows:   true,
			Document:   "CPF CNPJ EMBARGADO",
			Name:       "NOME EMBARGADO",
			Columns:    []string{"NUM TAD", embargoDate, embargoCancelled, embargoLifted, embargoLiftDate, embargoExported},
			Exported:   embargoExported,
			NeverBlank: []string{embargoDate},
			// An area can be embargoed before its owner is known.
			UndocumentedPercent: 20,
			// The form's own status is not used, because a cancelled embargo can still say "Lavrado".
			Skip: func(row *source.Row) bool { return row.Cell(embargoCancelled) == "S" },
			Read: readEmbargo,
		},
		Flag: &source.Flag{
			Rule:          "environmental_embargo",
			Title:         "Embargo ambiental",
			Severity:      casefile.High,
			OwnerSeverity: casefile.Medium,
			Weigh:         weighEmbargo,
			When:          "An embargo is in force on the date. One of over ten years, or an owner's, is medium",
			InnocentCause: "Land since sold; a site unrelated to the purchase; regularised but never lifted on paper",
			Opening:       "Consta embargo do IBAMA.",
			Caveat:        "O embargo proíbe a atividade em uma área ou instalação, e não em toda a empresa.",
			QuotesText:    true,
		},
	}
}

// readEmbargo leaves out the row's free text, which can name other people.
func readEmbargo(row *source.Row) casefile.Record {
	record := casefile.Record{
		Type:      texts.Join(" ", "Termo de embargo", row.Text("NUM TAD"), row.Text("SER TAD")),
		Authority: "IBAMA",
		Process:   source.CaseNumber(row.Cell("NUM PROCESSO")),
		Text:      texts.Join(", ", texts.Join("/", row.Text("MUNICIPIO"), row.Text("UF")), texts.Prefixed("hectares: ", row.Text("QTD AREA EMBARGADA"))),
	}
	exported := brazil.ParseDate(row.Cell(embargoExported))
	// A date that cannot be right is unknown. It must not pass for that of an embargo yet to begin.
	possibleDate := func(column string) brazil.Date {
		if date := row.Date(column); date >= firstEmbargoDay && (exported == "" || date <= exported) {
			return date
		}
		return ""
	}
	record.Start = possibleDate(embargoDate)
	if row.Cell(embargoLifted) != "S" && row.Text(embargoLiftDate) == "" {
		return record
	}

	// An embargo that was lifted on an unknown day was lifted by the time of the file.
	lifted := possibleDate(embargoLiftDate)
	record.Status = "Desembargado em " + cmp.Or(lifted.Formatted(), "data desconhecida, que pode ser bem anterior ao fim mostrado")
	record.End = cmp.Or(lifted, exported, record.Start, firstEmbargoDay).AddDays(-1)
	if lifted == "" || record.Start > record.End {
		// Without a start, it is never more than probable on any past day.
		record.Start = ""
	}
	return record
}

func weighEmbargo(record casefile.Record, day brazil.Date) string {
	if record.Start == "" || source.WithinYears(embargoWeighYears, record.Start, day) {
		return casefile.High
	}
	return casefile.Medium
}
