package dossier_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func (o *office) person(name, document string) (dossier.Person, error) {
	return o.vetter().LookUpPerson(o.t.Context(), dossier.PersonRequest{Name: name, Document: document})
}

func TestAPersonsDocumentIsReadAsPeopleWriteIt(t *testing.T) {
	o := newOffice(t)
	for _, document := range []string{anasCPF, "987.123.456-28", "CPF: 987 123 456 28", "***123456**", "***.123.456-**", "xxx123.456xx", "123456"} {
		WantEqual(t, Must(o.person(" Ana  Inventada", document))(t).Person, casefile.Party{Name: "ANA INVENTADA", Document: "***123456**"})
	}
	WantEqual(t, Must(o.person("Ana Inventada", "123456797"))(t).Person.Document, "***234567**")
}

func TestAPersonWhoCouldMatchNobodyIsRefusedWithoutRepeatingTheCPF(t *testing.T) {
	o := newOffice(t)
	for _, test := range [][3]string{
		{"Ana Inventada", "", "name alone"}, {"Ana", anasCPF, "whole name"}, {"Ana Inventada " + anasCPF, anasCPF, "no number"},
		{"Ana Inventada", "98712345629", "check digits"}, {"Ana Inventada", Bakery, "is a CNPJ"},
		{"Ana Inventada", "987.123.***-**", "six middle digits"}, {"Ana Inventada", "000000", "six middle digits"},
	} {
		_, err := o.person(test[0], test[1])
		WantError(t, err, casefile.InvalidInput, test[2])
		WantNoText(t, err.Error(), "987")
	}
	WantEqual(t, len(o.Requests("")), 0)
}

func TestAPersonsCompaniesAreDirectIndirectOrTheirOwnTrade(t *testing.T) {
	trader, namesakes := Company(numbered(7), "ANA INVENTADA "+anasCPF), Company(numbered(8), "HOMONIMA LTDA")
	trader.NaturezaJuridica, trader.QSA = brazil.Coded{Codigo: "2135", Descricao: "Empresário (Individual)"}, nil
	namesakes.QSA[0].Documento = "***654321**"
	o := newOffice(t)
	without := shown(t, Must(o.person("Ana Inventada", anasCPF))(t)).Want(t, "companies", "", "complete", true)
	WantText(t, without.At("notCovered").String(), "mcp-dadosbr registry")

	o.load(o.today(), append(chain(2), trader, namesakes)...)
	relations := map[brazil.CNPJ]string{}
	for _, company := range Must(o.person("Ana Inventada", anasCPF))(t).Companies {
		relations[company.CNPJ] = company.Relation + " " + string(company.Through)
	}
	WantEqual(t, relations, map[brazil.CNPJ]string{
		numbered(2): "partner ", numbered(7): "sole_trader ", numbered(1): "indirect " + string(numbered(2)), Bakery: "indirect " + string(numbered(1)),
	})
	shown(t, Must(o.person("Bia Ficticia", anasCPF))(t)).Want(t, "companies", "[]")

	o.pass(121)
	shown(t, Must(o.person("Ana Inventada", anasCPF))(t)).Want(t, "complete", false, "gaps.*.check", `["companies"]`, "gaps.0.code", "old_data", "companies.#", 4)
}

func TestAPersonsFlagsAreAllProbableAndAMissingListIsAGap(t *testing.T) {
	o := newOffice(t, bakery)
	o.listEverywhere(anasCPF, "ANA INVENTADA")
	o.Route(CGU+"cnep/", Reply(405, ""))
	o.vet(Bakery, "ceis", "cepim", "pep")
	person := shown(t, Must(o.person("Ana Inventada", anasCPF))(t)).Want(t, "complete", false, "gaps.0.check", "cnep", "gaps.0.party.document", "***123456**",
		"flags.*.rule", `["debarred","forced_labour","ofac_listed","irregular_accounts","disqualified_partner","exposed_partner"]`, "checks.0.records.0.certainty", "probable")
	WantNoText(t, person.String(), `"certain"`)
	WantEqual(t, person.At("flags.5.id").String(), o.vet(Bakery, "pep").Flags[0].ID)
}
