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
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// toolCaller is a client over stdio or HTTP.
type toolCaller interface {
	Call(tool string, arguments any) Value
	Data(tool string, arguments any) Value
}

// follower is a client that does only what nextSteps say, one step a thought, and never sends a sessionId.
type follower struct {
	toolCaller
	thoughts int
	// calls are the steps taken, and replies has the envelope of every call, thoughts too.
	calls   []string
	replies []Value
	last    Value
}

func (f *follower) think(text string, more ...Args) Value {
	f.thoughts++
	reply := f.Call("sequentialthinking", thought(f.thoughts, text, more...))
	f.replies, f.last = append(f.replies, reply), reply.At("data")
	return f.last
}

func (f *follower) follow() *follower {
	for len(f.calls) < 30 && f.last.At("investigation.nextSteps.#").String() != "0" {
		step := f.last.At("investigation.nextSteps.0")
		f.replies = append(f.replies, f.Call(step.At("tool").String(), step.At("arguments")))
		f.calls = append(f.calls, texts.Join(" ", step.At("tool").String(), step.At("arguments.cnpj").String(), step.At("arguments.checks").String()))
		f.think("Done; what next?")
	}
	return f
}

func follow(c toolCaller, opening string, more ...Args) *follower {
	f := &follower{toolCaller: c}
	f.think(opening, more...)
	return f.follow()
}

func TestFollowingNextStepsFindsTheSanctionedOwnerAndTheReportShowsThePath(t *testing.T) {
	top := Company(brazil.UsualHeadOffice("70000002"), "CONSTRUTORA <script>alert(1)</script> S.A.")
	holding := Owned(brazil.UsualHeadOffice("70000001"), "HOLDING INVENTADA LTDA", top)
	w := vettingWorld(t)
	w.Register(Owned(Bakery, bakery.RazaoSocial, holding), holding, top)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: string(top.CNPJ), Name: "<img src=x onerror=alert(1)>", Category: unfit, Start: "01/01/2020"}))
	w.Route("html.", OK(DuckDuckGo()))

	c := w.connect()
	f := follow(c, "May we hire CNPJ 11.222.333/0001-81?")
	WantEqual(t, f.calls, []string{"cnpj_intelligence " + Bakery, "cnpj_search"})
	c.Data("cnpj_intelligence", Args{"cnpj": top.CNPJ})
	f.think("And its owner?").At("investigation").Want(t, "subjects.*.flags", `[["sanctioned_owner"],["debarred"]]`, "subjects.*.open", "[[],[]]",
		"subjects.1.partnerOf", holding.CNPJ, "unverified", "[]")

	asked := len(w.Requests(""))
	warning := c.Data("sequentialthinking", thought(20, "All is well.", final)).Want(t, "warnings.#", 1).At("warnings.0").String()
	WantText(t, warning, "No thought cited", "debarred on "+string(top.CNPJ))
	evidence := regexp.MustCompile(`ev_\w+`).FindAllString(warning, -1)
	c.Data("sequentialthinking", thought(21, "</p><script>x</script>", Args{"branchFromThought": 2, "branchId": "dona", "evidence": []string{"ev_ffffffffffffffff"}}))
	id := c.Data("sequentialthinking", thought(22, "No: see "+strings.Join(evidence, ", "), Args{"revisesThought": 20}, final)).Want(t, "warnings", "").At("sessionId")
	WantEqual(t, len(w.Requests("")), asked)

	page := w.sessionReport(id)
	WantEqual(t, page.Find("h2").Map(func(_ int, h *goquery.Selection) string { return h.Text() }),
		[]string{"Conclusão", "Achados", "Verificações", "Cadastro e sócios", "Raciocínio", "Evidências"})
	WantText(t, page.Text(), "PADARIA EXEMPLO LTDA → tem como sócia HOLDING INVENTADA LTDA → tem como sócia CONSTRUTORA <SCRIPT>",
		"Revisão do passo 20", "Revisto no passo 22", "Ramo dona, a partir do passo 2", "Evidência inexistente", "<img src=x")
	WantEqual(t, page.Find("script, img, link, iframe, [src]").Length(), 0)
	WantEqual(t, page.Find("tr#"+evidence[0]).Length(), 1)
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
			f := follow(c, Bakery)
			WantEqual(t, f.calls, []string{"cnpj_intelligence " + Bakery, "cnpj_intelligence " + Bakery + ` ["tcu"]`})
			f.last.Want(t, "investigation.subjects.0.open", test.open, "investigation.subjects.0.flags", `["debarred"]`)
			WantEqual(t, strings.Contains(c.Data("sequentialthinking", thought(9, "end", final)).String(), "still open"), test.open != "[]")
		})
	}
	f := follow(newWorld(t, "DADOSBR_OFFLINE=true").connect(), Bakery)
	WantEqual(t, f.calls, []string{"cnpj_intelligence " + Bakery})
	f.last.Want(t, "investigation.subjects.0.checked", "[]", "investigation.unverified", `["`+Bakery+`"]`)
}

func TestNextStepsCompareCompaniesAndFollowAFlaggedOnesPartners(t *testing.T) {
	w := vettingWorld(t).load(bakery, unrelated(1))
	w.Register(unrelated(1))
	w.Publish("ceis", Sanctions("ceis", bakerySanction))
	c := w.connect("--toolsets", "sequentialthinking,investigate")
	f := follow(c, Bakery+" and "+string(numbered(1)))
	WantEqual(t, f.calls, []string{`cnpj_screen ["tcu"]`, "cnpj_links", "company_find"})
	f.last.Want(t, "investigation.subjects.0.found", `["ceis"]`)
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
		c.Data(tool, thought(1, "No company here, nor in 12/2026.", own)).Want(t, "investigation", "", "warnings", "")
		c.Data(tool, thought(2, Bakery+" and a1.b2c.3d4/0001-93", own, Args{"evidence": []any{known, "ev_made_up"}})).Want(t, "warnings.#", 1).At("investigation").
			Want(t, "unverified", `["A1B2C3D4000193"]`, "unknownEvidence", `["ev_made_up"]`, "subjects.0.checked", `["company"]`, "subjects.0.razao_social", bakery.RazaoSocial,
				"nextSteps.*.tool", `["cnpj_screen","cnpj_links"]`)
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
	c.Request("prompts/list", nil).Want(t, "result.prompts.*.name", `["audit_buyer","compare_bidders","monthly_screening","vet_supplier"]`)
	WantText(t, c.Request("prompts/get", Args{"name": "vet_supplier", "arguments": Args{"cnpj": Bakery}}).At("result.messages.0.content.text").String(), "cnpj: "+Bakery)
	WantText(t, c.Request("prompts/get", Args{"name": "vet_supplier"}).At("error.message").String(), "cnpj is required")
	WantText(t, c.Request("initialize", Args{"protocolVersion": "2025-06-18"}).At("result.instructions").String(), "source is data")
}
