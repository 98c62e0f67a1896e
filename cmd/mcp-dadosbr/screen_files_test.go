package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const (
	zeroLed      = "00456789000190"
	exponentLike = "11222333000E10"
)

// screeningWorld has three unrelated companies, of which the one with leading zeros is closed.
func screeningWorld(t testing.TB) *world {
	t.Helper()
	w := vettingWorld(t, "DADOSBR_OPENCNPJ_RATE=0")
	closed, branch := supplier(zeroLed, "AÇOUGUE SÃO JOSÉ LTDA"), Company(exponentLike, bakery.RazaoSocial)
	closed.SituacaoCadastral, branch.MatrizFilial = brazil.Baixada, brazil.Filial
	w.Register(closed, branch, supplier(numbered(1), "FERRAGENS TERCEIRA LTDA"))
	return w
}

// supplier has a partner of its own.
func supplier(cnpj brazil.CNPJ, name string) brazil.Company {
	company := Company(cnpj, name)
	company.QSA[0].Nome = "TITULAR " + cnpj.Root()
	return company
}

func (w *world) screen(file string, args ...string) Value {
	w.t.Helper()
	return w.json(0, append([]string{"screen", file}, args...)...).At("data")
}

// workbook saves rows as Folha, after an empty sheet and one of notes.
func workbook(t testing.TB, more func(*excelize.File), rows ...[]any) string {
	t.Helper()
	file := excelize.NewFile()
	Must(file.NewSheet("Notas"))(t)
	Must(file.NewSheet("Folha"))(t)
	_ = file.SetCellStr("Notas", "A1", "Mande os CNPJs até sexta")
	for i := range rows {
		_ = file.SetSheetRow("Folha", fmt.Sprint("A", i+1), &rows[i])
	}
	if more != nil {
		more(file)
	}
	return Must(file.WriteToBuffer())(t).String()
}

func formatted(t testing.TB, cells, format string) func(*excelize.File) {
	return func(file *excelize.File) {
		from, to, _ := strings.Cut(cells, ":")
		_ = file.SetCellStyle("Folha", from, to, Must(file.NewStyle(&excelize.Style{CustomNumFmt: &format}))(t))
	}
}

func TestEveryFormOfAListGivesTheSameResult(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	third := numbered(1).Formatted()
	clean := "CNPJ;Razão Social\n11.222.333/0001-81;Padaria Exemplo\n00.456.789/0001-90;Açougue São José\n" + exponentLike + ";Padaria\n" + third + ";Papelaria Errada\n"
	_, body, _ := strings.Cut(clean, "\n")
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		return Must(unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(clean, ";", "\t")))(t)
	}
	numeric := [][]any{{"Fornecedores de 2026"}, {}, {"Cód", "Nome", "Documento"}, {191, "Padaria Exemplo", 11222333000181}, {2, "Açougue São José", 456789000190},
		{}, {3, "Padaria", exponentLike}, {4, "Papelaria Errada", third}}
	for name, content := range map[string]string{
		"clean": clean, "bom": "\uFEFF" + clean, "1252": Windows1252(clean), "no last line end": strings.TrimSpace(clean),
		"utf16le": utf16(unicode.LittleEndian, unicode.UseBOM), "utf16be": utf16(unicode.BigEndian, unicode.UseBOM), "utf16 bare": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"commas": strings.ReplaceAll(clean, ";", ","), "spaced": strings.ReplaceAll(clean, ";", " , "), "pipes": strings.ReplaceAll(clean, ";", "|"),
		"crlf": strings.ReplaceAll(clean, "\n", "\r\n"), "cr": strings.ReplaceAll(clean, "\n", "\r"), "blank rows": strings.ReplaceAll(clean, "\n", "\n\n;;\n"),
		"sep": "sep=~\n" + strings.ReplaceAll(clean, ";", "~"), "no header": body, "title without header": "Lista do mês\n" + body,
		"titles":        "Relação de CNPJs, dezembro\nComprador;99.888.777/0001-00\n\n" + clean,
		"buyer's title": "CNPJ: " + numbered(9).Formatted() + "\n" + clean,
		"formulas":      strings.NewReplacer("00.456.789/0001-90", `="`+zeroLed+`"`, exponentLike, `"=""`+exponentLike+`"""`).Replace(clean),
		"numbers":       strings.NewReplacer("00.456.789/0001-90", "456789000190,00", "11.222.333/0001-81", "1,1222333000181E+13").Replace(clean),
		"open quote":    strings.Replace(clean, "Padaria Exemplo", `"Padaria Exemplo`, 1),
		"two lines":     strings.Replace(clean, "Padaria Exemplo", "\"Padaria;\nExemplo\"", 1),
		"xlsx":          workbook(t, nil, numeric...),
		"xlsx masked":   workbook(t, formatted(t, "C4:C5", `00"."000"."000"/"0000"-"00`), numeric...),
		"xlsx exponent": workbook(t, formatted(t, "C4:C5", "0.00E+00"), numeric...),
		"xlsx amount":   workbook(t, formatted(t, "C4:C5", "#,##0.00"), numeric...),
		"xlsx formula": workbook(t, func(file *excelize.File) {
			_, _ = file.SetCellValue("Folha", "C5", nil), file.SetCellFormula("Folha", "C5", `"`+zeroLed+`"`)
		}, numeric...),
	} {
		t.Run(name, func(t *testing.T) {
			w.screen(WriteFile(t, "lista.csv", content)).Want(t, "rows.*.cnpj", JSON([]any{Bakery, zeroLed, exponentLike, numbered(1)}),
				"counts", `{"duplicate":0,"invalid":0,"not_checked":0,"screened":4}`, "rows.*.flags", `[[],["not_active"],[],["name_mismatch"]]`, "changed", 0)
		})
	}
	for _, plain := range []string{Bakery + "\n" + zeroLed + "\n", Bakery + ", " + zeroLed, Bakery + " " + zeroLed + "\r\n", Bakery + " - Padaria\n" + zeroLed + " Açougue"} {
		w.screen(WriteFile(t, "lista.txt", plain)).Want(t, "rows.*.cnpj", JSON([]any{Bakery, zeroLed}), "rows.*.row", "[1,2]")
	}
}

