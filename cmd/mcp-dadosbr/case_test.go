package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// aWeekLater ages the evidence, and drops the cached answers.
func (w *world) aWeekLater() {
	w.t.Helper()
	w.sql("UPDATE evidence SET stored_at = stored_at - 7 * 24 * 3600 * 1000; DELETE FROM cache")
}

// concludedTender runs the tender to its end, and returns its session's id.
func (w *world) concludedTender() Value {
	c := w.connect()
	defer c.Close()
	return follow(c, minutes(), tenderTerms).think("Pode homologar <b>&</b>.", final).At("sessionId")
}

func TestAResumedCaseSaysWhatWasFoundAndThenWhatChanged(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	id := w.concludedTender()
	w.aWeekLater()
	weekAgo := today().AddDays(-7)

	c := w.connect()
	f := &follower{toolCaller: c, thoughts: 6}
	for _, resumed := range []Value{c.Data("getsession", Args{"key": id}), f.think("Onde paramos?", Args{"sessionId": id})} {
		resumed.At("investigation").Want(t, "subjects.0.razao_social", "EMPRESA 1 LTDA", "subjects.0.flags", `["debarred"]`, "subjects.0.checked.#", 12,
			"subjects.*.stale", "[true,true,true,true,true,true]", "groups.#", 1, "nextSteps.*.tool", `["cnpj_screen","cnpj_links"]`,
			"nextSteps.0.arguments", JSON(Args{
				"cnpjs": json.RawMessage(numbers(1, 2, 3, 4, 5, 6)), "checks": []string{"tcu"}, "date": tenderDay, "contract_value": "900000.00", "buyer": numbered(7),
			}))
		WantText(t, resumed.At("warnings").String(), "over a day old", string(weekAgo))
		WantEqual(t, resumed.At("investigation.subjects.0.checkedAt").String() < string(today().AddDays(-5)), true)
	}

	// The shared partner leaves the fifth, the third raises its capital, and the sixth is closed.
	left, raised, closed := unrelated(5), unrelated(3), unrelated(6)
	left.CapitalSocial, raised.CapitalSocial, closed.CapitalSocial, closed.SituacaoCadastral = "500000.00", "500000.00", "500000.00", brazil.Baixada
	w.Register(left, raised, closed)
	f.follow().last.At("investigation").Want(t, "subjects.0.stale", "", "groups", "", "changes.*.change", `["ended","new","ended"]`,
		"changes.*.flag", `["thin_capital","not_active",null]`, "changes.2.link", "common_person", "changes.2.with", numbered(5))

	page := w.sessionReport(id)
	WantText(t, page.Find(".summary").Text(), "O histórico de sócios não cobre a data", "não vale(m) mais: 1 alerta(s) e 1 vínculo(s)", "continuou depois")
	WantText(t, page.Find(".flag.ended").Text(), "Não vale mais", "R$ 1.000,00", weekAgo.Formatted())
	WantText(t, page.Find(`tr:contains("`+sharedPartner.Nome+`"):contains("EMPRESA 5")`).Text(), "Não vale mais", weekAgo.Formatted())
	WantEqual(t, page.Find(".tag.new").Length(), 1)
}

func TestAFailedRecheckDoesNotRenewWhatItCouldNotConfirm(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	id := w.concludedTender()
	w.aWeekLater()
	for _, n := range []int{2, 5} {
		w.Route("api.opencnpj.org/"+string(numbered(n)), OK("rubbish"))
	}
	c := w.connect()
	c.Data("cnpj_intelligence", Args{"cnpj": numbered(6)})
	WantText(t, c.Data("case_report", Args{"sessionId": id}).At("warnings").String(), "vetted after its last thought")

	f := &follower{toolCaller: c, thoughts: 6}
	f.think("Onde paramos?", Args{"sessionId": id})
	f.follow().last.At("investigation").Want(t, "subjects.*.stale", "[null,true,null,null,null,null]", "groups.#", 1, "changes", "")
	page, remark := w.sessionReport(id), "de "+today().AddDays(-7).Formatted()+", não reconfirmado"
	WantEqual(t, strings.Count(page.Find(".summary").Text(), remark), 2)
	WantText(t, page.Find(".cover:not(.summary)").Text(), remark)
}

func TestASessionOfAnOlderReleaseKeepsTheDossierThatCameBeforeIt(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	w.vet(string(numbered(1)), "--contract-value", "9000000.00")
	c := w.connect()
	id := c.Data("sequentialthinking", thought(1, "Contratar "+string(numbered(1))+"?", final)).At("sessionId")
	c.Close()
	w.sql(`UPDATE evidence SET stored_at = stored_at - 5 * 3600 * 1000; DELETE FROM citations; PRAGMA user_version = 7;
		ALTER TABLE sessions DROP COLUMN settled; ALTER TABLE sessions DROP COLUMN left_behind; ALTER TABLE sessions DROP COLUMN inherits_until;
		DROP TABLE raised_flags; DROP TABLE reviews; ALTER TABLE screenings DROP COLUMN seen`)
	w.vet(string(numbered(1)), "--contract-value", "8000000.00")
	for range 2 {
		page := w.sessionReport(id).Text()
		WantText(t, page, "debarred", "R$ 9.000.000,00")
		WantNoText(t, page, "R$ 8.000.000,00")
	}
}

