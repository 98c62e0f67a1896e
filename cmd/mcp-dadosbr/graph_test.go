package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestComparingAndExploringAgreeOnAPersonBehindAHolding(t *testing.T) {
	t.Parallel()
	a, b, c, holding := unrelated(1), unrelated(2), unrelated(3, 4), unrelated(4)
	b.QSA, holding.QSA = a.QSA, a.QSA
	w := registryWorld(t).load(a, b, c, holding)
	compared := w.links(a, b, c).Want(t, "groups", "["+numbers(1, 2, 3)+"]", "links.*.certainty", `["probable","probable","probable"]`,
		"people.*.name", `["PESSOA 1","PESSOA 3"]`, "people.0.companies.*.cnpj", numbers(1, 2, 4), "owners.*.cnpj", numbers(4))
	explored := w.links(a).Want(t, "groups.#", 1, "groups.0.#", 4, "people.#", 2)
	for _, graph := range []Value{compared, explored} {
		links := graph.At("links").Items()
		link := links[slices.IndexFunc(links, func(link Value) bool { return link.At("b").String() == string(c.CNPJ) })]
		WantText(t, link.Want(t, "a", a.CNPJ, "strength", "strong", "path", numbers(1, 4, 3)).At("via").String(), "EMPRESA 4 LTDA")
	}
}

func TestASoleTraderNamedAsAPartnerIsFoundFromEitherSide(t *testing.T) {
	t.Parallel()
	bidder, trader, elsewhere := unrelated(1), unrelated(2), unrelated(3)
	bidder.QSA[0].Nome = "JOANA INVENTADA"
	for _, c := range []*brazil.Company{&trader, &elsewhere} {
		c.RazaoSocial, c.QSA, c.NaturezaJuridica = "JOANA INVENTADA", nil, brazil.Coded{Codigo: "2135", Descricao: "Empresário (Individual)"}
	}
	elsewhere.Endereco.Municipio = "OUTRA VILA"
	w := registryWorld(t).load(bidder, trader, elsewhere)
	for _, graph := range []Value{w.links(bidder, trader, elsewhere), w.links(bidder), w.links(trader)} {
		graph.Want(t, "links.*.kind", `["namesake"]`, "links.0.strength", "weak", "links.0.certainty", "probable", "groups", "[]")
	}
}

func TestAddressesLinkAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	var companies []brazil.Company
	for n, address := range [][3]string{
		{"AVENIDA DAS NUVENS 37", "37", "SALA 1"}, {"AVENIDA DAS NUVENS", "37", "SALA 1"},
		{"RUA SETE DE SETEMBRO", "10", ""}, {"R 7 DE SETEMBRO", "010 FUNDOS", ""},
		{"RUA DO PORTO", "5", "GALPAO20"}, {"RUA DO PORTO", "5", "GALPAO 20"},
	} {
		c := unrelated(n + 1)
		c.Endereco.Logradouro, c.Endereco.Numero, c.Endereco.Complemento = address[0], address[1], address[2]
		companies = append(companies, c)
	}
	w := registryWorld(t).load(companies...)
	w.links(companies...).Want(t, "links.*.a", numbers(1, 5, 3), "links.*.b", numbers(2, 6, 4), "links.*.strength", `["medium","medium","weak"]`)
	w.links(companies[0]).Want(t, "nodes.*.cnpj", numbers(1, 2))
	w.links(companies[2]).Want(t, "nodes.*.cnpj", numbers(3, 4))
	w.links(companies[4]).Want(t, "nodes.*.cnpj", numbers(5, 6))
}

func TestOneMistypedCNPJDoesNotStopTheComparison(t *testing.T) {
	t.Parallel()
	companies := cooperatives(5, 1, 0)
	w := registryWorld(t).load(companies...)
	const mistyped = "11.222.333/0001-80"
	graph := w.connect().Data("cnpj_links", Args{"cnpjs": append(cnpjsOf(companies), mistyped)}).Want(t, "groups.0.#", 5, "unreadable", `["`+mistyped+`"]`)
	WantText(t, graph.At("warnings").String(), mistyped, "não foram comparadas")
	WantNoText(t, w.text(0, "links", string(numbered(1)), string(numbered(2)), "529.982.247-25")+w.stored(), "529.982", "247-25")
}

