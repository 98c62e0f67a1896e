package links_test

import (
	"fmt"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const (
	longAgo  brazil.Date = "2010-03-04"
	day      brazil.Date = "2026-06-15"
	dayAfter brazil.Date = "2026-06-16"
)

func cnpj(number int) brazil.CNPJ { return brazil.UsualHeadOffice(fmt.Sprintf("9900%04d", number)) }

// company returns EMPRESA <number>, which has nothing but its partners.
func company(number int, partners ...brazil.Partner) brazil.Company {
	return brazil.Company{CNPJ: cnpj(number), RazaoSocial: fmt.Sprint("EMPRESA ", number), QSA: partners}
}

func person(name, document string, since brazil.Date) brazil.Partner {
	return brazil.Partner{Nome: name, Documento: document, Tipo: brazil.PessoaFisica, DataEntrada: since}
}

func ana(since brazil.Date) brazil.Partner { return person("ANA INVENTADA", "***123456**", since) }

// party climbs from c through the known companies.
func party(c brazil.Company, known ...brazil.Company) links.Party {
	limits := ownership.Limits{Levels: links.Levels, Companies: 100, Day: day}
	return links.NewParty(c, ownership.Climb(c.CNPJ, tenure.OfRecord(c), limits, func(owners []ownership.Holder) []ownership.Fetched {
		fetched := make([]ownership.Fetched, len(owners))
		for i, owner := range owners {
			for _, record := range known {
				if record.CNPJ.Root() == owner.Key {
					fetched[i] = ownership.Fetched{Record: casefile.CompanyRecord{Company: record}, Partners: tenure.OfRecord(record)}
				}
			}
		}
		return fetched
	}))
}

// between compares a and b as of day. The others are known as records only.
func between(a, b brazil.Company, others ...brazil.Company) []links.Link {
	known := append([]brazil.Company{a, b}, others...)
	return links.Among([]links.Party{party(a, known...), party(b, known...)}, day)
}

// wantLinks takes each link as "strength kind: via".
func wantLinks(t *testing.T, found []links.Link, want ...string) {
	t.Helper()
	var got []string
	for _, link := range found {
		got = append(got, link.Strength+" "+link.Kind+": "+link.Via)
	}
	WantEqual(t, got, want)
}

func TestStrangersGiveAnEmptyListAndNotNull(t *testing.T) {
	WantEqual(t, JSON(between(company(1, ana(longAgo)), company(2))), "[]")
}

func TestBranchesHaveOneLinkWhateverElseTheyShare(t *testing.T) {
	head := Company(Bakery, "PADARIA EXEMPLO LTDA")
	branch := Company("11222333000262", "PADARIA EXEMPLO LTDA")
	wantLinks(t, between(head, branch), "certain same_entity: raiz 11.222.333")
}

func TestAPersonNeedsTheSameNameAndDigits(t *testing.T) {
	for name, other := range map[string]brazil.Partner{
		"a namesake":      person("ANA INVENTADA", "***654321**", longAgo),
		"the same digits": person("ANA INVENTADA FILHA", "***123456**", longAgo),
	} {
		t.Run(name, func(t *testing.T) { wantLinks(t, between(company(1, ana(longAgo)), company(2, other))) })
	}
	undocumented := person("ANA INVENTADA", "", longAgo)
	wantLinks(t, between(company(1, undocumented), company(2, undocumented)))

	respelt := person("Ana  Inventáda", "***123456**", longAgo)
	wantLinks(t, between(company(1, ana(longAgo)), company(2, respelt)), "strong common_person: ANA INVENTADA (***123456**)")
}

func TestAPersonWhoEnteredLaterIsOnlyMedium(t *testing.T) {
	for since, want := range map[brazil.Date]string{
		day:      "strong common_person: ANA INVENTADA (***123456**)",
		dayAfter: "medium common_person: ANA INVENTADA (***123456**), que só entrou em 16/06/2026, depois da data de referência",
		"":       "strong common_person: ANA INVENTADA (***123456**), sem data de entrada conhecida",
	} {
		wantLinks(t, between(company(1, ana(longAgo)), company(2, ana(since))), want)
		wantLinks(t, between(company(1, ana(since)), company(2, ana(longAgo))), want)
	}
	both := []brazil.Partner{ana(dayAfter), person("BETO INVENTADO", "***222333**", longAgo)}
	wantLinks(t, between(company(1, both...), company(2, both...)), "strong common_person: BETO INVENTADO (***222333**)")
}

func TestOnlyThreePeopleAreNamed(t *testing.T) {
	var people []brazil.Partner
	for _, name := range []string{"A", "B", "C", "D"} {
		people = append(people, person(name, "***123456**", longAgo))
	}
	const three = "strong common_person: A (***123456**); B (***123456**); C (***123456**)"
	wantLinks(t, between(company(1, people...), company(2, people[:3]...)), three)
	wantLinks(t, between(company(1, people...), company(2, people...)), three+"; e outros")
}

func TestASoleTraderIsAPerson(t *testing.T) {
	trader := brazil.Company{CNPJ: cnpj(2), RazaoSocial: "ANA INVENTADA ***123456**", NaturezaJuridica: brazil.Coded{Codigo: "2135"}}
	wantLinks(t, between(company(1, ana(longAgo)), trader),
		"strong common_person: ANA INVENTADA (***123456**), sem data de entrada conhecida")
}

func TestASoleTraderNamedAsAPartnerInTheSameTownIsAWeakLink(t *testing.T) {
	bidder := company(1, ana(longAgo))
	bidder.Endereco = brazil.Address{Municipio: "VILA EXEMPLO", UF: "SP"}
	for trader, want := range map[[2]string]string{
		{"ANA INVENTADA", "VILA EXEMPLO"}:             "weak probable namesake",
		{"99.000.002 ANA INVENTADA", "Vila Exemplo"}:  "weak probable namesake",
		{"ANA INVENTADA - ME", "VILA EXEMPLO"}:        "weak probable namesake",
		{"ANA INVENTADA", "OUTRA VILA"}:               "",
		{"ANA INVENTADA FILHA", "VILA EXEMPLO"}:       "",
		{"ANA INVENTADA ***654321**", "VILA EXEMPLO"}: "",
	} {
		other := brazil.Company{CNPJ: cnpj(2), RazaoSocial: trader[0], NaturezaJuridica: brazil.Coded{Codigo: "2135"}, Endereco: brazil.Address{Municipio: trader[1], UF: "SP"}}
		for _, found := range [][]links.Link{between(bidder, other), between(other, bidder)} {
			got := ""
			for _, link := range found {
				got += link.Strength + " " + link.Certainty + " " + link.Kind
			}
			WantEqual(t, trader[0]+": "+got, trader[0]+": "+want)
		}
	}
}

func represented(partnerName, document string) brazil.Partner {
	return brazil.Partner{
		Nome: partnerName, Tipo: brazil.Estrangeiro,
		Representante: brazil.Representative{Nome: "CARLA INVENTADA", Documento: document},
	}
}

func TestARepresentativeNeedsTheSameNameAndDigits(t *testing.T) {
	first := company(1, represented("EXAMPLE INC", "***333444**"))
	wantLinks(t, between(first, company(2, represented("SAMPLE LLC", "***333444**"))),
		"medium common_representative: CARLA INVENTADA (***333444**)")
	wantLinks(t, between(first, company(2, represented("SAMPLE LLC", "***555666**"))))
	wantLinks(t, between(company(1, represented("EXAMPLE INC", "")), company(2, represented("SAMPLE LLC", ""))))
}

func TestTwoSignsConverge(t *testing.T) {
	type sign func(*brazil.Company)
	phone := func(c *brazil.Company) { c.Telefones = []string{"1130004321"} }
	email := func(c *brazil.Company) { c.Email = "ana@gmail.com" }
	address := func(c *brazil.Company) { c.Endereco = office("10", "SALA 4") }
	representative := func(c *brazil.Company) { c.QSA = []brazil.Partner{represented("EXAMPLE INC", "***333444**")} }
	for name, test := range map[string]struct {
		signs []sign
		want  string
	}{
		"an address alone":            {[]sign{address}, ""},
		"phone and e-mail are one":    {[]sign{phone, email}, ""},
		"an address and a phone":      {[]sign{address, phone}, "medium endereço + contato"},
		"a representative and e-mail": {[]sign{representative, email}, "medium representante + contato"},
		"all":                         {[]sign{representative, address, phone, email}, "medium representante + endereço + contato"},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := company(1), company(2)
			for _, give := range test.signs {
				give(&a)
				give(&b)
			}
			got := ""
			for _, link := range between(a, b) {
				if link.Kind == links.Convergence {
					got += link.Strength + " " + link.Via
				}
			}
			WantEqual(t, got, test.want)
		})
	}
}