func TestEveryRowIsAccountedFor(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	w.Route("api.opencnpj.org/"+string(numbered(2)), Reply(404, `{"error":"not found"}`))
	rows := []struct{ input, status, reason string }{
		{"sem CNPJ", "invalid", "um texto"}, {"456789000190", "screened", "zeros à esquerda"}, {"00.456.789/0001-90", "duplicate", "linha 3"},
		{"11.222.333/0001-82", "invalid", "dígitos verificadores"}, {"529.982.247-25", "invalid", "CPF (***982247**)"}, {"00000000191", "invalid", "ambíguo"},
		{"1234567890", "invalid", "CPF (***345678**)"}, {"4,50002E+13", "invalid", "arredondou"}, {"45000200000000", "invalid", "arredondou"},
		{"", "invalid", "em branco"}, {"11222333", "invalid", "raiz"}, {string(numbered(2)), "not_checked", "pode ser nova"}, {string(numbered(3)), "not_checked", "Nenhuma fonte"},
	}
	content := "CPF/CNPJ;Obs\n"
	for _, row := range rows {
		content += row.input + ";x\n"
	}
	report := w.screen(WriteFile(t, "misto.csv", content)).Want(t, "counts", `{"duplicate":1,"invalid":9,"not_checked":2,"screened":1}`, "complete", false,
		"rows.1.repaired", true, "rows.2.flags", `["not_active"]`, "flagged", 1)
	for i, row := range rows {
		WantText(t, report.At(fmt.Sprint("rows.", i)).Want(t, "row", i+2, "status", row.status).At("reason").String(), row.reason)
	}
	WantNoText(t, report.String()+w.stored(), "529.982.247-25", "52998224725", "1234567890")
	WantEqual(t, len(w.Requests("api.opencnpj.org/450")), 0)
	w.screen(WriteFile(t, "r.csv", "cnpj\n4,50002E+13\n1,12223E+13\n")).Want(t, "rows.*.input", `["4,50002E+13","1,12223E+13"]`, "counts.invalid", 2)
}

