package catalog_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const acquittal = "NÃO HOUVE PENALIDADE"

func appealed(row Args, kind string, fine any) Args {
	maps.Copy(row, Args{"Tipo_penalidade_2_instancia": kind, "Data_da_decisao_2_instancia": "2024-05-06", "Valor_da_multa_2_instancia": fine})
	return row
}

func TestAnAppealReplacesTheFirstDecisionAndAnAcquittalIsNoRecord(t *testing.T) {
	first := func(kind string, fine any) Args { return Penalty(Bakery, "PADARIA", kind, "2020-01-02", fine) }
	rows := []Args{
		first(acquittal, nil), appealed(first("MULTA", 5000), acquittal, nil), first("MULTA", 2181523.16),
		appealed(first("MULTA", 9000), "MULTA", 66.5), appealed(first(acquittal, nil), "ADVERTÊNCIA", nil),
	}
	list, _ := published(t, "central_bank", JSON(Args{"@odata.context": "x", "value": rows}))
	WantEqual(t, list.Gaps, nil)
	recordsOf(t, list, "11222333").Want(t, "*.type", `["MULTA","MULTA","ADVERTÊNCIA"]`, "*.amount", `["2181523.16","66.50",null]`,
		"*.date", `["2020-01-02","2024-05-06","2024-05-06"]`, "0.status", "MULTA PAGA")
}

func TestAnErrorOrAPageOfTheCentralBanksListIsNoList(t *testing.T) {
	rows := JSON([]Args{Penalty(Bakery, "PADARIA", "MULTA", "2020-01-02", 1)})
	for reply, cause := range map[string]string{
		`/*{"codigo":500,"mensagem":"Erro"}*/`: "error message", `{"codigo":500}`: "error message", `{"value":[]}`: "no rows",
		`{"value":` + rows: "cut short", `{"value":` + rows + `,"@odata.nextLink":"x"}`: "one page",
	} {
		s := newInstallation(t)
		s.Route(BCB, OK(reply))
		_, err := s.update("central_bank")
		WantText(t, fmt.Sprint(err), cause)
		WantEqual(t, s.Requests(BCB)[0].Query.Get("$top"), "200000")
	}
}

func TestAPenaltyWeighsForFiveYears(t *testing.T) {
	for _, test := range []struct {
		record casefile.Record
		want   string
	}{
		{casefile.Record{Date: "2021-06-01", Amount: "999999.99"}, "low"},
		{casefile.Record{Date: "2021-06-01", Amount: "1000000.00"}, "medium"},
		{casefile.Record{Date: "2021-06-01", Type: "PROIBIÇÃO DE ATIVIDADE"}, "medium"},
		{casefile.Record{Date: "2021-05-31", Type: "PROIBIÇÃO PARA ATUAR"}, ""},
	} {
		WantEqual(t, catalog.Find("central_bank").Flag.Weigh(test.record, "2026-06-01"), test.want)
	}
}

func TestRecordedPenalties(t *testing.T) {
	list := imported(t, "central_bank", "bcb/penalidades.json")
	recordsOf(t, list, "33658576").Want(t, "*.amount", `["25000.00"]`, "0.date", "2021-04-14")
	recordsOf(t, list, "101202HELIOFICTICIODOSREIS").Want(t, "*.amount", `["66750.00"]`, "0.date", "2020-04-17")
	recordsOf(t, list, "707808LAUROIMAGINARIODIAS").Want(t, "0.text", "prazo em anos: 3")
	WantText(t, recordsOf(t, list, "505606JAIROSUPOSTOMOTA").String(), "AGUARDANDO JULGAMENTO")
	for _, acquitted := range []string{"24159923", "303404IVOINVENTADOLEAL"} {
		recordsOf(t, list, acquitted).Want(t, "#", 0)
	}
}
