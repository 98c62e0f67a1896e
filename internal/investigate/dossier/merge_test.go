package dossier_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func rulesIn(flags []casefile.Flag) (text string) {
	for _, flag := range flags {
		text += flag.Rule + " "
	}
	return text
}

func TestAFlagStaysUntilItsRuleHasBeenEvaluatedAgain(t *testing.T) {
	o := newOffice(t, bakery)
	o.Route(Certificate, TCU(true, "Inidôneos", "CONSTAM_REGISTROS", "x"))
	o.Route(Debarments, OK("[]"))
	first := o.filed(o.vet(Bakery))
	retry := func(checks ...string) dossier.Filed { return dossier.Merge(first, o.filed(o.vet(Bakery, checks...))) }

	WantEqual(t, rulesIn(retry().Flags), "tcu_debarred ")
	o.Route(Certificate, OK("rubbish"))
	WantEqual(t, rulesIn(retry().Flags), "tcu_debarred ")
	o.Route(Certificate, TCU(true))
	WantEqual(t, rulesIn(retry("ceis").Flags), "tcu_debarred ")
	shown(t, retry("tcu")).Want(t, "flags", "[]", "complete", true, "checks.#", len(catalog.Defaults()), "notCovered", shown(t, first.NotCovered))
}

func TestARetryThatFailsToSearchForSuccessorsKeepsTheFlagAndHasAGap(t *testing.T) {
	o := newOffice(t, bakery)
	o.load(o.today(), sisters(o, 1)...)
	first := o.filed(o.vet(Bakery))

	damaged := filepath.Join(o.home, "registry", "registry-000002.db")
	WantEqual(t, os.WriteFile(damaged, []byte("rubbish"), 0o600), nil)
	merged := dossier.Merge(first, o.filed(o.vet(Bakery)))
	shown(t, merged).Want(t, "flags.*.rule", `["possible_successor"]`, "complete", false, "gaps.*.check", `["successors"]`)

	o.registry = registry.New(t.TempDir())
	shown(t, dossier.Merge(merged, o.filed(o.vet(Bakery)))).Want(t, "flags.*.rule", `["possible_successor"]`, "complete", false)
}

func TestARetryWithAPoorerRecordErasesNoFlag(t *testing.T) {
	young := bakery
	young.DataInicioAtividade, young.CapitalSocial = brazil.DateOf(time.Now()).AddDays(-10), "10.00"
	o := newOffice(t, young)
	request := dossier.Request{CNPJ: Bakery, ContractValue: "1000.00"}
	first := o.filed(o.vetAs(request))

	young.DataInicioAtividade, young.CapitalSocial = "", ""
	o.know(young)
	WantEqual(t, rulesIn(dossier.Merge(first, o.filed(o.vetAs(request))).Flags), "too_young thin_capital ")
	o.know(bakery)
	WantEqual(t, rulesIn(dossier.Merge(first, o.filed(o.vetAs(request))).Flags), "")
}

func TestARetryClosesAGapAndRepeatsNoSanction(t *testing.T) {
	o := newOffice(t, bakery)
	o.Publish("ceis", Sanctions("ceis", debarment(Bakery)))
	o.Route(Certificate, OK("rubbish"))
	first := o.filed(o.vet(Bakery))
	shown(t, dossier.Merge(first, o.filed(o.vet(Bakery, "tcu")))).Want(t, "gaps.*.check", `["tcu"]`, "warnings.#", 1)

	o.Route(Certificate, TCU(true, "CEIS", "CONSTAM_REGISTROS", "Suspensão (Sem informação) - Prefeitura"))
	shown(t, dossier.Merge(first, o.filed(o.vet(Bakery, "tcu")))).Want(t, "complete", true, "gaps", "[]", "warnings", "", "flags.*.id", JSON([]string{first.Flags[0].ID}))
}

func TestAListThatTurnsOutDoubtfulReopensAnEarlierClearance(t *testing.T) {
	o := newOffice(t, bakery)
	o.Publish("ceis", Sanctions("ceis", debarment(numbered(1))))
	first := o.filed(o.vet(Bakery))
	o.pass(1)
	o.Publish("ceis", Sanctions("ceis"))
	shown(t, dossier.Merge(first, o.filed(o.vet(Bakery)))).Want(t, "complete", false, "gaps.*.code", `["doubtful_edition"]`)
}

