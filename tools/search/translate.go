package search

import (
	"slices"
	"strings"
)

// withOperators writes the query for an engine that knows the usual operators. rename
// gives the engine's own name for a field, or "" where it has none.
func (q query) withOperators(rename map[string]string) string {
	var parts []string
	for _, t := range q.terms {
		if name, ok := rename[t.field]; ok {
			t.field = name
		}
		parts = append(parts, t.String())
	}
	parts = append(parts, anyOf("site:", siteNames(q.sites)), anyOf("filetype:", q.fileTypes))
	for _, name := range siteNames(q.excludedSites) {
		parts = append(parts, "-site:"+name)
	}
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

func (t term) String() string {
	text := t.text
	if t.phrase {
		text = `"` + text + `"`
	}
	if t.field != "" {
		text = t.field + ":" + text
	}
	if t.excluded {
		text = "-" + text
	}
	return text
}

func anyOf(operator string, values []string) string {
	if len(values) == 0 {
		return ""
	}
	joined := operator + strings.Join(values, " OR "+operator)
	if len(values) > 1 {
		return "(" + joined + ")"
	}
	return joined
}

// plain writes the query for an engine that takes words and phrases only, and sites as
// parameters. The warnings name what could not be passed on.
func (q query) plain() (text string, warnings []string) {
	var parts []string
	for _, t := range q.terms {
		if t.wanted() || t.is("OR") {
			parts = append(parts, term{text: t.text, phrase: t.phrase}.String())
		}
	}
	if len(parts) == 0 {
		parts = siteNames(q.sites)
	}
	if len(q.fileTypes) > 0 {
		warnings = append(warnings, "This engine has no filetype: filter, so the type was searched for as a word.")
	}
	if slices.ContainsFunc(q.terms, func(t term) bool { return t.excluded || t.field != "" }) {
		warnings = append(warnings, "This engine has no -word, intitle: or inurl: operators, so they were not applied.")
	}
	return strings.Join(append(parts, q.fileTypes...), " "), warnings
}

// requiresPhrases holds when the query has phrases and none of them is an alternative.
func (q query) requiresPhrases() bool {
	return slices.ContainsFunc(q.terms, func(t term) bool { return t.phrase && t.wanted() }) && !q.hasAlternatives()
}

func (q query) hasAlternatives() bool {
	return slices.ContainsFunc(q.terms, func(t term) bool { return t.is("OR") })
}
