package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit/samplelist"
)

const (
	bakeryBranch = "11222333000262"
	unfit        = "Declaração de Inidoneidade com prazo determinado"
)

var bakery = Company(Bakery, "PADARIA EXEMPLO LTDA")

// vettingWorld has the bakery, and a government with nothing against it.
func vettingWorld(t testing.TB, env ...string) *world {
	t.Helper()
	w := newWorld(t, append(env, "DADOSBR_CNPJ_PROVIDERS=opencnpj")...)
	w.Register(bakery)
	w.CleanGovernment()
	samplelist.ServeTheRest(t, w.Mirror)
	return w
}

func (w *world) vet(cnpj string, args ...string) Value {
	w.t.Helper()
	return w.json(0, append([]string{"investigate", cnpj}, args...)...).At("data")
}

func checkOf(dossier Value, name string) Value {
	for _, check := range dossier.At("checks").Items() {
		if check.At("check").String() == name {
			return check
		}
	}
	return Value{}
}

func TestACleanCompany(t *testing.T) {
	w := vettingWorld(t)
	c := w.connect()
	call := c.Send("tools/call", Args{"name": "cnpj_intelligence", "arguments": Args{"cnpj": Bakery}, "_meta": Args{"progressToken": "p"}})
	reply := c.Finish(call)
	dossier := reply.At("data").Want(t, "complete", true, "flags", "[]", "warnings", "", "company.razao_social", bakery.RazaoSocial,
		"checks.*.check", JSON(source.IDs(catalog.Defaults())), "checks.*.status", JSON(slices.Repeat([]string{"none"}, len(catalog.Defaults()))),
		"checks.0.source", "cgu", "checks.0.count", 0, "checks.0.records", "[]", "notCovered.#", 11, "owners.*.name", `["ANA INVENTADA"]`)
	Parse(t, JSON(c.Notifications)).Want(t, "#", len(catalog.Defaults()), "5.params.progress", 6, "0.params.progressToken", "p")
	if size := len(reply.String()); size >= 10_000 {
		t.Errorf("the reply has %d bytes", size)
	}

	for _, id := range append(dossier.At("checks.*.evidence").Items(), dossier.At("company.evidence")) {
		kept := Parse(t, c.Request("resources/read", Args{"uri": "evidence://" + id.String()}).At("result.contents.0.text").String()).Want(t, "subject", Bakery)
		if len(kept.At("sha256").String()) != 64 || !strings.HasPrefix(kept.At("url").String(), "https://") || kept.At("answer").String() == "" {
			t.Errorf("evidence lacks its digest, URL or answer: %s", kept)
		}
	}
	c.Request("resources/read", Args{"uri": "evidence://ev_0000000000000000"}).Want(t, "error.code", -32002)

	asked := len(w.Requests(""))
	WantText(t, w.text(0, "investigate", Bakery), "Nenhum, nas verificações abaixo", "Nada consta")
	WantEqual(t, len(w.Requests("")), asked)
}

func TestSourcesDownAreNeverClean(t *testing.T) {
	for name, fault := range map[string]http.HandlerFunc{"down": Reply(503, ""), "blank": OK(""), "page": OK("<html>Acesso negado</html>"), "object": OK("{}"), "abroad": Reply(403, "<html>")} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.Route("", fault)
			w.Register(bakery)
			dossier := w.vet(Bakery, "--checks", "all").Want(t, "complete", false, "flags", "[]", "checks.#", len(slices.DeleteFunc(catalog.All(), (*source.Source).Large)))
			for _, check := range dossier.At("checks").Items() {
				check.Want(t, "status", "not_checked", "count", "", "records", "")
				if check.At("reason").String() == "" || !strings.HasPrefix(check.At("manualUrl").String(), "https://") {
					t.Errorf("no reason or link: %s", check)
				}
			}
			text := w.text(0, "investigate", Bakery)
			WantText(t, text, "INCOMPLETO", "NÃO VERIFICADO")
			WantNoText(t, text, "Nada consta", "Nenhum,")
		})
	}
}

func TestWithoutTheRecordTheListsStillSpeak(t *testing.T) {
	w := vettingWorld(t)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: "A1B2C3D4000193", Category: unfit, Start: "01/01/2020"}))
	w.Route("api.opencnpj.org/", Reply(404, `{"error":"not found"}`))
	w.vet("A1B2C3D4000193").Want(t, "complete", false, "flags.*.rule", `["debarred"]`, "checks.0.check", "company", "checks.0.status", "not_checked")
	WantText(t, w.json(1, "investigate", "IOUQF000000114").Want(t, "code", "not_found").String(), "no clearance")
	w.Route("api.opencnpj.org/", OK("rubbish"))
	w.vet("IOUQF000000114").Want(t, "complete", false, "company", `{"cnpj":"IOUQF000000114"}`)
}

