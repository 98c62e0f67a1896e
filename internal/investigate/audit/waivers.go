package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
)

// This file gathers the purchases that went without a tender because of their value, and their suppliers.

func (g *gathering) gatherWaivers(ctx context.Context, b *buyer) error {
	waivers, tally, err := g.reading.Waivers(ctx, b.CNPJ, g.job.Period)
	for i := range waivers {
		waivers[i].Buyer.CNPJ = b.CNPJ
		b.learn(waivers[i].Buyer)
	}
	g.addWaivers(waivers, tally, b.party())
	return err
}

func (g *gathering) addWaivers(waivers []pncp.Purchase, tally pncp.Tally, whose casefile.Party) {
	g.WaiverTally.Add(tally)
	g.noteShortfall(checkWaivers, whose, tally, "dispensas", "As que faltam não foram comparadas com o limite, nem somadas.")
	g.listed = append(g.listed, waivers...)
}

// waivedForValue returns those of the listed waivers that an audited buyer made because of their value.
func (g *gathering) waivedForValue() (waivers []pncp.Purchase) {
	for _, waiver := range g.listed {
		if g.audits(waiver.Buyer.CNPJ) && procurement.WaivedForValue(waiver) {
			waivers = append(waivers, waiver)
		}
	}
	return waivers
}

// weighWaivers comes after the winners, whose values may stand in for a waiver's own.
func (g *gathering) weighWaivers() {
	waivers := g.waivedForValue()
	g.Waivers = g.facts(g.job.Period).Weighable(waivers)
	g.Unweighed = len(waivers) - len(g.Waivers)
}

// maxWinnerSearches bounds the waivers whose results are read, at three requests or more each.
const maxWinnerSearches = 300

// purchaseFrom is a purchase and one of its suppliers.
type purchaseFrom struct {
	purchase pncp.ID
	supplier string
}

func purchaseOf(deal pncp.Contract) purchaseFrom {
	return purchaseFrom{deal.Purchase, procurement.SupplierKey(deal.Supplier)}
}

// gatherWinners finds the suppliers of small waivers whom no contract on PNCP names.
func (g *gathering) gatherWinners(ctx context.Context) error {
	signed := map[purchaseFrom]bool{}
	for _, contract := range g.Contracts {
		// The rules on waivers leave out another buyer's orders, so these cannot stand in for a winner.
		if contract.UnderOwnPurchase() {
			signed[purchaseOf(contract)] = true
		}
	}
	needing := g.facts(g.job.Period).NeedingWinners(g.waivedForValue())
	cause := source.Failure{Code: casefile.GapOverLimit, Text: fmt.Sprintf("Só os resultados das %d maiores são lidos.", maxWinnerSearches)}
	unknown := max(len(needing)-maxWinnerSearches, 0)
	for _, waiver := range needing[:len(needing)-unknown] {
		winners, tally, err := g.reading.Winners(ctx, *waiver)
		if err != nil {
			return err
		}
		// A waiver with neither a value nor a result has no supplier yet.
		if !tally.Whole() || (len(winners) == 0 && procurement.Counted(waiver.Awarded) > 0) {
			unknown++
			cause = cmp.Or(tally.Failure, source.Failure{Code: casefile.GapMissingData, Text: "O PNCP não traz o resultado."})
		}
		unsigned := slices.DeleteFunc(winners, func(winner pncp.Contract) bool { return signed[purchaseOf(winner)] })
		g.Winners = append(g.Winners, unsigned...)
	}
	if unknown > 0 {
		text := fmt.Sprintf("De %d dispensa(s) por valor sem todos os contratos no PNCP, não se sabe quem são todos os fornecedores, "+
			"que então não foram verificados nem somados por dono.", unknown)
		g.Gaps = append(g.Gaps, casefile.Gap{Code: cause.Code, Check: checkWinners, Text: texts.Join(" ", text, cause.Text)})
	}
	return nil
}
