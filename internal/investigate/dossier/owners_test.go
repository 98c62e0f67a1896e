package dossier_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// chain returns the bakery under that many holdings, of which the highest has ANA INVENTADA.
func chain(holdings int) []brazil.Company {
	companies := []brazil.Company{Company(numbered(holdings), fmt.Sprint("HOLDING ", holdings, " LTDA"))}
	for number := holdings - 1; number > 0; number-- {
		companies = append(companies, Owned(numbered(number), fmt.Sprint("HOLDING ", number, " LTDA"), companies[len(companies)-1]))
	}
	return append(companies, Owned(Bakery, bakery.RazaoSocial, companies[len(companies)-1]))
}

// listEverywhere puts a person on every list that can name one.
func (o *office) listEverywhere(cpf, name string) {
	for _, id := range []string{"ceis", "cnep"} {
		o.Publish(id, Sanctions(id, Sanction{Document: cpf, Name: name, Category: "Suspensão", Start: "01/01/2020"}))
	}
	o.Route(MTE, OK(Windows1252("CNPJ/CPF;Empregador;Inclusão no Cadastro de Empregadores\n"+cpf+";"+name+";01/01/2020\n")))
	o.Route(CGU+"pep/", OK(Windows1252(Offices(cpf+";"+name+";01/01/2021;;"))))
	o.Route(Accounts, OK(JSON([]Args{Ruling(cpf, name, o.today().Formatted(), "")})))
	o.Route(Disqualified, OK(JSON([]Args{Ruling(cpf, name, "01/01/2020", "01/01/2999")})))
	o.Route(OFAC+"SDN.CSV", OK(SDNRow(1, name, "individual", "Tax ID No. "+cpf+" (Brazil).")))
	o.Route(UN, OK(UNList(name)))
	o.Route(IBAMA, OK(Embargoes(cpf+";"+name+";2025-01-01;N;;")))
	o.Route(BCB, OK(JSON(Args{"value": []Args{Penalty(cpf, name, "INABILITAÇÃO", string(o.today()), nil)}})))
}

const (
	anasCPF     = "98712345628"
	anotherCPF  = "52998224725"
	allTheLists = "default,embargoes,central_bank"
)

func everyList() []string { return strings.Split(allTheLists, ",") }

func TestAPersonAtTheFifthLevelIsFoundOnEveryListThatCanNameThem(t *testing.T) {
	o := newOffice(t, chain(4)...)
	o.listEverywhere(anasCPF, "ANA INVENTADA")
	vetted := o.vet(Bakery, everyList()...)
	shown(t, vetted).Want(t, "complete", true, "owners.*.level", "[1,2,3,4,5]",
		"flags.*.rule", `["ofac_listed","disqualified_partner","environmental_embargo","sanctioned_owner","sanctioned_owner","sanctioned_owner",`+
			`"irregular_accounts","central_bank_penalty","exposed_partner"]`,
		"flags.*.severity", `["high","medium","medium","medium","medium","medium","low","low","note"]`)
	for _, flag := range shown(t, vetted.Flags).Items() {
		flag.Want(t, "certainty", "probable", "party.name", "ANA INVENTADA", "path", JSON([]brazil.CNPJ{Bakery, numbered(1), numbered(2), numbered(3), numbered(4)}))
		WantText(t, flag.String(), "homônimo", "por meio de HOLDING 1 LTDA")
	}
	shown(t, o.screen(nil, Bakery)).Want(t, "rows.0.findings.*.id", shown(t, vetted).At("flags.*.id"), "rows.0.findings.0.path.#", 5)
}

func TestSixDigitsAloneOrANameAloneRaiseNothingOnAnyList(t *testing.T) {
	for _, listed := range [][2]string{{anasCPF, "BIA FICTICIA"}, {anotherCPF, "ANA INVENTADA"}} {
		o := newOffice(t, bakery)
		o.listEverywhere(listed[0], listed[1])
		vetted := shown(t, o.vet(Bakery, everyList()...)).Want(t, "complete", true, "flags", "[]")
		WantNoText(t, vetted.String(), `"found"`, "listedOwners")
		person := Must(o.vetter().LookUpPerson(t.Context(), dossier.PersonRequest{Name: "Ana Inventada", Document: "***123456**"}))(t)
		shown(t, person).Want(t, "complete", true, "flags", "[]")
	}
}