func TestABranchsSanctionReachesTheHeadOfficeUntilItsLastDay(t *testing.T) {
	w := vettingWorld(t)
	w.Publish("ceis", Sanctions("ceis", Sanction{
		Document: bakeryBranch, Category: "Impedimento", Start: "10/01/2025", End: "10/03/2025", Basis: "LEI 14133 - ART. 156, III - TEXTO LONGO",
	}))
	for day, flags := range map[string]string{"2025-01-09": "[]", "2025-01-10": `["debarred"]`, "10/03/2025": `["debarred"]`, "2025-03-11": `["recently_debarred"]`} {
		dossier := w.vet(Bakery, "--date", day).Want(t, "flags.*.rule", flags)
		inForce := flags == `["debarred"]`
		checkOf(dossier, "ceis").Want(t, "status", "found", "records.0.inForce", inForce, "records.0.cnpj", bakeryBranch, "records.0.legalBasis", "LEI 14133 - ART. 156, III")
		if inForce {
			flag := dossier.At("flags.0").Want(t, "rule", "debarred", "severity", "high", "certainty", "certain", "evidence.0", checkOf(dossier, "ceis").At("evidence"))
			WantText(t, flag.String(), "de 10/01/2025 a 10/03/2025", "Prefeitura de Vila Exemplo", "Só o ente federativo", "11.222.333/0002-62", "123/2024")
		}
	}
}

func TestABranchIsJudgedWithItsHeadOffice(t *testing.T) {
	w := vettingWorld(t)
	branch, head := Company(bakeryBranch, bakery.RazaoSocial), bakery
	branch.MatrizFilial, branch.DataInicioAtividade = brazil.Filial, "2025-06-01"
	head.SituacaoCadastral, head.MotivoSituacaoCadastral = brazil.Inapta, brazil.Coded{Codigo: "15"}
	w.Register(branch, head)
	w.Route(Certificate+Bakery, TCU(true, "Inidôneos", "CONSTAM_REGISTROS", "Data da Decisão: 01/01/2025"))
	w.vet(bakeryBranch, "--date", "2025-06-02").Want(t, "complete", true, "flags.*.rule", `["not_active","grave_status_reason","tcu_debarred"]`, "flags.2.certainty", "probable")

	w = vettingWorld(t)
	w.Register(branch)
	w.Route("api.opencnpj.org/"+Bakery, OK("rubbish"))
	w.vet(bakeryBranch, "--date", "2025-06-02").Want(t, "complete", false, "flags", "[]", "checks.0.check", "head_office")
}

func TestOnlyTheNameAndTheDigitsTogetherMatchAPerson(t *testing.T) {
	const ana, namesake = "98712345600", "11122233396" // The bakery's partner is ANA INVENTADA, ***123456**.
	for flags, rows := range map[string][]Sanction{
		"[]":                     {{Document: namesake, Name: "ANA INVENTADA"}, {Document: ana, Name: "BIA FICTICIA"}, {Document: "", Name: "ANA INVENTADA"}, {Document: ana, Name: "ANA INVENTADA", End: "01/01/2020"}},
		`["sanctioned_partner"]`: {{Document: ana, Name: "Ana  Inventáda"}},
	} {
		w := vettingWorld(t)
		w.Publish("ceis", Sanctions("ceis", rows...))
		dossier := w.vet(Bakery).Want(t, "flags.*.rule", flags, "checks.0.status", "none")
		if flags != "[]" {
			dossier.Want(t, "flags.0.certainty", "probable", "flags.0.severity", "medium")
		}
		WantNoText(t, dossier.String()+w.stored(), ana, namesake, "987.654.321-00")
	}
}

func TestTheWidestSanctionIsNeverTheOneLeftOut(t *testing.T) {
	rows := []Sanction{{Document: Bakery, Name: "PADARIA", Category: unfit, Start: "01/01/2019", Basis: "LEI 14133 - ART. 156, IV"}}
	for year := 2020; year < 2026; year++ {
		rows = append(rows, Sanction{Document: Bakery, Name: "PADARIA", Category: "Suspensão", Start: fmt.Sprint("01/01/", year)})
	}
	w := vettingWorld(t)
	w.Publish("ceis", Sanctions("ceis", rows...))
	WantText(t, w.vet(Bakery).At("flags.0.text").String(), "Toda a administração")
}

