// Package procurement has the red flags that need all of a buyer's contracts and purchases, as pure functions.
package procurement

import (
	"cmp"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// Facts are all that the rules know of an audit.
type Facts struct {
	// Contracts are those of the period. Winners have a purchase's id.
	Contracts, Winners []pncp.Contract
	// Waivers are the small ones that count, as Weighable says.
	Waivers []pncp.Purchase
	Buyers  map[brazil.CNPJ]Buyer
	// Suppliers has the records that could be had, by root.
	Suppliers map[string]*brazil.Company
	// Links are the strong and the converging ones between suppliers.
	Links []links.Link
	// Period is that of the signing days.
	Period pncp.Period
}

// Buyer is what the rules need to know of one.
type Buyer struct {
	Name string
	// DoubleLimit is set for a public consortium.
	DoubleLimit bool
	// Whole is set if its list of contracts is known to lack nothing.
	Whole bool
}

// Flag is a red flag, with the contracts that it is about.
type Flag struct {
	casefile.Flag
	// Suppliers has every supplier that it concerns. Party may be an owner of one, or the buyer.
	Suppliers []casefile.Party `json:"suppliers,omitempty"`
	// Contracts has the ids of contracts and of purchases. A page of the tool has only the first of the ContractCount.
	Contracts     []pncp.ID `json:"contracts"`
	ContractCount int       `json:"contractCount"`
	// URL is the first one's page on PNCP.
	URL string `json:"url,omitempty"`
	// Value adds them up, without the doubtful ones.
	Value         brazil.Money `json:"value,omitempty"`
	InnocentCause string       `json:"innocentCause"`

	total Cents
}

// AboutTheLimit holds for a flag on small waivers, as against one on a supplier.
func (f *Flag) AboutTheLimit() bool {
	return f.Rule == rules.SplitPurchases || f.Rule == rules.WaiverOverLimit
}

// MayNotBind holds for a debarment of which it is unknown or disputed whether it reaches the buyer.
func (f *Flag) MayNotBind() bool {
	return f.BindsBuyer == casefile.BindsUnknown || f.BindsBuyer == casefile.BindsDisputed
}

// InDoubt holds for a flag that has yet to be confirmed in either way.
func (f *Flag) InDoubt() bool { return f.Certainty == casefile.Probable || f.MayNotBind() }

// NewFlag returns a flag about some contracts.
func NewFlag(flag casefile.Flag, contracts []*pncp.Contract) Flag {
	var ids []pncp.ID
	var suppliers []casefile.Party
	listed := map[string]bool{}
	for _, contract := range contracts {
		ids = append(ids, contract.ID)
		if key := SupplierKey(contract.Supplier); !listed[key] {
			listed[key], suppliers = true, append(suppliers, contract.Supplier)
		}
	}
	return flagOn(flag, suppliers, ids, sumOnce(contracts))
}

func flagOn(flag casefile.Flag, suppliers []casefile.Party, ids []pncp.ID, total Cents) Flag {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	if flag.Evidence == nil {
		flag.Evidence = []string{}
	}
	return Flag{
		Flag: flag, Suppliers: suppliers, Contracts: ids, ContractCount: len(ids), URL: ids[0].URL(),
		Value: total.Known(), total: total, InnocentCause: InnocentCause(flag.Rule),
	}
}

// SupplierKey is the same for all of a company's branches. A supplier without a document is known by name.
func SupplierKey(supplier casefile.Party) string {
	return cmp.Or(supplier.Key(), "named "+brazil.Squeeze(supplier.Name))
}

// Flags applies every rule.
func Flags(f *Facts) []Flag {
	groups := GroupsOf(f.Links)
	return slices.Concat(tooBigForSize(f), linkedSuppliers(f), overLimit(f), splitPurchases(f, groups), concentration(f, groups))
}

// Sort puts the most serious flags first and the reviewed ones last, and within each severity the sure ones and then those with the most money.
func Sort(flags []Flag) {
	last := map[bool]int{true: 1}
	slices.SortStableFunc(flags, func(a, b Flag) int {
		return cmp.Or(last[a.Review != nil]-last[b.Review != nil], rules.CompareSeverities(a.Severity, b.Severity),
			last[a.InDoubt()]-last[b.InDoubt()], cmp.Compare(b.total, a.total), cmp.Compare(a.ID, b.ID))
	})
}

// buckets groups items by a key, and keeps the keys in the order in which they first came.
func buckets[T any, K comparable](items []T, keyOf func(T) K) (keys []K, members map[K][]T) {
	members = map[K][]T{}
	for _, item := range items {
		key := keyOf(item)
		if members[key] == nil {
			keys = append(keys, key)
		}
		members[key] = append(members[key], item)
	}
	return keys, members
}

// Pointers lets rules pass contracts around without copying them.
func Pointers[T any](lists ...[]T) (pointers []*T) {
	for _, list := range lists {
		for i := range list {
			pointers = append(pointers, &list[i])
		}
	}
	return pointers
}

func yearOf(day brazil.Date) string { return string(day[:min(len(day), len("2006"))]) }
