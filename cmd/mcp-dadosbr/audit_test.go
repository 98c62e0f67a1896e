package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// plantedWorld has one case of each rule, in 2025.
func plantedWorld(t testing.TB) *auditWorld {
	w := newAuditWorld(t)
	debarred, closed, young, small := unrelated(1), unrelated(2), unrelated(3), unrelated(4)
	sister, brother, giant := unrelated(5, 50), unrelated(6, 50), unrelated(7)
	closed.SituacaoCadastral, closed.DataSituacaoCadastral = brazil.Baixada, "2025-02-01"
	young.DataInicioAtividade, small.Porte, giant.CapitalSocial = "2025-05-20", brazil.PequenoPorte, "90000000.00"
	small.CapitalSocial = "900000.00"
	w.Register(debarred, closed, young, small, sister, brother, giant, unrelated(50))
	w.Publish("ceis", Sanctions("ceis", Sanction{
		Document: string(debarred.CNPJ), Category: unfit, Basis: "LEI 14133 - ART. 156, IV", Start: "01/03/2025", End: "30/09/2025",
	}))

	w.sign(cityHall, debarred, "2025-02-28", 1000)
	w.sign(cityHall, debarred, "2025-03-01", 2000).Object = "<b>Pão</b> para 529.982.247-25"
	w.sign(cityHall, closed, "2025-06-01", 1000)
	w.sign(cityHall, young, "2025-06-01", 600_000)
	w.sign(cityHall, small, "2025-01-10", 2_500_000)
	w.sign(cityHall, small, "2025-11-10", 2_500_000)
	w.sign(cityHall, giant, "2025-04-01", 30_000_000)
	w.sign(cityHall, sister, "2025-03-10", 40_000).Purchase = w.waive(cityHall, "2025-03-08", 40_000, "Reparo de telhado e calhas").ID()
	w.waive(cityHall, "2025-08-08", 30_000, "Reparos em telhados e calhas <script>", brother)
	w.waive(cityHall, "2025-09-08", 70_000, "Cadeiras", giant)
	w.waive(cityHall, "2025-09-09", 90_000, "Mesas", giant).IsRevoked = true
	for i := range 15 {
		w.Register(unrelated(20 + i))
		w.sign(cityHall, unrelated(20+i), "2025-07-01", 500)
	}
	return w
}

func TestEveryPlantedCaseFires(t *testing.T) {
	t.Parallel()
	w := plantedWorld(t)
	audited := w.audit(cityHall.CNPJ).Want(t, "complete", true, "contracts", `{"expected":23,"read":23}`, "totals.value", "35651500.00")
	WantEqual(t, slices.Sorted(slices.Values(raisedIn(audited))), []string{
		"concentration note", "linked_suppliers medium", "not_active high", "signed_while_debarred high", "split_purchases medium",
		"thin_capital low", "too_big_for_size medium", "too_young medium", "waiver_over_limit medium",
	})
	audited.Want(t, "flags.0.contracts", JSON([]string{w.pncp.Contracts[1].ID()}), "flags.0.bindsBuyer", "yes", "flags.8.severity", "note",
		"flags.0.id", w.vet(string(numbered(1)), "--date", "2025-03-01").At("flags.0.id"))
	WantText(t, audited.At("flags.*.text").String(), "tinha menos de 30 dias", "somam R$ 70.000,00", "R$ 62.725,59")
}

func TestInnocentTwinsRaiseNothingAboveLow(t *testing.T) {
	t.Parallel()
	w := newAuditWorld(t)
	elsewhere, member, consortium, ordinary := unrelated(1), unrelated(2), Owned(numbered(3), "CONSORCIO OBRAS", unrelated(2)), unrelated(4)
	consortium.NaturezaJuridica.Codigo, consortium.DataInicioAtividade, consortium.CapitalSocial = "2151", "2025-05-01", "0.00"
	ordinary.Porte = brazil.PequenoPorte
	w.Register(elsewhere, member, consortium, ordinary)
	w.Publish("ceis", Sanctions("ceis", impediment(elsewhere)))

	w.sign(otherCity, elsewhere, "2025-06-01", 1000)
	w.sign(otherCity, consortium, "2025-06-01", 8_000_000)
	w.sign(otherCity, member, "2025-06-01", 1000)
	w.sign(otherCity, ordinary, "2025-06-01", 100_000).GlobalValue = 300_000_000
	for i := range 40 {
		order := w.sign(healthFund, ordinary, brazil.Date("2025-02-01").AddDays(i/4), 60_000)
		order.Type, order.Object, order.Purchase = 8, "Medicamentos básicos", string(numbered(999))+"-1-000007/2024"
	}
	w.waive(healthFund, "2025-01-20", 900_000, "Medicamentos básicos").IsPriceRegister = true

	audited := w.audit(otherCity.CNPJ+", "+healthFund.CNPJ).Want(t, "totals.audited", 44, "totals.value", "10502000.00", "flags.0.bindsBuyer", "no")
	WantEqual(t, raisedIn(audited), []string{"signed_while_debarred low"})
	WantText(t, audited.At("warnings").String(), "valor global", "registro de preços")
}