func TestASoleTraderWithoutCPFDigitsIsNotCalledChecked(t *testing.T) {
	trader := Company(Bakery, "11.222.333 ANA INVENTADA")
	trader.NaturezaJuridica, trader.QSA = brazil.Coded{Codigo: "2135"}, nil
	w := vettingWorld(t)
	w.Register(trader)
	WantText(t, w.vet(Bakery).At("warnings").String(), "não foram procuradas")
}

func TestTheOtherListsRaiseTheirFlags(t *testing.T) {
	w := vettingWorld(t)
	w.Publish("cnep", Sanctions("cnep", Sanction{Document: Bakery, Category: "Multa", Start: "01/01/2024"}))
	w.Publish("cepim", CEPIM(Bakery))
	w.Publish("acordos-leniencia", Leniency(Bakery))
	w.Route(MTE, OK(Windows1252(Employers(bakeryBranch, "05/04/2024 a 10/05/2024, 09/04/2025"))))
	w.Route(CVM, OK(Issuers(Bakery, "ATIVO", "FALIDA")))
	w.Route(Certificate, TCU(true, "CNEP", "CONSTAM_REGISTROS", "Multa (Sem informação) - Prefeitura"))
	dossier := w.vet(Bakery, "--checks", "default,leniency").Want(t, "flags.*.rule", `["anticorruption_penalty","forced_labour","barred_nonprofit","special_situation"]`)
	checkOf(dossier, "leniency").Want(t, "records.0.status", "Em execução")
	checkOf(dossier, "forced_labour").Want(t, "records.0.name", "FAZENDA INVENTADA")
	for day, flags := range map[string]int{"2024-05-10": 1, "2024-05-11": 0, "2025-04-09": 1} {
		w.vet(Bakery, "--checks", "forced_labour", "--date", day).Want(t, "flags.#", flags, "checks.#", 1)
	}
}

func TestTheTCUCertificate(t *testing.T) {
	for name, test := range map[string]struct {
		reply         http.HandlerFunc
		status, flags string
		complete      bool
	}{
		"an unknown CNPJ":     {TCU(false), "not_checked", "[]", false},
		"an expired sanction": {TCU(true, "CEIS", "CONSTAM_REGISTROS", unfit+" (18/11/2021) - Hospital (RS)"), "found", "[]", true},
		"one that CEIS lacks": {TCU(true, "CEIS", "CONSTAM_REGISTROS", "A (01/01/2020) - X<br/>"+unfit+" (18/11/2999) - Y"), "found", `["debarred"]`, true},
		"a register down":     {TCU(true, "CNIA", "SISTEMA_INDISPONIVEL", ""), "not_checked", "[]", false},
		"an unknown word":     {TCU(true, "CEIS", "CONSTA", ""), "not_checked", "[]", false},
		"a hit beside a gap":  {TCU(true, "CNIA", "ERRO", "", "Inidôneos", "CONSTAM_REGISTROS", "x"), "found", `["tcu_debarred"]`, false},
		"one ending in <br/>": {TCU(true, "CEIS", "CONSTAM_REGISTROS", unfit+" (18/11/2021) - Hospital (RS)<br/>"), "found", "[]", true},
		"another company":     {OK(`{"cnpj":"K7.M2P.9X4/0003-04","seCnpjEncontradoNaBaseTcu":true,"certidoes":[{"tipo":"CEIS","situacao":"CONSTAM_REGISTROS"}]}`), "not_checked", "[]", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := vettingWorld(t)
			w.Route(Certificate, test.reply)
			checkOf(w.vet(Bakery).Want(t, "flags.*.rule", test.flags, "complete", test.complete), "tcu").Want(t, "status", test.status)
			w.Route(Certificate, TCU(true))
			w.vet(Bakery).Want(t, "complete", true) // What was not checked is asked again.
		})
	}
}

func TestATCUDebarmentIsNotEndedByTheDetailsOfAnotherCase(t *testing.T) {
	w := vettingWorld(t)
	w.Route(Certificate, TCU(true, "Inidôneos", "CONSTAM_REGISTROS", "Data da Decisão: 02/06/2026 - 111.111/2025-1 - 1000/2026-PL"))
	w.Route(Debarments, OK(JSON([]Args{{
		"numeroRegistro": bakery.CNPJ.Formatted(), "numeroProcessoFormatado": "222.222/2015-2",
		"dataTransitoEmJulgado": "01/01/2016", "dataFinalSancao": "01/01/2019",
	}})))
	dossier := w.vet(Bakery, "--checks", "tcu").Want(t, "flags.*.rule", `["tcu_debarred"]`)
	WantText(t, dossier.At("checks.0.records").String(), "222.222/2015-2")
}

