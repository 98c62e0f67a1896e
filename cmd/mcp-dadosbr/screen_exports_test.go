package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// csvOf writes lines in which # stands for the bakery's CNPJ.
func csvOf(t testing.TB, lines ...string) string {
	t.Helper()
	return WriteFile(t, "lista.csv", strings.ReplaceAll(strings.Join(lines, "\n"), "#", brazil.CNPJ(Bakery).Formatted()))
}

func TestACNPJAmongTextIsScreenedAndItsNameCompared(t *testing.T) {
	t.Parallel()
	screeningWorld(t).screen(csvOf(t,
		"Contrato;Contratado;Objeto", "1/2026;# - PADARIA EXEMPLO LTDA;Pães", "2/2026;AÇOUGUE SÃO JOSÉ LTDA (00.456.789/0001-90);Carnes",
		"3/2026;0"+string(numbered(1))+" - BETA & FILHOS LTDA;Pregos",
	)).Want(t, "layout.column", "B", "rows.*.cnpj", JSON([]any{Bakery, zeroLed, numbered(1)}), "rows.*.flags", `[[],["not_active"],["name_mismatch"]]`,
		"repaired", 1, "complete", true)
}

func TestAColumnOfMostlyPeopleIsFound(t *testing.T) {
	t.Parallel()
	screeningWorld(t).screen(csvOf(t,
		"id,fornecedor_documento,valor", "1,529.982.247-25,10", "2,111.444.777-35,11", "3,39053344705,12", "4,***.456.789-**,13", "5,12345678909,14", "6,#,15",
	)).Want(t, "layout.column", "B", "people", 5, "counts", `{"duplicate":0,"invalid":5,"not_checked":0,"screened":1}`)
}

func TestAHeaderInAnyWords(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	for _, header := range []string{"id_empenho,codigo_favorecido,favorecido", "numeroControle,niFornecedor,nomeRazaoSocialFornecedor", "Ref,Identificação,Parceiro"} {
		w.screen(csvOf(t, header, "2026NE1,#,Padaria Exemplo", "2026NE2,"+zeroLed+",Açougue São José")).Want(t,
			"layout.headerRow", 1, "layout.nameColumns", `["C"]`, "rows.*.row", "[2,3]", "complete", true)
	}
}

func TestAPersonsRowIsCalledThatAndMatchedByName(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: "52998224725", Name: "ANA INVENTADA LIMA", Category: unfit, Start: "01/01/2020"}))
	file := csvOf(t, "CPF/CNPJ;Nome", "#;Padaria Exemplo", "***.982.247-**;Ana Inventada Lima - ME", "000.000.001-91;Bruno Fictício",
		"***.982.247-**;Carla Outra Pessoa", "529.982.247-25;Ana I. Lima", "529.***.***-25;Ana Inventada Lima")
	report := w.screen(file).Want(t, "people", 5, "counts.invalid", 5, "complete", false,
		"rows.*.kind", `[null,"person","person","person","person","person"]`, "rows.*.flags.#", "[0,1,0,0,0,0]",
		"rows.1.findings.0.certainty", "probable", "rows.*.partial", "[null,null,null,null,true,true]", "rows.4.gaps.0.code", "missing_data")
	WantNoText(t, report.At("rows.*.reason").String(), "ambíguo", "verificadores")
	report.Want(t, "rows.1.findings.0.id", w.json(0, "person", "Ana Inventada Lima", "982247").At("data.flags.0.id"))

	printed := w.text(0, "screen", file)
	WantText(t, printed, "ANA INVENTADA LIMA [Pessoa física, com alerta]", "[Pessoa física NÃO VERIFICADA]")
	WantNoText(t, printed+report.String(), "INVÁLIDO", "529.982.247-25")

	w.Route(MTE, Reply(403, "<html>"))
	WantText(t, w.with("DADOSBR_HOME="+t.TempDir()).text(0, "screen", file), "BRUNO FICTÍCIO [Pessoa física NÃO VERIFICADA]")
}

func TestPeopleInAColumnOfTheirOwn(t *testing.T) {
	t.Parallel()
	screeningWorld(t).screen(csvOf(t, "Fornecedor;CNPJ;CPF", "Padaria Exemplo;#;-", "Ana Inventada;;529.982.247-25", "Bruno Fictício;-;111.444.777-35",
		"Nossa Matriz Ltda;00.000.000/0000-00;390.533.447-05",
	)).Want(t, "layout.cpfColumn", "C", "people", 3, "rows.*.partial", "[null,null,null,true]")
}

