package catalog

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// A ruling weighs for as long as it can bar a non-profit from partnerships (Lei 13.019, art. 39).
const accountsWeighYears = 8

func irregularAccounts() *source.Source {
	layout := tcuList("responsaveis-contas-irregulares", readAccounts)
	layout.Without = "FINAL"
	// These are the headings of the CSV that the TCU's page exports.
	layout.Aliases = map[string]string{"CPF CNPJ": layout.Document, "PROCESSO": rulingCase, "TRANSITO EM JULGADO": rulingFinal, "ACORDAOS": rulingLink}
	return &source.Source{
		ID:            "tcu_accounts",
		Title:         "Contas irregulares (TCU)",
		Summary:       "Everybody whom the TCU has finally held responsible over federal money",
		Publishers:    tcuLists(),
		ManualURL:     tcuListsPage,
		Default:       true,
		Supplementary: true,
		Holds:         source.Adverse,
		Bulk:          layout,
		Flag: &source.Flag{
			Rule:          "irregular_accounts",
			Title:         "Contas julgadas irregulares pelo TCU",
			Severity:      casefile.Medium,
			OwnerSeverity: casefile.Low,
			Weigh:         weighAccounts,
			When:          "A ruling became final in the eight years to the date. An older or undated one is a note, and an owner's is low at most",
			InnocentCause: "Repaid; a jointly liable contractor; a former mayor's missing report",
			Opening:       "Teve contas julgadas irregulares pelo TCU.",
			Caveat:        "Isso não proíbe licitar, e a lista não diz se o valor foi devolvido.",
			QuotesText:    true,
		},
	}
}

// readAccounts takes an impossible date, of which the list has a few, as unknown.
func readAccounts(row *source.Row) casefile.Record {
	record := readRuling(row, "Contas irregulares, com trânsito em julgado")
	record.Date = brazil.ParseDate(row.Cell(rulingFinal))
	return record
}

func weighAccounts(record casefile.Record, day brazil.Date) string {
	if source.WithinYears(accountsWeighYears, record.Date, day) {
		return casefile.Medium
	}
	return casefile.Note
}
