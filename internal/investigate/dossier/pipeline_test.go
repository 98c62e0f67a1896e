package dossier_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestWhatTheRecordLacksIsAGap(t *testing.T) {
	type record = casefile.CompanyRecord
	const nobodyToLookUp = "pep:missing_data tcu_disqualified:missing_data "
	for name, test := range map[string]struct {
		change func(*record)
		gaps   string
	}{
		"nothing":              {func(*record) {}, ""},
		"the status":           {func(r *record) { r.SituacaoCadastral = "" }, "company:missing_data "},
		"the partners":         {func(r *record) { r.QSA = nil }, "partners:missing_data " + nobodyToLookUp},
		"a partner's document": {func(r *record) { r.QSA[0].Documento = "" }, "partners:missing_data " + nobodyToLookUp},
		"a letter of a name":   {func(r *record) { r.QSA[0].Nome = "ANA INVENT\uFFFDDA" }, "partners:unreadable "},
		"a foreigner's CPF":    {func(r *record) { r.QSA[0].Documento, r.QSA[0].Tipo = "", brazil.Estrangeiro }, ""},
		"a fresh copy":         {func(r *record) { r.Stale = true }, "company:stale_copy "},
		"120 days":             {func(r *record) { r.DataDate = string(brazil.DateOf(time.Now()).AddDays(-120)) }, ""},
		"121 days":             {func(r *record) { r.DataDate = string(brazil.DateOf(time.Now()).AddDays(-121)) }, "company:old_data "},
		"a recent release":     {func(r *record) { r.DataDate = "2024-10" }, "company:old_data "},
		"its head office":      {func(r *record) { r.MatrizFilial = brazil.Filial }, "head_office:missing_data tcu:missing_data "},
		"its holding's record": {func(r *record) { r.QSA = Owned(Bakery, "", Company(numbered(1), "HOLDING")).QSA }, nobodyToLookUp + "owners:unavailable "},
	} {
		t.Run(name, func(t *testing.T) {
			o, changed := newOffice(t), record{Company: Company(Bakery, "PADARIA")}
			test.change(&changed)
			o.records[Bakery] = changed
			vetted := o.vet(Bakery)
			WantEqual(t, gapsIn(vetted.Gaps), test.gaps)
			WantEqual(t, vetted.Complete, test.gaps == "")
			WantEqual(t, slices.ContainsFunc(vetted.Checks, casefile.Check.Open), test.gaps != "")
		})
	}
}

func gapsIn(gaps []casefile.Gap) (text string) {
	for _, gap := range gaps {
		text += gap.Check + ":" + string(gap.Code) + " "
	}
	return text
}

func branchOf(head brazil.Company, cnpj brazil.CNPJ) brazil.Company {
	head.CNPJ, head.MatrizFilial = cnpj, brazil.Filial
	return head
}

func TestAHeadOfficeKnownOnlyFromAStaleCopyIsAGap(t *testing.T) {
	const branch = "11222333000262"
	o := newOffice(t, branchOf(bakery, branch))
	o.records[Bakery] = casefile.CompanyRecord{Company: bakery, Provenance: casefile.Provenance{Stale: true, FetchedAt: o.now.AddDate(0, 0, -20)}}
	shown(t, o.vet(branch)).Want(t, "complete", false, "gaps.*.code", `["stale_copy"]`, "gaps.0.check", "head_office", "gaps.0.party.cnpj", Bakery)
}

func TestTheCertificateOfAHeadOfficeThatIsNot0001IsRead(t *testing.T) {
	head := Company("11222333000424", bakery.RazaoSocial)
	o := newOffice(t, branchOf(head, Bakery))
	o.Route(Certificate+string(head.CNPJ), TCU(true, "CNIA", "CONSTAM_REGISTROS", "Processo 1"))
	WantEqual(t, gapsIn(o.vet(Bakery, "tcu").Gaps), "head_office:missing_data tcu:missing_data ")

	o.load(o.today(), branchOf(head, Bakery), head)
	vetted := shown(t, o.vet(Bakery, "tcu")).Want(t, "complete", true, "checks.0.records.*.list", `["CNIA"]`)
	WantText(t, vetted.At("warnings").String(), "CNIA")
}

