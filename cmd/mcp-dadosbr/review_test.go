package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// reviewWorld has two flagged companies: the bakery is debarred, and the one with leading zeros is closed.
func reviewWorld(t *testing.T) *world {
	w := screeningWorld(t)
	w.Publish("ceis", Sanctions("ceis", bakerySanction))
	return w
}

func TestAReviewedFlagIsShownAsReviewedEverywhere(t *testing.T) {
	t.Parallel()
	w := reviewWorld(t)
	c := w.connect()
	vetted := c.Data("cnpj_intelligence", Args{"cnpj": Bakery})
	session := c.Data("sequentialthinking", thought(1, "Avaliar.", Args{"evidence": vetted.At("evidence")})).At("sessionId")
	id, until := vetted.At("flags.0.id").String(), today().AddDays(30)
	const note = "Liminar <b>suspende</b> a sanção"
	c.Data("flag_review", Args{"flag": id, "decision": "accepted", "note": note, "until": until}).Want(t, "flag", id, "rule", "debarred", "party.cnpj", Bakery)

	w.vet(Bakery).Want(t, "flags.0.severity", "high", "flags.0.review.decision", "accepted", "flags.0.review.note", note, "flags.0.review.until", until)
	c.Data("cnpj_screen", Args{"cnpjs": []string{Bakery, zeroLed}}).Want(t,
		"rows.*.row", "[2,1]", "rows.1.findings.0.review.decision", "accepted", "alerts", `{"known":0,"new":1,"reviewed":1}`, "flagged", 2)
	for _, shown := range []string{
		w.text(0, "investigate", Bakery), w.text(0, "screen", listOf(t, Bakery)), w.report(t).Text(), w.sessionReport(session).Text(),
		w.json(0, "links", Bakery, zeroLed).String(),
	} {
		WantText(t, strings.Join(strings.Fields(shown), " "), "suspende")
	}
	WantText(t, w.report(t).Find(".review").Text(), note)

	w.json(0, "review", id, "--decision", "open", "--note", "A liminar caiu", "--by", "Bia")
	w.vet(Bakery).Want(t, "flags.0.review", "")
	w.json(0, "review", "list").Want(t, "data.reviews.#", 1, "data.reviews.0.by", "Bia", "data.reviews.0.history.*.decision", `["accepted"]`)
}

func TestABadReviewIsRefused(t *testing.T) {
	t.Parallel()
	w := reviewWorld(t)
	id, c := w.vet(Bakery).At("flags.0.id").String(), w.connect()
	for says, wrong := range map[string]Args{
		"not a flag's id": {"flag": "debarred"}, "has been shown": {"flag": "fl_0123456789abcdef"}, "accepted": {"decision": "ok"}, "note": {"note": " "},
		"500 characters": {"note": strings.Repeat("a", 501)}, "has passed": {"until": today().AddDays(-1)}, "real day": {"until": "31/02/2090"},
	} {
		arguments := Args{"flag": id, "decision": "accepted", "note": "Conferido"}
		for name, value := range wrong {
			arguments[name] = value
		}
		WantText(t, c.Call("flag_review", arguments).Want(t, "ok", false).At("error").String(), says)
	}
	w.json(0, "review", "list").Want(t, "data.reviews", "[]")
	w.json(0, "review", id, "--decision", "false_match", "--note", "O CPF é 529.982.247-25, na nota "+Sale{Issuer: "52998224725", Day: "2024-01-01"}.Key())
	WantNoText(t, w.stored(), "529.982.247-25", "52998224725")
}

func TestAReviewDoesNotCoverAFlagThatHasGrownMoreSerious(t *testing.T) {
	t.Parallel()
	w := invoicesWorld(t)
	march, june := csvOf(t, "Chave", bakerysInvoice(1, "2021-03-01").Key()), csvOf(t, "Chave", bakerysInvoice(2, "2021-06-01").Key())
	review := []string{"review", w.screen(march).At("rows.0.findings.0.id").String(), "--decision", "false_match", "--note", "É de antes da sanção"}
	w.json(0, review...)
	w.screen(march).Want(t, "alerts.reviewed", 1)
	for _, list := range []string{"lista", "outra"} {
		w.screen(june, "--list", list).Want(t, "alerts.new", 1, "rows.0.findings.0.review", "", "rows.0.findings.0.outgrownReview.decision", "false_match")
	}
	w.json(0, review...).Want(t, "data.severity", "high", "data.history.#", 1)
	w.screen(june).Want(t, "alerts.reviewed", 1)
}

