package rules

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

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
		"small with people":       {func(c *company) { c.Porte = brazil.PequenoPorte }, ""},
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
			f := factsOf(c)
			f.ContractValue = "500000.00"
			WantEqual(t, raised(f), test.want)
		})
	}
}

func TestATakeoverGivesTheDayOfTheFirstEntry(t *testing.T) {
	f := bakeryFacts()
	f.Company.QSA[0].DataEntrada = "2026-05-15"
	WantText(t, Flags(f)[0].Text, "de 15/05/2026 em diante")
}

func TestAChainOfOwnersEndsEvenInACycle(t *testing.T) {
	holding := Company(brazil.UsualHeadOffice("70000001"), "HOLDING")
	owned := Owned(Bakery, "PADARIA", holding)
	WantEqual(t, raised(factsOf(owned, holding)), "")
	WantText(t, Flags(factsOf(owned, Owned(holding.CNPJ, "HOLDING", owned)))[0].Text, "ciclo")
}