func TestOneInvalidByteInARecordHidesNoPartner(t *testing.T) {
	w, company := vettingWorld(t), Company(Bakery, "PADARIA SÃO JOÃO LTDA")
	company.NomeFantasia, company.QSA[0].Nome = "BROKEN", "JOÃO DA CONCEIÇÃO"
	w.Route("api.opencnpj.org/"+Bakery, OK(strings.Replace(OpenCNPJ(company, ""), "BROKEN", "P\xc3O", 1)))
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: "98712345600", Name: "JOÃO DA CONCEIÇÃO", Start: "01/01/2020"}))
	w.vet(Bakery).Want(t, "company.razao_social", company.RazaoSocial, "complete", true,
		"flags.*.rule", `["sanctioned_partner"]`, "flags.0.party", `{"document":"***123456**","name":"JOÃO DA CONCEIÇÃO"}`)
}

func TestAnOldAllClearDoesNotStandInForALiveCheck(t *testing.T) {
	w := vettingWorld(t, "MCP_CACHE_TTL=0")
	w.vet(Bakery, "--checks", "tcu").Want(t, "complete", true)
	w.Route(Certificate, OK("rubbish"))
	w.vet(Bakery, "--checks", "tcu").Want(t, "complete", false, "checks.0.status", "not_checked", "checks.0.stale", true)
}

// The replies of PNCP and RDAP here are synthetic: no real one was available.
func TestLiveChecksTestWhoseRowEachOneIs(t *testing.T) {
	const other = "K7M2P9X4000304"
	const pncp, portal, gazettes, djen, rdap, web = "pncp.gov.br/", "api.portal", "api.queridodiario.org.br/", "comunicaapi.", "rdap.registro.br/domain/padaria-exemplo.com.br", "html."
	contract := func(supplier, buyer string) string {
		return JSON(Args{"total": 1, "items": []Args{{"fornecedor_ni": supplier, "orgao_cnpj": buyer, "valor_global": 10.5, "item_url": "/contratos/1"}}})
	}
	notice := func(name string) string {
		item := Args{"numero_processo": "1", "texto": "FULANO PRIVADO", "destinatarios": []Args{{"nome": name, "polo": "P"}}}
		return JSON(Args{"status": "success", "count": 2, "items": []Args{item, item}})
	}
	domain := func(name string, ids ...Args) string {
		return JSON(Args{"ldhName": name, "entities": []Args{{"roles": []string{"registrant"}, "publicIds": ids, "vcardArray": []any{"vcard", "FULANO PRIVADO"}}}})
	}
	gazette := func(excerpt string) string {
		return JSON(Args{"total_gazettes": 1, "gazettes": []Args{{"excerpts": []string{excerpt}, "url": "javascript:x"}}})
	}
	for i, test := range []struct {
		check, target, body string
		want                []any
	}{
		{"contracts", pncp, contract(Bakery, other), []any{"status", "found", "records.0.amount", "10.50", "records.0.url", "https://pncp.gov.br/app/contratos/1"}},
		{"contracts", pncp, contract(other, Bakery), []any{"status", "none"}},
		{"contracts", pncp, contract(other, other), []any{"status", "not_checked"}},
		{"contracts", pncp, contract("", other), []any{"status", "found", "records.0.certainty", "probable"}},
		{"contracts", portal, `[{"fornecedor":{"cnpjFormatado":"11.222.333/0001-81"},"objeto":"Objeto: Pão"}]`, []any{"source", "transparencia", "records.0.text", "Pão"}},
		{"contracts", portal, `[{"fornecedor":{"cnpjFormatado":"K7.M2P.9X4/0003-04"}}]`, []any{"status", "not_checked"}},
		{"contracts", portal, `{"Erro na API":"Chave inválida"}`, []any{"status", "not_checked"}},
		{"contracts", portal, `[]`, []any{"status", "none"}},
		{"gazettes", gazettes, gazette("CNPJ 11.222.333/\n0001-81 CPF 123.456.789-09"), []any{"records.0.cnpj", Bakery, "records.0.url", ""}},
		{"gazettes", gazettes, gazette("CNPJ K7.M2P.9X4/0003-04"), []any{"status", "not_checked"}},
		{"court_notices", djen, notice("Padaria Exemplo Ltda."), []any{"count", 1, "records.0.certainty", "probable", "records.0.status", "Polo passivo"}},
		{"court_notices", djen, notice("PADARIA EXEMPLO DO SUL LTDA"), []any{"status", "not_checked"}},
		{"domain", rdap, domain("padaria-exemplo.com.br", Args{"type": "cnpj", "identifier": "11.222.333/0002-62"}), []any{"records.0.text", "O titular do domínio é a própria empresa."}},
		{"domain", rdap, domain("padaria-exemplo.com.br", Args{"type": "cnpj", "identifier": other}), []any{"records.0.cnpj", other}},
		{"domain", rdap, domain("padaria-exemplo.com.br"), []any{"partial", true, "records.0.text", ""}},
		{"domain", rdap, domain("com.br", Args{"type": "cnpj", "identifier": other}), []any{"status", "not_checked"}},
		{"web", web, DuckDuckGo("PADARIA EXEMPLO LTDA", "https://a.gov.br/", "", "Outra", "https://a.jus.br/", "", "x", "https://www.reclameaqui.com.br/", Bakery), []any{"records.*.certainty", `["probable",null]`}},
		{"web", web, DuckDuckGo("Outra", "https://example.com/", ""), []any{"status", "not_checked"}},
		{"web", web, DuckDuckGo(), []any{"status", "none"}},
	} {
		t.Run(fmt.Sprint(test.check, i), func(t *testing.T) {
			t.Parallel()
			w := vettingWorld(t, map[bool]string{true: "TRANSPARENCIA_API_KEY=the-portal-key", false: "A=1"}[test.target == portal])
			w.Route(test.target, OK(test.body))
			dossier := w.vet(Bakery, "--checks", test.check).Want(t, "flags", "[]")
			dossier.At("checks.0").Want(t, test.want...)
			WantNoText(t, dossier.String(), "FULANO PRIVADO", "123.456.789-09", "the-portal-key")
			if test.target == portal {
				request := w.Requests(portal)[0]
				WantEqual(t, request.Header.Get("Chave-Api-Dados")+request.Query.Get("cpfCnpj"), "the-portal-key"+Bakery)
			}
		})
	}
}

