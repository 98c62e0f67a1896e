package linkgraph

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

type fixedKeeper struct{}

func (fixedKeeper) Keep(context.Context, casefile.Evidence, any) string { return "kept" }

type cleanVetter struct{}

func (cleanVetter) Survey(_ context.Context, records []casefile.CompanyRecord, _ brazil.Date) []dossier.Glance {
	return make([]dossier.Glance, len(records))
}

func cnpj(number int) brazil.CNPJ { return brazil.UsualHeadOffice(fmt.Sprintf("9900%04d", number)) }

// company shares nothing with any other, and has the numbered companies as partners.
func company(number int, owners ...int) brazil.Company {
	c := Company(cnpj(number), fmt.Sprint("EMPRESA ", number))
	c.Endereco.Numero = fmt.Sprint(number)
	c.Telefones = []string{fmt.Sprintf("113210%04d", number)}
	c.Email = fmt.Sprintf("empresa%d@gmail.com", number)
	c.QSA[0].Documento = fmt.Sprintf("***%06d**", number)
	for _, owner := range owners {
		c.QSA = append(c.QSA, brazil.Partner{Nome: fmt.Sprint("EMPRESA ", owner), Documento: cnpj(owner).Root(), Tipo: brazil.PessoaJuridica})
	}
	return c
}

// serviceOf can look up these companies and no others, and has no registry.
func serviceOf(t *testing.T, companies ...brazil.Company) *Service {
	return &Service{
		Registry: registry.New(t.TempDir()),
		Keeper:   fixedKeeper{},
		Vetter:   cleanVetter{},
		Now:      func() time.Time { return time.Date(2026, 6, 15, 15, 0, 0, 0, time.UTC) },
		Lookup: func(_ context.Context, wanted string) (casefile.CompanyRecord, error) {
			i := slices.IndexFunc(companies, func(c brazil.Company) bool { return string(c.CNPJ) == wanted })
			if i < 0 {
				return casefile.CompanyRecord{}, casefile.Errorf(casefile.Unavailable, "no provider answered")
			}
			return casefile.CompanyRecord{Company: companies[i]}, nil
		},
	}
}

func requestFor(numbers ...int) LinksRequest {
	var request LinksRequest
	for _, number := range numbers {
		request.CNPJs = append(request.CNPJs, string(cnpj(number)))
	}
	return request
}

func upTo(last int) []int {
	var numbers []int
	for number := range last {
		numbers = append(numbers, number+1)
	}
	return numbers
}

func gapsOf(graph Graph) map[string][]brazil.CNPJ {
	gaps := map[string][]brazil.CNPJ{}
	for _, gap := range graph.NotCompared {
		gaps[gap.Field] = gap.CNPJs
	}
	return gaps
}

func TestBadLinksRequestsAreRefused(t *testing.T) {
	s := serviceOf(t, company(1))
	one := requestFor(1).CNPJs
	for cause, request := range map[string]LinksRequest{
		"give from 1 to 50":         {},
		"a depth from 1 to 3":       {CNPJs: one, Depth: 4},
		"a real day":                {CNPJs: one, Date: "2026-02-30"},
		"CNPJ number 2 of the list": {CNPJs: []string{Bakery, "11222333000180"}},
	} {
		_, err := s.Links(t.Context(), request)
		WantError(t, err, casefile.InvalidInput, cause)
	}
	_, err := s.Links(t.Context(), requestFor(upTo(51)...))
	WantError(t, err, casefile.TooLarge, "limit of 50")
	WantEqual(t, len(Must(s.Links(t.Context(), requestFor(upTo(50)...)))(t).Nodes), 50)
}

func TestARepeatedCNPJIsOneNodeWithAWarning(t *testing.T) {
	graph := Must(serviceOf(t, company(1), company(2)).Links(t.Context(), requestFor(1, 2, 1)))(t)
	WantEqual(t, len(graph.Nodes), 2)
	WantText(t, JSON(graph.Warnings), "mais de uma vez")
	WantEqual(t, graph.Date, "2026-06-15")
}

func TestAPhoneBecomesAHubAboveTheLimit(t *testing.T) {
	sharingAPhone := func(count int) Graph {
		var companies []brazil.Company
		for _, number := range upTo(count) {
			c := company(number)
			c.Telefones = []string{"1130004321"}
			companies = append(companies, c)
		}
		return Must(serviceOf(t, companies...).Links(t.Context(), requestFor(upTo(count)...)))(t)
	}
	atLimit := sharingAPhone(match.HubCompanies)
	WantEqual(t, len(atLimit.Links), 45)
	WantEqual(t, len(atLimit.Hubs), 0)

	Parse(t, JSON(sharingAPhone(match.HubCompanies+1))).Want(t,
		"links.#", 0, "hubs.#", 1, "hubs.0.kind", links.Phone, "hubs.0.via", "(11) ****-**21", "hubs.0.count", 11)
}

func TestWhatCouldNotBeComparedIsNamed(t *testing.T) {
	blank := company(2)
	blank.Endereco.Numero, blank.Telefones, blank.Email, blank.QSA = "S/N", nil, "", nil
	s := serviceOf(t, company(1), blank, company(4, 9))
	WantEqual(t, gapsOf(Must(s.Links(t.Context(), requestFor(1, 2, 3, 4)))(t)), map[string][]brazil.CNPJ{
		"endereco": {cnpj(2)}, "telefones": {cnpj(2)}, "email": {cnpj(2)}, "qsa": {cnpj(2)},
		"record": {cnpj(3)}, "ownership": {cnpj(4)},
	})
}

func TestWithoutAnyRecordThereIsNoAnswer(t *testing.T) {
	_, err := serviceOf(t).Links(t.Context(), requestFor(1, 2))
	WantError(t, err, casefile.Unavailable, "no provider answered")
}

func TestAComparisonFetchesTheOwnersInBetween(t *testing.T) {
	s := serviceOf(t, company(1, 2), company(2, 3), company(3, 4), company(4))
	graph := Must(s.Links(t.Context(), requestFor(1, 4)))(t)
	WantEqual(t, graph.Groups, [][]brazil.CNPJ{{cnpj(1), cnpj(4)}})
	WantEqual(t, len(graph.Nodes), 2)
}

func TestANetworkWithoutARegistryGoesUpOnlyAndSaysSo(t *testing.T) {
	s := serviceOf(t, company(1, 2), company(2, 3), company(3, 1, 4), company(4))
	for depth, want := range map[int]string{0: "[0,1,2]", 1: "[0,1]", 3: "[0,1,2,3]"} {
		request := requestFor(1)
		request.Depth = depth
		graph := Must(s.Links(t.Context(), request))(t)
		Parse(t, JSON(graph)).Want(t, "nodes.*.depth", want)
		WantEqual(t, gapsOf(graph), map[string][]brazil.CNPJ{"downward": {cnpj(1)}})
	}
}
