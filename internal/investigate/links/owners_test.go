package links_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// owner is EMPRESA <number> as a partner. Like the registry, it gives only the root.
func owner(number int, since brazil.Date) brazil.Partner {
	return brazil.Partner{Nome: fmt.Sprint("EMPRESA ", number), Documento: cnpj(number).Root(), Tipo: brazil.PessoaJuridica, DataEntrada: since}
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

func TestOwnersInACycleAreListedOnce(t *testing.T) {
	ring := []brazil.Company{
		company(1, owner(2, longAgo)),
		company(2, owner(3, longAgo)),
		company(3, owner(1, longAgo), owner(2, longAgo)),
	}
	owners := links.OwnersOf(ring[0], recordsOf(ring...), 10)
	WantEqual(t, slices.Sorted(maps.Keys(owners)), []string{cnpj(2).Root(), cnpj(3).Root()})
	WantEqual(t, owners[cnpj(2).Root()].Through, nil)
	wantLinks(t, between(ring[0], ring[1], ring...), "strong ownership: EMPRESA 2 é sócia de EMPRESA 1")
}

func TestAnOwnerTakesItsCNPJFromItsRecord(t *testing.T) {
	parent := company(2)
	parent.CNPJ = brazil.CNPJ(cnpj(2).Root() + "000700")
	owners := links.OwnersOf(company(1, owner(2, longAgo), owner(3, longAgo)), recordsOf(parent), 1)
	WantEqual(t, owners[cnpj(2).Root()].CNPJ, parent.CNPJ)
	WantEqual(t, owners[cnpj(3).Root()].CNPJ, cnpj(3))
}

func TestAPersonBehindAnOwnerIsAnIndirectLink(t *testing.T) {
	holdings := []brazil.Company{company(8, ana(longAgo)), company(9, ana(longAgo))}
	const want = "medium common_person: ANA INVENTADA (***123456**), por meio de sócias pessoas jurídicas"
	for _, other := range []brazil.Company{company(2, owner(9, longAgo)), company(2, ana(longAgo))} {
		found := between(company(1, owner(8, longAgo)), other, holdings...)
		wantLinks(t, found, want)
		WantEqual(t, found[0].Indirect, true)
	}
	// Beside a direct link, it would add nothing.
	wantLinks(t, between(company(1, owner(8, longAgo)), holdings[0]), "strong ownership: EMPRESA 8 é sócia de EMPRESA 1")
}