func TestOpenCNPJAnswersForAListThatCannotBeHad(t *testing.T) {
	copied := OK(JSON(Args{"cnep": nil, "cepim": nil, "ceis": Args{"cnpj": Bakery, "sancoes": []Args{{"categoria": "Suspensão", "data_inicio": "01/01/2020"}}}}))
	o := newOffice(t, bakery)
	o.Route(CGU+"ceis/", Reply(405, "", "X-Amzn-Waf-Action", "captcha"))
	o.Route("api.opencnpj.org/", copied)
	shown(t, o.vet(Bakery, "ceis")).Want(t, "flags", "[]", "gaps.*.code", `["refused"]`)
	o.providers = []string{"opencnpj"}
	shown(t, o.screen(nil, Bakery)).Want(t, "rows.0.status", "not_checked", "rows.0.flags", "[]")
	WantEqual(t, len(o.Requests("api.opencnpj.org/")), 0)

	shown(t, o.vet(Bakery, "ceis")).Want(t, "complete", false, "flags.*.rule", `["debarred"]`, "gaps.*.code", `["refused","second_source"]`,
		"checks.0.source", "opencnpj", "checks.0.status", "found", "checks.0.partial", true)
	WantEqual(t, o.Requests("api.opencnpj.org/")[0].Query.Get("datasets"), "ceis,cepim,cnep")
}

func TestOpenCNPJAlsoAnswersBesideAListThatIsTooOld(t *testing.T) {
	o := newOffice(t, bakery)
	o.providers = []string{"opencnpj"}
	o.Publish("ceis", Sanctions("ceis", debarment("11222333000262")))
	o.vet(Bakery, "ceis")
	o.Route(CGU+"ceis/", Reply(405, ""))
	o.Route("api.opencnpj.org/", OK(JSON(Args{"cnep": nil, "cepim": nil, "ceis": Args{"cnpj": Bakery, "sancoes": []Args{{"categoria": "Impedimento"}}}})))
	o.pass(30)
	shown(t, o.vet(Bakery, "ceis")).Want(t, "complete", true, "checks.0.count", 1)
	o.pass(1)
	shown(t, o.vet(Bakery, "ceis")).Want(t, "gaps.*.code", `["old_data","second_source"]`, "checks.0.records.*.type", `["Suspensão","Impedimento"]`)
}

// sisters are companies of the bakery's partner. The last is debarred, and has the bakery's activity.
func sisters(o *office, count int) (companies []brazil.Company) {
	for number := 1; number <= count; number++ {
		companies = append(companies, Company(numbered(number), "IRMA LTDA"))
	}
	o.Publish("ceis", Sanctions("ceis", debarment(numbered(count))))
	return append(companies, bakery)
}

func TestASuccessorIsFoundAmongAPartnersManyCompanies(t *testing.T) {
	o := newOffice(t)
	o.load(o.today(), sisters(o, 600)...)
	shown(t, o.vet(Bakery)).Want(t, "complete", true, "flags.*.rule", `["possible_successor"]`, "flags.0.related", numbered(600))
	shown(t, o.screen(nil, Bakery)).Want(t, "rows.0.flags", `["possible_successor"]`)
}

func TestASuccessorSearchInAnOldRegistryIsAGapAndWithoutOneIsNot(t *testing.T) {
	o := newOffice(t, bakery)
	WantText(t, shown(t, o.vet(Bakery)).Want(t, "complete", true).At("notCovered").String(), "mcp-dadosbr registry")
	o.load(o.today().AddDays(-121), sisters(o, 1)...)
	o.pass(1)
	shown(t, o.vet(Bakery)).Want(t, "flags.*.rule", `["possible_successor"]`, "gaps.*.check", `["successors"]`, "gaps.0.code", "old_data")
}