func TestAmongPutsTheStrongestFirst(t *testing.T) {
	first, second, third := company(1), company(2, ana(longAgo)), company(3, ana(longAgo))
	first.Telefones, second.Telefones = []string{"1130004321"}, []string{"1130004321"}
	WantEqual(t, links.Among([]links.Party{party(first), party(second), party(third)}, day), []links.Link{
		{A: cnpj(2), B: cnpj(3), Kind: links.CommonPerson, Strength: links.Strong, Certainty: "probable", Via: "ANA INVENTADA (***123456**)", Period: tenure.Period{Since: longAgo}},
		{A: cnpj(1), B: cnpj(2), Kind: links.Phone, Strength: links.Weak, Certainty: "certain", Via: "(11) ****-**21"},
	})
}

func TestGroups(t *testing.T) {
	link := func(a, b int, strength string) links.Link {
		return links.Link{A: cnpj(a), B: cnpj(b), Strength: strength}
	}
	companies := []brazil.CNPJ{cnpj(1), cnpj(2), cnpj(3), cnpj(4), cnpj(5), cnpj(6)}
	for name, test := range map[string]struct {
		links []links.Link
		want  [][]brazil.CNPJ
	}{
		"medium and weak links form none": {[]links.Link{link(1, 2, links.Medium), link(2, 3, links.Weak)}, [][]brazil.CNPJ{}},
		"a cycle is one group": {
			[]links.Link{link(1, 2, links.Strong), link(2, 3, links.Strong), link(3, 1, links.Strong)},
			[][]brazil.CNPJ{{cnpj(1), cnpj(2), cnpj(3)}},
		},
		"a late link joins two groups": {
			[]links.Link{link(1, 2, links.Certain), link(3, 4, links.Strong), link(2, 4, links.Strong)},
			[][]brazil.CNPJ{{cnpj(1), cnpj(2), cnpj(3), cnpj(4)}},
		},
		"the companies give the order": {
			[]links.Link{link(3, 2, links.Strong), link(6, 1, links.Certain), link(1, 2, links.Medium)},
			[][]brazil.CNPJ{{cnpj(1), cnpj(6)}, {cnpj(2), cnpj(3)}},
		},
	} {
		t.Run(name, func(t *testing.T) { WantEqual(t, links.Groups(companies, test.links), test.want) })
	}
}

func TestEveryKindAndStrengthHasItsWording(t *testing.T) {
	for _, kind := range []string{
		links.SameEntity, links.Ownership, links.CommonPerson, links.CommonRepresentative,
		links.Address, links.Phone, links.Email, links.Convergence, links.Namesake,
	} {
		if name, cause := links.Explain(kind); name == "" || cause == "" {
			t.Errorf("%s is explained as %q, %q", kind, name, cause)
		}
	}
	for _, strength := range []string{links.Certain, links.Strong, links.Medium, links.Weak} {
		if links.StrengthName(strength) == "" {
			t.Errorf("%s has no name", strength)
		}
	}
}
