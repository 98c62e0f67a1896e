package main

import (
	"path/filepath"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// invoicesWorld has the bakery debarred from the middle of March 2021 to the end of that year.
func invoicesWorld(t *testing.T) *world {
	w := screeningWorld(t)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: Bakery, Category: unfit, Start: "15/03/2021", End: "31/12/2021"}))
	return w
}

func bakerysInvoice(number int, day brazil.Date) Sale {
	return Sale{Number: number, Issuer: Bakery, Name: bakery.RazaoSocial, Day: day, Value: "1500.00"}
}

func TestEachIssuerIsVettedOnTheInvoicesDate(t *testing.T) {
	t.Parallel()
	w := invoicesWorld(t)
	during, cancelled, test := bakerysInvoice(1, "2021-06-01"), bakerysInvoice(4, "2021-06-02"), bakerysInvoice(5, "2021-06-03")
	test.IsTest = true
	large := Sale{Number: 6, Issuer: string(numbered(1)), Name: "FERRAGENS TERCEIRA", Day: "2024-01-10", Value: "900000.00"}
	farmer := Sale{Number: 7, Issuer: "52998224725", Name: "CARLA PRODUTORA RURAL", Day: "2024-01-10", Value: "80.00"}
	members := []string{
		"1.xml", during.Goods(), "2.xml", bakerysInvoice(2, "2024-06-01").Goods(), "3.xml", bakerysInvoice(3, "2021-06-01").Service(),
		"4-evento.xml", cancelled.Event(110111, 135), "4.xml", cancelled.Goods(), "5.xml", test.Goods(), "6.xml", large.Goods(),
		"7/" + farmer.Key() + ".xml", farmer.Goods(), "8 (cópia).xml", during.Goods(), "9.pdf", "%PDF",
	}
	out := filepath.Join(t.TempDir(), "saida.xlsx")
	for _, input := range []string{WriteFolder(t, "notas", members...), WriteFile(t, "Notas.ZIP", Zip(members...))} {
		report := w.screen(input, "--out", out).Want(t, "list", "notas", "complete", false, "changed", 0,
			"invoices", `{"cancelled":1,"events":1,"others":0,"repeated":1,"test":1,"unread":1,"valid":5}`,
			"rows.*.status", `["screened","screened","screened","screened","invalid","duplicate","invalid"]`,
			"rows.*.flags", `[["debarred"],[],["debarred"],["thin_capital"],[],["debarred"],[]]`, "rows.5.duplicateOf", 1,
			"rows.*.kind", `[null,null,null,null,"person",null,"unread_file"]`, "rows.0.invoiceKey", during.Key(),
			"setAside.*.kind", `["event","cancelled","test"]`)
		written := sheetOf(t, out, "Fornecedores")
		WantEqual(t, len(written), 1+len(members)/2)
		WantText(t, JSON(written), `"01/06/2021","1,500.00","Com alerta"`, "Nota cancelada", "Nota de teste", "ARQUIVO NÃO LIDO")
		WantNoText(t, report.String()+JSON(written)+w.stored(), farmer.Issuer)
	}
	WantEqual(t, len(w.Requests("api.opencnpj.org/"+Bakery)), 1)
	w.connect().Data("cnpj_screen", Args{"file": WriteFolder(t, "outras", members...)}).Want(t,
		"rows.*.row", "[1,7,10,8]", "rows.0.alike.rows", "[3]", "setAside.*.kind", `["cancelled","test"]`, "setAsideCount", 3)
}

func TestInvoicesThatAreAllSetAsideAreNotClean(t *testing.T) {
	t.Parallel()
	test := bakerysInvoice(1, "2021-06-01")
	test.IsTest = true
	w := invoicesWorld(t)
	w.screen(WriteFile(t, "nota.xml", test.Goods())).Want(t, "complete", false, "headline", "Nenhum fornecedor foi verificado.")
	WantText(t, w.text(2, "screen", WriteFolder(t, "notas", "a.pdf", "%PDF")), "none of its 1 file(s)")
	WantText(t, w.text(2, "screen", WriteFile(t, "nota.xml", test.Goods()), "--date", "2021-01-01"), "each has its own date")
	WantText(t, w.text(2, "screen", WriteFile(t, "nota.xml", test.Goods()), "--contract-value", "9000000"), "its own date and value")
}

func TestAnAccessKeyAccusesOnlyForItsWholeMonth(t *testing.T) {
	t.Parallel()
	june := bakerysInvoice(1, "2021-06-20").Key()
	report := invoicesWorld(t).screen(csvOf(t, "Nº;Chave de acesso", "1;"+june, "2;"+bakerysInvoice(2, "2021-03-01").Key(),
		"3;"+bakerysInvoice(3, "2024-01-01").ServiceKey(), "4;"+june, "5;"+june[:30]+"9"+june[31:],
	)).Want(t, "rows.*.status", `["screened","screened","screened","duplicate","invalid"]`, "rows.*.date", `["2021-06","2021-03","2024-01","2021-06",null]`,
		"rows.0.findings.*.severity", `["high"]`, "rows.1.findings.*.severity", `["medium"]`, "rows.1.findings.0.certainty", "probable", "rows.2.flags", "[]")
	WantText(t, report.At("rows.1.findings.0.text").String(), "parte do mês")
}

func TestEverySanctionInAKeysMonthCounts(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	var sanctions []Sanction
	for _, period := range [][2]string{{"01/01/2019", "03/03/2019"}, {"28/03/2019", "10/04/2019"}, {"11/04/2019", "30/04/2019"}, {"02/05/2022", "30/05/2022"}} {
		sanctions = append(sanctions, Sanction{Document: Bakery, Category: unfit, Start: period[0], End: period[1]})
	}
	w.Publish("ceis", Sanctions("ceis", sanctions...))
	report := w.screen(csvOf(t, "Chave", bakerysInvoice(1, "2019-03-01").Key(), bakerysInvoice(2, "2019-04-01").Key(), bakerysInvoice(3, "2022-05-01").Key())).Want(t,
		"rows.*.findings.0.rule", `["debarred","debarred","debarred"]`, "rows.*.findings.0.severity", `["medium","high","medium"]`)
	WantText(t, w.connect().Request("resources/read", Args{"uri": "evidence://" + report.At("rows.0.evidence").String()}).String(), "parte do mês")
}

func TestARepeatedKeyOnAnotherDayIsNoDuplicate(t *testing.T) {
	t.Parallel()
	key := bakerysInvoice(1, "2021-03-01").Key()
	invoicesWorld(t).screen(csvOf(t, "Chave;Pago em", key+";01/03/2021", key+";20/04/2021", key+";20/04/2021", key+";?"), "--date-column", "B").Want(t,
		"rows.*.status", `["screened","screened","duplicate","screened"]`, "rows.1.flags", `["debarred"]`)
}
