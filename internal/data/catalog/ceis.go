package catalog

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// CEIS is the id of the list of debarred companies and people.
const CEIS = "ceis"

func ceis() *source.Source {
	layout := sanctionLayout("CEIS")
	layout.Without = sanctionFine
	// Nine sanctions in ten have an end. A file that has lost them all would put the ended ones back in force.
	layout.NeverBlank = append(layout.NeverBlank, sanctionEnd)
	layout.SecondSource = openCNPJCopy()
	return &source.Source{
		ID:         CEIS,
		Title:      "CEIS (inidôneas e suspensas)",
		Summary:    "The CGU's list of debarred companies and people",
		Publishers: cgu(),
		ManualURL:  cguPortal + "sancoes/consulta?cadastro=1",
		Default:    true,
		Holds:      source.Sanctions,
		Bulk:       cguFile("ceis", layout),
		Flag: &source.Flag{
			Rule:          "debarred",
			Title:         "Sanção que restringe contratar",
			Severity:      casefile.High,
			When:          "A CEIS entry is in force",
			InnocentCause: "Its scope may not include you; a court stay",
			Opening:       "Consta sanção no CEIS.",
			Caveat:        "A sanção vale para o poder público; um comprador privado deve consultar sua política interna.",
			Register:      RegisterCEIS,
			Debars:        true,
		},
	}
}
