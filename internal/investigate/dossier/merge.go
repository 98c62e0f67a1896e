package dossier

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// Merge returns a later dossier of a company together with what an earlier one checked and it
// did not, as after a retry of one check. Both are for the same day, or each for the day on which it was made.
func Merge(earlier, later Filed) Filed {
	merged := later
	merged.ContractValue = cmp.Or(later.ContractValue, earlier.ContractValue)
	merged.Buyer = cmp.Or(later.Buyer, earlier.Buyer)
	if merged.Company.RazaoSocial == "" {
		merged.Company, merged.Owners = earlier.Company, earlier.Owners
	}
	merged.mergeChecks(earlier)
	merged.mergeFlags(earlier)
	merged.Limits = texts.Distinct(slices.Concat(earlier.Limits, later.Limits)...)
	merged.NotCovered = append(notCovered(merged.checkNames()), merged.Limits...)
	conclude(&merged.Dossier, slices.Concat(OwnWarnings(earlier.Dossier), OwnWarnings(later.Dossier)))
	return merged
}

// mergeChecks takes over each earlier check, with its gaps, unless this dossier did it again.
func (f *Filed) mergeChecks(earlier Filed) {
	f.Checks, f.Gaps = slices.Clone(f.Checks), slices.Clone(f.Gaps)
	knowsMoreOwners := slices.ContainsFunc([]string{rules.FactCompany, rules.FactPartners, rules.FactOwners}, func(fact string) bool {
		return hasGap(earlier.Gaps, fact) && slices.Contains(f.Covered, fact)
	})
	for _, check := range earlier.Checks {
		i := slices.Index(f.checkNames(), check.Check)
		switch {
		case i < 0 && !slices.Contains(f.Covered, check.Check):
			i = len(f.Checks)
			f.Checks = append(f.Checks, check)
		case i >= 0 && !check.Open() && f.failed(f.Checks[i]):
			f.Checks[i] = check
			f.Gaps = slices.DeleteFunc(f.Gaps, func(gap casefile.Gap) bool { return gap.Check == check.Check })
		case i >= 0 && check.Status == casefile.Found && f.Checks[i].Status == casefile.NotChecked:
			// The earlier records stay in sight, and so do the later gaps.
			check.Partial, check.Reason = true, f.Checks[i].Reason
			f.Checks[i] = check
			continue
		default:
			continue
		}
		for _, gap := range earlier.Gaps {
			if gap.Check == check.Check {
				f.Gaps = append(f.Gaps, gap)
			}
		}
		if from := catalog.Find(check.Check); knowsMoreOwners && from != nil && from.Bulk != nil {
			f.reopen(&f.Checks[i], casefile.GapMissingData, "A lista foi consultada quando faltavam dados dos sócios; consulte-a de novo.")
		}
	}
	order := source.IDs(catalog.All())
	slices.SortStableFunc(f.Checks, func(a, b casefile.Check) int {
		return cmp.Compare(slices.Index(order, a.Check), slices.Index(order, b.Check))
	})
}

// Expired returns the dossier with a gap in one of its checks, which was made too long before, or for another date than,
// the dossier that it is about to be merged with. Its records stay in sight, but its silence no longer counts.
func (f Filed) Expired(name string, checkedOn brazil.Date) Filed {
	f.Checks, f.Gaps = slices.Clone(f.Checks), slices.Clone(f.Gaps)
	if i := slices.Index(f.checkNames(), name); i >= 0 {
		f.reopen(&f.Checks[i], casefile.GapStaleCopy, "A consulta é de "+checkedOn.Formatted()+", com referência em "+f.Date.Formatted()+", e não foi refeita.")
	}
	return f
}

// reopen gives a gap to a check that has to be made again.
func (f *Filed) reopen(check *casefile.Check, code casefile.GapCode, text string) {
	subject := casefile.Party{Name: f.Company.RazaoSocial, CNPJ: f.Company.CNPJ}
	f.Gaps = append(f.Gaps, casefile.Gap{Code: code, Check: check.Check, Party: subject, Text: text})
	check.Reason = texts.Join(" ", check.Reason, text)
	if check.Status == casefile.Found {
		check.Partial = true
		return
	}
	check.Status, check.Count, check.Records = casefile.NotChecked, nil, nil
}

// failed holds for a check that got no answer at all, and so casts no doubt on an earlier one.
// A list that has since turned out to be doubtful or old does.
func (f *Filed) failed(check casefile.Check) bool {
	return check.Status == casefile.NotChecked && !slices.ContainsFunc(f.Gaps, func(gap casefile.Gap) bool {
		return gap.Check == check.Check && (gap.Code == casefile.GapDoubtfulEdition || gap.Code == casefile.GapOldData)
	})
}

// mergeFlags keeps an earlier flag until its rule has been applied again with all that it needs.
func (f *Filed) mergeFlags(earlier Filed) {
	f.Flags, f.needs = slices.Clone(f.Flags), maps.Clone(f.needs)
	for _, flag := range earlier.Flags {
		needs := earlier.needs[flagKey(flag)]
		if earlier.Buyer.CNPJ != f.Buyer.CNPJ {
			flag = rules.ForAnotherBuyer(flag)
		}
		evaluatedAgain := !slices.ContainsFunc(needs, func(name string) bool { return !slices.Contains(f.Covered, name) })
		if !evaluatedAgain && !hasFlag(f.Flags, flag) {
			f.Flags = append(f.Flags, flag)
			f.needs[flagKey(flag)] = needs
		}
	}
	f.Flags = slices.DeleteFunc(f.Flags, func(flag casefile.Flag) bool { return rules.RepeatsAList(flag, f.Checks) })
	rules.Sort(f.Flags)
}

// hasFlag goes by the id. A flag that was kept before there were ids has only its whole text to go by.
func hasFlag(flags []casefile.Flag, flag casefile.Flag) bool {
	return slices.ContainsFunc(flags, func(other casefile.Flag) bool {
		if flag.ID == "" || other.ID == "" {
			return other.Text == flag.Text
		}
		return other.ID == flag.ID && other.Severity == flag.Severity
	})
}

func (f *Filed) checkNames() []string {
	names := make([]string, len(f.Checks))
	for i, check := range f.Checks {
		names[i] = check.Check
	}
	return names
}

// OwnWarnings returns a dossier's warnings without the first of an incomplete one, which only sums up its gaps.
func OwnWarnings(dossier casefile.Dossier) []string {
	if dossier.Complete || len(dossier.Warnings) == 0 {
		return dossier.Warnings
	}
	return dossier.Warnings[1:]
}

// WithOtherDay adds to a dossier the flags that only the same company's dossier for another day has.
func WithOtherDay(dossier, other casefile.Dossier) casefile.Dossier {
	dossier.Flags = slices.Clone(dossier.Flags)
	for _, flag := range other.Flags {
		if other.Buyer.CNPJ != dossier.Buyer.CNPJ {
			flag = rules.ForAnotherBuyer(flag)
		}
		if !hasFlag(dossier.Flags, flag) {
			flag.Text = "Na consulta com data de referência " + other.Date.Formatted() + ": " + flag.Text
			dossier.Flags = append(dossier.Flags, flag)
		}
	}
	rules.Sort(dossier.Flags)
	return dossier
}