func TestEveryContractThatWasReadIsAccountedFor(t *testing.T) {
	t.Parallel()
	w := newAuditWorld(t)
	w.sign(cityHall, bakery, "2025-06-01", 100).Number = "7"
	w.sign(cityHall, bakery, "2025-06-01", 100).Number = "7"
	other := w.sign(cityHall, bakery, "2025-06-01", 100)
	other.Number, other.Object, other.Published = "7", "Outra coisa", "2026-08-01"
	w.sign(cityHall, bakery, "2024-12-30", 100).Published = "2025-01-05"
	w.sign(cityHall, bakery, "2025-06-01", 100).IsIncome = true
	w.sign(cityHall, bakery, "2025-06-01", 100).Type = 2
	w.sign(cityHall, bakery, "2025-06-01", 0.01)
	w.sign(cityHall, bakery, "2025-06-01", 9_999_999_999_999.99)
	w.sign(cityHall, bakery, "2205-06-01", 100).Published = "2025-06-01"
	w.sign(cityHall, brazil.Company{CNPJ: "52998224725", RazaoSocial: "ANA INVENTADA 52998224725"}, "2025-06-01", 100)
	w.sign(cityHall, brazil.Company{CNPJ: "EX-77", RazaoSocial: "ACME INC"}, "2025-06-01", 100)
	w.sign(cityHall, unrelated(77), "2025-06-01", 100)

	out := filepath.Join(t.TempDir(), "contratos.csv")
	audited := w.audit(cityHall.CNPJ, "--out", out).Want(t, "complete", false, "contracts.read", 12, "totals", JSON(Args{
		"audited": 8, "otherDays": 1, "noPurchase": 2, "repeated": 1, "value": "600.00", "doubtful": 2, "companies": 2, "unchecked": 4, "smallWaivers": 0, "flags": 0,
	}))
	WantText(t, audited.At("gaps").String()+audited.At("headline").String(), "pessoa física", "estrangeiro", "data de assinatura", `"check":"company"`, "INCOMPLETA")
	WantEqual(t, strings.Count(contentOf(t, out), "INCOMPLETA"), 4)
	audited.Want(t, "largest.0.contracts", 5, "largest.0.value", "300.00", "largest.0.doubtful", 2)
	WantNoText(t, audited.String()+contentOf(t, out)+w.stored(), "52998224725")
}

func TestOnlyANumberedContractCanBeARepeat(t *testing.T) {
	t.Parallel()
	w := newAuditWorld(t)
	for _, number := range []string{"S/N", "SN-25", "0000.0", "0.123"} {
		for _, object := range []string{"Aquisição de pneus", "AQUISIÇÃO DE PNEUS."} {
			contract := w.sign(cityHall, bakery, "2025-06-01", 100)
			contract.Number, contract.Object = number, object
		}
	}
	w.audit(cityHall.CNPJ).Want(t, "totals.audited", 7, "totals.repeated", 1)
}

