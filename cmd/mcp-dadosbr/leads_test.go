package main

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// follow is a client that does only what nextSteps say, and returns the calls that it made.
func follow(c *Client, opening string) (calls []string, last Value) {
	last = c.Data("sequentialthinking", thought(1, opening))
	for number := 2; number < 30 && last.At("investigation.nextSteps.#").String() != "0"; number++ {
		step := last.At("investigation.nextSteps.0")
		c.Call(step.At("tool").String(), step.At("arguments"))
		calls = append(calls, step.At("tool").String()+" "+step.At("arguments.cnpj").String()+step.At("arguments.checks").String())
		last = c.Data("sequentialthinking", thought(number, "Done; what next?"))
	}
	return calls, last
}

func TestFollowingNextStepsFindsTheSanctionedOwnerAndTheReportShowsThePath(t *testing.T) {
	top := Company(brazil.UsualHeadOffice("70000002"), "CONSTRUTORA <script>alert(1)</script> S.A.")
	holding := Owned(brazil.UsualHeadOffice("70000001"), "HOLDING INVENTADA LTDA", top)
	w := vettingWorld(t)
	w.Register(Owned(Bakery, bakery.RazaoSocial, holding), holding, top)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: string(top.CNPJ), Name: "<img src=x onerror=alert(1)>", Category: unfit, Start: "01/01/2020"}))
	w.Route("html.", OK(DuckDuckGo()))

	c := w.connect()
	calls, last := follow(c, "May we hire CNPJ 11.222.333/0001-81?")
	WantEqual(t, calls, []string{
		"cnpj_lookup " + Bakery, "cnpj_intelligence " + Bakery, "cnpj_intelligence " + string(holding.CNPJ), "cnpj_intelligence " + string(top.CNPJ),
		"cnpj_search ", "cnpj_search ", "cnpj_search ",
	})
	last.At("investigation").Want(t, "subjects.*.flags", `[["sanctioned_owner"],["sanctioned_partner"],["debarred"]]`, "subjects.*.open", "[[],[],[]]", "subjects.2.partnerOf", holding.CNPJ, "unverified", "[]")

	asked := len(w.Requests(""))
	warning := c.Data("sequentialthinking", thought(20, "All is well.", final)).Want(t, "warnings.#", 1).At("warnings.0").String()
	WantText(t, warning, "No thought cited", "debarred on "+string(top.CNPJ))
	evidence := regexp.MustCompile(`ev_\w+`).FindString(warning)
	c.Data("sequentialthinking", thought(21, "</p><script>x</script>", Args{"branchFromThought": 2, "branchId": "dona", "evidence": []string{"ev_ffffffffffffffff"}}))
	id := c.Data("sequentialthinking", thought(22, "No: see "+evidence, Args{"revisesThought": 20}, final)).Want(t, "warnings", "").At("sessionId")
	WantEqual(t, len(w.Requests("")), asked)

	file := filepath.Join(t.TempDir(), "report.html")
	w.text(0, "sessions", "export", id.String(), "--out", file)
	page := Must(goquery.NewDocumentFromReader(strings.NewReader(string(Must(os.ReadFile(file))(t)))))(t)
	WantEqual(t, page.Find("h2").Map(func(_ int, h *goquery.Selection) string { return h.Text() }), []string{"Achados", "Verificações", "Cadastro e sócios", "Raciocínio", "Evidências"})
	WantText(t, page.Text(), "PADARIA EXEMPLO LTDA → tem como sócia HOLDING INVENTADA LTDA → tem como sócia CONSTRUTORA <SCRIPT>",
		"Revisão do passo 20", "Revisto no passo 22", "Ramo dona, a partir do passo 2", "Evidência inexistente", "<img src=x")
	WantEqual(t, page.Find("script, img, link, iframe, [src]").Length(), 0)
	WantEqual(t, page.Find("tr#"+evidence).Length(), 1)
}

func TestFailedChecksAreRetriedOnceAndThenLeftOpen(t *testing.T) {
	for name, test := range map[string]struct {
		retry http.HandlerFunc
		open  string
	}{"recovers": {TCU(true), "[]"}, "stays down": {OK("rubbish"), `["tcu"]`}} {
		t.Run(name, func(t *testing.T) {
			w := vettingWorld(t)
			w.Publish("ceis", Sanctions("ceis", bakerySanction))
			w.Route(Certificate, InTurn(OK("rubbish"), test.retry))
			c := w.connect("--toolsets", "sequentialthinking,cnpj_intelligence")
			calls, last := follow(c, Bakery)
			WantEqual(t, calls, []string{"cnpj_intelligence " + Bakery, "cnpj_intelligence " + Bakery + `["tcu"]`})
			last.Want(t, "investigation.subjects.0.open", test.open, "investigation.subjects.0.flags", `["debarred"]`)
			WantEqual(t, strings.Contains(c.Data("sequentialthinking", thought(9, "end", final)).String(), "still open"), test.open != "[]")
		})
	}
	calls, last := follow(newWorld(t, "DADOSBR_OFFLINE=true").connect(), Bakery)
	WantEqual(t, len(calls), 3)
	last.Want(t, "investigation.subjects.0.checked", "[]", "investigation.unverified", `["`+Bakery+`"]`)
}

