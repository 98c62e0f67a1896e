package procurement

import (
	"fmt"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// This file has the rules on a year's total. They leave the winners out, since an award may be only a ceiling.

// inYear is a supplier's root or a buyer's CNPJ, in a calendar year.
type inYear struct{ who, year string }

func tooBigForSize(f *Facts) (flags []Flag) {
	keys, signed := buckets(Pointers(f.Contracts), func(c *pncp.Contract) inYear { return inYear{c.Supplier.CNPJ.Root(), yearOf(c.Day)} })
	for _, key := range keys {
		company, contracts := f.Suppliers[key.who], signed[key]
		if company == nil || key.year == "" || (company.Porte != brazil.MicroEmpresa && company.Porte != brazil.PequenoPorte) {
			continue
		}
		total, limit := sum(contracts), centsOf(rules.SmallBusinessLimit(contracts[0].Day))
		if total <= limit {
			continue
		}
		flags = append(flags, NewFlag(casefile.Flag{
			ID: rules.FlagID([]string{rules.TooBigForSize, key.who, key.year}), Rule: rules.TooBigForSize,
			Severity: casefile.Medium, Certainty: casefile.Certain,
			Party: casefile.Party{Name: company.RazaoSocial, CNPJ: company.CNPJ},
			Text: fmt.Sprintf("A empresa consta hoje como ME ou EPP, e os contratos que assinou em %s somam %s, "+
				"mais que os %s que esse porte pode faturar em um ano.",
				key.year, total, limit),
		}, contracts))
	}
	return flags
}

func concentration(f *Facts, groups Groups) (flags []Flag) {
	const fewestSuppliers = 20
	keys, signed := buckets(Pointers(f.Contracts), func(c *pncp.Contract) inYear { return inYear{string(c.Buyer.CNPJ), yearOf(c.Day)} })
	for _, key := range keys {
		buyer := f.Buyers[brazil.CNPJ(key.who)]
		shares, total := groups.Shares(signed[key])
		suppliers := 0
		for _, share := range shares {
			suppliers += len(share.Suppliers)
		}
		top := shares[0]
		if !buyer.Whole || key.year == "" || suppliers < fewestSuppliers || total == 0 || 2*top.total < total {
			continue
		}
		from, to := max(f.Period.From, brazil.Date(key.year+"-01-01")), min(f.Period.To, brazil.Date(key.year+"-12-31"))
		flags = append(flags, NewFlag(casefile.Flag{
			ID: rules.FlagID([]string{rules.Concentration, SupplierKey(top.Suppliers[0]), key.who, key.year}), Rule: rules.Concentration,
			Severity: casefile.Note, Certainty: certaintyOfGroup(top.Suppliers), Party: top.Suppliers[0],
			Text: fmt.Sprintf("%s ficou com %d%% (%s) do que %s contratou de %s a %s, entre %d fornecedores.",
				nameGroup(top.Suppliers), top.Percent, top.total, buyer.Name, from.Formatted(), to.Formatted(), suppliers),
		}, top.members))
	}
	return flags
}

// certaintyOfGroup is probable for several suppliers, which may have been joined through a namesake.
func certaintyOfGroup(suppliers []casefile.Party) string {
	if len(suppliers) > 1 {
		return casefile.Probable
	}
	return casefile.Certain
}

func nameGroup(suppliers []casefile.Party) string {
	if len(suppliers) == 1 {
		return suppliers[0].Name
	}
	return "O grupo de " + Names(suppliers)
}

// Names lists the first few suppliers, and counts the rest.
func Names(suppliers []casefile.Party) string {
	const named = 3
	var names []string
	for _, supplier := range suppliers[:min(len(suppliers), named)] {
		names = append(names, supplier.Name)
	}
	if more := len(suppliers) - named; more > 0 {
		return fmt.Sprintf("%s e mais %d", strings.Join(names, "; "), more)
	}
	return strings.Join(names, "; ")
}
