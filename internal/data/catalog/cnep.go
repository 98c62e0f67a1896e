package catalog

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

func cnep() *source.Source {
	layout := sanctionLayout("CNEP")
	layout.Columns = append(layout.Columns, sanctionFine)
	layout.SecondSource = openCNPJCopy()
	return &source.Source{
		ID:         "cnep",
		Title:      "CNEP (Lei Anticorrupção)",
		Summary:    "The CGU's list of penalties under the anti-corruption law",
		Publishers: cgu(),
		ManualURL:  cguPortal + "sancoes/consulta?cadastro=2",
		Default:    true,
		Holds:      source.Sanctions,
		Bulk:       cguFile("cnep", layout),
		Flag: &source.Flag{
			Rule:          "anticorruption_penalty",
			Title:         "Penalidade da Lei Anticorrupção",
			Severity:      casefile.High,
			When:          "There is a CNEP entry. It is a note if none is in force",
			InnocentCause: "A fine is not a ban",
			Opening:       "Penalidade da Lei Anticorrupção no CNEP.",
			Caveat:        "Multa ou publicação da decisão não proíbe contratar, e a mesma multa pode constar duas vezes.",
			Register:      RegisterCNEP,
			History:       "Histórico no CNEP, fora de vigência na data de referência.",
		},
	}
}
