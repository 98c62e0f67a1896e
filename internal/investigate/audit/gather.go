package audit

import (
	"context"
	"fmt"
	"regexp"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
)

// gathered is all that an audit has from PNCP.
type gathered struct {
	Town   string   `json:"town,omitempty"`
	Origin string   `json:"origin,omitempty"`
	Buyers []*buyer `json:"buyers"`
	// Contracts are the purchases that were signed in the period, or on no known day.
	Contracts []pncp.Contract `json:"contracts,omitempty"`
	Winners   []pncp.Contract `json:"winners,omitempty"`
	Waivers   []pncp.Purchase `json:"waivers,omitempty"`
	// WaiverTally is nil for one purchase.
	WaiverTally *pncp.Tally `json:"waiverTally,omitempty"`
	// Unweighed counts the small waivers that cannot be held against the limit.
	Unweighed int            `json:"unweighed,omitempty"`
	Totals    Totals         `json:"totals"`
	Gaps      []casefile.Gap `json:"gaps,omitempty"`
	casefile.Notes
}

// gathering is one stretch of reading PNCP.
type gathering struct {
	*Service
	*gathered
	job     *job
	reading *pncp.Reading
	// listed are the waivers as PNCP lists them, which for a town include other governments'.
	listed []pncp.Purchase
}

// gather fails if PNCP gave nothing at all, since an audit of nothing would look clean.
func (s *Service) gather(ctx context.Context, j *job) error {
	j.Gathered = &gathered{}
	g := &gathering{Service: s, gathered: j.Gathered, job: j, reading: s.PNCP.Resume(&j.Progress)}
	rows := 0
	g.reading.OnReply = func(more int) {
		rows += more
		j.tell(ctx, -1, fmt.Sprintf("Reading PNCP: %d rows so far", rows))
	}
	if j.Target.Purchase != "" {
		return g.gatherPurchase(ctx)
	}
	g.WaiverTally = &pncp.Tally{}
	for _, cnpj := range j.Target.CNPJs {
		g.addBuyer(pncp.Body{CNPJ: cnpj}, "")
	}
	if j.Target.Town != "" {
		if err := g.findBuyers(ctx); err != nil {
			return err
		}
	}
	for _, b := range g.Buyers {
		err := g.gatherContracts(ctx, b)
		// A town's waivers came with its buyers.
		if err == nil && j.Target.Town == "" {
			err = g.gatherWaivers(ctx, b)
		}
		if err != nil {
			return err
		}
		g.describe(ctx, b)
	}
	g.warnOfBuyers()
	if all := g.tally(); all.Read+all.Expected+len(g.waivedForValue()) == 0 && !all.Whole() {
		return unreachable(all.Failure)
	}
	if len(g.Buyers) == 0 {
		return casefile.Errorf(casefile.Unavailable, "no buyer of %s could be found; give the CNPJs of its city hall and its funds", g.Town)
	}
	if err := g.gatherWinners(ctx); err != nil {
		return err
	}
	g.weighWaivers()
	return nil
}

func unreachable(failure source.Failure) error {
	code := casefile.Unavailable
	if failure.Code == casefile.GapRateLimited {
		code = casefile.RateLimited
	}
	return casefile.Errorf(code, "PNCP could not be read, so nothing is known of the contracts, not even whether there are any (%s: %s)",
		failure.Code, failure.Text)
}

// tally is that of all the buyers' contracts.
func (g *gathered) tally() (all pncp.Tally) {
	for _, b := range g.Buyers {
		if b.Tally == nil {
			all.Uncounted = append(all.Uncounted, pncp.Period{})
		} else {
			all.Add(*b.Tally)
		}
	}
	return all
}

