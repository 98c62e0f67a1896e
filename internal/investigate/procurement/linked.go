package procurement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/unionfind"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// meeting is a link between two suppliers of one buyer, and the contracts in which it may matter.
type meeting struct {
	links.Link
	// occasion is set if the two met in one purchase, or in one year's small waivers.
	occasion  string
	contracts []*pncp.Contract
}

// linkedSuppliers raises one flag for each set of suppliers that such meetings join, and one for each set that only shares a buyer.
func linkedSuppliers(f *Facts) []Flag {
	_, byRoot := buckets(Pointers(f.Contracts, f.Winners), func(c *pncp.Contract) string { return c.Supplier.CNPJ.Root() })
	waiverYears := map[pncp.ID]string{}
	for _, waiver := range f.Waivers {
		waiverYears[waiver.ID] = yearOf(waiver.Published)
	}
	inPurchase := func(c *pncp.Contract) string { return texts.Prefixed(string(c.Buyer.CNPJ), string(c.Purchase)) }
	inWaivers := func(c *pncp.Contract) string {
		if year := waiverYears[c.Purchase]; year != "" {
			return string(c.Buyer.CNPJ) + year
		}
		return ""
	}

	var near, distant []meeting
	for _, link := range f.Links {
		ofA, ofB := byRoot[link.A.Root()], byRoot[link.B.Root()]
		// A tie of owners that is not strong did not last through all these contracts, and may not have held when the two met.
		heldThen := link.Strength == links.Strong || link.Kind == links.Convergence
		if shared := inCommon(ofA, ofB, inPurchase); shared != nil && heldThen {
			near = append(near, meeting{link, "venceram na mesma compra", shared})
		} else if shared := inCommon(ofA, ofB, inWaivers); shared != nil && heldThen {
			near = append(near, meeting{link, "tiveram dispensas por valor no mesmo ano", shared})
		} else if shared := inCommon(ofA, ofB, func(c *pncp.Contract) string { return string(c.Buyer.CNPJ) }); shared != nil {
			distant = append(distant, meeting{link, "", shared})
		}
	}
	return slices.Concat(flagMeetings(near, casefile.Medium), flagMeetings(distant, casefile.Low))
}

// inCommon returns both suppliers' contracts under the keys that both have. The empty key is no key.
func inCommon(ofA, ofB []*pncp.Contract, keyOf func(*pncp.Contract) string) (shared []*pncp.Contract) {
	keys, a := buckets(ofA, keyOf)
	_, b := buckets(ofB, keyOf)
	for _, key := range keys {
		if key != "" && b[key] != nil {
			shared = slices.Concat(shared, a[key], b[key])
		}
	}
	return shared
}

func flagMeetings(meetings []meeting, severity string) (flags []Flag) {
	var joined unionfind.Sets[string]
	for _, m := range meetings {
		joined.Join(m.A.Root(), m.B.Root())
	}
	leaders, bySet := buckets(meetings, func(m meeting) string { return joined.Leader(m.A.Root()) })
	for _, leader := range leaders {
		flags = append(flags, flagSet(bySet[leader], severity))
	}
	return flags
}

func flagSet(meetings []meeting, severity string) Flag {
	const described = 3
	var contracts []*pncp.Contract
	listed, names := map[*pncp.Contract]bool{}, map[string]string{}
	certainty := casefile.Certain
	for _, m := range meetings {
		for _, contract := range m.contracts {
			if !listed[contract] {
				listed[contract], contracts = true, append(contracts, contract)
				names[contract.Supplier.CNPJ.Root()] = contract.Supplier.Name
			}
		}
		if m.Certainty == casefile.Probable {
			certainty = casefile.Probable
		}
	}
	var sentences []string
	for _, m := range meetings[:min(len(meetings), described)] {
		kind, _ := links.Explain(m.Kind)
		sentences = append(sentences, fmt.Sprintf("%s e %s %s, e há um vínculo entre elas (%s: %s).",
			names[m.A.Root()], names[m.B.Root()], cmp.Or(m.occasion, "vendem ao mesmo comprador"), strings.ToLower(kind), m.Describe()))
	}
	if more := len(meetings) - described; more > 0 {
		sentences = append(sentences, fmt.Sprintf("Há mais %d vínculo(s).", more))
	}
	if slices.ContainsFunc(contracts, func(c *pncp.Contract) bool { return c.MayBeReserve }) {
		certainty = casefile.Probable
		sentences = append(sentences, "Ao menos uma delas não é a primeira no registro de preços, e pode estar só no cadastro de reserva.")
	}
	roots := slices.Sorted(maps.Keys(names))
	return NewFlag(casefile.Flag{
		ID: rules.FlagID(append([]string{rules.LinkedSuppliers}, roots...)), Rule: rules.LinkedSuppliers, Severity: severity, Certainty: certainty,
		Party: contracts[0].Supplier, Related: meetings[0].B,
		Text: strings.Join(sentences, " ") + " Um vínculo sozinho não é irregular, e o PNCP não diz se elas disputaram entre si.",
	}, contracts)
}
