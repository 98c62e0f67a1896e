package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const (
	describedPerFlag = 3
	partnersPerList  = 5
)

// listRules returns the rule of each source that declares a flag.
func listRules() (list []Rule) {
	for _, s := range catalog.All() {
		if s.Flag == nil {
			continue
		}
		list = append(list, Rule{
			ID:            s.Flag.Rule,
			Title:         s.Flag.Title,
			Severity:      strings.ToUpper(s.Flag.Severity[:1]) + s.Flag.Severity[1:],
			When:          s.Flag.When,
			InnocentCause: s.Flag.InnocentCause,
			Apply:         func(f *Facts) []Finding { return sanctioned(f, s) },
		})
	}
	return list
}

// sanctioned gives one finding for all of a source's sanctions in force. It counts a sanction
// once, although the TCU's certificate repeats those of CEIS and CNEP.
func sanctioned(f *Facts, from *source.Source) []Finding {
	flag, certificate := from.Flag, f.Outcomes[catalog.TCU]
	var list source.Outcome
	if from.ID != catalog.TCU {
		list = f.Outcomes[from.ID]
	}
	listed := AllInForce(list.Records)
	certified := AllInForce(onlyOnCertificate(flag.Register, certificate.Records, list.Records))

	finding := Finding{Severity: flag.Severity, Check: from.ID, Evidence: texts.Distinct(list.Origin.Evidence)}
	switch {
	case len(listed) == 0 && len(certified) == 0:
		return pastSanctions(f, from, list)
	case len(listed) == 0:
		finding.Check, finding.Evidence = catalog.TCU, texts.Distinct(certificate.Origin.Evidence)
	case len(certified) > 0:
		finding.Evidence = texts.Distinct(list.Origin.Evidence, certificate.Origin.Evidence)
	}

	records := widestFirst(slices.Concat(listed, certified))
	finding.Certainty, finding.Basis = certainty(f, records), basisOf(records)
	var doubt string
	if finding.Certainty == casefile.Probable {
		doubt = "Confirme na fonte se valia na data de referência: falta parte do período, a linha está danificada ou só consta de uma edição anterior da lista."
	}
	finding.Text = texts.Join(" ", flag.Opening, doubt, describeAll(records, f.Company.CNPJ, f.Day, describedPerFlag), flag.Caveat)
	return []Finding{finding}
}

// onlyOnCertificate returns the entries of a register that the list lacks. Of those that both
// have, the list's copy is the better, since it has the start date.
func onlyOnCertificate(register string, certificate, listed []casefile.Record) (entries []casefile.Record) {
	for _, entry := range certificate {
		repeated := slices.ContainsFunc(listed, func(row casefile.Record) bool {
			return row.End == entry.End && brazil.Fold(row.Type) == brazil.Fold(entry.Type)
		})
		if register != "" && entry.List == register && !repeated {
			entries = append(entries, entry)
		}
	}
	return entries
}

// RepeatsAList holds for a flag that the TCU's certificate raised when it was checked alone, and
// whose sanctions are all in a list's check too.
func RepeatsAList(flag casefile.Flag, checks []casefile.Check) bool {
	recordsOf := func(id string) []casefile.Record {
		if i := slices.IndexFunc(checks, func(check casefile.Check) bool { return check.Check == id }); i >= 0 {
			return checks[i].Records
		}
		return nil
	}
	for _, list := range catalog.Lists() {
		if flag.Check == catalog.TCU && list.Flag != nil && list.Flag.Rule == flag.Rule {
			listed, certificate := recordsOf(list.ID), recordsOf(catalog.TCU)
			return len(AllInForce(listed)) > 0 && len(AllInForce(onlyOnCertificate(list.Flag.Register, certificate, listed))) == 0
		}
	}
	return false
}

// pastSanctions keeps those that are not in force in sight, for a source that asks for it.
func pastSanctions(f *Facts, from *source.Source, list source.Outcome) []Finding {
	if from.Flag.History == "" || len(list.Records) == 0 {
		return nil
	}
	return []Finding{{
		Severity:  casefile.Note,
		Certainty: certainty(f, list.Records),
		Text:      from.Flag.History + " " + describeAll(list.Records, f.Company.CNPJ, f.Day, describedPerFlag),
		Evidence:  texts.Distinct(list.Origin.Evidence),
		Check:     from.ID,
		Basis:     append(basisOf(list.Records), "not in force"),
	}}
}

// certainty is certain when some sanction was read whole and, unless the day is today, has a start date.
func certainty(f *Facts, records []casefile.Record) string {
	for _, record := range records {
		if record.Certainty == "" && (record.Start != "" || f.Day == f.Today) {
			return casefile.Certain
		}
	}
	return casefile.Probable
}

var tcuCase = regexp.MustCompile(`\d{3}\.\d{3}/\d{4}-\d`)

// basisOf tells sanctions apart by their identity, and by their end where the source gives no start.
func basisOf(records []casefile.Record) []string {
	basis := make([]string, len(records))
	for i, record := range records {
		// The TCU's certificate and its details share only the number of the case.
		if number := tcuCase.FindString(record.Process + " " + record.Text); number != "" && record.List == catalog.RegisterUnfit {
			basis[i] = number
			continue
		}
		basis[i] = source.Identity(record) + "|" + brazil.Squeeze(record.Authority)
		if record.Start == "" {
			basis[i] += "|" + string(record.Date) + "|" + string(record.End)
		}
	}
	return basis
}

func sanctionedPartner() Rule {
	var lists []*source.Source
	for _, s := range catalog.All() {
		if s.Partners && s.Holds == source.Sanctions {
			lists = append(lists, s)
		}
	}
	return Rule{
		ID:            "sanctioned_partner",
		Title:         "Sócio sancionado",
		Severity:      "Medium",
		When:          "A direct partner has a sanction in force on one of these lists: `" + strings.Join(source.IDs(lists), "`, `") + "`",
		InnocentCause: "A namesake; a tiny stake",
		Needs:         []string{FactCompany, FactPartners},
		Apply: func(f *Facts) (findings []Finding) {
			for _, list := range lists {
				findings = append(findings, partnersOn(f, list)...)
			}
			return findings
		},
	}
}

func partnersOn(f *Facts, list *source.Source) (findings []Finding) {
	outcome := f.Outcomes[list.ID]
	for _, entry := range outcome.Partners {
		records := AllInForce(entry.Records)
		if len(records) == 0 {
			continue
		}
		if len(findings) == partnersPerList {
			findings[partnersPerList-1].Text += " Há outros sócios nesta lista; veja a evidência."
			break
		}
		party := PartnerParty(entry.Partner)
		finding := Finding{
			Severity:  casefile.Medium,
			Certainty: casefile.Probable,
			Evidence:  texts.Distinct(outcome.Origin.Evidence, f.Company.Evidence),
			Check:     list.ID,
			Party:     party,
			Related:   party.CNPJ,
			Basis:     append(basisOf(records), list.ID),
		}
		who := fmt.Sprintf("Uma pessoa com o mesmo nome e os mesmos seis dígitos de CPF de %s (%s), que pode ser um homônimo,", party.Name, party.Document)
		if party.CNPJ != "" {
			who = fmt.Sprintf("A sócia %s (%s)", party.Name, party.CNPJ.Formatted())
			finding.Certainty = certainty(f, records)
		}
		finding.Text = fmt.Sprintf("%s consta de: %s. %s A sanção de um sócio não passa, por si só, à empresa.",
			who, list.Title, describeAll(records, party.CNPJ, f.Day, 1))
		findings = append(findings, finding)
	}
	return findings
}
