package catalog

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

func cepim() *source.Source {
	return &source.Source{
		ID:         "cepim",
		Title:      "CEPIM (entidades impedidas)",
		Summary:    "The CGU's list of non-profits barred from federal transfers",
		Publishers: cgu(),
		ManualURL:  cguPortal + "sancoes/cepim",
		Default:    true,
		Holds:      source.Sanctions,
		Bulk: cguFile("cepim", source.Bulk{
			Document:     "CNPJ ENTIDADE",
			Name:         "NOME ENTIDADE",
			Columns:      []string{"MOTIVO DO IMPEDIMENTO"},
			Read:         readImpediment,
			SecondSource: openCNPJCopy(),
		}),
		Flag: &source.Flag{
			Rule:          "barred_nonprofit",
			Title:         "Entidade impedida de receber transferências",
			Severity:      casefile.Medium,
			When:          "There is a CEPIM entry",
			InnocentCause: "It concerns federal transfers, not sales",
			Opening:       "Entidade impedida no CEPIM.",
			Caveat:        "O impedimento é de receber transferências federais, não de vender.",
		},
	}
}

// readImpediment gives no period, because an entity is barred for as long as it is listed.
func readImpediment(row *source.Row) casefile.Record {
	return casefile.Record{
		Type:      row.Text("MOTIVO DO IMPEDIMENTO"),
		Authority: row.Text("ORGAO CONCEDENTE"),
		Process:   source.CaseNumber(row.Cell("NUMERO CONVENIO")),
	}
}