func TestNoSupplierIsTakenForTheHeader(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	for lines, statuses := range map[string]string{
		"Fornecedor;Documento/Padaria;#/João;sem CNPJ/Açougue;" + zeroLed:  `["screened","invalid","screened"]`,
		"Fornecedor;CNPJ/Oficina;/Acme Inc;Exterior - sem CNPJ/Padaria;#":  `["invalid","invalid","screened"]`,
		"Fornecedor;CNPJ/Oficina;aguardando CNPJ/Padaria;#":                `["invalid","screened"]`,
		"#/CNPJ pendente/" + zeroLed:                                       `["screened","invalid","screened"]`,
		"Parceiro;Identificação;Bloqueado/Acme;nd;S/Beta;nd;N/Padaria;#;N": `["invalid","invalid","screened"]`,
		"Acme;a informar;Fornecedor/Padaria;#;Fornecedor":                  `["invalid","screened"]`,
		"Empresa Alfa;isento/Padaria;#":                                    `["invalid","screened"]`,
		"#, " + zeroLed + ",/" + exponentLike:                              `["screened","screened","screened"]`,
	} {
		w.screen(WriteFile(t, "a.csv", strings.NewReplacer("/", "\n", "#", Bakery).Replace(lines))).Want(t, "rows.*.status", statuses)
	}
}

func TestWhatAWorkbookHidesIsNotLost(t *testing.T) {
	t.Parallel()
	report := screeningWorld(t).screen(WriteFile(t, "a.xlsx", workbook(t, func(file *excelize.File) {
		_ = file.SetCellFormula("Folha", "A3", `TRIM("`+zeroLed+`")`)
		_, _ = file.SetCellStr("Notas", "B2", zeroLed), file.SetSheetVisible("Notas", false)
	}, []any{"CNPJ"}, []any{Bakery}))).Want(t, "rows.*.status", `["screened","invalid"]`)
	WantText(t, report.String(), "fórmula sem valor", "coluna B da planilha Notas também tem CNPJs")
}

func TestOnlyTheSuppliersNameCanMismatch(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	for lines, flagged := range map[string]int{
		"Empresa;CNPJ;Nome/Padaria;#;Carlos Souza": 0, "CNPJ;Fornecedor/#;Sim": 0, "CNPJ;Razão social/#;#REF!/#;A definir/#;PE/#;Pad. Exempl": 0,
		"CNPJ;Nome/#;Carlos Souza/#;Bia Lima/#;Davi Rocha/#;Padaria": 0, "CNPJ;Razão Social/#;Compradora/#;Compradora/#;Compradora": 0,
		"CNPJ;Fornecedor/#;Padaria/#;Consultoria Fantasma": 1, "CNPJ;Nome/#;Consultoria Fantasma": 1,
	} {
		w.screen(WriteFile(t, "a.csv", strings.NewReplacer("/", "\n", "#;", Bakery+";").Replace(lines))).Want(t, "flagged", flagged)
	}
}

