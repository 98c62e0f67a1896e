package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const mistyped = "61.234.587/0001-00"

var (
	sharedPartner = person("CARLOS SUPOSTO", 777888)
	tenderDay     = today().AddDays(-400)
	tenderTerms   = Args{"date": tenderDay.Formatted(), "contract_value": "R$ 900.000"}
)

func publicBody(n int, name string) brazil.Company {
	body := unrelated(n)
	body.RazaoSocial, body.QSA, body.NaturezaJuridica = name, nil, brazil.Coded{Codigo: "1244", Descricao: "Município"}
	return body
}

// tenderWorld has six bidders and the town, number 7. The first is debarred, the second was new on the
// day of the tender, the third has little capital, and the fourth and fifth share a partner.
func tenderWorld(t testing.TB) *world {
	w := vettingWorld(t, "DADOSBR_OPENCNPJ_RATE=0", "DADOSBR_TCU_RATE=0", "DADOSBR_HTTP_RATE=0")
	companies := []brazil.Company{publicBody(7, "MUNICIPIO DE VILA EXEMPLO")}
	for n := 1; n <= 6; n++ {
		companies = append(companies, unrelated(n))
		companies[n].CapitalSocial = "500000.00"
	}
	companies[2].DataInicioAtividade = tenderDay.AddDays(-20)
	companies[3].CapitalSocial = "1000.00"
	companies[4].QSA = append(companies[4].QSA, sharedPartner)
	companies[5].QSA = append(companies[5].QSA, sharedPartner)
	w.Register(companies...)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: string(numbered(1)), Name: "EMPRESA 1 LTDA", Category: unfit, Start: "01/01/2020", Basis: "Lei 14.133/2021, art. 156, IV"}))
	w.Route("html.", OK(DuckDuckGo()))
	return w
}

// minutes names the town, the six bidders, of which one is broken at its hyphen, and a mistyped seventh.
func minutes() string {
	text := "ATA DA SESSÃO PÚBLICA\r\nPregão 12/2026, processo 23000.012345/2026-11.\r\nA Prefeitura, CNPJ " + numbered(7).Formatted() + ", recebeu propostas de:\r\n"
	for n := 1; n <= 6; n++ {
		text += fmt.Sprintf("%d. Licitante, inscrita no CNPJ sob o nº %s, com lance de R$ 890.000,00;\r\n", n, numbered(n).Formatted())
	}
	broken := strings.Replace(numbered(4).Formatted(), "-", "-\r\n", 1)
	return strings.Replace(text, numbered(4).Formatted(), broken, 1) + "7. Licitante, CNPJ " + mistyped + ".\r\nPodemos homologar?"
}

func TestFollowingNextStepsRunsASixBidderTenderInFiveCalls(t *testing.T) {
	t.Parallel()
	for name, connect := range map[string]func(*world) toolCaller{
		"stdio":          func(w *world) toolCaller { return w.connect() },
		"stateless HTTP": func(w *world) toolCaller { return w.serveHTTP().Remote },
	} {
		t.Run(name, func(t *testing.T) {
			w := tenderWorld(t)
			f := follow(connect(w), minutes(), tenderTerms)
			WantEqual(t, f.calls, []string{`cnpj_screen ["tcu"]`, "cnpj_links", "cnpj_search", "cnpj_search"})

			// The thoughts count as calls too: three of them, the screening and the comparison.
			size := 0
			for _, reply := range f.replies[:5] {
				size += len(reply.Want(t, "ok", true).String())
			}
			t.Logf("the first five replies take %d bytes", size)
			WantEqual(t, size <= 20_000, true)
			f.replies[1].At("data").Want(t, "buyer.cnpj", numbered(7), "date", tenderDay, "counts.screened", 6, "rows.0.findings.0.bindsBuyer", "yes")
			f.replies[4].At("data").Want(t, "thoughtHistoryLength", 3).At("investigation").Want(t,
				"subjects.*.cnpj", numbers(1, 2, 3, 4, 5, 6), "subjects.*.flags", `[["debarred"],["too_young"],["thin_capital"],null,null,null]`,
				"subjects.*.open", "[[],[],[],[],[],[]]", "groups", "["+numbers(4, 5)+"]", "unreadable", JSON([]string{mistyped}),
				"buyer", numbered(7), "date", tenderDay, "contract_value", "900000.00")
			WantEqual(t, len(w.Requests(Certificate+string(numbered(7)))), 0)

			// Each flag is the one that a direct call raises.
			for i, row := range f.replies[1].At("data.rows").Items()[:3] {
				direct := w.vet(string(numbered(i+1)), "--date", string(tenderDay), "--contract-value", "900000.00", "--buyer", string(numbered(7)))
				row.Want(t, "findings.*.id", direct.At("flags.*.id"), "findings.*.text", direct.At("flags.*.text"))
			}
		})
	}
}

