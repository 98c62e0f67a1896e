package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// anasCPF is that of ANA INVENTADA, the partner of every invented company.
const anasCPF = "98712345628"

var holding = Company(numbered(1), "HOLDING INVENTADA LTDA")

// holdingWorld has the bakery wholly owned by a holding whose managing partner is debarred.
func holdingWorld(t testing.TB) *world {
	w := vettingWorld(t, "DADOSBR_OPENCNPJ_RATE=0")
	w.Register(Owned(Bakery, bakery.RazaoSocial, holding), holding)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: anasCPF, Name: "ANA INVENTADA", Category: unfit, Start: "01/01/2020"}))
	return w
}

func TestADebarredPartnerBehindAHoldingIsFlaggedWithThePath(t *testing.T) {
	t.Parallel()
	w := holdingWorld(t)
	path := JSON([]brazil.CNPJ{Bakery, holding.CNPJ})
	dossier := w.vet(Bakery).Want(t, "complete", true, "flags.*.rule", `["sanctioned_owner"]`, "flags.0.path", path, "flags.0.certainty", "probable",
		"owners.*.kind", `["company","person"]`, "owners.1.of", holding.CNPJ, "owners.1.level", 2, "checks.0.listedOwners", 1)
	w.screen(listOf(t, Bakery)).Want(t, "rows.0.flags", `["sanctioned_owner"]`, "rows.0.findings.0.path", path, "rows.0.findings.0.id", dossier.At("flags.0.id"))
	WantText(t, w.text(0, "investigate", Bakery), "Consta sócio", "\n    ANA INVENTADA, ***123456**, Sócio-Administrador, desde 04/03/2010 [Dono indireto sancionado]")
	WantNoText(t, w.stored(), anasCPF)
}

func TestAHoldingWithoutARecordIsAGapThatNamesIt(t *testing.T) {
	t.Parallel()
	w := holdingWorld(t)
	w.Route("api.opencnpj.org/"+string(holding.CNPJ), OK("rubbish"))
	gaps := w.vet(Bakery).Want(t, "complete", false, "gaps.*.check", `["pep","tcu_disqualified","owners"]`, "gaps.2.party.cnpj", holding.CNPJ).At("gaps")
	WantText(t, gaps.At("2.text").String(), holding.RazaoSocial)
	w.screen(listOf(t, Bakery)).Want(t, "rows.0.status", "screened", "rows.0.partial", true, "rows.0.gaps", gaps)
}

func TestRecordsPageThroughAllTheOwners(t *testing.T) {
	t.Parallel()
	w, cooperative := vettingWorld(t), Company(Bakery, "COOPERATIVA INVENTADA")
	for i := range 4999 {
		cooperative.QSA = append(cooperative.QSA, person(fmt.Sprint("COOPERADO ", i), i+1))
	}
	w.Register(cooperative)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: "***004999**", Name: "COOPERADO 4998", Start: "01/01/2020"}))
	c := w.connect()
	dossier := c.Data("cnpj_intelligence", Args{"cnpj": Bakery}).Want(t, "complete", true, "ownerCount", 5000, "flags.*.party.name", `["COOPERADO 4998"]`)
	WantText(t, dossier.At("owners.*.name").String(), `"COOPERADO 4998"`)
	WantEqual(t, len(allPages(c, "cnpj_records", Args{"cnpj": Bakery, "check": "owners"}, "owners")), 5000)
}

func TestTheContractAndTheBuyerInView(t *testing.T) {
	t.Parallel()
	w, trader, buyer := vettingWorld(t), Company(Bakery, "ANA INVENTADA "+anasCPF), Company(numbered(9), "MUNICIPIO DE OUTRA CIDADE")
	trader.NaturezaJuridica, trader.QSA, trader.Porte, trader.CapitalSocial = brazil.Coded{Codigo: "2135"}, nil, brazil.MicroEmpresa, "100000.00"
	buyer.NaturezaJuridica, buyer.QSA, buyer.Endereco.Municipio = brazil.Coded{Codigo: "1244"}, nil, "OUTRA CIDADE"
	w.Register(buyer)
	w.Route("api.opencnpj.org/"+Bakery, OK(strings.Replace(OpenCNPJ(trader, ""), "{", `{"opcao_mei":"S",`, 1)))
	flag := w.vet(Bakery, "--contract-value", "R$ 900.000").Want(t, "contractValue", "900000.00", "flags.*.rule", `["too_big_for_size"]`).At("flags.0.text")
	WantText(t, flag.String(), "MEI", "R$ 81.000,00")

	w.Publish("ceis", Sanctions("ceis", Sanction{Document: Bakery, Category: "Impedimento", Start: "01/01/2020", Basis: "LEI 14133 - ART. 156, III"}))
	w.json(0, "lists", "update", "ceis")
	w.vet(Bakery).Want(t, "flags.0.severity", "high", "flags.0.bindsBuyer", "")
	w.connect().Data("cnpj_intelligence", Args{"cnpj": Bakery, "buyer": buyer.CNPJ}).Want(t,
		"complete", true, "buyer.name", buyer.RazaoSocial, "flags.0.rule", "debarred", "flags.0.severity", "low", "flags.0.bindsBuyer", "no")

	w.Route("api.opencnpj.org/"+string(numbered(8)), OK("rubbish"))
	w.vet(Bakery, "--buyer", string(numbered(8))).Want(t, "flags.0.severity", "high", "flags.0.bindsBuyer", "unknown", "gaps.*.check", `["buyer"]`)
	WantText(t, w.text(2, "investigate", Bakery, "--buyer", "Vila Exemplo"), "public body's CNPJ")
}

func TestAPersonIsLookedUpWithoutTheirCPFBeingShownStoredOrSent(t *testing.T) {
	t.Parallel()
	w := holdingWorld(t).with("LOG_LEVEL=debug").load(Owned(Bakery, bakery.RazaoSocial, holding), holding)
	c := w.connect()
	reply := c.Data("person_lookup", Args{"name": "Ana Inventada", "document": anasCPF}).Want(t,
		"complete", true, "companies.*.relation", `["partner","indirect"]`, "flags.*.rule", `["debarred"]`, "flags.0.certainty", "probable")
	c.Call("person_lookup", Args{"name": "Ana Inventada"}).Want(t, "code", "invalid_input")
	c.Close()
	w.json(0, "person", "Ana", "Inventada", "987.123.456-28").Want(t, "data.flags", reply.At("flags"), "data.companies", reply.At("companies"))

	printed := w.text(0, "person", "Ana Inventada", anasCPF)
	WantText(t, printed, "Por meio de "+holding.CNPJ.Formatted(), "homônimo")
	WantText(t, w.text(2, "person", "Ana Inventada"), "name alone")
	WantNoText(t, reply.String()+c.Stderr()+printed+w.stored(), anasCPF, "987.123.456-28")
	WantNoText(t, JSON(w.Requests("")), "123456", "INVENTADA")
}

func TestAPersonsCompaniesComeInPages(t *testing.T) {
	t.Parallel()
	var companies []brazil.Company
	for i := range 400 {
		companies = append(companies, Company(numbered(i), "UMA DAS MUITAS EMPRESAS INVENTADAS LTDA"))
	}
	c := vettingWorld(t).load(companies...).connect()
	args := Args{"name": "Ana Inventada", "document": "***123456**"}
	WantEqual(t, c.Data("person_lookup", args).At("nextCursor").String() != "", true)
	WantEqual(t, len(allPages(c, "person_lookup", args, "companies")), 400)
}
