package nextsteps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
)

// These bound the list in one warning, in bytes, so that all of them fit in a reply.
const (
	shortList = 1200
	openList  = 3000
	flagList  = 6000
)

// warn adds a warning that lists some items, unless there are none. It counts those that do not fit.
func (a *advice) warn(opening string, items []string, room int) {
	if len(items) == 0 {
		return
	}
	listed := slices.Clip(toolkit.Fit(items, room))
	if left := len(items) - len(listed); left > 0 {
		listed = append(listed, fmt.Sprintf("and %d more, which the session's report lists", left))
	}
	a.Warn(opening + ": " + strings.Join(listed, "; ") + ".")
}

// warnOfTheCase says what any thought should know.
func (a *advice) warnOfTheCase(asked casefile.Inquiry, unknown []string) {
	if a.LeftBehind && len(a.Subjects)+len(unknown) > 0 {
		a.Warn("This session's evidence is not all here, so what its earlier thoughts rest on cannot be seen. " +
			"It was imported without it, or it was erased or damaged. A bundle from before that restores it.")
	}
	a.warn("No tool has returned this evidence, so it supports nothing", unknown, shortList)
	if a.Unfollowed > 0 {
		a.Warn(fmt.Sprintf("The thoughts name %d companies, and until the final thought only the first and the latest are followed; take the others as not checked.",
			len(a.Subjects)+a.Unfollowed))
	}
	a.warn("These look like CNPJs and are none, so nothing was checked for them; compare them with the original, and never guess", a.Unreadable, shortList)

	var bodies []string
	for _, body := range a.PublicBodies {
		bodies = append(bodies, string(body.CNPJ))
	}
	if asked.Terms.Buyer == "" && len(bodies) > 1 {
		a.warn("Several public bodies are named, so none is vetted or taken for the buyer; give buyer if one of them is", bodies, shortList)
	}
	if asked.Terms.Buyer != "" && !slices.Contains(bodies, string(asked.Terms.Buyer)) {
		a.warn("The buyer is "+string(asked.Terms.Buyer)+", as given, although the thoughts name another public body", bodies, shortList)
	}
	if asked.Latest.NextThoughtNeeded {
		a.warn("What is known of these is over a day old, and may no longer hold", a.stale(), shortList)
	}
}

// stale words what is too old to rely on, with its day.
func (a *advice) stale() (items []string) {
	for _, s := range a.Subjects {
		if s.StaleAt(a.now) {
			items = append(items, fmt.Sprintf("%s (%s)", s.Company.CNPJ, brazil.DateOf(s.CheckedAt)))
		}
	}
	if a.Graph != nil && a.now.Sub(a.ComparedAt) > cases.CurrentFor {
		items = append(items, fmt.Sprintf("the links (%s)", brazil.DateOf(a.ComparedAt)))
	}
	return items
}

// warnOfLooseEnds holds a final thought to the evidence.
func (a *advice) warnOfLooseEnds() {
	var offTerms []string
	for _, s := range a.Subjects {
		if a.OffTerms(s) {
			offTerms = append(offTerms, string(s.Company.CNPJ))
		}
	}
	a.warn("The reasoning ends with checks still open, so do not present these as clear", a.openChecks(), openList)
	a.warn("These were not vetted on the case's date, value and buyer, so a flag may be missing", offTerms, shortList)
	a.warn("The reasoning ends on checks that are over a day old, so give their dates or make them again", a.stale(), shortList)
	a.warn("A link may have been missed, so do not present these as independent", a.notCompared(), shortList)
	a.warn("No thought cited these high or medium flags; account for them in the answer", a.uncitedFlags(), flagList)
	a.warn("No thought cited the comparison that joins these in a group; account for it in the answer", a.uncitedGroups(), shortList)
	a.warn("A recent dossier that is not this session's has these flags; cite it if it belongs to the case", a.leftOutFlags(), shortList)
}

func (a *advice) uncitedGroups() (items []string) {
	for _, group := range a.UncitedGroups() {
		items = append(items, joined(group, ", "))
	}
	if len(items) > 0 {
		items[0] += " (evidence " + a.Graph.Evidence + ")"
	}
	return items
}

func (a *advice) leftOutFlags() (items []string) {
	for _, s := range a.Subjects {
		for _, vetted := range s.LeftOut {
			for _, flag := range s.FlagsOf(vetted) {
				items = append(items, fmt.Sprintf("%s on %s (%s, evidence %s)", flag.Rule, s.Company.CNPJ, flag.Severity, vetted.Evidence))
			}
		}
	}
	return texts.Distinct(items...)
}

// openChecks words each set of open checks once for every few companies that have it.
func (a *advice) openChecks() (items []string) {
	const companiesInAnItem = 10
	var sets []string
	companies := map[string][]brazil.CNPJ{}
	for _, s := range a.Subjects {
		_, open := s.Progress(source.IDs(a.defaults))
		if len(open) == 0 {
			continue
		}
		set := strings.Join(open, ", ")
		sets = append(sets, set)
		companies[set] = append(companies[set], s.Company.CNPJ)
	}
	for _, set := range texts.Distinct(sets...) {
		for some := range slices.Chunk(companies[set], companiesInAnItem) {
			items = append(items, fmt.Sprintf("%s (%s)", joined(some, ", "), set))
		}
	}
	return items
}

func (a *advice) notCompared() (items []string) {
	if missing := a.Uncompared(); len(missing) > 0 && len(a.Bidders()) > 1 {
		for _, cnpj := range missing {
			items = append(items, string(cnpj)+" (not compared)")
		}
	}
	for _, gap := range a.ComparisonGaps() {
		for _, cnpj := range gap.CNPJs {
			items = append(items, fmt.Sprintf("%s (%s)", cnpj, gap.Field))
		}
	}
	return items
}

// uncitedFlags has the high ones first, so that those are never the ones left out.
func (a *advice) uncitedFlags() []string {
	bySeverity := map[string][]string{}
	for _, s := range a.Subjects {
		for _, flag := range a.Uncited(s) {
			severity := texts.Join(" on ", flag.Severity, string(s.OtherDayOf(flag)))
			item := fmt.Sprintf("%s on %s (%s, evidence %s)", flag.Rule, s.Company.CNPJ, severity, s.EvidenceOf(flag))
			bySeverity[flag.Severity] = append(bySeverity[flag.Severity], item)
		}
	}
	return texts.Distinct(slices.Concat(bySeverity[casefile.High], bySeverity[casefile.Medium])...)
}

func joined(cnpjs []brazil.CNPJ, separator string) string {
	written := make([]string, len(cnpjs))
	for i, cnpj := range cnpjs {
		written[i] = string(cnpj)
	}
	return strings.Join(written, separator)
}
