package links_test

import (
	"fmt"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// owner is EMPRESA <number> as a partner. Like the registry, it gives only the root.
func owner(number int, since brazil.Date) brazil.Partner {
	return brazil.Partner{Nome: fmt.Sprint("EMPRESA ", number), Documento: cnpj(number).Root(), Tipo: brazil.PessoaJuridica, DataEntrada: since}
}

func TestALinksStrengthFollowsItsPeriod(t *testing.T) {
	partyWith := func(number int, partner brazil.Partner, period tenure.Period) links.Party {
		c := company(number, partner)
		stays := tenure.OfRecord(c)
		stays[0].Period = period
		return links.NewParty(c, ownership.Climb(c.CNPJ, stays, ownership.Limits{Levels: 1, Day: day}, nil))
	}
	always := tenure.Period{Since: longAgo}
	left := func(until, by brazil.Date) tenure.Period {
		return tenure.Period{Since: longAgo, Until: until, LeftBy: by}
	}
	for _, test := range []struct {
		a, b            tenure.Period
		weight, wording string
	}{
		{always, left(day, "2026-07-10"), "Forte", "valia na data; desde 04/03/2010, com saída entre 15/06/2026 e 10/07/2026"},
		{always, left("2026-06-10", "2026-07-10"), "Médio, provável", "não se sabe se valia na data de referência"},
		{always, left("2026-05-10", day), "Fraco", "com saída entre 10/05/2026 e 15/06/2026, antes da data de referência"},
		{tenure.Period{Since: "2026-03-01"}, left("2026-01-10", "2026-02-10"), "Fraco", "em épocas diferentes"},
	} {
		owned := links.Among([]links.Party{partyWith(1, owner(9, ""), test.a), partyWith(2, owner(9, ""), test.b)}, day)[0]
		WantEqual(t, owned.Weight(), test.weight)
		shared := links.Among([]links.Party{partyWith(1, ana(""), test.a), partyWith(2, ana(""), test.b)}, day)[0]
		WantEqual(t, []string{shared.Strength, shared.Certainty}, []string{owned.Strength, "probable"})
		WantText(t, owned.Describe(), test.wording)
		WantText(t, shared.Describe(), test.wording)
	}
}

func TestOwnershipIsFoundInEitherOrder(t *testing.T) {
	subsidiary, parent := company(1, owner(2, longAgo)), company(2)
	const want = "strong ownership: EMPRESA 2 é sócia de EMPRESA 1"
	wantLinks(t, between(subsidiary, parent), want)
	wantLinks(t, between(parent, subsidiary), want)
}

func TestOwnershipIsFollowedThreeStepsUp(t *testing.T) {
	var chain []brazil.Company
	for number := 1; number <= 5; number++ {
		chain = append(chain, company(number, owner(number+1, longAgo)))
	}
	wantLinks(t, between(chain[0], chain[3], chain...), "strong ownership: EMPRESA 4 é sócia de EMPRESA 1, por meio de EMPRESA 2 e EMPRESA 3")
	wantLinks(t, between(chain[0], chain[4], chain...))
}

func TestAChainIsAsRecentAsItsLatestEntry(t *testing.T) {
	const via = "ownership: EMPRESA 3 é sócia de EMPRESA 1, por meio de EMPRESA 2"
	const late = "medium " + via + ", mas só desde 16/06/2026, depois da data de referência"
	for _, test := range []struct {
		lower, upper brazil.Date
		want         string
	}{
		{day, day, "strong " + via},
		{"", "", "strong " + via},
		{dayAfter, longAgo, late},
		{longAgo, dayAfter, late},
	} {
		wantLinks(t, between(company(1, owner(2, test.lower)), company(3), company(2, owner(3, test.upper))), test.want)
	}
}

func TestSistersAreLinkedThroughTheirNearestOwner(t *testing.T) {
	holding := company(9, owner(3, longAgo))
	via := "ownership: ambas têm acima de si EMPRESA 9 (" + cnpj(9).Formatted() + ")"
	found := between(company(1, owner(9, longAgo)), company(2, owner(9, day)), holding)
	wantLinks(t, found, "strong "+via)
	WantEqual(t, found[0].Through, cnpj(9))

	wantLinks(t, between(company(1, owner(9, longAgo)), company(2, owner(9, dayAfter)), holding),
		"medium "+via+", mas só desde 16/06/2026, depois da data de referência")
}

func TestOwnersInACycleGiveOneLink(t *testing.T) {
	ring := []brazil.Company{
		company(1, owner(2, longAgo)),
		company(2, owner(3, longAgo)),
		company(3, owner(1, longAgo), owner(2, longAgo)),
	}
	wantLinks(t, between(ring[0], ring[1], ring...), "strong ownership: EMPRESA 2 é sócia de EMPRESA 1")
}

func TestAnOwnerTakesItsCNPJFromItsRecord(t *testing.T) {
	parent := company(2)
	parent.CNPJ = brazil.CNPJ(cnpj(2).Root() + "000700")
	WantEqual(t, between(company(1, owner(2, longAgo)), company(3, owner(2, longAgo)), parent)[0].Path, []brazil.CNPJ{cnpj(1), parent.CNPJ, cnpj(3)})
}

func TestAPersonBehindAnOwnerIsAnIndirectLink(t *testing.T) {
	holdings := []brazil.Company{company(8, ana(longAgo)), company(9, ana(longAgo))}
	holdings[0].QSA[0].Qualificacao = "Diretor"
	const want = "strong common_person: ANA INVENTADA (***123456**), por meio de EMPRESA 8 (como Diretor) → EMPRESA 1"
	found := between(company(1, owner(8, longAgo)), company(2, ana(longAgo)), holdings...)
	wantLinks(t, found, want)
	WantEqual(t, []any{found[0].Indirect, found[0].Path}, []any{true, []brazil.CNPJ{cnpj(1), cnpj(8), cnpj(2)}})
	found = between(company(1, owner(8, longAgo)), company(2, owner(9, longAgo)), holdings...)
	wantLinks(t, found, want+" e de EMPRESA 9 → EMPRESA 2")
	WantEqual(t, found[0].Path, []brazil.CNPJ{cnpj(1), cnpj(8), cnpj(9), cnpj(2)})
	// Beside a direct link, it would add nothing.
	wantLinks(t, between(company(1, owner(8, longAgo)), holdings[0]), "strong ownership: EMPRESA 8 é sócia de EMPRESA 1")
}
