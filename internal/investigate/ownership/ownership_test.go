package ownership_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func numbered(number int) brazil.CNPJ { return brazil.UsualHeadOffice(fmt.Sprintf("7%07d", number)) }

var errDown = errors.New("down")

// climb starts at company 0. partners has the corporate partners of each company that has a record; one with none has a person.
func climb(limits ownership.Limits, partners map[int][]int) (tree ownership.Tree, fetched int) {
	records := map[string]brazil.Company{}
	for number, owners := range partners {
		company := Company(numbered(number), fmt.Sprint("C", number))
		if len(owners) > 0 {
			company.QSA = nil
		}
		for _, owner := range owners {
			partner := Owned("", "", Company(numbered(owner), fmt.Sprint("C", owner))).QSA[0]
			partner.DataEntrada = brazil.Date(fmt.Sprintf("20%02d-01-01", 20-owner))
			company.QSA = append(company.QSA, partner)
		}
		records[company.CNPJ.Root()] = company
	}
	tree = ownership.Climb(numbered(0), tenure.OfRecord(records[numbered(0).Root()]), limits, func(companies []ownership.Holder) (all []ownership.Fetched) {
		for _, company := range companies {
			fetched++
			var one ownership.Fetched
			if one.Record.Company = records[company.Key]; one.Record.CNPJ == "" {
				one.Err = errDown
			}
			one.Partners = tenure.OfRecord(one.Record.Company)
			all = append(all, one)
		}
		return all
	})
	return tree, fetched
}

var roomy = ownership.Limits{Levels: 5, Companies: 200, Day: "2026-01-01"}

func TestAPersonIsReachedWithThePathAndTheDayFromWhichItHeld(t *testing.T) {
	tree, _ := climb(roomy, map[int][]int{0: {1}, 1: {2}, 2: nil})
	person := tree.Holders[2]
	WantEqual(t, []any{person.Path, person.Through, person.Chain.Since}, []any{[]brazil.CNPJ{numbered(0), numbered(1), numbered(2)}, []string{"C1", "C2"}, brazil.Date("2019-01-01")})
	Parse(t, JSON(tree.Owners())).Want(t, "*.kind", `["company","company","person"]`, "*.level", "[1,2,3]", "2.of", numbered(2), "2.document", "***123456**", "1.since", "2018-01-01")
}

func TestACompanyIsFollowedOnceSoCyclesEnd(t *testing.T) {
	tree, fetched := climb(roomy, map[int][]int{0: {1, 2}, 1: {2, 0}, 2: {1}})
	var repeated []bool
	for _, holder := range tree.Holders {
		repeated = append(repeated, holder.Repeated)
	}
	WantEqual(t, []any{fetched, repeated, len(tree.Unfollowed)}, []any{2, []bool{false, false, true, true, true}, 0})
}

func TestALongerWayThatHeldOnTheDayBeatsAShorterOneThatDidNot(t *testing.T) {
	stay := func(number int, period tenure.Period) tenure.Tenure {
		partner := tenure.OfRecord(Owned("", "", Company(numbered(number), fmt.Sprint("C", number))))[0]
		partner.Period = period
		return partner
	}
	gone, recent := tenure.Period{Until: "2024-01-10", LeftBy: "2024-02-10"}, tenure.Period{Since: "2025-01-01"}
	above := map[string][]tenure.Tenure{numbered(1).Root(): {stay(3, recent)}, numbered(2).Root(): {stay(1, tenure.Period{})}}
	tree := ownership.Climb(numbered(0), []tenure.Tenure{stay(1, gone), stay(2, recent)}, roomy, func(companies []ownership.Holder) (all []ownership.Fetched) {
		for _, company := range companies {
			all = append(all, ownership.Fetched{Record: casefile.CompanyRecord{Company: brazil.Company{CNPJ: company.CNPJ}}, Partners: above[company.Key]})
		}
		return all
	})
	var ways []string
	for _, holder := range tree.Holders {
		ways = append(ways, fmt.Sprintf("%s %v %s %t", holder.Nome, holder.Through, holder.Standing, holder.Repeated))
	}
	WantEqual(t, ways, []string{"C1 [] ended true", "C2 []  false", "C1 [C2]  false", "C3 [C2 C1]  false"})
}

func TestEveryCompanyThatIsNotFollowedIsNamedWithItsCause(t *testing.T) {
	tree, _ := climb(ownership.Limits{Levels: 2, Companies: 2, Day: roomy.Day}, map[int][]int{0: {1, 2, 3}, 1: {4}, 3: nil, 4: nil})
	var causes []string
	for _, company := range tree.Unfollowed {
		causes = append(causes, fmt.Sprint(company.Nome, ": ", company.Err))
	}
	WantEqual(t, causes, []string{"C3: " + ownership.ErrTooMany.Error(), "C2: down", "C4: " + ownership.ErrTooHigh.Error()})
}

func TestAForeignOwnerIsListedAndNeverFetched(t *testing.T) {
	company := Company(Bakery, "PADARIA")
	company.QSA = []brazil.Partner{{Nome: "ABROAD LLC", Documento: string(numbered(1)), Tipo: brazil.PessoaJuridica, Qualificacao: "Sócio Pessoa Jurídica Domiciliado no Exterior"}}
	tree := ownership.Climb(company.CNPJ, tenure.OfRecord(company), roomy, nil)
	WantEqual(t, []any{tree.Owners()[0].Kind, len(tree.Unfollowed)}, []any{"foreign", 0})
}
