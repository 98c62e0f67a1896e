package catalog

import (
	"cmp"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const (
	officeStart = "DATA INICIO EXERCICIO"
	officeEnd   = "DATA FIM EXERCICIO"
	graceEnd    = "DATA FIM CARENCIA"
	// A person stays exposed for this long after leaving office.
	graceYears = 5
)

func exposedPersons() *source.Source {
	return &source.Source{
		ID:            "pep",
		Title:         "Pessoas expostas politicamente",
		Summary:       "The CGU's list of holders of prominent offices. It lacks their relatives and associates, who also count as exposed",
		Publishers:    cgu(),
		ManualURL:     cguPortal + "download-de-dados/pep",
		Default:       true,
		Supplementary: true,
		Holds:         source.Offices,
		About:         source.People,
		Bulk: cguFile("pep", source.Bulk{
			Cadence:    source.Monthly(),
			Document:   "CPF",
			Name:       "NOME PEP",
			Columns:    []string{"DESCRICAO FUNCAO", officeStart, officeEnd},
			NeverBlank: []string{officeStart, officeEnd},
			Read:       readOffice,
		}),
		Flag: &source.Flag{
			Rule:          "exposed_partner",
			Title:         "Pessoa exposta politicamente",
			Severity:      casefile.Note,
			OwnerSeverity: casefile.Note,
			When:          "An owner is in office, or left it within five years",
			InnocentCause: "A councillor with a family business; an official on a state company's board",
			Caveat:        "Isso não é irregularidade, e só pede mais atenção.",
		},
	}
}

func readOffice(row *source.Row) casefile.Record {
	record := casefile.Record{
		Type:      cmp.Or(row.Text("DESCRICAO FUNCAO"), row.Text("SIGLA FUNCAO")),
		Authority: row.Text("NOME ORGAO"),
		Start:     officeDate(row, officeStart),
		End:       officeDate(row, officeEnd),
	}
	if record.End != "" {
		record.GraceEnd = cmp.Or(officeDate(row, graceEnd), source.AddYears(record.End, graceYears))
	}
	return record
}

func officeDate(row *source.Row, column string) brazil.Date {
	if brazil.Fold(row.Cell(column)) == "NAO INFORMADA" {
		return ""
	}
	return row.Date(column)
}
