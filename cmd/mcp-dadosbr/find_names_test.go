package main

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func called(number int, name string) brazil.Company {
	c := unrelated(number)
	c.RazaoSocial = name
	return c
}

func soleTrader(number int, name string) brazil.Company {
	c := called(number, name)
	c.QSA, c.NaturezaJuridica = nil, brazil.Coded{Codigo: "2135", Descricao: "Empresário (Individual)"}
	return c
}

func TestNamesAreFoundAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	var companies []brazil.Company
	for i, name := range []string{
		"AURORA PRODUTOS QUIMICOS LTDA", "COMPANHIA BOREAL DE SEGUROS", "PAPELARIA CIRRO LTDA", "JJ TINTAS", "K L M LOCACOES", "NUTRI KIDS", "3M",
		"AGENCIA INVENTADA DE AGUAS", "SUPERMERCADO NIMBO LTDA", "ZEFIRO IND E COM LTDA",
	} {
		companies = append(companies, called(i+1, name))
	}
	companies[8].QSA[0].Nome, companies[8].NomeFantasia = "DIOGO SUPOSTO REIS", "MERCADAO ESTRATO"
	companies[9].Endereco.Municipio, companies[9].Endereco.UF = "PARATI", "RJ"
	companies = append(companies, soleTrader(11, "60.000.011 CARLA INVENTADA"), soleTrader(12, "CARLA INVENTADA 98712345628"))
	w := newWorld(t, "DADOSBR_OFFLINE=true").load(companies...)
	c := w.connect()
	for typed, want := range map[string]int{
		"Aurora Prod. Quim. Ltda": 1, "Aur. Produtos Quimicos": 1, "Cia Boreal de Seguros": 2, "Boreal Seguros Sociedade Anonima": 2,
		"Papelaria Cirro EIRELLI": 3, "Ppaelaria Cirro": 3, "Papelaria Cirro Matriz": 3, "Papelaria Cirru": 3, "Papelaria Sirro": 3,
		"J.J. Tintas": 4, "KLM Locacoes": 5, "nutrikids": 6, "3 M": 7, "Agencia Inventada de Aguas - AIA": 8,
		"Super Mercado Nimbo": 9, "Mercadao Estratto": 9, "Diogo Suposto Reis": 9, "60.000.009 Supermercado Nimbo": 9, "Zefiro Industria e Comercio": 10, "AIA Inventada": 8,
		"CARLA INVENTADA 52998224725": 11,
	} {
		found := c.Data("company_find", Args{"name": typed}).Want(t, "results.*.cnpj", numbers(want), "results.0.match", "close", "exhaustive", true)
		WantText(t, found.At("warnings").String(), "only a candidate")
	}
	WantText(t, c.Data("company_find", Args{"name": "60.000.099 Supermercado Nimbo"}).Want(t, "count", 1).At("warnings").String(), "another company")
	WantNoText(t, w.text(0, "find", "CARLA INVENTADA 52998224725")+w.stored(), "52998224725")
	c.Data("company_find", Args{"name": "Diogo Suposto Reis"}).Want(t, "results.0.reason", "partners_name", "results.0.qsa.0.nome", "DIOGO SUPOSTO REIS")
	c.Data("company_find", Args{"name": "zefiro", "municipio": "Paraty"}).Want(t, "results.*.cnpj", numbers(10), "results.0.match", "exact")
	c.Data("company_find", Args{"name": "Papelaria Cirru", "uf": "RJ"}).Want(t, "count", 0)

	owned := c.Data("company_find", Args{"partner": "Carla Inventada"}).Want(t, "results.*.cnpj", numbers(12, 11), "results.1.reason", "owners_name_only")
	WantText(t, owned.At("warnings").String(), "by name only")
	c.Data("company_find", Args{"partner": "Carla Inventada", "partner_document": "***982247**"}).Want(t, "results.*.cnpj", numbers(11), "results.0.match", "close")

	WantText(t, c.Data("company_find", Args{"name": "Papelaria Xilofone"}).Want(t, "count", 0).At("warnings").String(), "has the word XILOFONE;")
	WantText(t, c.Data("company_find", Args{"name": "Papelaria Boreal"}).Want(t, "count", 0).At("warnings").String(), "No name has all these words")
	WantText(t, c.Data("company_find", Args{"name": "Aurora Prod Quim", "uf": "RJ"}).At("warnings").String(), "the other arguments")
	WantText(t, c.Data("company_find", Args{"name": "Papelaria Cirro Xilofone"}).Want(t, "count", 1).At("warnings").String(), "has the word XILOFONE,")
}