func TestACompanyListedUnderItsOwnersNameIsNoMismatch(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	company := Company(numbered(2), "NUVEM PLACAS LTDA")
	company.QSA[0].Nome = "ANA INVENTADA LIMA"
	w.Register(company)
	for name, flags := range map[string]string{
		"ANA INVENTADA LIMA - ME": "[]", "Ana I. Lima": "[]", "ANA INVENTADA LIMA 52998224725": "[]",
		"TRANSPORTES LIMA LTDA": `["name_mismatch"]`, "BRUNO FICTICIO - ME": `["name_mismatch"]`,
	} {
		w.screen(csvOf(t, "CNPJ;Razão Social", string(company.CNPJ)+";"+name)).Want(t, "rows.0.flags", flags)
	}
}

func TestATotalIsNoSupplier(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	for _, last := range []string{"TOTAL;;300,00", ";Total geral;R$ 300,00", ";;300,00", "Total de registros: 2;;"} {
		out := filepath.Join(t.TempDir(), "saida.csv")
		w.screen(csvOf(t, "CNPJ;Fornecedor;Valor", "#;Padaria;100,00", "", zeroLed+";Açougue;200,00", last), "--out", out).Want(t,
			"complete", true, "rows.*.row", "[2,4]", "counts.invalid", 0, "setAside.*.kind", `["total"]`, "setAside.0.row", 5)
		WantText(t, contentOf(t, out), ";4\r\n", ";Linha de total;", ";5\r\n")
	}
	w.screen(csvOf(t, "CNPJ;Fornecedor;Valor", "#;Padaria;100,00", "1234567;Total;7,00", ";Total Distribuidora Ltda;5,00")).Want(t, "counts.invalid", 2)
}

func TestEachRowIsJudgedOnItsOwnDayAndValue(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: Bakery, Category: unfit, Start: "01/03/2021", End: "31/03/2021"}))
	file := csvOf(t, "CNPJ;Vencimento;Assinatura;Valor global",
		"#;01/01/2030;15/03/2021;1.000,00", "#;01/01/2030;15/03/2024;R$ 900.000,00", "#;01/01/2030;15/03/2024;900000", "#;01/01/2030;16/03/2021;1.000,00",
		"#;01/01/2030;em breve;1.000,00", "#;01/01/2030;16/03/2024;")

	plain := w.screen(file).Want(t, "layout.suggested", `{"date_column":"C","value_column":"D"}`, "flagged", 0, "counts.duplicate", 5)
	WantText(t, plain.At("warnings").String(), "--date-column C", "--value-column D")

	w.screen(file, "--date-column", "assinatura", "--value-column", "D").Want(t, "layout.suggested", "",
		"rows.*.flags", `[["debarred"],["thin_capital"],["thin_capital"],["debarred"],[],[]]`, "rows.0.date", "2021-03-15", "rows.1.value", "900000.00",
		"rows.*.status", `["screened","screened","duplicate","screened","screened","screened"]`, "complete", false,
		"rows.4.gaps.*.check", `["date"]`, "rows.5.gaps.*.check", `["contract_value"]`, "changed", 0, "alerts.new", 2)
	w.connect().Data("cnpj_screen", Args{"file": file, "date_column": "C", "list": "outra"}).Want(t, "rows.*.row", "[2,6]", "rows.0.alike", `{"count":1,"rows":[5]}`)

	WantText(t, w.text(2, "screen", file, "--date-column", "Emissão"), "no date column")
	WantText(t, w.text(2, "screen", file, "--date-column", "D"), "has no dates")
	w.connect().Call("cnpj_screen", Args{"cnpjs": Bakery, "date_column": "C"}).Want(t, "code", "invalid_input")
}

func TestAMistypedDayHidesNoSanction(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: Bakery, Category: unfit, Start: "15/11/2021", End: "15/11/2061"}))
	w.screen(csvOf(t, "CNPJ;Data", "#;01/12/2021", "#;20/11/2062", "#;12/13/2021", "#;01/11/2021 a 30/11/2021"), "--date-column", "B").Want(t,
		"rows.*.flags", JSON(slices.Repeat([][]string{{"debarred"}}, 4)), "rows.*.partial", "[null,true,true,true]")
}