func TestTheConclusionIsHeldToTheEvidence(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	w.Route(Certificate+string(numbered(6)), Reply(http.StatusForbidden, "no"))
	f := follow(w.connect(), minutes(), tenderTerms)
	rows := f.replies[1].At("data.rows")
	last := f.think("Pode homologar, salvo a primeira: "+rows.At("0.findings.0.id").String(), final)
	warnings := last.At("warnings").String()
	WantText(t, warnings, "too_young on "+string(numbered(2))+" (medium", string(numbered(6))+" (tcu)", mistyped)
	WantNoText(t, warnings, "debarred")

	page := w.sessionReport(last.At("sessionId"))
	first := page.Find("body > :first-child")
	WantText(t, first.Text(), "6 empresas", "ATA DA SESSÃO", "Podemos homologar?", "R$ 900.000,00", "MUNICIPIO DE VILA EXEMPLO",
		"Grupo 1. EMPRESA 4 LTDA; EMPRESA 5 LTDA", sharedPartner.Nome, "Sanção que restringe contratar", "Pode homologar")
	WantEqual(t, first.Find(".uncited li").Length(), 1)
	WantText(t, first.Find(".uncited").Text(), "EMPRESA 2 LTDA")
	WantText(t, first.Find(".gaps").Text(), mistyped, "TCU", "EMPRESA 6 LTDA")
	WantEqual(t, page.Find(".cover .decision").Length(), 6)

	// Citing the screening cites all that it showed.
	WantNoText(t, f.think("Veja "+f.replies[1].At("data.evidence").String(), final).At("warnings").String(), "No thought cited")
}

func TestTheSummaryFitsOnePageHoweverMuchThereIsToSay(t *testing.T) {
	if raceDetector {
		t.Skip("The detector has nothing to see in a browser.")
	}
	t.Parallel()
	w := tenderWorld(t)
	var sanctions []Sanction
	opening := strings.Repeat("PERGUNTA MUITO COMPRIDA ", 40) + mistyped + " " + string(numbered(7))
	for n := 11; n <= 40; n++ {
		company := unrelated(n)
		company.RazaoSocial = fmt.Sprint(strings.Repeat("COMPANHIA DE NOME LONGO ", 5), n)
		company.DataInicioAtividade, company.CapitalSocial, company.SituacaoCadastral, company.Porte = tenderDay, "10.00", brazil.Baixada, brazil.MicroEmpresa
		company.QSA = append(company.QSA, person("SOCIA DE NOME MUITO COMPRIDO DA SILVA E SOUZA ALBUQUERQUE", 1+n%5))
		w.Register(company)
		sanctions = append(sanctions, Sanction{Document: string(company.CNPJ), Name: company.RazaoSocial, Category: unfit, Start: "01/01/2020"},
			Sanction{Document: company.QSA[1].Documento, Name: company.QSA[1].Nome, Category: unfit, Start: "01/01/2020"})
		opening += " " + string(company.CNPJ)
		if n%2 == 0 {
			w.Route(Certificate+string(company.CNPJ), TCU(false))
		}
	}
	w.Publish("ceis", Sanctions("ceis", sanctions...))
	w.Publish("cnep", Sanctions("cnep", sanctions...))
	f := follow(w.connect(), opening+strings.Repeat(" E MAIS PERGUNTAS", 20), tenderTerms)
	last := f.think(strings.Repeat("CONCLUSÃO MUITO COMPRIDA.\n", 90)+string(numbered(99)), final, Args{"evidence": f.replies[1].At("data.evidence")})
	last.Want(t, "investigation.subjects.#", 20)
	// Only the first page of the screening was read and cited.
	WantNoText(t, last.At("warnings").String(), "debarred on "+string(numbered(11)))
	WantText(t, last.At("warnings").String(), "more, which the session's report lists")
	WantEqual(t, coverPages(t, w.sessionReport(last.At("sessionId"))), 1)
}