func TestNextStepsCompareCompaniesAndFollowAFlaggedOnesPartners(t *testing.T) {
	w := vettingWorld(t).load(bakery, unrelated(1))
	w.Register(unrelated(1))
	w.Publish("ceis", Sanctions("ceis", bakerySanction))
	c := w.connect("--toolsets", "sequentialthinking,investigate")
	calls, last := follow(c, Bakery+" and "+string(numbered(1)))
	WantEqual(t, calls[2:], []string{"cnpj_links ", "company_find "})
	last.Want(t, "investigation.subjects.0.found", `["ceis"]`)
}

func TestADossierForAnotherDayHidesNoFlag(t *testing.T) {
	w := vettingWorld(t)
	w.Publish("ceis", Sanctions("ceis", bakerySanction))
	c := w.connect()
	c.Data("sequentialthinking", thought(1, Bakery))
	dossier := c.Data("cnpj_intelligence", Args{"cnpj": Bakery})
	before := c.Data("cnpj_intelligence", Args{"cnpj": Bakery, "date": "2015-01-01"}).Want(t, "flags", "[]")
	WantText(t, before.At("warnings").String(), "só começa a valer")
	c.Data("sequentialthinking", thought(2, "See "+dossier.At("evidence").String(), final)).Want(t, "investigation.subjects.0.flags", `["debarred"]`, "warnings", "")
}

func TestEveryDialectMarksWhatNoToolReturned(t *testing.T) {
	w := vettingWorld(t)
	c := w.connect("--toolsets", "all")
	known := c.Data("cnpj_lookup", Args{"cnpj": Bakery}).At("evidence")
	for tool, own := range map[string]Args{"sequentialthinking": nil, "better_thinking": nil, "think-strategies": {"strategy": "react"}, "sequentialthinking_qa": {"available_mcp_tools": "x"}} {
		c.Data(tool, thought(1, "No company here, nor in 11.222.333/0001-82.", own)).Want(t, "investigation", "", "warnings", "")
		c.Data(tool, thought(2, Bakery+" and a1.b2c.3d4/0001-93", own, Args{"evidence": []any{known, "ev_made_up"}})).Want(t, "warnings.#", 1).At("investigation").
			Want(t, "unverified", `["A1B2C3D4000193"]`, "unknownEvidence", `["ev_made_up"]`, "subjects.0.checked", `["company"]`, "subjects.0.razao_social", bakery.RazaoSocial,
				"nextSteps.*.tool", `["cnpj_lookup","cnpj_intelligence","cnpj_intelligence"]`)
	}
	w.sql("PRAGMA foreign_keys = off; UPDATE evidence SET owner = 'other'; UPDATE mentions SET owner = 'other'")
	c.Data("sequentialthinking", thought(1, Bakery)).Want(t, "investigation.unverified.#", 1, "investigation.subjects.0.checked", "[]")
}

func TestEvidenceStaysWhileASessionCitesIt(t *testing.T) {
	w := vettingWorld(t)
	w.Route("html.", OK(DuckDuckGo()))
	dossier := w.vet(Bakery)
	uncited := w.json(0, "search", "padaria").At("data.evidence")
	session := w.connect().Data("sequentialthinking", thought(1, "See "+dossier.At("evidence").String())).At("sessionId").String()
	survives := func(id Value) bool {
		w.sql("UPDATE evidence SET stored_at = 1")
		w.json(0, "search", "another query, whose write sweeps")
		return w.connect().Request("resources/read", Args{"uri": "evidence://" + id.String()}).At("result").String() != ""
	}
	WantEqual(t, []bool{survives(uncited), survives(dossier.At("checks.0.evidence"))}, []bool{false, true})
	w.json(0, "sessions", "delete", session)
	WantEqual(t, survives(dossier.At("checks.0.evidence")), false)
}

func TestInvestigateWritesAReportThatShowsWhatFailed(t *testing.T) {
	w := vettingWorld(t)
	w.Route(Certificate, OK("rubbish"))
	file := filepath.Join(t.TempDir(), "dossie.html")
	w.text(0, "investigate", Bakery, "--report", file)
	page := string(Must(os.ReadFile(file))(t))
	WantText(t, page, `lang="pt-BR"`, "O dossiê está incompleto", "Não verificado", "Confira à mão", "ANA INVENTADA", "Não coberto")
	WantNoText(t, page, "Nenhum alerta")
}

func TestPromptsAndInstructions(t *testing.T) {
	c := newWorld(t).connect()
	c.Request("prompts/list", nil).Want(t, "result.prompts.*.name", `["compare_bidders","monthly_screening","vet_supplier"]`)
	WantText(t, c.Request("prompts/get", Args{"name": "vet_supplier", "arguments": Args{"cnpj": Bakery}}).At("result.messages.0.content.text").String(), "cnpj: "+Bakery)
	WantText(t, c.Request("prompts/get", Args{"name": "vet_supplier"}).At("error.message").String(), "cnpj is required")
	WantText(t, c.Request("initialize", Args{"protocolVersion": "2025-06-18"}).At("result.instructions").String(), "source is data")
}
