package procurement

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// WaivedForValue holds for a purchase that went without a tender because of its value, and still stands.
func WaivedForValue(p pncp.Purchase) bool { return p.Item != "" && !p.Void }

// LimitOf returns the limit that a small waiver had to stay below.
func (f *Facts) LimitOf(p *pncp.Purchase) Limit {
	return LimitOn(p.Published, p.Item, f.Buyers[p.Buyer.CNPJ].DoubleLimit)
}

// series is the small waivers that the law adds up, if their objects are of one nature.
type series struct {
	buyer            brazil.CNPJ
	unit, year, item string
}

func seriesOf(p *pncp.Purchase) series {
	return series{p.Buyer.CNPJ, p.Unit, yearOf(p.Published), p.Item}
}

// NeedingWinners returns those of some waivers whose contracts do not add up to just what was awarded, the largest first.
func (f *Facts) NeedingWinners(waivers []pncp.Purchase) []*pncp.Purchase {
	deals := f.dealsByPurchase()
	needing := slices.DeleteFunc(Pointers(waivers), func(waiver *pncp.Purchase) bool {
		awarded := Counted(waiver.Awarded)
		return awarded > 0 && sum(deals[waiver.ID]) == awarded
	})
	slices.SortStableFunc(needing, func(a, b *pncp.Purchase) int { return cmp.Compare(Counted(b.Awarded), Counted(a.Awarded)) })
	return needing
}

// Weighable returns those of some waivers that can be held against the limit. The sum of its deals stands in for a value that one lacks.
func (f *Facts) Weighable(waivers []pncp.Purchase) (small []pncp.Purchase) {
	deals := f.dealsByPurchase()
	for _, waiver := range waivers {
		if Counted(waiver.Awarded) == 0 {
			waiver.Awarded, waiver.Summed = sum(deals[waiver.ID]).Known(), true
		}
		// A price register's value is only a ceiling, often for several buyers.
		if !waiver.PriceRegister && waiver.Published != "" && Counted(waiver.Awarded) > 0 {
			small = append(small, waiver)
		}
	}
	return small
}

// dealsByPurchase has each purchase's contracts and winners, but for another buyer's orders under it.
func (f *Facts) dealsByPurchase() map[pncp.ID][]*pncp.Contract {
	_, deals := buckets(Pointers(f.Contracts, f.Winners), func(c *pncp.Contract) pncp.ID {
		if !c.UnderOwnPurchase() {
			return ""
		}
		return c.Purchase
	})
	return deals
}

func (l Limit) describe(p *pncp.Purchase) string {
	return fmt.Sprintf("o limite do art. 75, %s, da Lei 14.133 em %s, de %s (%s)", p.Item, yearOf(p.Published), l.Value, l.Act)
}

func (l Limit) certainty() string {
	if l.From != "" {
		return casefile.Probable
	}
	return casefile.Certain
}

func (f *Facts) buyerParty(p *pncp.Purchase) casefile.Party {
	return casefile.Party{Name: f.Buyers[p.Buyer.CNPJ].Name, CNPJ: p.Buyer.CNPJ}
}

// overLimit is about the buyer, who chose the method, and only names the suppliers.
func overLimit(f *Facts) (flags []Flag) {
	deals := f.dealsByPurchase()
	for _, waiver := range Pointers(f.Waivers) {
		limit, awarded := f.LimitOf(waiver), Counted(waiver.Awarded)
		if awarded < limit.Value {
			continue
		}
		ids := []pncp.ID{waiver.ID}
		for _, deal := range deals[waiver.ID] {
			ids = append(ids, deal.ID)
		}
		text := fmt.Sprintf("Uma dispensa por valor (“%s”) tem o valor de %s, e não fica abaixo d%s.",
			brazil.Shorten(waiver.Object, 120), awarded, limit.describe(waiver))
		certainty := limit.certainty()
		if waiver.Summed {
			certainty = casefile.Probable
			text += " O PNCP não traz o valor homologado dela, e esse é a soma dos seus contratos ou resultados."
		}
		flags = append(flags, flagOn(casefile.Flag{
			ID: rules.FlagID([]string{rules.WaiverOverLimit, string(waiver.ID)}), Rule: rules.WaiverOverLimit, Severity: casefile.Medium,
			Certainty: certainty, Party: f.buyerParty(waiver), Text: texts.Join(" ", text, limit.Caveat()),
		}, largestFirst(deals[waiver.ID]), ids, awarded))
	}
	return flags
}
