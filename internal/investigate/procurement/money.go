package procurement

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
)

// Cents is an amount that can be added up exactly.
type Cents int64

// A value up to placeholder, or from absurd on, was not meant as one.
const placeholder, absurd Cents = 1_00, 10_000_000_000_00

func centsOf(amount brazil.Money) Cents {
	cents, _ := strconv.ParseInt(strings.Replace(string(amount), ".", "", 1), 10, 64) // It gives 0 for none, and its largest for too much.
	return Cents(cents)
}

// Counted is what a value adds to a sum, which is nothing if it is missing or doubtful.
func Counted(amount brazil.Money) Cents {
	if cents := centsOf(amount); cents > placeholder && cents < absurd {
		return cents
	}
	return 0
}

// Inflated holds for a contract whose global value is over five times its initial one. No rule uses the global value.
func Inflated(contract *pncp.Contract) bool {
	value := Counted(contract.Value)
	return value > 0 && centsOf(contract.GlobalValue) > 5*value
}

// Money returns the amount as replies have it.
func (c Cents) Money() brazil.Money { return brazil.Money(fmt.Sprintf("%d.%02d", c/100, c%100)) }

// Known is Money, but is empty for a sum to which nothing was added.
func (c Cents) Known() brazil.Money {
	if c == 0 {
		return ""
	}
	return c.Money()
}

func (c Cents) String() string { return c.Money().Formatted() }

func sum(contracts []*pncp.Contract) (total Cents) {
	for _, contract := range contracts {
		total += Counted(contract.Value)
	}
	return total
}

// sumOnce leaves out an award that one of the contracts repeats: one under its purchase, or one of its value that names no purchase.
func sumOnce(deals []*pncp.Contract) Cents {
	type sale struct {
		supplier string
		purchase pncp.ID
		value    brazil.Money
	}
	underPurchase := func(deal *pncp.Contract) sale {
		return sale{supplier: SupplierKey(deal.Supplier), purchase: deal.Purchase}
	}
	ofValue := func(deal *pncp.Contract) sale { return sale{supplier: SupplierKey(deal.Supplier), value: deal.Value} }
	signed := map[sale]int{}
	var contracts, awards []*pncp.Contract
	for _, deal := range deals {
		switch {
		case deal.ID.IsPurchase():
			awards = append(awards, deal)
			continue
		case deal.Purchase != "":
			signed[underPurchase(deal)]++
		default:
			signed[ofValue(deal)]++
		}
		contracts = append(contracts, deal)
	}
	total := sum(contracts)
	for _, award := range awards {
		switch {
		case signed[underPurchase(award)] > 0:
		case signed[ofValue(award)] > 0:
			signed[ofValue(award)]--
		default:
			total += Counted(award.Value)
		}
	}
	return total
}
