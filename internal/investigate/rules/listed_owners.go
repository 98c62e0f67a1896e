package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

// ownersPerList is how many owners get a flag of their own, for each list and rule.
const ownersPerList = 10

func sanctionedPartner() Rule {
	rule := sanctionedAbove(func(entry *source.PartnerEntry) bool { return len(entry.Path) <= 1 })
	rule.ID, rule.Title = "sanctioned_partner", "Sócio sancionado"
	rule.When = "A direct partner has a sanction in force on one of these lists: `" + strings.Join(source.IDs(sanctionLists()), "`, `") + "`"
	return rule
}

func sanctionedOwner() Rule {
	rule := sanctionedAbove(func(entry *source.PartnerEntry) bool { return len(entry.Path) > 1 })
	rule.ID, rule.Title = "sanctioned_owner", "Dono indireto sancionado"
	rule.When = "The same, for anybody higher in the tree of owners"
	return rule
}

// sanctionLists are those whose own rule is only about the company.
func sanctionLists() []*source.Source {
	return slices.DeleteFunc(catalog.Lists(), func(s *source.Source) bool { return s.Flag == nil || s.Flag.OwnerSeverity != "" })
}

func sanctionedAbove(wanted func(*source.PartnerEntry) bool) Rule {
	lists := sanctionLists()
	return Rule{
		Severity:      "Medium",
		InnocentCause: "A namesake; a tiny stake; a hired officer",
		Apply: func(f *Facts) (findings []Finding) {
			for _, list := range lists {
				findings = append(findings, ownersOn(f, list, wanted)...)
			}
			return findings
		},
	}
}

// ownersOn gives a finding for each of the wanted owners against whom a list's records stand.
func ownersOn(f *Facts, list *source.Source, wanted func(*source.PartnerEntry) bool) (findings []Finding) {
	outcome := f.outcome(list.ID)
	for i := range outcome.Partners {
		entry := &outcome.Partners[i]
		records, severity := standing(list, entry.Records, f.Day)
		if len(records) == 0 || !wanted(entry) {
			continue
		}
		caveat := list.Flag.Caveat
		if list.Flag.OwnerSeverity == "" {
			severity, caveat = casefile.Medium, "A sanção de um sócio não passa, por si só, à empresa."
		}
		what := fmt.Sprintf("consta de: %s. %s", list.Title, describeAll(list, records, entry.Party.CNPJ, f.Day, describedOf(list)))
		finding := aboutOwner(f, list.ID, entry, what, caveat)
		finding.Severity = lesser(severity, cmp.Or(list.Flag.OwnerSeverity, severity))
		finding.Basis = append(basisOf(records), list.ID)
		if entry.Party.CNPJ != "" {
			finding.Certainty = certainty(f, records)
		}
		findings = append(findings, finding)
	}
	return mostSerious(findings)
}

// describedOf is how many of an owner's records a flag words. Offices are short, and all matter.
func describedOf(list *source.Source) int {
	if list.Holds == source.Offices {
		return describedPerFlag
	}
	return 1
}

// aboutOwner returns a probable finding that says what an owner is listed for, and how they are tied to the company.
func aboutOwner(f *Facts, check string, entry *source.PartnerEntry, what, caveat string) Finding {
	party := entry.Party
	who := namesake(party)
	if party.Document == "" {
		who = "A sócia " + party.Name
		if party.CNPJ != "" {
			who += " (" + party.CNPJ.Formatted() + ")"
		}
	}
	if entry.ListedAs != "" {
		what += " A lista traz outra grafia desse sócio no cadastro da empresa: " + entry.ListedAs + "."
	}
	var way string
	if len(entry.Through) > 0 {
		way = fmt.Sprintf("%s está acima da empresa por meio de %s.", party.Name, strings.Join(entry.Through, ", que tem como sócia "))
	}
	evidence := []string{f.outcome(check).Origin.Evidence, f.Company.Evidence}
	for _, above := range entry.Path {
		evidence = append(evidence, f.Owners[above.Root()].Evidence)
	}
	return Finding{
		Certainty: casefile.Probable, Text: texts.Join(" ", who, what, way, tieInTime(entry.Chain, f.Day), caveat), Evidence: texts.Distinct(evidence...),
		Check: check, Party: party, Related: party.CNPJ, Path: entry.Path, Standing: entry.Chain.On(f.Day),
	}
}

// tieInTime is empty for a tie that held on the day and still does.
func tieInTime(chain tenure.Period, day brazil.Date) string {
	if chain.On(day) == tenure.Later && chain == (tenure.Period{Since: chain.Since}) {
		return "Esse vínculo só começou em " + chain.Since.Formatted() + ", depois da data de referência."
	}
	if remark := chain.Remark(day); remark != "" {
		return "Esse vínculo consta " + remark + "."
	}
	return ""
}

func namesake(person casefile.Party) string {
	return fmt.Sprintf("Uma pessoa com o mesmo nome e os mesmos seis dígitos de CPF de %s (%s), que pode ser um homônimo,", person.Name, person.Document)
}

// mostSerious keeps a company with thousands of partners from burying its other flags.
func mostSerious(findings []Finding) []Finding {
	if len(findings) <= ownersPerList {
		return findings
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return CompareSeverities(a.Severity, b.Severity) })
	findings[ownersPerList-1].Text += fmt.Sprintf(" Há mais %d sócio(s) nesta lista; veja a evidência.", len(findings)-ownersPerList)
	return findings[:ownersPerList]
}

// personOn is companyOn for a person who is looked up alone.
func personOn(f *Facts, list *source.Source) []Finding {
	outcome := f.outcome(list.ID)
	records, severity := standing(list, outcome.Records, f.Day)
	if len(records) == 0 {
		return nil
	}
	what := fmt.Sprintf("consta de: %s. %s", list.Title, describeAll(list, records, "", f.Day, describedPerFlag))
	return []Finding{{
		Severity: severity, Certainty: casefile.Probable, Text: texts.Join(" ", namesake(f.Person), what, list.Flag.Caveat),
		Evidence: texts.Distinct(outcome.Origin.Evidence), Check: list.ID, Party: f.Person, Basis: append(basisOf(records), list.ID),
	}}
}