func TestToolsAndCommandsReadTheSameMinutesAlike(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	c := w.connect()
	file := WriteFile(t, "ata.txt", Windows1252(minutes()))
	piped := func(args ...string) Value {
		command := w.command(append(args, "-", "--json")...)
		command.Stdin = strings.NewReader(minutes())
		return Parse(t, string(Must(command.Output())(t))).At("data")
	}
	for _, graph := range []Value{c.Data("cnpj_links", Args{"text": minutes()}), w.json(0, "links", file).At("data"), piped("links")} {
		graph.Want(t, "nodes.*.cnpj", numbers(1, 2, 3, 4, 5, 6), "groups", "["+numbers(4, 5)+"]", "buyer.cnpj", numbered(7), "unreadable", JSON([]string{mistyped}))
	}
	out := filepath.Join(t.TempDir(), "ata.csv")
	for _, report := range []Value{c.Data("cnpj_screen", Args{"text": minutes()}), w.screen(file, "--out", out), piped("screen")} {
		report.Want(t, "counts.screened", 6, "counts.invalid", 1, "buyer.name", "MUNICIPIO DE VILA EXEMPLO", "complete", false, "groups", "["+numbers(4, 5)+"]")
		WantText(t, report.At("rows").String(), mistyped, "não conferem")
	}
	WantText(t, contentOf(t, out), numbered(4).Formatted(), mistyped)

	// A list is taken at its word, and so is a text that names nobody but a public body.
	w.screen(listOf(t, numbered(1), numbered(7))).Want(t, "counts.screened", 2, "buyer", "")
	c.Data("cnpj_screen", Args{"text": "E o " + numbered(7)}).Want(t, "counts.screened", 1, "buyer", "")

	for text, cause := range map[string]string{"nothing here": "has no CNPJ", mistyped: mistyped, strings.Repeat("x", 1<<20+1): "1 MiB"} {
		for _, tool := range []string{"cnpj_links", "cnpj_screen"} {
			WantText(t, c.Call(tool, Args{"text": text}).At("error").String(), cause)
			c.Call(tool, Args{"text": Bakery, "cnpjs": []string{Bakery}}).Want(t, "code", "invalid_input")
		}
	}
}

func TestOfSeveralPublicBodiesNoneIsGuessedToBeTheBuyer(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	w.Register(publicBody(8, "FUNDO MUNICIPAL DE SAUDE"))
	f := follow(w.connect(), minutes()+" Com recursos de "+string(numbered(8)))
	f.replies[1].At("data").Want(t, "buyer", "", "counts.screened", 6)
	WantText(t, f.last.Want(t, "investigation.buyer", "", "investigation.subjects.#", 6).At("warnings").String(), "Several public bodies")

	// Only the debarred bidder depends on who buys, so only that one is vetted again.
	f.calls = nil
	f.think("The fund buys.", Args{"buyer": numbered(8).Formatted()}).Want(t, "investigation.nextSteps.0.arguments.buyer", numbered(8))
	WantEqual(t, f.follow().calls, []string{"cnpj_intelligence " + string(numbered(1))})
}

