package catalog_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// copiedLists has a sanction on CEIS and an impediment on CEPIM.
func copiedLists(company brazil.Company, remark string) string {
	sanction := Args{
		"nome_sancionado": company.RazaoSocial, "categoria": "Suspensão", "data_inicio": "10/01/2025", "data_final": "10/03/2999",
		"numero_processo": "123/2024", "orgao_sancionador": "Prefeitura de Vila Exemplo", "observacoes": remark, "codigo": "7",
	}
	return JSON(Args{
		"ceis":  Args{"cnpj": company.CNPJ, "updated_at": "2026-09-30T21:15:08.0000000+00:00", "sancoes": []Args{sanction}},
		"cepim": Args{"cnpj": company.CNPJ, "updated_at": "2026-09-29T13:35:47.0000000+00:00", "impedimentos": []Args{{"motivo": "NAO PRESTOU CONTAS"}}},
		"cnep":  nil,
	})
}

func askCopy(t *testing.T, list, reply string, cnpj brazil.CNPJ) source.Outcome {
	i := inquire(t, list, OK(reply))
	i.live, i.company.CNPJ = catalog.Find(list).Bulk.SecondSource, cnpj
	return i.ask()
}

func TestTheCopyGivesEachListItsOwnRecordsAndAlwaysAGap(t *testing.T) {
	for list, types := range map[string]string{"ceis": `["Suspensão"]`, "cepim": `["NAO PRESTOU CONTAS"]`, "cnep": "[]"} {
		outcome := askCopy(t, list, copiedLists(bakery, ""), Bakery)
		Parse(t, JSON(outcome.Records)).Want(t, "*.type", types)
		WantEqual(t, codes(outcome.Gaps), []casefile.GapCode{casefile.GapSecondSource})
		WantEqual(t, outcome.Origin.DataDate, "2026-09-29")
	}
}

func TestTheCopyReadsASanctionAsTheListDoes(t *testing.T) {
	listed := Sanctions("ceis", Sanction{Document: Bakery, Name: bakery.RazaoSocial, Category: "Suspensão", Start: "10/01/2025", End: "10/03/2999"})
	WantEqual(t, askCopy(t, "ceis", copiedLists(bakery, "Responsável: CPF 987.654.321-00"), Bakery).Records, bakeryIn(t, "ceis", listed))
}

func TestRecordedCopies(t *testing.T) {
	hit := askCopy(t, "ceis", Recorded(t, "government", "opencnpj-datasets/ceis_hit.json"), "44551605000570")
	Parse(t, JSON(hit.Records)).Want(t, "*.end", `["2028-03-24"]`, "0.legalBasis", "LEI 13303 - ART. 83, III", "0.scope", "No órgão sancionador")
	none := askCopy(t, "ceis", Recorded(t, "government", "opencnpj-datasets/none.json"), Bakery)
	WantEqual(t, []any{len(none.Records), codes(none.Gaps)}, []any{0, []casefile.GapCode{casefile.GapSecondSource}})
}