func TestExactMatchesComeFirstAndCloseOnesArePagedAfterThem(t *testing.T) {
	t.Parallel()
	literal := called(1, "CIRRO PAPEL CAIXA LTDA")
	literal.SituacaoCadastral = brazil.Baixada
	c := newWorld(t, "DADOSBR_OFFLINE=true").load(literal, called(2, "CIRRO CAIXA PAPEL SA"), called(3, "CIRRO PAPELCAIXA"), called(4, "CIRRO PAPELARIA CAIXA")).connect()
	var got []string
	for query := (Args{"name": "Cirro Papel Caixa Ltda", "limit": 1}); query["cursor"] != ""; {
		page := c.Data("company_find", query)
		got = append(got, page.At("results.0.razao_social").String()+": "+page.At("results.0.match").String())
		query["cursor"] = page.At("nextCursor").String()
	}
	WantEqual(t, got, []string{"CIRRO PAPEL CAIXA LTDA: exact", "CIRRO CAIXA PAPEL SA: exact", "CIRRO PAPELCAIXA: close", "CIRRO PAPELARIA CAIXA: close"})
}

func TestCloseMatchesThatAreCutSaySo(t *testing.T) {
	t.Parallel()
	var companies []brazil.Company
	for n := range 40 {
		companies = append(companies, called(n+1, "AURORA PRODUTOS QUIMICOS LTDA"))
	}
	found := newWorld(t, "DADOSBR_OFFLINE=true").load(companies...).json(0, "find", "Aurora Prod Quim", "--limit", "100").At("data")
	WantText(t, found.Want(t, "count", 30).At("warnings").String(), "there may be more")
}

func TestWithoutTheRegistryANameIsSoughtInWhatCanBeHad(t *testing.T) {
	t.Parallel()
	listed, lookedUp, onTheWeb, stranger := called(1, "AURORA QUIMICA LTDA"), called(2, "AURORA QUIMICA NORTE LTDA"), called(3, "AURORA QUIMICAS SA"), called(4, "OUTRA COISA")
	renamed := called(5, "NOME NOVO LTDA")
	w := vettingWorld(t)
	w.Register(listed, lookedUp, onTheWeb, stranger, renamed)
	w.Route("api.opencnpj.org/"+string(numbered(6)), Reply(403, ""))
	debarred := func(number int) Sanction {
		return Sanction{Document: string(numbered(number)), Name: "AURORA QUIMICA LTDA", Category: unfit, Start: "01/01/2020"}
	}
	w.Publish("ceis", Sanctions("ceis", debarred(1), debarred(5), debarred(6)))
	w.json(0, "lists", "update", "ceis")
	w.json(0, "cnpj", string(lookedUp.CNPJ))
	w.Route("html.duckduckgo.com", OK(DuckDuckGo(
		"Aurora Químicas", "https://empresas.example/"+string(onTheWeb.CNPJ), "Fabricante.",
		"Aurora Química Ltda", "https://golpe.example/", "CNPJ "+stranger.CNPJ.Formatted())))

	found := w.connect().Data("company_find", Args{"name": "Aurora Quimica 52998224725"}).Want(t, "exhaustive", false,
		"results.*.cnpj", numbers(1, 3, 2), "results.*.foundIn", `[["ceis"],["web"],["lookups"]]`, "results.0.source", "opencnpj", "unconfirmed.*.cnpj", numbers(5, 6))
	WantText(t, found.String(), "not exhaustive", "another name: NOME NOVO", "its lookup failed")
	searches := w.Requests("html.duckduckgo.com")
	WantEqual(t, len(searches), 1)
	WantNoText(t, JSON(searches), "982247")
	w.json(0, "find", "aurora", "quimica").Want(t, "data.results.*.match", `["exact","exact","close"]`)
	w.json(0, "find", "aurora", "--uf", "RJ").Want(t, "data.count", 0, "data.unconfirmed.#", 5)
	w.json(2, "find", "529.982.247-25").Want(t, "code", "invalid_input")

	// Offline, the list's CNPJ cannot be confirmed, and is still named.
	offline := w.with("DADOSBR_OFFLINE=true")
	WantText(t, offline.text(0, "find", "aurora quimica"), "Not confirmed", numbered(6).Formatted())
	WantText(t, offline.json(0, "find", "xilofone").Want(t, "data.count", 0).At("data.warnings").String(), "not exhaustive", "Not searched: the web", "cheapest next step")
	w.json(1, "find", "--partner", "Ana Inventada").Want(t, "code", "not_configured")
}

func TestANameInPlaceOfACNPJPointsToTheSearch(t *testing.T) {
	t.Parallel()
	c := newWorld(t, "DADOSBR_OFFLINE=true").connect()
	for tool, args := range map[string]Args{
		"cnpj_lookup": {"cnpj": "Padaria São João & Cia"}, "cnpj_intelligence": {"cnpj": "71.000.005 CARLA INVENTADA"}, "cnpj_links": {"cnpjs": []string{"Posto 24 Horas"}},
	} {
		WantText(t, c.Call(tool, args).Want(t, "code", "invalid_input").At("error").String(), "company_find")
	}
	WantNoText(t, c.Call("cnpj_lookup", Args{"cnpj": "12.ABC.345/01DE-36"}).At("error").String(), "company_find")
}