func TestACaseOwnsNoDossierOfAnother(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t)
	before := w.vet(Bakery, "--contract-value", "9000000.00").Want(t, "flags.0.rule", "thin_capital")
	c := w.connect()
	f := follow(c, "Contratar "+Bakery+"?")
	id := f.think("Sim.", final).Want(t, "warnings", "", "investigation.subjects.0.flags", "").At("sessionId")
	after := w.vet(Bakery, "--contract-value", "8000000.00")
	WantNoText(t, w.sessionReport(id).Text(), "R$ 9.000.000,00", "R$ 8.000.000,00", "thin_capital", before.At("evidence").String(), after.At("evidence").String())

	// A dossier that a thought cites is the session's, whatever its terms, and so is the company.
	cited := c.Data("sequentialthinking", thought(1, "Veja "+before.At("evidence").String()))
	cited.Want(t, "investigation.subjects.0.flags", `["thin_capital"]`, "investigation.nextSteps", "[]")
}

func TestACaseIsFoundByItsCompanies(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	id := w.concludedTender()
	c := w.connect()
	c.Data("sequentialthinking", thought(1, "CPF 529.982.247-25 e "+Bakery))
	c.Data("cnpj_lookup", Args{"cnpj": Bakery})
	for _, query := range []string{"empresa 3 ltda", numbered(4).Formatted(), "Município de Vila Exemplo", "homologar empresa"} {
		c.Data("listsessions", Args{"query": query}).Want(t, "sessions.*.sessionId", JSON([]Value{id}))
	}
	c.Data("listsessions", Args{"query": "padaria"}).Want(t, "sessions.*.title", `["CPF ***982247** e `+Bakery+`"]`)
	c.Data("listsessions", Args{"query": "padaria homologar"}).Want(t, "count", 0)
}

var issuedAt = regexp.MustCompile(`Emitido em [\d/]+ [\d:]+`)

func (w *world) undatedReport(id Value) string {
	return issuedAt.ReplaceAllString(Must(w.sessionReport(id).Html())(w.t), "")
}

func TestABundleCarriesACaseWholeAndJSONLSaysThatItDoesNot(t *testing.T) {
	t.Parallel()
	w, folder := tenderWorld(t), t.TempDir()
	w.Route("html.", OK(DuckDuckGo(`A <b> & \u003c`, "https://example.com/?a=1&b=2", numbered(1).Formatted())))
	colleague := w.with("DADOSBR_HOME=" + filepath.Join(folder, "other"))
	c := w.connect()
	f := follow(c, minutes(), tenderTerms)
	colleague.vet(string(numbered(1)), "--date", string(tenderDay))
	id := f.think("Veja "+f.replies[1].At("data.evidence").String(), final).At("sessionId")
	bundle, lines := filepath.Join(folder, "caso.bundle"), filepath.Join(folder, "caso.jsonl")
	w.text(0, "sessions", "export", id.String(), "--format", "bundle", "--out", bundle)
	w.text(0, "sessions", "export", id.String(), "--out", lines)

	WantText(t, colleague.text(0, "sessions", "import", lines), "evidence is not all here")
	WantText(t, colleague.text(0, "sessions", "export", id.String(), "--format", "html"), "evidence is not all here", "Faltam evidências", "não está nesta máquina")
	WantNoText(t, colleague.undatedReport(id), "inexistente", "Nada consta")
	WantText(t, colleague.connect().Data("getsession", Args{"key": id}).At("warnings").String(), "not all here")

	colleague.json(0, "sessions", "import", bundle).Want(t, "data.warnings", "", "data.sessions.0.added", 0)
	WantEqual(t, colleague.undatedReport(id), w.undatedReport(id))
	colleague.connect().Data("getsession", Args{"key": id}).Want(t, "investigation.unverified", "[]", "investigation.nextSteps", "[]")

	// An editor that only indents the file and changes its line ends has not edited the case.
	pretty := Must(json.MarshalIndent(json.RawMessage(contentOf(t, bundle)), "", " "))(t)
	indented := "\ufeff" + strings.ReplaceAll(string(pretty), "\n", "\r\n")
	third := newWorld(t)
	third.json(0, "sessions", "import", WriteFile(t, "caso.json", indented))
	WantEqual(t, third.undatedReport(id), w.undatedReport(id))
}

