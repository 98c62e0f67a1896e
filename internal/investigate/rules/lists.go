package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const describedPerFlag = 3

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
			Apply: func(f *Facts) []Finding {
				if f.Person.Name != "" {
					return personOn(f, s)
				}
				findings := companyOn(f, s)
				if s.Flag.OwnerSeverity != "" {
					findings = append(findings, ownersOn(f, s, func(*source.PartnerEntry) bool { return true })...)
				}
				return findings
			},
		})
	}
	return list
}

// standing returns those of a source's records that raise its flag on a day, the weightiest
// first, and the severity of that one.
func standing(from *source.Source, records []casefile.Record, day brazil.Date) (raising []casefile.Record, severity string) {
	weigh := func(record casefile.Record) string {
		if from.Flag.Weigh == nil {
			return from.Flag.Severity
		}
		return from.Flag.Weigh(record, day)
	}
	for _, record := range records {
		stands := InForce(record) || (!from.Holds.Periodic() && record.Date <= day)
		if stands && weigh(record) != "" {
			raising = append(raising, record)
		}
	}
	if raising == nil {
		return nil, ""
	}
	slices.SortStableFunc(raising, func(a, b casefile.Record) int { return CompareSeverities(weigh(a), weigh(b)) })
	return raising, weigh(raising[0])
}

// companyOn gives one finding for all of a source's records that stand against the company. It
// counts a sanction once, although the TCU's certificate repeats those of CEIS and CNEP.
func companyOn(f *Facts, from *source.Source) []Finding {
	flag, list, certificate := from.Flag, f.listOf(from), f.outcome(catalog.TCU)
	listed, severity := standing(from, list.Records, f.Day)
	certified := AllInForce(onlyOnCertificate(flag.Register, certificate.Records, list.Records))
	if len(listed) == 0 && len(certified) == 0 {
		return pastSanctions(f, from, list)
	}

	finding := Finding{Severity: cmp.Or(severity, flag.Severity)}
	finding.cite(from.ID, list, len(listed) > 0, certificate, len(certified) > 0)
	records := slices.Concat(listed, certified)
	if flag.Register != "" {
		records = widestFirst(records)
	}
	finding.Certainty, finding.Basis = certainty(f, records), basisOf(records)
	var doubt, binding string
	if finding.Certainty == casefile.Probable && (from.Bulk == nil || !from.Bulk.ByName) {
		doubt = "Confirme na fonte se valia na data de referência: falta parte do período, a linha está danificada ou só consta de uma edição anterior da lista."
	}
	caveat := flag.Caveat
	if flag.Debars && f.Buyer != nil {
		binding, caveat = finding.bind(records, *f.Buyer), ""
	}
	finding.Text = texts.Join(" ", flag.Opening, binding, doubt, describeAll(from, records, f.Company.CNPJ, f.Day, describedPerFlag), caveat)
	return []Finding{finding}
}

// listOf is a source's outcome. The TCU's is left out, because its records are read by their register.
func (f *Facts) listOf(from *source.Source) *source.Outcome {
	if from.ID == catalog.TCU {
		return &noOutcome
	}
	return f.outcome(from.ID)
}

// cite names the list or the certificate as the check that raised a finding, and gives the evidence of each that did.
func (finding *Finding) cite(check string, list *source.Outcome, onList bool, certificate *source.Outcome, onCertificate bool) {
	finding.Check = catalog.TCU
	if onList {
		finding.Check, finding.Evidence = check, texts.Distinct(list.Origin.Evidence)
	}
	if onCertificate {
		finding.Evidence = texts.Distinct(append(finding.Evidence, certificate.Origin.Evidence)...)
	}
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
func pastSanctions(f *Facts, from *source.Source, list *source.Outcome) []Finding {
	if from.Flag.History == "" || len(list.Records) == 0 {
		return nil
	}
	return []Finding{{
		Severity:  casefile.Note,
		Certainty: certainty(f, list.Records),
		Text:      from.Flag.History + " " + describeAll(from, list.Records, f.Company.CNPJ, f.Day, describedPerFlag),
		Evidence:  texts.Distinct(list.Origin.Evidence),
		Check:     from.ID,
		Basis:     append(basisOf(list.Records), "not in force"),
	}}
}

// certainty is certain when some record was read whole and, unless the day is today, says from when it holds.
func certainty(f *Facts, records []casefile.Record) string {
	for _, record := range records {
		// The date of a decision is not the start of a sanction, which waits for the last appeal.
		dated := record.Start != "" || (record.InForce == nil && record.Date != "")
		if record.Certainty == "" && (dated || f.Day == f.Today) {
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
		if record.List == catalog.RegisterUnfit {
			basis[i] = tcuCase.FindString(record.Process + " " + record.Text)
		}
		if basis[i] != "" {
			continue
		}
		basis[i] = source.Identity(record) + "|" + brazil.Squeeze(record.Authority)
		if record.Start == "" {
			basis[i] += "|" + string(record.Date) + "|" + string(record.End)
		}
	}
	return basis
}