func TestACorporateOwnerIsFoundByItsRootOrItsName(t *testing.T) {
	companies := chain(2)
	companies[0].QSA = []brazil.Partner{{Nome: "INVENTED WORKS LLC", Tipo: brazil.Estrangeiro, Qualificacao: "Sócio Pessoa Jurídica Domiciliado no Exterior"}}
	o := newOffice(t, companies...)
	o.Route(UN, OK(UNList("INVENTED WORKS")))
	o.Route(OFAC+"SDN.CSV", OK(SDNRow(1, "HOLDING", "", "Tax ID No. "+numbered(2).Formatted()+" (Brazil).")))
	o.PublishDebts(o.today(), Debt{CNPJ: numbered(1), Role: "PRINCIPAL", Number: "1", Situation: "Em cobrança", Amount: "900000.00"})
	vetted := shown(t, o.vet(Bakery, "default", "tax_debt")).Want(t, "complete", true, "owners.2.kind", "foreign",
		"flags.*.rule", `["ofac_listed","un_listed_name","federal_debt","owner_not_visible"]`, "flags.*.certainty", `["certain","probable","certain","certain"]`,
		"flags.0.path", JSON([]brazil.CNPJ{Bakery, numbered(1), numbered(2)}), "flags.2.severity", "low", "flags.2.party.cnpj", numbered(1))
	WantText(t, vetted.At("warnings").String(), "no exterior (INVENTED WORKS LLC)")
}

func TestASoleTradersNameIsNotComparedWithTheUNsList(t *testing.T) {
	trader := Company(Bakery, "INVENTED WORKS")
	o := newOffice(t, trader)
	o.Route(UN, OK(UNList("INVENTED WORKS")))
	shown(t, o.vet(Bakery, "un")).Want(t, "flags.*.rule", `["un_listed_name"]`, "flags.0.certainty", "probable")
	trader.NaturezaJuridica.Codigo, trader.QSA = "2135", nil
	o.know(trader)
	shown(t, o.vet(Bakery, "un")).Want(t, "flags", "[]")
}

func TestWhatCouldNotBeFollowedIsAGapThatNamesTheCompany(t *testing.T) {
	emptied := chain(2)
	emptied[0].QSA = nil
	for code, companies := range map[string][]brazil.Company{"unavailable": chain(2)[1:], "missing_data": emptied, "over_limit": chain(5)} {
		top := map[bool]brazil.CNPJ{true: numbered(5), false: numbered(2)}[code == "over_limit"]
		vetted := shown(t, newOffice(t, companies...).vet(Bakery)).Want(t, "complete", false,
			"gaps.*.check", `["pep","tcu_disqualified","owners"]`, "gaps.2.code", code, "gaps.2.party.cnpj", top)
		WantText(t, vetted.At("gaps.2.text").String(), "HOLDING", top.Formatted())
	}
}

func TestAnOwnersFlagOutlivesARetryThatCannotReachThem(t *testing.T) {
	o := newOffice(t, chain(1)...)
	o.listEverywhere(anasCPF, "ANA INVENTADA")
	first := o.filed(o.vet(Bakery, "ceis", "ofac"))
	delete(o.records, numbered(1))
	shown(t, dossier.Merge(first, o.filed(o.vet(Bakery, "ceis", "ofac")))).Want(t, "complete", false, "flags.*.rule", `["ofac_listed","sanctioned_owner"]`)
}

func TestEveryOneOf5000PartnersIsMatchedAndTheReplyStillFits(t *testing.T) {
	cooperative, o := Company(Bakery, "COOPERATIVA"), newOffice(t)
	for i := range 4700 {
		cooperative.QSA = slices.Insert(cooperative.QSA, i, brazil.Partner{Nome: fmt.Sprint("COOPERADO ", i), Documento: fmt.Sprintf("***%06d**", i+1), Tipo: brazil.PessoaFisica})
	}
	for i := range 299 {
		member := Company(numbered(i), "ASSOCIADA LTDA")
		member.QSA[0].Nome = "TITULAR"
		cooperative.QSA = append(cooperative.QSA, Owned("", "", member).QSA[0])
		o.know(member)
	}
	o.know(cooperative)
	o.listEverywhere(anasCPF, "ANA INVENTADA")
	vetted := o.vet(Bakery)
	WantEqual(t, len(vetted.Owners), 5000+200)

	brief := dossier.Brief(t.Context(), vetted)
	shown(t, brief).Want(t, "ownerCount", 5200, "owners.#", 40, "owners.39.name", "ANA INVENTADA", "gaps.#", 11, "gaps.0.code", "over_limit", "flags.#", 7)
	WantEqual(t, toolkit.Size(brief) < toolkit.MaxReplyBytes, true)
}

