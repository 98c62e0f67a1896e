package catalog

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const disqualificationEnd = "DATAFINALSANCAO"

func disqualifiedPeople() *source.Source {
	layout := tcuList("responsaveis-inabilitados", readDisqualification)
	layout.Columns = append(layout.Columns, disqualificationEnd)
	layout.NeverBlank = append(layout.NeverBlank, disqualificationEnd)
	return &source.Source{
		ID:            "tcu_disqualified",
		Title:         "Pessoas inabilitadas (TCU)",
		Summary:       "The people whom the TCU now bars from appointed federal posts",
		Publishers:    tcuLists(),
		ManualURL:     tcuListsPage,
		Default:       true,
		Supplementary: true,
		Holds:         source.Sanctions,
		About:         source.People,
		Bulk:          layout,
		Flag: &source.Flag{
			Rule:          "disqualified_partner",
			Title:         "Pessoa inabilitada pelo TCU",
			Severity:      casefile.Medium,
			OwnerSeverity: casefile.Medium,
			When:          "An owner's disqualification is in force",
			InnocentCause: "It does not reach the company's business",
			Caveat:        "A inabilitação impede cargos de confiança federais, e não os negócios de uma empresa.",
			QuotesText:    true,
		},
	}
}

func readDisqualification(row *source.Row) casefile.Record {
	record := readRuling(row, "Inabilitação para cargo em comissão ou função de confiança")
	record.LegalBasis = "Lei 8.443, art. 60"
	record.Start, record.End = brazil.ParseDate(row.Cell(rulingFinal)), row.Date(disqualificationEnd)
	return record
}
