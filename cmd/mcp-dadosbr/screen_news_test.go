package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func wantInOrder(t *testing.T, text string, fragments ...string) {
	t.Helper()
	rest := text
	for _, fragment := range fragments {
		var found bool
		if _, rest, found = strings.Cut(rest, fragment); !found {
			t.Fatalf("%q is missing or out of order in %s", fragment, text)
		}
	}
}

func sheetOf(t *testing.T, file, name string) [][]string {
	t.Helper()
	book := Must(excelize.OpenFile(file))(t)
	defer book.Close()
	return Must(book.GetRows(name))(t)
}

func TestWhatIsNewComesFirstEverywhere(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t).with("MCP_CACHE_TTL=0")
	moved := supplier(numbered(2), "MUDANCAS EXEMPLO LTDA")
	w.Register(moved)
	file := csvOf(t, "CNPJ", string(numbered(1)), "123", zeroLed, string(moved.CNPJ), "#")
	lists := []string{"terminal", "chat"}
	for _, list := range lists {
		w.screen(file, "--list", list).Want(t, "alerts", `{"known":0,"new":1,"reviewed":0}`)
	}

	moved.Endereco.Numero = "99"
	w.Register(moved)
	w.Publish("ceis", Sanctions("ceis", bakerySanction))
	w.json(0, "lists", "update")
	out := filepath.Join(t.TempDir(), "saida.xlsx")
	printed := w.text(0, "screen", file, "--list", lists[0], "--out", out)
	wantInOrder(t, printed, "1 alerta novo e 2 linhas com mudança", "Novidades", "Linha 6", "NOVO: Sanção", "Linha 5", "Endereço", "Linha 4", "Conhecido desde", "Linha 3")
	WantNoText(t, printed, "FERRAGENS")
	wantInOrder(t, JSON(sheetOf(t, out, "Resumo")), "Novidades", "1 alerta novo", "1 alerta já conhecido", "Linha 6", "Sanção", "Linha 5", "Triagem de fornecedores")

	w.connect().Data("cnpj_screen", Args{"file": file, "list": lists[1]}).Want(t, "rows.*.row", "[6,5,4,3]", "alerts", `{"known":1,"new":1,"reviewed":0}`,
		"rows.0.findings.0.new", true, "rows.2.findings.0.new", "", "rows.2.findings.0.firstSeen", today())
}

func TestANewMonthsFileNamesTheListBeforeIt(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	named := func(name string, cnpjs ...any) string {
		rows := [][]any{{"CNPJ"}}
		for _, cnpj := range cnpjs {
			rows = append(rows, []any{cnpj})
		}
		return WriteFile(t, name, workbook(t, nil, rows...))
	}
	w.screen(named("fornecedores-2026-11.xlsx", Bakery, zeroLed, exponentLike)).Want(t, "similarList", "")
	december := named("fornecedores-2026-12.xlsx", Bakery)
	WantText(t, w.screen(december).Want(t, "similarList", "fornecedores-2026-11").At("warnings").String(), `--list \"fornecedores-2026-11\"`)
	w.screen(december, "--list", "fornecedores-2026-11").Want(t, "similarList", "", "leftCount", 2)

	w.screen(named("Fornecedores janeiro (2).xlsx", numbered(1))).Want(t, "similarList", "fornecedores-2026-11")
	w.screen(named("exportacao.xlsx", zeroLed, Bakery, numbered(1))).Want(t, "similarList", "fornecedores-2026-11")
	w.screen(named("clientes.xlsx", Bakery)).Want(t, "similarList", "")
}

func TestASupplierThatLeftIsMentioned(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	w.screen(listOf(t, Bakery, zeroLed))
	w.screen(listOf(t, Bakery)).Want(t, "left", JSON([]Args{{"cnpj": zeroLed, "name": "AÇOUGUE SÃO JOSÉ LTDA"}}), "leftCount", 1)
	WantText(t, w.text(0, "screen", listOf(t, Bakery)), "1 fornecedor saiu da lista", "00.456.789/0001-90  AÇOUGUE")
	w.screen(listOf(t, Bakery, zeroLed)).Want(t, "left", "", "alerts.new", 0)
}

func TestTheToolAskedTwiceInADay(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t, "MCP_CACHE_TTL=0", "DADOSBR_OPENCNPJ_RATE=0")
	w.Route("api.opencnpj.org/", everybody(brazil.Ativa))
	w.Register(supplier(zeroLed, "AÇOUGUE LTDA"))
	var sanctions []Sanction
	for year := range 4 {
		sanctions = append(sanctions, Sanction{Document: string(numbered(1)), Category: unfit, Start: fmt.Sprint("01/01/", 2020+year), Basis: strings.Repeat("LEI ", 40)})
	}
	w.Publish("ceis", Sanctions("ceis", sanctions...))
	c := w.connect()
	// So long a list keeps no dossiers, and its findings have the least room.
	arguments := Args{"list": "l", "cnpjs": append(firstNumbered(60), Bakery, "456789000190")}
	c.Data("cnpj_screen", arguments)

	w.Register(Company(Bakery, "CONFEITARIA NOVA LTDA"))
	changes := c.Data("cnpj_screen", arguments).Want(t, "rows.*.row", "[61,1]", "repaired", 1).At("rows.0.changes")
	again := c.Data("cnpj_screen", arguments).Want(t, "rows.*.row", "[1,61]", "changed", 0, "rows.1.lastChanges.changes", changes, "rows.1.lastChanges.on", today())
	whole := w.vet(string(numbered(1))).At("flags.0.text").String()
	WantEqual(t, len(whole) > 500, true)
	again.Want(t, "rows.0.findings.0.text", whole)
}

func TestACPFInAListsNameIsMasked(t *testing.T) {
	t.Parallel()
	w := screeningWorld(t)
	farmer := Sale{Number: 1, Issuer: "52998224725", Name: "CARLA PRODUTORA RURAL", Day: "2024-01-10", Value: "80.00"}
	said := w.screen(WriteFile(t, farmer.Key()+"-nfe.xml", farmer.Goods())).String()
	w.screen(listOf(t, Bakery), "--list", "cliente 529.982.247-25")
	said += w.screen(listOf(t, zeroLed), "--list", "cliente 529.982.247-25").Want(t, "list", "cliente ***982247**", "leftCount", 1).String()
	WantNoText(t, said+w.stored(), farmer.Issuer, "529.982.247-25")
	w.json(0, "screenings", "delete", "cliente 529.982.247-25").Want(t, "data.lists.#", 1)

	w.sql("INSERT INTO screenings VALUES ('local', '52998224725', 3, 1, '{}', '{}')")
	w.screen(listOf(t, Bakery), "--list", farmer.Issuer).Want(t, "list", farmer.Issuer)
}