func TestAListOfPeopleDoesNotClearATreeThatHasNone(t *testing.T) {
	company := bakery
	company.QSA = []brazil.Partner{{Nome: "INVENTED WORKS LLC", Tipo: brazil.Estrangeiro}}
	shown(t, newOffice(t, company).vet(Bakery, "pep", "tcu_disqualified")).Want(t, "complete", true, "checks.*.status", `["not_applicable","not_applicable"]`)
	WantText(t, newOffice(t, company).vet(Bakery, "ofac").Checks[0].Reason, "não foram procurados")
	shown(t, newOffice(t, bakery).vet(Bakery, "pep")).Want(t, "checks.*.status", `["none"]`)
	shown(t, newOffice(t, chain(1)[1]).vet(Bakery, "pep")).Want(t, "checks.0.status", "not_checked")
}

func TestAnOwnerThatIsDomiciledAbroadEndsTheChainInPlainSight(t *testing.T) {
	companies := chain(1)
	companies[0].NaturezaJuridica.Codigo, companies[0].QSA = "2216", nil
	vetted := shown(t, newOffice(t, companies...).vet(Bakery)).Want(t, "complete", true, "flags.*.rule", `["owner_not_visible"]`)
	WantText(t, vetted.At("warnings").String(), "no exterior (HOLDING 1 LTDA)")
}

func TestADamagedRowOnACorporateOwnerIsAGapThatNamesIt(t *testing.T) {
	o := newOffice(t, chain(1)...)
	o.Publish("ceis", Sanctions("ceis", Sanction{Document: "ilegível", Name: "HOLDING 1 LTDA", Start: "01/01/2020"}))
	o.PublishDebts(o.today(), Debt{CNPJ: numbered(1), Role: "PRINCIPAL", Number: "1", Situation: "Em cobrança", Amount: "muito"})
	vetted := shown(t, o.vet(Bakery, "ceis", "tax_debt")).Want(t, "flags", "[]", "gaps.*.check", `["ceis","tax_debt"]`, "gaps.*.code", `["unreadable","unreadable"]`)
	WantNoText(t, vetted.String(), `"found"`, "listedOwners")
	for _, gap := range vetted.At("gaps").Items() {
		WantText(t, gap.String(), "sócia HOLDING 1 LTDA")
	}
}

func TestADamagedRowIsAGapForASoleTraderOnlyIfTheNameHasDigits(t *testing.T) {
	for name, complete := range map[string]bool{"ANA INVENTADA": true, "11.222.333 ANA INVENTADA": false} {
		trader := Company(Bakery, name)
		trader.NaturezaJuridica.Codigo, trader.QSA = "2135", nil
		o := newOffice(t, trader)
		o.Publish("ceis", Sanctions("ceis", Sanction{Document: "ilegível", Name: name, Start: "01/01/2020"}))
		shown(t, o.vet(Bakery, "ceis")).Want(t, "flags", "[]", "complete", complete)
	}
}

func TestAScreeningReportsANewDebtOrRoleButNotInterest(t *testing.T) {
	o := newOffice(t, bakery)
	debt := func(role, number, amount string) Debt {
		return Debt{CNPJ: Bakery, Role: role, Number: number, Situation: "Em cobrança", Amount: amount}
	}
	changesWith := func(debts ...Debt) int {
		o.PublishDebts(o.today(), debts...)
		report := o.screen([]string{"tax_debt"}, Bakery)
		o.pass(92)
		return len(report.Rows[0].Changes)
	}
	WantEqual(t, changesWith(debt("CORRESPONSAVEL", "1", "10.00")), 0)
	WantEqual(t, changesWith(debt("CORRESPONSAVEL", "1", "11.00")), 0)
	WantEqual(t, changesWith(debt("CORRESPONSAVEL", "1", "12.00"), debt("PRINCIPAL", "2", "5.00")), 1)
	WantEqual(t, changesWith(debt("CORRESPONSAVEL", "1", "13.00"), debt("PRINCIPAL", "2", "6.00"), debt("PRINCIPAL", "3", "5.00")), 1)
	WantEqual(t, changesWith(debt("CORRESPONSAVEL", "1", "14.00"), debt("PRINCIPAL", "2", "7.00"), debt("PRINCIPAL", "4", "900000.00")), 1)
}