func TestReviewsAreTheUsersOwnOnEveryReplica(t *testing.T) {
	t.Parallel()
	w, db := reviewWorld(t), NewPostgres(t)
	local := w.vet(zeroLed).At("flags.0.id").String()
	w.json(0, "review", local, "--decision", "accepted", "--note", "Antes da cópia")
	w.with("DADOSBR_DATABASE_URL="+db.URL).json(0, "store", "copy", "--user", "ana").Want(t, "data.rows.reviews", 1)

	one, other := w.with(tokens).replica(db).serveHTTP(), w.with(tokens).replica(db).serveHTTP()
	arguments := Args{"cnpjs": []string{Bakery, zeroLed}, "list": "l"}
	id := one.as(anaToken).Data("cnpj_screen", arguments).Want(t, "alerts", `{"known":0,"new":1,"reviewed":1}`).At("rows.0.findings.0.id")
	review := Args{"flag": id, "decision": "false_match", "note": "Outra empresa"}
	other.as(biaToken).Call("flag_review", review).Want(t, "code", "not_found")
	other.as(anaToken).Data("flag_review", review).Want(t, "by", "ana")

	one.as(anaToken).Data("cnpj_screen", arguments).Want(t, "alerts", `{"known":0,"new":0,"reviewed":2}`, "rows.0.findings.0.firstSeen", today())
	one.as(biaToken).Data("cnpj_screen", arguments).Want(t, "alerts", `{"known":0,"new":2,"reviewed":0}`)
}

// fillIn writes a decision, a note and a last day into a row of a workbook, as an analyst would.
func fillIn(t *testing.T, file, name string, row int, values ...any) {
	t.Helper()
	book := Must(excelize.OpenFile(file))(t)
	defer book.Close()
	column := slices.Index(Must(book.GetRows(name))(t)[0], "Decisão da revisão")
	WantEqual(t, book.SetSheetRow(name, Must(excelize.CoordinatesToCellName(column+1, row))(t), &values), nil)
	WantEqual(t, book.Save(), nil)
}

func TestDecisionsComeBackFromTheWorkbook(t *testing.T) {
	t.Parallel()
	w, list, out := reviewWorld(t), listOf(t, Bakery, zeroLed, numbered(1)), filepath.Join(t.TempDir(), "saida.xlsx")
	w.screen(list, "--out", out)
	until := today().AddDays(90)
	fillIn(t, out, "Fornecedores", 2, "aceito ", "Liminar em vigor", until.Formatted())
	fillIn(t, out, "Revisão", 3, "talvez", "Reativada")
	fillIn(t, out, "Fornecedores", 4, "Aceito", "Sem alerta")
	WantText(t, w.text(2, "review", "import", out), "nothing was imported", `row 3 of sheet "Revisão"`, `row 4 of sheet "Fornecedores"`)
	WantText(t, w.text(2, "screen", list, "--out", out), "not imported")
	w.json(0, "review", "list").Want(t, "data.reviews", "[]")

	fillIn(t, out, "Revisão", 3, "Falso positivo")
	fillIn(t, out, "Fornecedores", 4, "", "")
	w.json(0, "review", "import", out, "--by", "Bia").Want(t, "data.reviews.*.decision", `["accepted","false_match"]`, "data.reviews.0.until", until)
	w.json(0, "review", "import", out).Want(t, "data.reviews", "[]", "data.unchanged", 2)

	w.screen(list, "--out", out).Want(t, "alerts", `{"known":0,"new":0,"reviewed":2}`, "rows.0.findings.0.review.by", "Bia")
	WantText(t, JSON(sheetOf(t, out, "Fornecedores")), "Alerta revisado", "revisado: aceito", "Liminar em vigor")
	WantText(t, w.text(2, "review", "import", list), "has no column")
}

func TestDecisionsComeBackFromACSV(t *testing.T) {
	t.Parallel()
	w, out := reviewWorld(t), filepath.Join(t.TempDir(), "saida.csv")
	id := w.screen(listOf(t, Bakery), "--out", out).At("rows.0.findings.0.id")
	filled := strings.Replace(contentOf(t, out), fmt.Sprint(";;;;", id), fmt.Sprint(";Aceito;Decisão do comitê;;", id), 1)
	w.json(0, "review", "import", WriteFile(t, "salva.csv", Windows1252(strings.TrimPrefix(filled, "\uFEFF")))).Want(t,
		"data.reviews.0.flag", id, "data.reviews.0.note", "Decisão do comitê")
}