func TestAPublicBodyIsTheBuyerHoweverLateThatIsLearnt(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	f := follow(w.connect(), "Contratar "+string(numbered(6))+"?")
	f.think("O contratante é " + string(numbered(7)))
	f.follow().last.Want(t, "investigation.buyer", numbered(7), "investigation.subjects.*.cnpj", numbers(6))

	// Its own dossier is in the case once it is cited, open checks and all.
	cited := f.Data("cnpj_intelligence", Args{"cnpj": numbered(7), "checks": "ceis"}).At("evidence")
	f.think("Ambos limpos.", final, Args{"evidence": cited}).Want(t, "investigation.subjects.*.cnpj", numbers(6, 7), "investigation.buyer", numbered(7))

	// The town's record cannot be had at first.
	w = tenderWorld(t)
	w.Route("api.opencnpj.org/"+string(numbered(7)), OK("rubbish"))
	c := w.connect()
	f = &follower{toolCaller: c}
	c.Data("cnpj_screen", f.think(minutes()).At("investigation.nextSteps.0.arguments"))
	w.Register(publicBody(7, "MUNICIPIO DE VILA EXEMPLO"))
	f.think("Some failed.")
	f.follow().last.Want(t, "investigation.buyer", numbered(7), "investigation.subjects.*.cnpj", numbers(1, 2, 3, 4, 5, 6), "investigation.subjects.*.open", "[[],[],[],[],[],[]]")
}

func TestATextFileIsAListUnlessItIsPlainlyRunningText(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	one, two, town := numbered(1).Formatted(), numbered(2).Formatted(), numbered(7).Formatted()
	for content, counts := range map[string][2]int{
		"nome;cnpj\nUM;CNPJ " + one + "\nDOIS;pendente\nVILA;CNPJ " + town:                                                                       {2, 1},
		"UM;CNPJ " + one + "\nVILA;CNPJ " + town:                                                                                                 {2, 0},
		one + "\nfalta\nfalta também\nnão sei\n" + town:                                                                                          {2, 3},
		"PREFEITURA\nCNPJ: " + town + "\nLicitantes\nDOIS LTDA\nCNPJ: " + two + "\nVenceu a " + strings.Replace(one, "-", "-\n", 1):              {2, 0},
		"Veio a DOIS, CNPJ " + two + ", com Ana.\nVeio a VILA, CNPJ " + town + ", e a UM (CNPJ " + one + ") também.":                             {2, 0},
		"Veio a DOIS, CNPJ nº\n" + two + ", e a UM, CNPJ " + one + ", também.":                                                                   {2, 0},
		"Veio a DOIS, CNPJ " + two + ", e a UM, CNPJ " + one + ", também.":                                                                       {2, 0},
		"A Prefeitura, CNPJ " + town + ", abriu a sessão.\nVenceu a UM, de Vila, CNPJ " + one + ", com o menor lance.":                           {1, 0},
		"Veio a DOIS, " + two + ", e também a UM, " + one + ", que venceu.":                                                                      {2, 0},
		"Veio a DOIS, CNPJ\n" + two + ", e a UM, CNPJ " + one + ", também.":                                                                      {2, 0},
		"Nome;CNPJ nº\nEMPRESA 2;CNPJ " + two + "\nTRES;pendente\nEMPRESA 1;CNPJ " + one:                                                         {2, 1},
		one + ";EMPRESA 1;em dia.\n" + two + ";EMPRESA 2;em análise.\npendente;TRES;sem cadastro.":                                               {2, 1},
		one + "; EMPRESA 1; em dia.\n" + two + "; EMPRESA 2; em análise.\npendente; TRES; sem cadastro.":                                         {2, 1},
		"EMPRESA 1," + one + ",em dia.\nEMPRESA 2," + two + ",em análise.\nTRES,pendente,sem cadastro.":                                          {2, 1},
		"Nome;CNPJ;Obs\nTRES;pendente;grupo de " + town + "\nEMPRESA 2;" + two + "; ok.\nEMPRESA 1;" + one + "; em dia.\nQUATRO;; nada.":         {2, 2},
		"Fornecedores de Vila, CNPJ " + town + "\nNome;CNPJ;Obs\nTRES;pendente;falta.\nEMPRESA 2;" + two + ";ok.\nEMPRESA 1;" + one + ";em dia.": {2, 1},
		"Licitante   CNPJ   Lance\nDOIS LTDA   " + two + "   R$ 12,00\nUM LTDA   " + one + "   R$ 10,00":                                         {2, 0},
		"DOIS - " + two + "\nTRES - CNPJ pendente\nUM - " + one:                                                                                  {2, 0},
	} {
		w.screen(WriteFile(t, "x.txt", content)).Want(t, "counts.screened", counts[0], "counts.invalid", counts[1], "flagged", 1)
	}
	WantText(t, w.screen(WriteFile(t, "x.txt", "cnpj;nota\n"+two+";cliente de "+one)).At("warnings").String(), one+", que não foram verificados")
	WantText(t, w.screen(WriteFile(t, "x.txt", "cnpj;nota\n"+two+";com 61.234.587/0001-00")).At("warnings").String(), "0001-00, que não foram")
	WantNoText(t, w.screen(WriteFile(t, "x.txt", "cnpj\n"+two+"\n61.234.587/0001-00\n1222333000128")).At("warnings").String(), "fora dela")
	short := brazil.UsualHeadOffice("01222333").Formatted()[1:]
	prose := w.screen(WriteFile(t, "x.txt", "Venceu a "+one+", e não a "+short+".")).Want(t, "rows.1.status", "invalid")
	WantText(t, prose.At("warnings").String(), "texto corrido")
}