func TestAScreeningReportsNoSanctionAsEndedWhileItsListIsDoubtful(t *testing.T) {
	o := newOffice(t, bakery, Company(numbered(1), "OUTRA LTDA"))
	rows := []Sanction{debarment(numbered(7)), debarment(numbered(8)), debarment(Bakery)}
	screen := func(published ...Sanction) Value {
		o.pass(1)
		o.Publish("ceis", Sanctions("ceis", published...))
		return shown(t, o.screen(nil, Bakery, string(numbered(1))))
	}
	screen(rows...)
	screen(debarment(numbered(1))).Want(t, "complete", false, "rows.*.status", `["screened","screened"]`, "rows.*.partial", "[true,true]",
		"rows.*.flags", `[["debarred"],["debarred"]]`, "rows.0.changes", "[]", "rows.1.changes.*.from", `[""]`)
	screen(debarment(numbered(1))).Want(t, "complete", true, "rows.0.flags", "[]", "rows.0.changes.*.to", `[""]`, "rows.1.changes", "[]")
}

func TestChangesAreReportedAgainAfterAClockThatWasAYearAhead(t *testing.T) {
	o := newOffice(t, bakery)
	o.pass(365)
	o.screen(nil, Bakery)
	o.pass(-365)
	o.Publish("ceis", Sanctions("ceis", debarment(Bakery)))
	o.Route(MTE, OK(Windows1252(Employers(Bakery, "01/01/2024"))))
	shown(t, o.screen(nil, Bakery)).Want(t, "complete", true, "rows.0.changes.*.field", `["ceis","forced_labour"]`)
}

func TestAListThatGainsItsTrueDateStillReportsChanges(t *testing.T) {
	o := newOffice(t, bakery)
	o.screen(nil, Bakery)
	o.pass(1)
	o.Route(MTE, Reply(200, Windows1252(Employers(Bakery, "01/01/2024")), "Last-Modified", "Wed, 09 Apr 2025 15:00:00 GMT"))
	shown(t, o.screen(nil, Bakery)).Want(t, "complete", true, "lists.3.dataDate", "2025-04-09", "rows.0.changes.*.field", `["forced_labour"]`)
}

func TestADamagedRowEndsNoSanction(t *testing.T) {
	whole := Sanctions("ceis", debarment(Bakery))
	for _, damage := range [][2]string{{Bakery, Bakery + ".0"}, {`"Suspensão"`, `"Suspensão";""`}, {"01/01/2020", "01/13/2020"}} {
		o := newOffice(t, bakery)
		padding := strings.Repeat(strings.SplitAfter(whole, "\n")[2], 40)
		o.Publish("ceis", whole+padding)
		o.screen(nil, Bakery)
		o.pass(1)
		o.Publish("ceis", strings.Replace(whole, damage[0], damage[1], 1)+padding)
		shown(t, o.screen(nil, Bakery)).Want(t, "rows.0.findings.*.certainty", `["probable"]`, "rows.0.changes", "[]")
	}
}

func TestARowWithOnlyTheCompanysNameIsAGapAndAccusesNobodyElse(t *testing.T) {
	const lookalike = "11223330000162"
	o := newOffice(t, bakery, Company(lookalike, "OUTRA LTDA"))
	spoiled := Sanction{Document: "1122333000181", Name: bakery.RazaoSocial, Start: "01/01/2020"}
	o.Publish("ceis", Sanctions("ceis", spoiled, debarment(numbered(1))))
	shown(t, o.vet(Bakery)).Want(t, "flags", "[]", "gaps.*.code", `["unreadable"]`, "gaps.0.check", "ceis")
	shown(t, o.vet(lookalike)).Want(t, "flags", "[]", "complete", true)
}

func TestASecondSanctionIsAChangeEvenIfItsRowIsDoubtful(t *testing.T) {
	o, second := newOffice(t, bakery), debarment(Bakery)
	second.Category, second.Start = "Impedimento", "01/13/2020"
	o.Publish("ceis", Sanctions("ceis", debarment(Bakery)))
	o.screen(nil, Bakery)
	o.pass(1)
	o.Publish("ceis", Sanctions("ceis", debarment(Bakery), second))
	shown(t, o.screen(nil, Bakery)).Want(t, "rows.0.changes.*.from", `[""]`)
}

func TestAnUnknownHeadOfficeLeavesARowScreenedInPart(t *testing.T) {
	o := newOffice(t, branchOf(bakery, "11222333000262"))
	shown(t, o.screen([]string{"tcu"}, "11222333000262")).Want(t, "rows.0.status", "screened", "rows.0.partial", true)
}
