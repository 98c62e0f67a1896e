package procurement

import (
	"fmt"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const cityHall brazil.CNPJ = "00456789000190"

const roofs = "Contratação de empresa para reparo de telhados e calhas da escola"

func cnpjOf(supplier int) brazil.CNPJ { return brazil.UsualHeadOffice(fmt.Sprintf("5%07d", supplier)) }

// town is some facts while a test builds them.
type town struct{ Facts }

func newTown() *town {
	return &town{Facts{
		Buyers: map[brazil.CNPJ]Buyer{cityHall: {Name: "VILA EXEMPLO", Whole: true}}, Suppliers: map[string]*brazil.Company{},
		Period: pncp.Period{From: "2025-01-01", To: "2027-12-31"},
	}}
}

func (w *town) sign(supplier int, day brazil.Date, value brazil.Money, purchase pncp.ID) *town {
	w.Contracts = append(w.Contracts, pncp.Contract{
		ID: pncp.ID(fmt.Sprintf("%s-2-%06d/2026", cityHall, len(w.Contracts)+1)), Purchase: purchase, Buyer: pncp.Body{CNPJ: cityHall},
		Supplier: casefile.Party{Name: fmt.Sprint("EMPRESA ", supplier), CNPJ: cnpjOf(supplier)}, Day: day, Value: value,
	})
	return w
}

func (w *town) waive(supplier int, day brazil.Date, value brazil.Money, object string, changes ...func(*pncp.Purchase)) *town {
	waiver := pncp.Purchase{
		ID: pncp.ID(fmt.Sprintf("%s-1-%06d/2026", cityHall, len(w.Waivers)+1)), Buyer: pncp.Body{CNPJ: cityHall, Town: "Vila Exemplo"},
		Item: pncp.Goods, Published: day, Awarded: value, Object: object,
	}
	for _, change := range changes {
		change(&waiver)
	}
	w.Waivers = append(w.Waivers, waiver)
	return w.sign(supplier, day, value, waiver.ID)
}

func (w *town) link(a, b int, strength string) *town {
	kind := map[string]string{links.Strong: links.CommonPerson, links.Medium: links.Convergence}[strength]
	w.Links = append(w.Links, links.Link{A: cnpjOf(a), B: cnpjOf(b), Kind: kind, Strength: strength})
	return w
}

func (w *town) raised() string {
	var raised []string
	for _, flag := range Flags(&w.Facts) {
		raised = append(raised, flag.Rule+" "+flag.Severity)
	}
	return fmt.Sprint(raised)
}

func TestTheRulesOnSmallWaivers(t *testing.T) {
	const march, june = "2026-03-02", "2026-06-01"
	first := func() *town { return newTown().waive(1, march, "40000.00", roofs) }
	consortium := newTown().waive(1, march, "130984.21", roofs)
	consortium.Buyers[cityHall] = Buyer{DoubleLimit: true}
	later := first().waive(2, june, "40000.00", roofs).link(1, 2, links.Strong)
	later.Links[0].Strength = links.Medium
	shared := first().waive(1, june, "40000.00", "Telhado e calha")
	shared.Contracts[1].Value = "1000.00"
	for name, c := range map[string]struct {
		town *town
		want string
	}{
		"at the limit":            {newTown().waive(1, march, "65492.11", roofs), "[waiver_over_limit medium]"},
		"a cent under":            {newTown().waive(1, march, "65492.10", roofs), "[]"},
		"last year's limit":       {newTown().waive(1, "2025-12-31", "63000.00", roofs), "[waiver_over_limit medium]"},
		"works have their own":    {newTown().waive(1, march, "130000.00", roofs, func(p *pncp.Purchase) { p.Item = pncp.Works }), "[]"},
		"a consortium's is twice": {consortium, "[]"},

		"split to one supplier":    {first().waive(1, june, "25492.11", "Telhado e calha"), "[split_purchases medium]"},
		"a cent short of a split":  {first().waive(1, june, "25492.10", "Telhado e calha"), "[]"},
		"split to one owner":       {first().waive(2, june, "40000.00", roofs).link(1, 2, links.Strong), "[linked_suppliers medium split_purchases medium]"},
		"signs make no group":      {first().waive(2, june, "40000.00", roofs).link(1, 2, links.Medium), "[linked_suppliers medium split_purchases low]"},
		"a partner who came later": {later, "[linked_suppliers low split_purchases low]"},
		"the same single word":     {newTown().waive(1, march, "40000.00", "Pneus").waive(1, june, "40000.00", "Aquisição de pneu"), "[split_purchases medium]"},
		"only the department is alike": {newTown().waive(1, march, "40000.00", "Computadores para a Secretaria de Assistência Social").
			waive(1, june, "40000.00", "Colchões para a Secretaria de Assistência Social"), "[split_purchases low]"},
		"different suppliers":      {first().waive(2, june, "40000.00", roofs), "[split_purchases low]"},
		"a shop that sells all":    {first().waive(1, june, "40000.00", "Aquisição de pneus para a escola"), "[split_purchases low]"},
		"only a share was its own": {shared, "[split_purchases low]"},
		"another year":             {first().waive(1, "2025-12-30", "40000.00", roofs), "[]"},
		"another unit":             {first().waive(1, june, "40000.00", roofs, func(p *pncp.Purchase) { p.Unit = "2" }), "[]"},
		"only boilerplate is alike": {newTown().waive(1, march, "40000.00", "Aquisição de pneus para atender as necessidades das secretarias de Vila Exemplo").
			waive(2, june, "40000.00", "Aquisição de café para atender as necessidades das secretarias de Vila Exemplo"), "[]"},
	} {
		t.Run(name, func(t *testing.T) { WantEqual(t, c.town.raised(), c.want) })
	}
}

func TestAYearBeyondTheTableIsSaidToBe(t *testing.T) {
	flag := Flags(&newTown().waive(1, "2099-01-05", "900000.00", roofs).Facts)[0]
	WantEqual(t, flag.Certainty, casefile.Probable)
	WantText(t, flag.Text, "só conhece os limites de dispensa até "+limitTable[0].year)
}

func TestTheRulesOnAYearsTotal(t *testing.T) {
	small := func(second brazil.Date, value brazil.Money) *town {
		w := newTown().sign(1, "2026-01-05", "4000000.00", "").sign(1, second, value, "")
		w.Suppliers[cnpjOf(1).Root()] = &brazil.Company{CNPJ: cnpjOf(1), Porte: brazil.PequenoPorte}
		return w
	}
	WantEqual(t, small("2026-12-01", "800000.01").raised(), "[too_big_for_size medium]")
	WantEqual(t, small("2026-12-01", "800000.00").raised(), "[]")
	WantEqual(t, small("2025-12-01", "900000.00").raised(), "[]")
	WantEqual(t, small("2026-12-01", "9999999999999.99").raised(), "[]")

	among := func(others int, value brazil.Money) *town {
		w := newTown().sign(100, "2026-01-05", value, "")
		for i := range others {
			w.sign(i, "2026-02-05", "1000.00", "")
		}
		return w
	}
	WantEqual(t, among(19, "19000.00").raised(), "[concentration note]")
	WantEqual(t, among(19, "18999.99").raised(), "[]")
	WantEqual(t, among(18, "90000.00").raised(), "[]")
	WantEqual(t, among(19, "18000.00").link(100, 1, links.Strong).raised(), "[linked_suppliers low concentration note]")
	incomplete := among(19, "90000.00")
	incomplete.Buyers[cityHall] = Buyer{}
	WantEqual(t, incomplete.raised(), "[]")
}

func TestLinkedSuppliersMustShareABuyer(t *testing.T) {
	const tender = pncp.ID(cityHall + "-1-000009/2026")
	w := newTown().sign(1, "2026-01-05", "10.00", tender).sign(2, "2026-01-05", "10.00", tender).link(1, 2, links.Strong)
	WantEqual(t, w.raised(), "[linked_suppliers medium]")
	w.Contracts[1].Buyer.CNPJ = Bakery
	WantEqual(t, w.raised(), "[]")
}

func TestALinkToAPossibleReserveIsOnlyProbable(t *testing.T) {
	const tender = pncp.ID(cityHall + "-1-000009/2026")
	w := newTown().sign(1, "2026-01-05", "10.00", tender).sign(2, "2026-01-05", "", tender).link(1, 2, links.Strong)
	WantEqual(t, Flags(&w.Facts)[0].Certainty, casefile.Certain)
	w.Contracts[1].MayBeReserve = true
	WantEqual(t, Flags(&w.Facts)[0].Certainty, casefile.Probable)
	WantText(t, Flags(&w.Facts)[0].Text, "cadastro de reserva")
}

func TestAContractThatNamesNoPurchaseStandsForOneAward(t *testing.T) {
	w := newTown().sign(1, "2026-01-05", "5000.00", "")
	award := w.Contracts[0]
	award.ID = pncp.ID(cityHall + "-1-000009/2026")
	award.Purchase = award.ID
	WantEqual(t, sumOnce(Pointers(w.Contracts, []pncp.Contract{award, award})), 10_000_00)
}

func TestDoubtfulValuesStayOutOfSums(t *testing.T) {
	for value, want := range map[brazil.Money]Cents{"": 0, "1.00": 0, "1.01": 101, "9999999999.99": 999999999999, "10000000000.00": 0, "99999999999999999999999.00": 0} {
		WantEqual(t, Counted(value), want)
	}
}

func TestEachInnocentCauseIsARules(t *testing.T) {
	for id := range innocentCauses {
		_, exists := rules.Find(id)
		WantEqual(t, []any{id, exists}, []any{id, true})
	}
}