func (g *gathering) gatherContracts(ctx context.Context, b *buyer) error {
	// PNCP selects by publication, which can be years after the signing, and at times a little before it.
	const publishedEarly = 31
	published := pncp.Period{From: g.job.Period.From.AddDays(-publishedEarly), To: g.reading.Today}
	contracts, tally, err := g.reading.Contracts(ctx, b.CNPJ, published)
	if err != nil {
		return err
	}
	b.Tally = &tally
	if g.tally().Read > pncp.MaxRows {
		return casefile.Errorf(casefile.TooLarge, "these buyers have over the limit of 50,000 contracts; give fewer CNPJs, or a later from")
	}
	if len(contracts) > 0 {
		b.learn(contracts[0].Buyer)
	}
	g.addContracts(b, contracts)
	g.noteShortfall(checkContracts, b.party(), tally, "contratos", "Os que faltam não foram auditados.")
	return nil
}

// addContracts keeps those that are to be audited, and counts the others.
func (g *gathering) addContracts(b *buyer, contracts []pncp.Contract) {
	// Distinct orders often share a supplier, a day and a value, so a repeat must agree in all else too.
	type identity struct {
		unit, number, object string
		purchase             pncp.ID
		supplier             casefile.Party
		day                  brazil.Date
		value                brazil.Money
	}
	seen := map[identity]bool{}
	for _, c := range contracts {
		c.Buyer.CNPJ = b.CNPJ
		// A signing day that is yet to come was mistyped.
		if c.Day > g.reading.Today.AddDays(daysSignedAhead) {
			c.Day = ""
		}
		same := identity{c.Unit, c.Number, brazil.Squeeze(c.Object), c.Purchase, c.Supplier, c.Day, c.Value}
		switch period := g.job.Period; {
		case c.Day != "" && (c.Day < period.From || c.Day > period.To):
			g.Totals.OtherDays++
		case c.NoPurchase:
			g.Totals.NoPurchase++
		case seen[same] && !unnumbered.MatchString(brazil.Fold(c.Number)):
			g.Totals.Repeated++
		default:
			seen[same], g.Contracts = true, append(g.Contracts, c)
		}
	}
}

const daysSignedAhead = 92

// unnumbered matches a folded number that tells no order from another, such as "S/N/2026" or "0".
var unnumbered = regexp.MustCompile(`^(\D*|[0 ]+|(S ?N|SEM N\D*) \d+|0+ 20\d\d)$`)

func (g *gathering) gatherPurchase(ctx context.Context) error {
	id := g.job.Target.Purchase
	purchase, err := g.reading.Purchase(ctx, id)
	if failure := source.Explain(err); err != nil && failure.Code == casefile.GapNotFound {
		return casefile.Errorf(casefile.Unavailable, "PNCP did not give the purchase %s; either the id is wrong, or PNCP is overloaded", id)
	} else if err != nil {
		return unreachable(failure)
	}
	purchase.Buyer.CNPJ = id.Buyer()
	winners, tally, err := g.reading.Winners(ctx, purchase)
	if err != nil {
		return err
	}
	b := &buyer{Body: purchase.Buyer, Tally: &tally}
	g.Buyers, g.Winners, g.Origin = []*buyer{b}, winners, purchase.Origin
	g.describe(ctx, b)
	g.warnOfBuyers()
	g.noteShortfall(checkWinners, b.party(), tally, "itens com resultado", "Pode faltar algum vencedor.")
	g.listed = []pncp.Purchase{purchase}
	g.weighWaivers()
	if purchase.Void {
		g.Warn("A compra foi revogada ou anulada.")
	}
	if purchase.PriceRegister {
		g.Warn("É um registro de preços: os valores são um teto, e não o que foi contratado.")
	}
	return nil
}

// facts returns what the rules know before any supplier is vetted.
func (g *gathered) facts(period pncp.Period) *procurement.Facts {
	facts := &procurement.Facts{Contracts: g.Contracts, Winners: g.Winners, Waivers: g.Waivers, Period: period, Buyers: map[brazil.CNPJ]procurement.Buyer{}}
	for _, b := range g.Buyers {
		facts.Buyers[b.CNPJ] = procurement.Buyer{Name: b.party().Name, DoubleLimit: b.isConsortium(), Whole: b.Tally != nil && b.Tally.Whole()}
	}
	return facts
}
