package procurement

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/unionfind"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

// Groups are suppliers joined by a root, an owner or a partner. A supplier with no such link is a group by itself.
type Groups struct{ sets *unionfind.Sets[string] }

// GroupsOf leaves out the links that are only converging signs.
func GroupsOf(all []links.Link) Groups {
	groups := Groups{&unionfind.Sets[string]{}}
	for _, link := range all {
		if link.Strength == links.Strong {
			groups.sets.Join(link.A.Root(), link.B.Root())
		}
	}
	return groups
}

// Of returns the key of a supplier's group.
func (g Groups) Of(supplier casefile.Party) string { return g.sets.Leader(SupplierKey(supplier)) }

// Share is what one group got.
type Share struct {
	// Suppliers has the one with the most first.
	Suppliers []casefile.Party `json:"suppliers"`
	Contracts int              `json:"contracts"`
	Value     brazil.Money     `json:"value"`
	// Doubtful counts the contracts whose value is not in Value.
	Doubtful int `json:"doubtful,omitempty"`
	// Percent is of all the value, rounded.
	Percent int `json:"percent"`

	total   Cents
	members []*pncp.Contract
}

// Shares divides some contracts among the groups, the largest first, and returns their sum too.
func (g Groups) Shares(contracts []*pncp.Contract) (shares []Share, total Cents) {
	total = sum(contracts)
	keys, byGroup := buckets(contracts, func(c *pncp.Contract) string { return g.Of(c.Supplier) })
	for _, key := range keys {
		members := byGroup[key]
		share := Share{Suppliers: largestFirst(members), Contracts: len(members), total: sum(members), members: members}
		share.Value = share.total.Money()
		for _, member := range members {
			if Counted(member.Value) == 0 {
				share.Doubtful++
			}
		}
		if total > 0 {
			share.Percent = int(math.Round(100 * float64(share.total) / float64(total)))
		}
		shares = append(shares, share)
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.total, a.total) })
	return shares, total
}

// Caveat is empty if all of the group's contracts are in its Value.
func (s Share) Caveat() string {
	if s.Doubtful == 0 {
		return ""
	}
	return fmt.Sprintf("%d valor(es) fora da soma", s.Doubtful)
}

// Total is Value as a number.
func (s Share) Total() Cents { return s.total }

func largestFirst(contracts []*pncp.Contract) (suppliers []casefile.Party) {
	keys, bySupplier := buckets(contracts, func(c *pncp.Contract) string { return SupplierKey(c.Supplier) })
	totals := make(map[string]Cents, len(keys))
	for _, key := range keys {
		totals[key] = sum(bySupplier[key])
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(totals[b], totals[a]) })
	for _, key := range keys {
		suppliers = append(suppliers, bySupplier[key][0].Supplier)
	}
	return suppliers
}
