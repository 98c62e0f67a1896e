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
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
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
	across := []Rule{sanctionedPartner(), sanctionedOwner(), possibleSuccessor(), insolventIssuer(), recentlyDebarred()}
	return slices.Concat(recordRules(), listRules(), across, debtRules())
})

// All returns every rule. Two rules have the same ID where two sources can show the same fact.
func All() []Rule { return slices.Clone(all()) }

// Find returns the first rule with that id, an audit's included.
func Find(id string) (Rule, bool) {
	for _, rules := range [][]Rule{all(), audit()} {
		if i := slices.IndexFunc(rules, func(rule Rule) bool { return rule.ID == id }); i >= 0 {
			return rules[i], true
		}
	}
	return Rule{}, false
}

// Flags applies every rule to a company, and returns the most serious flags first.
func Flags(f *Facts) []casefile.Flag { return apply(all(), f) }

// PersonFlags is Flags for a person who is looked up alone, to whom only the lists' own rules apply.
func PersonFlags(f *Facts) []casefile.Flag { return apply(listRules(), f) }

func apply(rules []Rule, f *Facts) []casefile.Flag {
	flags := []casefile.Flag{}
	for i := range rules {
		flags = append(flags, rules[i].flags(f)...)
	}
	Sort(flags)
	return flags
}

// Sort puts the most serious flags first.
func Sort(flags []casefile.Flag) {
	slices.SortStableFunc(flags, func(a, b casefile.Flag) int { return CompareSeverities(a.Severity, b.Severity) })
}

// CompareSeverities is negative when a is the more serious.
func CompareSeverities(a, b string) int {
	order := []string{casefile.High, casefile.Medium, casefile.Low, casefile.Note}
	return cmp.Compare(slices.Index(order, a), slices.Index(order, b))
}

func lesser(a, b string) string { return slices.MaxFunc([]string{a, b}, CompareSeverities) }

// Finding is what a rule found, before it becomes a flag.
type Finding struct {
	Severity, Certainty, Text string
	// Evidence starts with the answer that raised the finding.
	Evidence []string
	// Check is the source that raised it, and is empty for the company's own record.
	Check string
	// Party is whom it is about, when that is not the company itself.
	Party casefile.Party
	// Path has the CNPJs from the company up to the one that has Party as a partner, when that is another.
	Path       []brazil.CNPJ
	BindsBuyer string
	// Standing is that of Party's tie to the company.
	Standing tenure.Standing
	// Related is another company that it involves.
	Related brazil.CNPJ
	// Basis has the values that make it this fact and no other, such as the identity of each
	// sanction. It never has wording, nor the day of the inquiry.
	Basis []string
}

func (r Rule) flags(f *Facts) (flags []casefile.Flag) {
	for _, finding := range r.Apply(f) {
		subject := f.Party()
		flag := casefile.Flag{
			Rule: r.ID, Severity: finding.Severity, Certainty: finding.Certainty, Text: finding.Text,
			Evidence: finding.Evidence, Check: finding.Check, Related: finding.Related, BindsBuyer: finding.BindsBuyer,
			Party: cmp.Or(finding.Party, subject), Path: finding.Path, Standing: string(finding.Standing),
		}
		if flag.Path == nil && subject.CNPJ != "" {
			flag.Path = []brazil.CNPJ{subject.CNPJ}
		}
		if other := flag.Party.CNPJ; other != "" && other != subject.CNPJ {
			flag.Path = append(slices.Clip(flag.Path), other)
		}
		// The id is the party's, whichever company it was reached from. One without a document is known only within this company.
		party := cmp.Or(flag.Party.Key(), subject.Key()+brazil.Squeeze(flag.Party.Name))
		basis := slices.Compact(slices.Sorted(slices.Values(finding.Basis)))
		flag.ID = FlagID(append([]string{r.ID, party, finding.Related.Root()}, basis...))
		flags = append(flags, flag)
	}
	return flags
}

// FlagID returns the id of the flag that these parts describe. Users keep ids, so the way in
// which they are made never changes.
func FlagID(parts []string) string {
	digest := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("fl_%x", digest[:8])
}