func TestAPublicMailboxIsNoDomain(t *testing.T) {
	w, company := vettingWorld(t), bakery
	company.Email = "padaria@gmail.com"
	w.Register(company)
	w.vet(Bakery, "--checks", "domain").Want(t, "complete", true, "checks.0.status", "not_applicable")
}

func TestRecordsPageThroughOneCheck(t *testing.T) {
	w := vettingWorld(t, "TRANSPARENCIA_API_KEY=the-portal-key")
	var rows []Sanction
	for i := range 300 {
		rows = append(rows, Sanction{Document: Bakery, Name: fmt.Sprint("N", i), Category: strings.Repeat("longa ", 60), Start: "01/01/2020"})
	}
	w.Publish("ceis", Sanctions("ceis", rows...))
	w.Route("api.portal", func(rw http.ResponseWriter, r *http.Request) {
		count := map[string]int{"1": 15, "2": 15}[r.FormValue("pagina")]
		OK("["+strings.TrimSuffix(strings.Repeat(`{"fornecedor":{"cnpjFormatado":"`+Bakery+`"}},`, count), ",")+"]")(rw, r)
	})
	c := w.connect()
	dossier := c.Data("cnpj_intelligence", Args{"cnpj": Bakery, "checks": "ceis, contracts"}).Want(t, "checks.0.count", 300, "checks.*.records.#", "[5,5]", "flags.#", 1)
	for i, total := range []int{300, 30} {
		check := dossier.At("checks").Items()[i]
		WantEqual(t, 5+len(allPages(c, "cnpj_records", Args{"cnpj": Bakery, "check": check.At("check"), "cursor": check.At("nextCursor")}, "records")), total)
	}
	c.Call("cnpj_records", Args{"cnpj": Bakery, "check": "ceis", "cursor": "1.0"}).Want(t, "code", "invalid_input")
}

func TestBadArgumentsAskNoSource(t *testing.T) {
	w := vettingWorld(t)
	for flag, cause := range map[string]string{"--checks=ceiss": "choose from", "--date=31/02/2026": "real day", "--contract-value=150.000": "150000.00", "--contract-value=-5": "an amount"} {
		WantText(t, w.text(2, "investigate", Bakery, flag), cause)
	}
	WantEqual(t, len(w.Requests("")), 0)
	for _, amount := range []any{500000.01, "R$ 1.500.000", "R$ 900.000", "600.000,00"} {
		w.connect().Data("cnpj_intelligence", Args{"cnpj": Bakery, "contract_value": amount}).Want(t, "flags.*.rule", `["thin_capital"]`)
	}
}