func TestFromATownToItsBuyers(t *testing.T) {
	t.Parallel()
	w := newAuditWorld(t)
	council, highways, consortium := bodyInTown(902, "CAMARA MUNICIPAL", "M"), bodyInTown(903, "DEPARTAMENTO DE ESTRADAS", "E"), bodyInTown(904, "CONSORCIO DO VALE", "N")
	for _, body := range []sample.Body{council, highways, consortium, otherCity} {
		w.waive(body, "2025-04-01", 70_000, "Cadeiras", bakery)
		w.sign(body, bakery, "2025-04-01", 100)
	}
	w.sign(healthFund, bakery, "2025-04-01", 100)
	audited := w.audit("vila exemplo - sp").Want(t, "town", "Vila Exemplo/SP", "buyers.*.cnpj", JSON([]any{cityHall.CNPJ, council.CNPJ}),
		"buyers.*.foundBy", `["siconfi","purchases"]`, "gaps.*.party.cnpj", JSON([]any{cityHall.CNPJ}), "flags.*.party.cnpj", JSON([]any{council.CNPJ}))
	WantText(t, audited.At("warnings").String(), "Confira a lista", "CONSORCIO DO VALE", "Sem o cadastro local")

	w.load(recordOf(healthFund), recordOf(otherCity), bakery)
	w.audit("Vila Exemplo/SP").Want(t, "buyers.*.foundBy", `["siconfi","purchases","registry"]`, "totals.audited", 2)
	WantText(t, w.text(1, "audit", "Campo", "Inventado/SP"), "no town", "Campo Inventado/MG")
}

func TestABuyersWaiversCountWhateverIsKnownOfIt(t *testing.T) {
	t.Parallel()
	w := newAuditWorld(t)
	unclassified, council := healthFund, bodyInTown(902, "CAMARA MUNICIPAL", "M")
	unclassified.Sphere = "N"
	for _, body := range []sample.Body{unclassified, council} {
		w.waive(body, "2025-04-01", 90_000, "Cadeiras", bakery)
	}
	WantText(t, w.audit(council.CNPJ).Want(t, "flags.*.rule", `["waiver_over_limit"]`).At("warnings").String(), "Sem o cadastro na Receita")
	w.audit(numbered(903)).Want(t, "gaps.0.check", "buyers")
	w.load(recordOf(healthFund), bakery)
	WantNoText(t, w.audit("Vila Exemplo/SP").Want(t, "flags.#", 2).At("warnings").String(), "Não foram auditados")
}

func TestFromAPurchaseToItsWinners(t *testing.T) {
	t.Parallel()
	w := newAuditWorld(t)
	w.Register(unrelated(1, 50), unrelated(2, 50), unrelated(3), unrelated(50))
	w.Publish("ceis", Sanctions("ceis", impediment(unrelated(3))))
	id := w.waive(cityHall, "2025-04-01", 30_000, "Merenda", unrelated(1), unrelated(2), unrelated(3)).ID()
	out := filepath.Join(t.TempDir(), "vencedores.xlsx")
	for _, named := range []string{id, "https://pncp.gov.br/app/editais/" + string(cityHall.CNPJ) + "/2025/1"} {
		audited := w.json(0, "audit", named, "--out", out).At("data").Want(t, "purchase", id, "contracts", `{"expected":3,"read":3}`, "complete", true)
		WantEqual(t, raisedIn(audited), []string{"signed_while_debarred high", "linked_suppliers medium"})
		WantText(t, audited.At("warnings").String(), "derrotados", "cnpj_links")
	}
	WantNoText(t, JSON(sheetOf(t, out, "Contratos")[1]), "sanção")
	unvalued := w.waive(cityHall, "2025-04-01", 90_000, "Mesas", bakery)
	unvalued.Awarded = 0
	w.json(0, "audit", unvalued.ID()).Want(t, "data.flags.*.rule", `["waiver_over_limit"]`, "data.flags.0.value", "90000.00")
	WantText(t, w.text(1, "audit", string(cityHall.CNPJ)+"-1-000099/2025"), "id is wrong, or PNCP is overloaded")
}

func TestAnAuditRefusesBadInputBeforeAnyRequest(t *testing.T) {
	t.Parallel()
	w := newAuditWorld(t)
	for says, args := range map[string][]string{
		"with its state": {"Vila Exemplo"}, "check digits": {Bakery, "11222333000182"}, "not a purchase": {Bakery + "-2-000001/2025"},
		"real days": {Bakery, "--from", "ontem"}, "after to": {Bakery, "--from", "2025-02-01", "--to", "2025-01-01"},
		"audited whole": {Bakery + "-1-000001/2025", "--to", "2025-01-01"}, ".xlsx or .csv": {Bakery, "--out", "a.pdf"},
		"no folder": {Bakery, "--report", filepath.Join(t.TempDir(), "none", "a.html")},
	} {
		WantText(t, w.text(2, append([]string{"audit"}, args...)...), says)
	}
	c := w.connect()
	for _, refused := range []Args{{}, {"cursor": "job_x"}, {"cursor": "ev_x"}, {"buyer": Bakery, "out": WriteFile(t, "a.xlsx", "")}} {
		c.Call("buyer_audit", refused).Want(t, "code", "invalid_input")
	}
	WantEqual(t, len(w.Requests("")), 0)
}

