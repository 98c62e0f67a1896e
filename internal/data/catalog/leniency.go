package catalog

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

func leniency() *source.Source {
	return &source.Source{
		ID:         "leniency",
		Title:      "Acordos de leniência",
		Summary:    "The CGU's list of leniency agreements",
		Publishers: cgu(),
		ManualURL:  cguPortal + "sancoes/acordos-leniencia",
		About:      source.Companies,
		Holds:      source.Adverse,
		Notice:     "A empresa consta de acordo de leniência, que é um fato distinto de uma sanção.",
		Bulk: cguFile("acordos-leniencia", source.Bulk{
			Document: "CNPJ DO SANCIONADO",
			Name:     "RAZAO SOCIAL CADASTRO RECEITA",
			Columns:  []string{"ID DO ACORDO"},
			// An agreement lists every company of a group, and the foreign ones have no CNPJ.
			UndocumentedPercent: 45,
			Read:                readAgreement,
		}),
	}
}

func readAgreement(row *source.Row) casefile.Record {
	return casefile.Record{
		Type:      "Acordo de leniência",
		Status:    row.Text("SITUACAO DO ACORDO DE LENIENICA", "SITUACAO DO ACORDO DE LENIENCIA"),
		Start:     row.Date("DATA DE INICIO DO ACORDO"),
		End:       row.Date("DATA DE FIM DO ACORDO"),
		Authority: row.Text("ORGAO SANCIONADOR"),
		Process:   source.CaseNumber(row.Cell("NUMERO DO PROCESSO")),
	}
}
