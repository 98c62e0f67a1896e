// Package rules raises red flags, with pure functions of the facts gathered about a company.
// A flag is a reason to ask a question. There is no score and no verdict.
package rules

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Rule is one kind of red flag.
type Rule struct {
	// ID names the rule in replies and never changes. Title is for analysts, in Portuguese.
	ID, Title string
	// Severity, When and InnocentCause are for the manual, in English.
	Severity, When, InnocentCause string
	// Needs names the facts that the rule rests on, besides the sources that a finding cites.
	// Only a dossier that has all of them in full can show that an earlier flag no longer holds.
	Needs []string
	Apply func(*Facts) []Finding
}

// all is in the order in which flags of equal severity are shown.
var all = sync.OnceValue(func() []Rule {
	return slices.Concat(recordRules(), listRules(), []Rule{sanctionedPartner(), possibleSuccessor(), insolventIssuer()})
})

// All returns every rule. Two rules have the same ID where two sources can show the same fact.
func All() []Rule { return slices.Clone(all()) }

// Find returns the first rule with that id.
func Find(id string) (Rule, bool) {
	i := slices.IndexFunc(all(), func(rule Rule) bool { return rule.ID == id })
	if i < 0 {
		return Rule{}, false
	}
	return all()[i], true
}

// Flags applies every rule, and returns the most serious flags first.
func Flags(f *Facts) []casefile.Flag {
	flags := []casefile.Flag{}
	for _, rule := range all() {
		flags = append(flags, rule.flags(f)...)
	}
	Sort(flags)
	return flags
}

// Sort puts the most serious flags first.
func Sort(flags []casefile.Flag) {
	order := []string{casefile.High, casefile.Medium, casefile.Low, casefile.Note}
	slices.SortStableFunc(flags, func(a, b casefile.Flag) int {
		return cmp.Compare(slices.Index(order, a.Severity), slices.Index(order, b.Severity))
	})
}

// Finding is what a rule found, before it becomes a flag.
type Finding struct {
	Severity, Certainty, Text string
	// Evidence starts with the answer that raised the finding.
	Evidence []string
	// Check is the source that raised it, and is empty for the company's own record.
	Check string
	// Party is whom it is about, when that is not the company itself.
	Party casefile.Party
	// Related is another company that it involves.
	Related brazil.CNPJ
	// Basis has the values that make it this fact and no other, such as the identity of each
	// sanction. It never has wording, nor the day of the inquiry.
	Basis []string
}

func (r Rule) flags(f *Facts) (flags []casefile.Flag) {
	subject := f.Party()
	for _, finding := range r.Apply(f) {
		flag := casefile.Flag{
			Rule: r.ID, Severity: finding.Severity, Certainty: finding.Certainty, Text: finding.Text,
			Evidence: finding.Evidence, Check: finding.Check, Related: finding.Related,
			Party: cmp.Or(finding.Party, subject), Path: []brazil.CNPJ{subject.CNPJ},
		}
		if other := flag.Party.CNPJ; other != "" && other != subject.CNPJ {
			flag.Path = append(flag.Path, other)
		}
		basis := slices.Compact(slices.Sorted(slices.Values(finding.Basis)))
		flag.ID = flagID(append([]string{r.ID, subject.Key(), flag.Party.Key(), finding.Related.Root()}, basis...))
		flags = append(flags, flag)
	}
	return flags
}

// flagID returns the id of the flag that these parts describe. Users keep ids, so the way in
// which they are made never changes.
func flagID(parts []string) string {
	digest := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("fl_%x", digest[:8])
}