func TestTwoPartnersSanctionedAtDifferentDatesBothSurviveAMerge(t *testing.T) {
	company := bakery
	company.QSA = []brazil.Partner{bakery.QSA[0], {Nome: "BIA FICTICIA", Documento: "***982247**"}}
	o := newOffice(t, company)
	o.Publish("ceis", Sanctions("ceis",
		Sanction{Document: "98712345600", Name: "ANA INVENTADA", Start: "01/01/2015", End: "01/01/2017"},
		Sanction{Document: "52998224725", Name: "BIA FICTICIA", Start: "01/01/2020"}))
	past, present := o.vetAs(dossier.Request{CNPJ: Bakery, Date: "2016-01-01"}), o.vet(Bakery)
	merged := dossier.WithOtherDay(present, past)
	shown(t, merged).Want(t, "flags.*.party.name", `["BIA FICTICIA","ANA INVENTADA"]`)
	WantEqual(t, len(dossier.WithOtherDay(merged, o.vetAs(dossier.Request{CNPJ: Bakery, Date: "2021-01-01"})).Flags), 2)
}

func TestADossierKeptBeforeGapsAndIDsStillMerges(t *testing.T) {
	const kept = `{"company":{"cnpj":"11222333000181","razao_social":"PADARIA"},"complete":false,"warnings":["O dossiê está incompleto.","Outro aviso."],
		"flags":[{"rule":"possible_successor","severity":"high","check":"ceis","text":"A"},{"rule":"debarred","severity":"high","check":"ceis","text":"B"}],
		"checks":[{"check":"ceis","status":"found"},{"check":"tcu","status":"not_checked","reason":"Fora do ar."}]}`
	old := Must(dossier.ReadFiled(casefile.Evidence{Answer: []byte(kept)}))(t)
	shown(t, old).Want(t, "gaps.*.code", `["unspecified"]`, "gaps.0.text", "Fora do ar.", "flags.0.id", "")

	o := newOffice(t, bakery)
	shown(t, dossier.Merge(old, o.filed(o.vet(Bakery)))).Want(t, "complete", true, "flags.*.rule", `["possible_successor"]`, "warnings", `["Outro aviso."]`)
}

func TestAListThatWasSearchedWithoutThePartnersStaysOpenAfterAnotherChecksRetry(t *testing.T) {
	for _, retried := range []string{"tcu", "ceis"} {
		o := newOffice(t)
		o.Publish("cnep", Sanctions("cnep", Sanction{Document: "98712345600", Name: "ANA INVENTADA", Start: "01/01/2020"}))
		first := o.filed(o.vet(Bakery, "ceis", "cnep", "tcu"))
		o.know(bakery)
		merged := dossier.Merge(first, o.filed(o.vet(Bakery, retried)))
		shown(t, merged).Want(t, "complete", false, "flags", "[]", "checks.1.check", "cnep", "checks.1.status", "not_checked")
		merged = dossier.Merge(merged, o.filed(o.vet(Bakery, "ceis", "cnep", "tcu")))
		shown(t, merged).Want(t, "complete", true, "flags.*.rule", `["sanctioned_partner"]`)
	}
}

func TestADebarmentThatSparedOneBuyerIsNotLowForAnother(t *testing.T) {
	ministry, cityHall := Company(numbered(1), "MINISTERIO INVENTADO"), Company(numbered(2), "MUNICIPIO DE VILA EXEMPLO")
	ministry.NaturezaJuridica.Codigo, cityHall.NaturezaJuridica.Codigo = "1015", "1244"
	o := newOffice(t, bakery, ministry, cityHall)
	o.Publish("ceis", Sanctions("ceis", Sanction{
		Document: Bakery, Name: "PADARIA", Category: "Impedimento", Start: "01/01/2020", Basis: "LEI 14133 - ART. 156, III",
	}))
	forMinistry := o.vetAs(dossier.Request{CNPJ: Bakery, Buyer: string(ministry.CNPJ)})
	forCityHall := o.vetAs(dossier.Request{CNPJ: Bakery, Buyer: string(cityHall.CNPJ), Checks: []string{"cnep"}})

	shown(t, dossier.Merge(o.filed(forMinistry), o.filed(o.vet(Bakery, "cnep")))).Want(t, "flags.*.severity", `["low"]`, "flags.0.bindsBuyer", "no")
	for _, merged := range []any{dossier.Merge(o.filed(forMinistry), o.filed(forCityHall)), dossier.WithOtherDay(forCityHall, forMinistry)} {
		vetted := shown(t, merged).Want(t, "buyer.cnpj", cityHall.CNPJ, "flags.*.severity", `["high"]`, "flags.0.bindsBuyer", "")
		WantText(t, vetted.At("flags.0.text").String(), "outro comprador", "não alcança o comprador MINISTERIO INVENTADO")
	}
}