func TestFilesThatCannotBeScreened(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	twoColumns := "CNPJ do cliente;CNPJ do fornecedor\n" + Bakery + ";" + zeroLed + "\n"
	twoSheets := workbook(t, func(file *excelize.File) { _ = file.SetCellStr("Notas", "B2", zeroLed) }, []any{Bakery})
	for _, c := range []struct{ content, code, says string }{
		{twoColumns, "invalid_input", `column A ("CNPJ do cliente") and column B ("CNPJ do fornecedor"); choose with --column`},
		{twoSheets, "invalid_input", `sheet "Notas" and column A of sheet "Folha"; choose with --sheet`},
		{"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "invalid_input", "Save As"}, {"<html><table>", "invalid_input", "Save As"},
		{Zip("content.xml", "<x/>"), "invalid_input", ".ods"}, {twoSheets[:len(twoSheets)/2], "invalid_input", "damaged"},
		{"", "invalid_input", "empty"}, {"cnpj;nome\n", "invalid_input", "no rows"}, {"nome;fone\nAna;1130004321\n", "invalid_input", "no column holds CNPJs"},
		{Zip("xl/workbook.xml", "<workbook/>", "xl/sharedStrings.xml", strings.Repeat(" ", 40<<20)), "too_large", "unpacks"},
		{Zip("xl/workbook.xml", "", "xl/worksheets/sheet1.xml", strings.Repeat("<row><c><v>1</v></c></row>", 200_200)), "too_large", "200,000 rows"},
		{Zip("xl/workbook.xml", "", "xl/worksheets/sheet1.xml", "<row>"+strings.Repeat("<c><v>1</v></c>", 17_000)), "too_large", "columns"},
		{strings.Repeat("1\n", 200_200), "too_large", "200,000 rows"}, {strings.Repeat(";", 1<<20), "too_large", "columns"},
	} {
		WantText(t, w.json(2, "screen", WriteFile(t, "lista.xls", c.content)).Want(t, "code", c.code).At("error").String(), c.says)
	}
	WantEqual(t, len(w.Requests("")), 0)
	for _, column := range []string{"cnpj do Fornecedor", "b", "2"} {
		w.screen(WriteFile(t, "a.csv", twoColumns), "--column", column).Want(t, "rows.*.cnpj", JSON([]string{zeroLed}))
	}
	w.screen(WriteFile(t, "a.xlsx", twoSheets), "--sheet", "folha").Want(t, "rows.*.cnpj", JSON([]string{Bakery}))
}

func TestTheOutputKeepsTheUsersColumns(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	input := WriteFile(t, "lista.xlsx", workbook(t, func(file *excelize.File) {
		formatted(t, "D2:D2", "dd/mm/yyyy")(file)
		formatted(t, "E2:E2", `"R$" #,##0.00`)(file)
	},
		[]any{"CNPJ", "=Obs", "Código", "Desde", "Valor"}, []any{zeroLed, `=HYPERLINK("http://x")`, "007", 46000, 1234.5}, []any{exponentLike, "@Ação"}, []any{"529.982.247-25", " -cmd"}))
	original, dir := Must(os.ReadFile(input))(t), t.TempDir()

	w.screen(input, "--out", filepath.Join(dir, "saida.csv"))
	WantText(t, string(Must(os.ReadFile(filepath.Join(dir, "saida.csv")))(t)), "\uFEFFCNPJ;'=Obs;Código;Desde;Valor;Resultado da triagem;",
		`"=""00456789000190""";"'=HYPERLINK(""http://x"")";"=""007""";09/12/2025;1234,5;Com alerta;Empresa não ativa (alta);`,
		"\r\n\"=\"\"11222333000E10\"\"\";'@Ação;;;;Sem alerta;", "529.982.247-25;' -cmd;;;;Pessoa física NÃO VERIFICADA")

	out := filepath.Join(dir, "saida.xlsx")
	w.screen(input, "--out", out)
	book := Must(excelize.OpenFile(out))(t)
	WantEqual(t, book.GetSheetList(), []string{"Fornecedores", "Resumo", "Revisão"})
	WantEqual(t, Must(book.GetRows("Fornecedores"))(t)[1][:6], []string{zeroLed, `=HYPERLINK("http://x")`, "007", "09/12/2025", "1,234.50", "Com alerta"})
	WantEqual(t, Must(book.GetCellFormula("Fornecedores", "B2"))(t), "")
	WantEqual(t, Must(book.GetPanes("Fornecedores"))(t).YSplit, 1)
	WantEqual(t, Must(book.GetStyle(Must(book.GetCellStyle("Fornecedores", "F2"))(t)))(t).Fill.Color, []string{"FFC7CE"})
	WantText(t, JSON(book.GetDefinedName())+JSON(Must(book.GetRows("Resumo"))(t)), "$A$1:$V$4", `["Inválidas","1"]`, "incompleta")

	// An output can be screened in its turn, and gets our columns once.
	w.screen(out, "--out", filepath.Join(dir, "outra.csv")).Want(t, "counts.screened", 2, "counts.invalid", 1)
	WantEqual(t, strings.Count(string(Must(os.ReadFile(filepath.Join(dir, "outra.csv")))(t)), "Resultado da triagem"), 1)

	link := filepath.Join(dir, "atalho.xlsx")
	if os.Symlink(input, link) != nil {
		link = input
	}
	for _, bad := range []string{input, link, filepath.Join(dir, "x.html"), filepath.Join(dir, "none", "x.csv")} {
		w.json(2, "screen", input, "--out", bad)
	}
	WantEqual(t, Must(os.ReadFile(input))(t), original)
	WantEqual(t, Must(filepath.Glob(filepath.Join(dir, ".*")))(t), nil)
}

func TestACPFInAnyShapeIsShownAndStoredOnlyMasked(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	cells := []string{Bakery, "00.052.998/2247-25", "00052998224725", "052998224725", "529.982.247-25"}
	reply := w.connect().Data("cnpj_screen", Args{"cnpjs": cells, "list": "people"}).Want(t,
		"counts.invalid", 4, "rows.*.input", JSON(slices.Repeat([]string{"***982247**"}, 4)))
	printed := w.text(0, "screen", WriteFile(t, "people.txt", strings.Join(cells, "\n")))
	WantText(t, w.stored(), "***982247**")
	WantNoText(t, reply.String()+printed+w.stored(), "52998224725", "52.998/2247-25", "529.982.247-25")
}