func TestTheSummaryDoesNotReadAsCleanOnLinks(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	twin := unrelated(6)
	twin.CNPJ, twin.RazaoSocial, twin.QSA = numbered(8), "GEMEA LTDA", unrelated(8).QSA
	w.Register(twin)
	summary := func(companies ...int) string {
		return w.sessionReport(follow(w.connect(), numbers(companies...)).think("São independentes.", final).At("sessionId")).Find(".summary").Text()
	}
	WantText(t, summary(6, 8), "Vínculos médios", "EMPRESA 6 LTDA; GEMEA LTDA")
	WantText(t, summary(4, 5), "Grupo(s) que o raciocínio não citou: 1")
	w.Route("api.opencnpj.org/"+string(numbered(9)), Reply(http.StatusNotFound, ""))
	unknown := summary(6, 9)
	WantText(t, unknown, "A comparação está incompleta", "Sem cadastro, nada se pode concluir")
	WantNoText(t, unknown, "Nenhum grupo")
}

func TestTheSummarySaysWhichGroupWasNotCited(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	twin := unrelated(8)
	twin.QSA = unrelated(6).QSA
	w.Register(twin)
	c := w.connect()
	f := follow(c, numbers(4, 5, 6, 8))
	first := c.Data("cnpj_links", Args{"text": numbers(4, 5)}).At("evidence").String()

	page := w.sessionReport(f.think("Só duas são ligadas: "+first, final).At("sessionId"))
	WantText(t, page.Find(".summary").Text(), "Grupo 2. EMPRESA 6 LTDA; EMPRESA 8 LTDA")
	WantEqual(t, page.Find(".uncited-groups").Map(func(_ int, line *goquery.Selection) string { return line.Text() }), []string{
		"Grupo(s) que o raciocínio não citou: 2",
		"Grupo(s) que o raciocínio não citou: 2 (EMPRESA 6 LTDA; EMPRESA 8 LTDA)",
	})
}