func TestEachCompanyCarriesItsFlagsAndSaysWhenTheyAreIncomplete(t *testing.T) {
	t.Parallel()
	a, b := unrelated(1), unrelated(2)
	w := registryWorld(t).load(a, b)
	offline := w.with("DADOSBR_OFFLINE=true").links(a, b).Want(t, "nodes.*.flags", "[[],[]]", "nodes.*.partial", "[true,true]")
	WantText(t, offline.At("warnings").String(), "não significa que nada consta", "CEIS")

	w.Publish("ceis", Sanctions("ceis", Sanction{Document: string(b.CNPJ), Name: b.RazaoSocial, Category: unfit, Start: "01/01/2020"}))
	c := w.connect()
	graph := c.Data("cnpj_links", Args{"cnpjs": cnpjsOf([]brazil.Company{a, b})}).
		Want(t, "nodes.0.flags", "[]", "nodes.1.flags.*.rule", `["debarred"]`, "nodes.1.flags.0.severity", "high", "nodes.1.partial", "", "warnings", "")
	WantText(t, c.Request("resources/read", Args{"uri": "evidence://" + graph.At("evidence").String()}).String(), "Prefeitura de Vila Exemplo")
}

func TestExpandingAddsTheNeighboursOfAHoldingOrAPerson(t *testing.T) {
	t.Parallel()
	a, b, holding, sister, sideline := unrelated(1, 3), unrelated(2), unrelated(3), unrelated(4, 3), unrelated(5)
	sideline.QSA = b.QSA
	c := registryWorld(t).load(a, b, holding, sister, sideline).connect()
	expanded := func(what ...string) Value {
		return c.Data("cnpj_links", Args{"cnpjs": []brazil.CNPJ{a.CNPJ, b.CNPJ}, "expand": what})
	}
	expanded(holding.CNPJ.Formatted()).Want(t, "nodes.*.cnpj", numbers(1, 2, 3, 4), "groups", "["+numbers(1, 3, 4)+"]")
	expanded("Pessoa 2").Want(t, "nodes.*.cnpj", numbers(1, 2, 5), "nodes.*.depth", "[0,0,1]")
	WantText(t, expanded("Ninguem Inventado").Want(t, "nodes.#", 2).At("warnings").String(), "Ninguem Inventado")
}

func TestAHoldingAboveTheBiddersCarriesItsOwnFlags(t *testing.T) {
	t.Parallel()
	w := registryWorld(t).load(unrelated(1, 3), unrelated(2), unrelated(3))
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: string(numbered(3)), Name: "EMPRESA 3 LTDA", Category: unfit, Start: "01/01/2020"}))
	w.links(unrelated(1), unrelated(2)).Want(t, "nodes.0.flags.*.rule", `["sanctioned_partner"]`, "owners.0.flags.*.rule", `["debarred"]`)
	report := filepath.Join(t.TempDir(), "links.html")
	WantText(t, w.text(0, "links", string(numbered(1)), string(numbered(2)), "--report", report), "Sócia EMPRESA 3 LTDA  Alta")
	WantText(t, contentOf(t, report), "Alertas das sócias acima delas")
}

func TestTheLargestGraphStillFitsAReply(t *testing.T) {
	t.Parallel()
	companies := cooperatives(90, 1, 0)
	owner := person(strings.Repeat("NOME COMPRIDO ", 8)+"INVENTADO", 1)
	for i := range companies {
		companies[i].RazaoSocial, companies[i].QSA = strings.Repeat("COMPANHIA DE NOME LONGO ", 6), []brazil.Partner{owner}
	}
	w := registryWorld(t).load(companies...)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: owner.Documento, Name: owner.Nome, Category: unfit, Start: "01/01/2020"}))
	w.connect().Data("cnpj_links", Args{"cnpjs": cnpjsOf(companies[:2]), "expand": []string{owner.Nome}}).
		Want(t, "nodes.#", 80, "nodes.79.flags.0.rule", "sanctioned_partner", "groups.0.#", 80, "links.0.strength", "strong", "people.#", 1)
}

func TestCooperativesAreComparedInFullAndPaged(t *testing.T) {
	t.Parallel()
	// Each shares its last member with the next. BenchmarkCooperatives times the largest case.
	companies := cooperatives(6, 900, 899)
	c := registryWorld(t).load(companies...).connect()
	args, links, people := Args{"cnpjs": cnpjsOf(companies)}, 0, 0
	first := c.Data("cnpj_links", args).Want(t, "groups.0.#", 6, "people.4.companies.#", 2, "people.5.companies.#", 1)
	WantText(t, first.At("warnings").String(), "dos 5395 sócios")
	for page := first; ; page = c.Data("cnpj_links", args) {
		links += len(page.At("links").Items())
		people += len(page.At("people").Items())
		if args["cursor"] = page.At("nextCursor").String(); args["cursor"] == "" {
			break
		}
	}
	WantEqual(t, []int{links, people}, []int{5, 2995})
}
