package vetting

import (
	"fmt"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const day brazil.Date = "2026-06-30"

func dossierOf(company brazil.Company, value brazil.Money, owners ...brazil.Company) casefile.Dossier {
	record := casefile.CompanyRecord{Company: company}
	kin := relatives{headOffice: record, owners: map[string]casefile.CompanyRecord{company.CNPJ.Root(): record}}
	for _, owner := range owners {
		kin.owners[owner.CNPJ.Root()] = casefile.CompanyRecord{Company: owner}
	}
	ceis := concluded(nil, "", casefile.Provenance{})
	ceis.Check.Check = checkCEIS
	return assemble(facts{company: record, relatives: kin, outcomes: []outcome{ceis}, day: day, today: day, value: value})
}

func raised(dossier casefile.Dossier) (text string) {
	for _, flag := range dossier.Flags {
		text += fmt.Sprintf("%s:%s ", flag.Rule, flag.Severity)
	}
	return text
}

func TestRecordRulesAtTheirEdges(t *testing.T) {
	type company = brazil.Company
	closed := func(date brazil.Date, reason brazil.Coded) func(*company) {
		return func(c *company) {
			c.SituacaoCadastral, c.DataSituacaoCadastral, c.MotivoSituacaoCadastral = brazil.Baixada, date, reason
		}
	}
	opened := func(daysBefore int) func(*company) {
		return func(c *company) { c.DataInicioAtividade = day.AddDays(-daysBefore) }
	}
	partner := func(role, band string) brazil.Partner {
		return brazil.Partner{Nome: "X", Documento: "***111222**", Qualificacao: role, FaixaEtaria: band}
	}
	partners := func(list ...brazil.Partner) func(*company) { return func(c *company) { c.QSA = list } }
	for name, test := range map[string]struct {
		change func(*company)
		want   string
	}{
		"unremarkable":            {func(*company) {}, ""},
		"closed the day before":   {closed(day.AddDays(-1), brazil.Coded{Codigo: "63"}), "not_active:high "},
		"closed that day":         {closed(day, brazil.Coded{}), "not_active:medium "},
		"closed later":            {closed(day.AddDays(1), brazil.Coded{Codigo: "15"}), ""},
		"a grave reason in words": {closed("", brazil.Coded{Descricao: "Localização desconhecida"}), "not_active:high grave_status_reason:high "},
		"in recovery":             {func(c *company) { c.SituacaoEspecial = "RECUPERACAO JUDICIAL" }, "special_situation:medium "},
		"180 days old":            {opened(180), ""},
		"179 days old":            {opened(179), "too_young:medium "},
		"opened later":            {opened(-1), "too_young:high "},
		"all partners new":        {func(c *company) { c.QSA[0].DataEntrada = day.AddDays(-180) }, "recent_takeover:low "},
		"partners not so new":     {func(c *company) { c.QSA[0].DataEntrada = day.AddDays(-181) }, ""},
		"new partners, new firm":  {func(c *company) { c.QSA[0].DataEntrada, c.DataInicioAtividade = day, day.AddDays(-700) }, ""},
		"entry date unknown":      {func(c *company) { c.QSA[0].DataEntrada = "" }, ""},
		"capital under a tenth":   {func(c *company) { c.CapitalSocial = "49999.99" }, "thin_capital:low "},
		"no capital":              {func(c *company) { c.CapitalSocial = "0.00" }, ""},
		"Simples with a company":  {func(c *company) { c.OpcaoSimples, c.QSA[0].Tipo = new(true), brazil.PessoaJuridica }, "small_with_corporate_partner:medium "},
		"small with people":       {func(c *company) { c.Porte = brazil.MicroEmpresa }, ""},
		"a child manages":         {partners(partner("Sócio-Administrador", "0 a 12 anos"), partner("Sócio-Administrador", "")), "partner_age:note "},
		"a child only owns":       {partners(partner("Sócio Menor (Assistido/Representado)", "0 a 12 anos")), ""},
		"the sole manager is old": {partners(partner("Sócio-Administrador", "mais de 80 anos"), partner("Sócio", "")), "partner_age:note "},
		"one of two is young":     {partners(partner("Sócio-Administrador", "13 a 20 anos"), partner("Administrador", "")), ""},
		"a campaign":              {func(c *company) { c.NaturezaJuridica.Codigo = "4090" }, "campaign_entity:high "},
		"only officers":           {partners(partner("Diretor", "")), "owner_not_visible:note "},
		"owned abroad":            {partners(partner("Sócio Pessoa Jurídica Domiciliado no Exterior", "")), "owner_not_visible:note "},
		"a sole trader":           {func(c *company) { c.NaturezaJuridica.Codigo, c.QSA = "2135", nil }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			c := Company(Bakery, "PADARIA EXEMPLO LTDA")
			test.change(&c)
			dossier := dossierOf(c, "500000.00")
			WantEqual(t, raised(dossier), test.want)
			WantEqual(t, dossier.Complete, true)
		})
	}
}

func TestAChainOfOwnersEndsEvenInACycle(t *testing.T) {
	person := Company(brazil.UsualHeadOffice("70000001"), "HOLDING")
	owned := Owned(Bakery, "PADARIA", person)
	WantEqual(t, raised(dossierOf(owned, "", person)), "")
	WantText(t, dossierOf(owned, "", Owned(person.CNPJ, "HOLDING", owned)).Flags[0].Text, "ciclo")
}

func TestARuleWithoutItsDataIsNotChecked(t *testing.T) {
	for check, change := range map[string][]func(*brazil.Company){
		checkCompany:  {func(c *brazil.Company) { c.SituacaoCadastral = "" }},
		checkPartners: {func(c *brazil.Company) { c.QSA = nil }, func(c *brazil.Company) { c.QSA[0].Documento = "" }},
	} {
		for _, apply := range change {
			company := Company(Bakery, "PADARIA")
			apply(&company)
			Parse(t, JSON(dossierOf(company, ""))).Want(t, "complete", false, "checks.0.check", check, "checks.0.status", "not_checked")
		}
	}
}

func TestMergeKeepsAFlagUntilItsCheckRunsCleanAgain(t *testing.T) {
	dossier := func(check, status string, flags ...casefile.Flag) casefile.Dossier {
		return casefile.Dossier{Date: day, Checks: []casefile.Check{{Check: check, Status: status}}, Flags: flags}
	}
	first := dossier(checkCEIS, casefile.Found, casefile.Flag{Rule: "debarred", Severity: casefile.High, Check: checkCEIS})
	WantEqual(t, raised(Merge(&first, dossier(checkTCU, casefile.None))), "debarred:high ")
	WantEqual(t, raised(Merge(&first, dossier(checkCEIS, casefile.NotChecked))), "debarred:high ")
	WantEqual(t, raised(Merge(&first, first)), "debarred:high ")
	WantEqual(t, raised(Merge(&first, dossier(checkCEIS, casefile.None))), "")
}