func TestAnAuditsWorkbookAndReport(t *testing.T) {
	t.Parallel()
	w, dir := plantedWorld(t), t.TempDir()
	out, report := filepath.Join(dir, "auditoria.xlsx"), filepath.Join(dir, "auditoria.html")
	printed := w.text(0, slices.Concat([]string{"audit", string(cityHall.CNPJ), "--out", out, "--report", report}, in2025)...)
	debarring := "https://pncp.gov.br/app/contratos/" + string(cityHall.CNPJ) + "/2025/2"
	wantInOrder(t, printed, "23 de 23", "Contratado durante sanção", "liminar", debarring, "Concentração", "Maiores grupos")
	WantText(t, JSON(sheetOf(t, out, "Alertas")[1]), "Contratado durante sanção", "liminar", debarring)
	WantText(t, JSON(sheetOf(t, out, "Contratos")[1:3]), "Sem alerta, com aviso", "Com alerta", "***982247**")

	page := Must(goquery.NewDocumentFromReader(strings.NewReader(contentOf(t, report))))(t)
	counts := func(selectors ...string) (found []int) {
		for _, selector := range selectors {
			found = append(found, page.Find(selector).Length())
		}
		return found
	}
	WantEqual(t, counts(".flag", ".flag .cause", `.flag:has(a[href^="https://pncp.gov.br/app/"])`), []int{9, 9, 9})
	WantEqual(t, counts(".shares .bar", ".chart circle", ".chart circle.medium", ".chart polyline", "script", "svg.picture"), []int{15, 3, 3, 1, 1, 1})
	WantText(t, page.Text(), "não foram testadas em séries reais", "telhados e calhas <script>")

	fillIn(t, out, "Alertas", 2, "Aceito", "Havia liminar")
	w.json(0, "review", "import", out)
	w.audit(cityHall.CNPJ).Want(t, "flags.8.review.note", "Havia liminar", "severities.high", 1)
}

func TestTheToolPagesThroughAnAuditsFlags(t *testing.T) {
	t.Parallel()
	w := newAuditWorld(t)
	w.Route("api.opencnpj.org/", everybody(brazil.Baixada))
	for i := range 80 {
		w.sign(cityHall, unrelated(i+1), "2025-06-01", float64(100+i))
	}
	c, out := w.connect(), filepath.Join(t.TempDir(), "auditoria.html")
	page := c.Data("buyer_audit", Args{"buyer": cityHall.CNPJ, "from": "2025-01-01", "out": out}).Want(t, "totals.flags", 80, "flags.0.value", "179.00")
	flags, pages := len(page.At("flags").Items()), 1
	for ; page.At("nextCursor").String() != ""; pages++ {
		page = c.Data("buyer_audit", Args{"cursor": page.At("nextCursor")})
		flags += len(page.At("flags").Items())
	}
	WantEqual(t, []any{flags, pages > 1}, []any{80, true})
	WantText(t, contentOf(t, out), "Auditoria de comprador")
}

func TestACaseAboutAPublicBodyLeadsToItsAudit(t *testing.T) {
	t.Parallel()
	w := newAuditWorld(t)
	w.sign(cityHall, bakery, today(), 100)
	c := w.connect()
	c.Data("cnpj_lookup", Args{"cnpj": cityHall.CNPJ})
	step := c.Data("sequentialthinking", thought(1, "Quem vende para "+cityHall.CNPJ.Formatted()+"?")).At("investigation.nextSteps.0").Want(t, "tool", "buyer_audit")
	evidence := c.Data("buyer_audit", step.At("arguments")).Want(t, "totals.audited", 1).At("evidence")
	after := c.Data("sequentialthinking", thought(2, "Auditado.", Args{"evidence": evidence})).Want(t, "investigation.unknownEvidence", "")
	WantNoText(t, after.At("investigation.nextSteps").String(), "buyer_audit")
	WantText(t, c.Request("prompts/get", Args{"name": "audit_buyer", "arguments": Args{"buyer": "Vila Exemplo/SP"}}).String(), "buyer_audit", "Vila Exemplo/SP")

	tender := w.connect().Data("sequentialthinking", thought(1, cityHall.CNPJ.Formatted()+" quer contratar "+Bakery))
	WantNoText(t, tender.At("investigation.nextSteps").String(), "buyer_audit")
}