func TestAnEditedBundleIsRefused(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	whole, _ := w.run(0, "sessions", "export", w.concludedTender().String(), "--format", "bundle")
	resealed := func(edited string) string {
		var file struct{ Case json.RawMessage }
		WantEqual(t, json.Unmarshal([]byte(edited), &file), nil)
		return fmt.Sprintf(`{"dadosbrBundle":1,"sha256":"%x","case":%s}`, sha256.Sum256(file.Case), file.Case)
	}
	softened, reworded := strings.ReplaceAll(whole, `"severity":"high"`, `"severity":"low"`), strings.Replace(whole, "Pode homologar", "Não homologue", 1)
	other := newWorld(t)
	for _, test := range []struct{ content, cause string }{
		{softened, "SHA-256"}, {reworded, "SHA-256"}, {strings.Replace(whole, "EMPRESA 6", "EMPRESA 9", 1), "SHA-256"},
		{resealed(softened), "does not match its id"}, {resealed(reworded), "hashes"},
		{whole[:len(whole)/2], "cut short"}, {strings.Replace(whole, `"dadosbrBundle":1`, `"dadosbrBundle":2`, 1), "newer release"},
	} {
		WantText(t, other.text(2, "sessions", "import", WriteFile(t, "caso.bundle", test.content)), test.cause)
	}
	other.json(0, "sessions", "list").Want(t, "data.count", 0)
	other.json(0, "sessions", "import", WriteFile(t, "caso.bundle", resealed(whole))).Want(t, "data.count", 1)
}

func TestCaseReportOverStdio(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	id := w.concludedTender()
	c := w.connect()
	read := func(made Value) string {
		return c.Request("resources/read", Args{"uri": made.At("resource")}).Want(t, "result.contents.0.mimeType", "text/html").At("result.contents.0.text").String()
	}
	made := c.Data("case_report", Args{"sessionId": id}).Want(t, "resource", "report://"+id.String(), "warnings.#", 2)
	exported, _ := w.run(0, "sessions", "export", id.String(), "--format", "html")
	for _, page := range []string{read(made), contentOf(t, made.At("path").String())} {
		WantEqual(t, issuedAt.ReplaceAllString(page, ""), issuedAt.ReplaceAllString(exported, ""))
	}

	// A company's report is of the dossier that was just made, with its retries, or else of a new one.
	c.Data("cnpj_intelligence", Args{"cnpj": numbered(3), "contract_value": "700000.00"})
	c.Data("cnpj_intelligence", Args{"cnpj": numbered(3), "contract_value": "700000.00", "checks": []string{"tcu"}})
	out := filepath.Join(t.TempDir(), "dossiê.html")
	page := read(c.Data("case_report", Args{"cnpj": numbered(3), "out": out}).Want(t, "path", out, "warnings", ""))
	WantText(t, page, "R$ 700.000,00", "thin_capital")
	WantNoText(t, page, "R$ 900.000,00", "Raciocínio")
	WantText(t, read(c.Data("case_report", Args{"cnpj": Bakery})), bakery.RazaoSocial, "Decisão do analista")

	for cause, arguments := range map[string]Args{
		"already exists": {"cnpj": Bakery, "out": out}, "end in .html": {"cnpj": Bakery, "out": out + ".pdf"}, "either": {"cnpj": Bakery, "sessionId": id},
		"check digits": {"cnpj": mistyped}, "no session": {"sessionId": "gone"}, "cannot be written": {"cnpj": Bakery, "out": filepath.Join(out, "x.html")},
	} {
		WantText(t, c.Call("case_report", arguments).At("error").String(), cause)
	}

	w.json(0, "sessions", "delete", id.String())
	_, err := os.Stat(made.At("path").String())
	WantEqual(t, os.IsNotExist(err), true)
	c.Request("resources/read", Args{"uri": made.At("resource")}).Want(t, "error.code", -32002)
}

func TestCaseReportOverHTTPTouchesNoFileAndNoOtherUser(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t, tokens)
	server := w.serveHTTP()
	ana, bia := server.as(anaToken), server.as(biaToken)
	id := follow(ana, Bakery).last.At("sessionId")
	for _, arguments := range []Args{{"sessionId": id}, {"cnpj": Bakery}} {
		uri := Args{"uri": ana.Data("case_report", arguments).Want(t, "path", "").At("resource").String()}
		WantText(t, ana.Post("resources/read", uri).Body, bakery.RazaoSocial)
		Parse(t, bia.Post("resources/read", uri).Body).Want(t, "error.code", -32602)
	}
	bia.Call("case_report", Args{"sessionId": id}).Want(t, "code", "not_found")
	WantText(t, ana.Call("case_report", Args{"sessionId": id, "out": filepath.Join(w.home, "x.html")}).At("error").String(), "only over stdio")
	WantEqual(t, Must(filepath.Glob(filepath.Join(w.home, "*", "*", "*.html")))(t), nil)
}
