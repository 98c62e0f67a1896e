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

// piece is a small waiver, or the part of it that went to one group.
type piece struct {
	waiver *pncp.Purchase
	object object
	value  Cents
	deals  []*pncp.Contract
}

func splitPurchases(f *Facts, groups Groups) (flags []Flag) {
	deals := f.dealsByPurchase()
	keys, bySeries := buckets(Pointers(f.Waivers), seriesOf)
	for _, key := range keys {
		search := splitSearch{Facts: f, groups: groups, limit: f.LimitOf(bySeries[key][0]), flagged: map[pncp.ID]bool{}}
		var pieces []piece
		for _, waiver := range bySeries[key] {
			if value := Counted(waiver.Awarded); value < search.limit.Value {
				pieces = append(pieces, piece{waiver, objectOf(waiver.Object, waiver.Buyer.Name, waiver.Buyer.Town), value, deals[waiver.ID]})
			}
		}
		flags = slices.Concat(flags, search.byGroup(pieces), search.byObject(pieces))
	}
	return flags
}

// splitSearch is of one series.
type splitSearch struct {
	*Facts
	groups Groups
	limit  Limit
	// flagged has the waivers that a flag on like objects has taken.
	flagged map[pncp.ID]bool
}

func (s splitSearch) reachesLimit(pieces []piece) bool {
	return len(pieces) >= 2 && totalOf(pieces) >= s.limit.Value
}

func totalOf(pieces []piece) (total Cents) {
	for _, p := range pieces {
		total += p.value
	}
	return total
}

// byGroup flags each group whose parts reach the limit. A part is never more than was awarded, nor more than the group's own contracts.
func (s splitSearch) byGroup(waivers []piece) (flags []Flag) {
	groupOf := func(deal *pncp.Contract) string { return s.groups.Of(deal.Supplier) }
	var parts []piece
	for _, whole := range waivers {
		keys, deals := buckets(whole.deals, groupOf)
		for _, key := range keys {
			if value := min(whole.value, sum(deals[key])); value > 0 {
				parts = append(parts, piece{whole.waiver, whole.object, value, deals[key]})
			}
		}
	}
	keys, byGroup := buckets(parts, func(p piece) string { return groupOf(p.deals[0]) })
	for _, key := range keys {
		sets := s.alikeSets(byGroup[key])
		for _, alike := range sets {
			flags = append(flags, s.flag(alike, casefile.Medium, "têm objetos parecidos, foram para "))
		}
		if sets == nil && s.reachesLimit(byGroup[key]) {
			flags = append(flags, s.flag(byGroup[key], casefile.Low, "não têm objetos claramente parecidos, mas foram para "))
		}
	}
	return flags
}

// byObject flags like objects that were bought from different suppliers, or from unknown ones.
func (s splitSearch) byObject(waivers []piece) (flags []Flag) {
	left := slices.DeleteFunc(slices.Clone(waivers), func(p piece) bool { return s.flagged[p.waiver.ID] })
	for _, alike := range s.alikeSets(left) {
		flags = append(flags, s.flag(alike, casefile.Low, ""))
	}
	return flags
}

// alikeSets returns sets that reach the limit, in each of which all objects are like the largest's. A
// chain of objects, each like the next, would join unrelated ones.
func (s splitSearch) alikeSets(pieces []piece) (sets [][]piece) {
	pieces = slices.Clone(pieces)
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(b.value, a.value) })
	taken := make([]bool, len(pieces))
	for i, anchor := range pieces {
		if taken[i] {
			continue
		}
		set, places := []piece{anchor}, []int{i}
		for k, other := range pieces {
			if k != i && !taken[k] && anchor.object.alike(other.object) {
				set, places = append(set, other), append(places, k)
			}
		}
		if !s.reachesLimit(set) {
			continue
		}
		for _, k := range places {
			taken[k], s.flagged[pieces[k].waiver.ID] = true, true
		}
		sets = append(sets, set)
	}
	return sets
}

// flag words a set of pieces. toGroup leads to the name of the one group that got them, if one did.
func (s splitSearch) flag(pieces []piece, severity, toGroup string) Flag {
	var deals []*pncp.Contract
	var waivers, ids []pncp.ID
	for _, p := range pieces {
		deals, waivers = append(deals, p.deals...), append(waivers, p.waiver.ID)
	}
	for _, deal := range deals {
		ids = append(ids, deal.ID)
	}
	suppliers, first := largestFirst(deals), pieces[0].waiver
	how := "têm objetos parecidos"
	basis := []string{rules.SplitPurchases}
	if toGroup != "" {
		how, basis = toGroup+Names(suppliers), append(basis, SupplierKey(suppliers[0]))
	}
	if toGroup != "" && len(suppliers) > 1 {
		how += ", que têm dono ou sócio em comum,"
	}
	for _, id := range slices.Sorted(slices.Values(waivers)) {
		basis = append(basis, string(id))
	}
	text := fmt.Sprintf("%d dispensas por valor de uma mesma unidade %s e somam %s, o que alcança %s. Entre elas: “%s” e “%s”. "+
		"A lei soma os objetos de mesma natureza, o que aqui só se estima pelo texto.",
		len(pieces), how, totalOf(pieces), s.limit.describe(first), brazil.Shorten(first.Object, 120), brazil.Shorten(pieces[1].waiver.Object, 120))
	return flagOn(casefile.Flag{
		ID: rules.FlagID(basis), Rule: rules.SplitPurchases, Severity: severity, Certainty: casefile.Probable,
		Party: s.buyerParty(first), Text: texts.Join(" ", text, s.limit.Caveat()),
	}, suppliers, append(waivers, ids...), totalOf(pieces))
}
