package datasets

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// largerBalances takes each balance from the edition in which it comes to more. Every edition has
// the whole stock, so two are never added up.
func largerBalances(balanceOf func(casefile.Record) string, newer, older []casefile.Record, olderDate brazil.Date) []casefile.Record {
	// The same debts in another balance have changed their situation, and were not lost with a cut.
	older = slices.DeleteFunc(slices.Clone(older), func(before casefile.Record) bool {
		return slices.ContainsFunc(newer, func(after casefile.Record) bool {
			return after.List == before.List && after.Fingerprint == before.Fingerprint && balanceOf(after) != balanceOf(before)
		})
	})

	lost := map[string]*big.Rat{}
	for _, record := range older {
		balance := balanceOf(record)
		lost[balance] = new(big.Rat).Add(cmp.Or(lost[balance], new(big.Rat)), record.Amount.Rat())
	}
	for _, record := range newer {
		balance := balanceOf(record)
		lost[balance] = new(big.Rat).Sub(cmp.Or(lost[balance], new(big.Rat)), record.Amount.Rat())
	}
	shrank := func(record casefile.Record) bool { return lost[balanceOf(record)].Sign() > 0 }
	older = slices.DeleteFunc(older, func(record casefile.Record) bool { return !shrank(record) })
	return append(slices.DeleteFunc(slices.Clone(newer), shrank), missingFrom(nil, older, olderDate)...)
}