func TestAScreeningForAnotherDayLeavesTheListsHistoryAlone(t *testing.T) {
	t.Parallel()
	w, list := tenderWorld(t), listOf(t, numbered(1))
	w.screen(list).Want(t, "rows.0.flags", `["debarred"]`)
	WantText(t, w.screen(list, "--date", "2015-01-01").Want(t, "rows.0.flags", "[]", "changed", 0).At("warnings").String(), "não é comparada")
	w.screen(list, "--contract-value", "90000000.00").Want(t, "rows.0.flags", `["debarred","thin_capital"]`, "changed", 0)
	WantText(t, w.text(2, "screen", list, "--contract-value", "900.000"), "thousands")
}

func TestNoStepNamesASearchEngineThatIsKnownToBeBlocked(t *testing.T) {
	t.Parallel()
	w := tenderWorld(t)
	for _, host := range []string{"html.", "lite."} {
		w.Route(host, Reply(http.StatusAccepted, `<form id="challenge-form" class="anomaly-modal"></form>`))
	}
	WantEqual(t, follow(w.connect(), minutes(), tenderTerms).calls, []string{`cnpj_screen ["tcu"]`, "cnpj_links", "cnpj_search"})
	WantEqual(t, follow(w.connect(), string(numbered(1))).calls, []string{"cnpj_intelligence " + string(numbered(1))})
}

func TestInstructionsPromptsStepsAndWarningsNameOnlyToolsThatAreOffered(t *testing.T) {
	t.Parallel()
	var all []string
	for _, tool := range listTools(t, "--toolsets", "all") {
		all = append(all, tool.At("name").String())
	}
	for toolsets, thinker := range map[string]string{
		"sequentialthinking_qa": "sequentialthinking_qa", "better_thinking,cnpj_lookup": "better_thinking", "think-strategies,cnpj_screen": "think-strategies",
		"sequentialthinking,cnpj_intelligence": "sequentialthinking", "core": "sequentialthinking",
	} {
		c := tenderWorld(t).connect("--toolsets", toolsets)
		own := Args{"available_mcp_tools": "x", "strategy": "linear"}
		said := c.Request("initialize", Args{"protocolVersion": "2025-06-18"}).At("result.instructions").String()
		WantText(t, said, thinker, "sessionId")
		for _, prompt := range c.Request("prompts/list", nil).At("result.prompts.*.name").Items() {
			said += c.Request("prompts/get", Args{"name": prompt, "arguments": Args{"cnpj": "x", "cnpjs": "x", "suppliers": "x"}}).String()
		}
		reply := c.Data(thinker, thought(1, minutes(), own))
		for _, step := range reply.At("investigation.nextSteps").Items() {
			said += c.Call(step.At("tool").String(), step.At("arguments")).Want(t, "ok", true).String()
		}
		said += reply.String() + c.Data(thinker, thought(2, "Done.", own, final)).String() + c.Call(thinker, thought(3, "x", own, Args{"sessionId": "gone"})).String()

		offered := c.Request("tools/list", nil).At("result.tools.*.name").String()
		words := strings.FieldsFunc(said, func(r rune) bool { return strings.ContainsRune(` ,.;:"\`, r) })
		for _, tool := range all {
			if slices.Contains(words, tool) && !strings.Contains(offered, `"`+tool+`"`) {
				t.Errorf("with %s, %s is named", toolsets, tool)
			}
		}
	}
}

func TestGoingBackToADateKeepsWhatWasFoundForIt(t *testing.T) {
	t.Parallel()
	w, partner := tenderWorld(t), sharedPartner
	partner.DataEntrada = "2022-01-01"
	four, five := unrelated(4), unrelated(5)
	four.QSA, five.QSA = append(four.QSA, partner), append(five.QSA, partner)
	w.Register(four, five)
	f := &follower{toolCaller: w.connect()}
	for _, date := range []string{"2025-06-01", "2019-06-01", "2025-06-01"} {
		f.think(numbers(1, 4, 5), Args{"date": date})
		f.follow()
	}
	f.think("Fim.", final).Want(t, "investigation.groups", "["+numbers(4, 5)+"]", "investigation.subjects.0.flags", `["debarred"]`)
}
