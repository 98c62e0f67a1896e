package catalog_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestCEISReadsASanction(t *testing.T) {
	text := Sanctions("ceis", Sanction{
		Document: Bakery, Name: "PADARIA SÃO JOÃO", Category: "Suspensão", Start: "10/01/2025", End: "10/03/2025",
		Basis: "LEI 8666 - ART. 87, III - TEXTO LONGO;LEI 10520 - ART. 7 - OUTRO TEXTO",
	})
	WantEqual(t, bakeryIn(t, "ceis", text), []casefile.Record{{
		CNPJ: Bakery, Name: "PADARIA SÃO JOÃO", Type: "Suspensão", Start: "2025-01-10", End: "2025-03-10", Authority: "Prefeitura de Vila Exemplo",
		LegalBasis: "LEI 8666 - ART. 87, III; LEI 10520 - ART. 7", Process: "123/2024", Text: "Responsável: CPF ***654321**",
	}})
}

func TestCEISKeepsEveryCitationAndNoneOfTheWording(t *testing.T) {
	for basis, want := range map[string]string{
		"LEI 14133 - ART. 156, III - SANÇÕES: I - MULTA; IV - OUTRA":                   "LEI 14133 - ART. 156, III",
		"LEI 14133 - ART. 156, III; ART. 156, IV":                                      "LEI 14133 - ART. 156, III; ART. 156, IV",
		"LEI 10520 - ART. 7 - TEXTO, LEI 8666 - ART. 87, IV - MAIS":                    "LEI 10520 - ART. 7; LEI 8666 - ART. 87, IV",
		"LEI 10520 - ART. 7; inciso IV do art. 87":                                     "LEI 10520 - ART. 7; inciso IV do art. 87",
		"LEI 10520 - ART. 7 - TEXTO, Lei 8666 - Art. 87, IV - MAIS":                    "LEI 10520 - ART. 7; Lei 8666 - Art. 87, IV",
		"LEI 10520 - ART. 7; c/c Lei 8.666/93, art. 87, IV":                            "LEI 10520 - ART. 7; c/c Lei 8.666/93, art. 87, IV",
		"LEI 10520 - ART. 7; Declaração de inidoneidade":                               "LEI 10520 - ART. 7; Declaração de inidoneidade",
		"LEI 14133 - ART. 156 - IV - DECLARAÇÃO DE INIDONEIDADE":                       "LEI 14133 - ART. 156, IV",
		"LEI 10520 - ART. 7 - TEXTO; LEI 9433 (BA)":                                    "LEI 10520 - ART. 7; LEI 9433 (BA)",
		"LEI 14133 - ART. 156, III; IV":                                                "LEI 14133 - ART. 156, III; IV",
		"LEI 14133 - ART. 156 - INCISO IV":                                             "LEI 14133 - ART. 156, INCISO IV",
		"LEI 14133 - ART. 156 - § 5º - TEXTO":                                          "LEI 14133 - ART. 156, § 5º",
		"LEI 10520 - ART. 7; decisão judicial":                                         "LEI 10520 - ART. 7; decisão judicial",
		"LEI 10520 - ART. 7 - TEXTO; LC 135":                                           "LEI 10520 - ART. 7; LC 135",
		"LEI 10520 - ART. 7 - TEXTO LEI 8666 - ART. 87, IV - MAIS":                     "LEI 10520 - ART. 7; LEI 8666 - ART. 87, IV",
		"LEI 10520 - ART. 7 - TEXTO;DECISÃO JUDICIAL - PROIBIÇÃO":                      "LEI 10520 - ART. 7; DECISÃO JUDICIAL - PROIBIÇÃO",
		"LEI 10520 - ART. 7 - TEXTO;8.666/93, ART. 87, IV":                             "LEI 10520 - ART. 7; 8.666/93, ART. 87, IV",
		"LEI 10520 - ART. 7 - TEXTO C/C ART. 87, IV":                                   "LEI 10520 - ART. 7; C/C ART. 87, IV",
		"LEI 10520 - ART. 7 - TEXTO\nLC 135 - ART. 2 - MAIS":                           "LEI 10520 - ART. 7; LC 135 - ART. 2",
		"LEI 10520 - ART. 7 - NESTA LEI, LEI 14133 - ART. 155, II":                     "LEI 10520 - ART. 7; LEI 14133 - ART. 155, II",
		"LEI 10520 - ART. 7 - TEXTO; B) ITEM; E AINDA O QUE VIER A SER DITO NO EDITAL": "LEI 10520 - ART. 7",
		"LEI 10520 - ART. 7 - TEXTO, LEI 8.429, DE 1992 - ART. 12 - MAIS":              "LEI 10520 - ART. 7; LEI 8.429, DE 1992 - ART. 12",
		"LEI 10520 - ART. 7 - TEXTO; II. MULTA; (VIDE DECRETO 1); OU":                  "LEI 10520 - ART. 7",
		"LEI 14133 - ART. 156, III - TEXTO; § 5º":                                      "LEI 14133 - ART. 156, III; § 5º",
		"LEI 10520 - ART. 7 - TEXTO; PENA NOS TERMOS DO ART. 12 DA LEI 8429":           "LEI 10520 - ART. 7; PENA NOS TERMOS DO ART. 12 DA LEI 8429",
		"DECRETO LEI 2300 - ART. 73 - TEXTO":                                           "DECRETO LEI 2300 - ART. 73",
	} {
		WantEqual(t, bakeryIn(t, "ceis", Sanctions("ceis", Sanction{Document: Bakery, Name: "PADARIA", Basis: basis}))[0].LegalBasis, want)
	}
}

func TestCEISDoubtsDatesThatMakeNoSense(t *testing.T) {
	for _, dates := range [][2]string{{"10/03/2025", "10/01/2025"}, {"10/01/2025", "11/18/2021"}, {"ontem", ""}} {
		records := bakeryIn(t, "ceis", Sanctions("ceis", Sanction{Document: Bakery, Name: "PADARIA", Start: dates[0], End: dates[1]}))
		WantEqual(t, records[0].Certainty, casefile.Probable)
	}
}

func TestAnotherListWithTheSameColumnsIsNotTakenForCEIS(t *testing.T) {
	text := Sanctions("ceis", Sanction{Document: Bakery, Name: "PADARIA"})
	list, _ := published(t, "ceis", strings.ReplaceAll(text, `"CEIS";`, `"CEAF";`))
	WantEqual(t, list.Searchable(), false)
}

func TestALongCEISMustHaveSomeEndDate(t *testing.T) {
	for rows, searchable := range map[int]bool{99: true, 100: false} {
		text := Sanctions("ceis", slices.Repeat([]Sanction{{Document: Bakery, Name: "PADARIA", Start: "01/01/2020"}}, rows)...)
		list, _ := published(t, "ceis", strings.ReplaceAll(text, "01/01/2999", ""))
		WantEqual(t, list.Searchable(), searchable)
	}
}
