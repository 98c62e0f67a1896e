package search

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const maxQueryLength = 400

// An engine reads these at the start of a word as a command, such as the !bang that
// redirects to another site.
const commandMarks = `!\:<?`

// query is a search with its operators taken apart.
type query struct {
	terms []term
	// sites are alternatives, whether or not OR stood between them.
	sites, excludedSites []site
	fileTypes            []string
	limit                int
}

// term is a word, a phrase, a bracket or OR.
type term struct {
	text     string
	phrase   bool
	excluded bool
	// field is the operator in front of it, such as intitle.
	field string
}

var (
	curlyQuotes = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`)
	// token captures a sign, an operator, and then a phrase, a word or a bracket.
	token = regexp.MustCompile(`([-+])?(?i:(site|filetype|ext|intitle|inurl|intext|inbody): ?)?(?:"([^"]*)"?|([^\s"()]+)|([()]))`)
	// orBeforeFilter is an OR that goes with a filter, and must not join the words around it.
	orBeforeFilter = regexp.MustCompile(`(?i) (?:OR|OU|\|) (-?(?:site|filetype|ext):)`)
	fileType       = regexp.MustCompile(`^[a-z0-9]{1,8}$`)
)

func parseQuery(text string) (query, error) {
	if length := utf8.RuneCountInString(text); length > maxQueryLength {
		return query{}, casefile.Errorf(casefile.TooLarge, "the query has %d characters, over the limit of %d", length, maxQueryLength)
	}
	var q query
	excludedGroup := false
	for _, match := range token.FindAllStringSubmatch(standardize(text), -1) {
		next := termOf(match)
		// An excluded group is rewritten term by term: -(a OR b) becomes -a -b.
		if excludedGroup || (next.excluded && next.is("(")) {
			excludedGroup = !next.is(")")
			next.excluded = true
			if next.is("(") || next.is(")") || next.is("OR") {
				continue
			}
		}
		if err := q.add(next); err != nil {
			return query{}, err
		}
	}
	q.terms = dropDanglingSyntax(q.terms)
	if len(q.sites) == 0 && !slices.ContainsFunc(q.terms, term.wanted) {
		return query{}, casefile.Errorf(casefile.InvalidInput, "the query has nothing to search for; give a name, a CNPJ or a site:")
	}
	return q, nil
}

// termOf reads the groups of one match of token.
func termOf(groups []string) term {
	sign, field, phrase, word, bracket := groups[1], groups[2], groups[3], groups[4], groups[5]
	return term{
		text:     strings.TrimSpace(phrase) + word + bracket,
		phrase:   word == "" && bracket == "",
		excluded: sign == "-",
		field:    strings.ToLower(field),
	}
}

// standardize leaves one spelling of quotes, of exclusion and of alternative filters.
func standardize(text string) string {
	text = curlyQuotes.Replace(brazil.CleanText(text))
	text = strings.ReplaceAll(text, " NOT site:", " -site:")
	text = strings.ReplaceAll(text, " NOT (", " -(")
	return orBeforeFilter.ReplaceAllString(text, " $1")
}

func (q *query) add(t term) error {
	switch {
	case t.field == "site" || strings.EqualFold(t.text, "site:"):
		parsed, err := parseSite(t.text)
		if t.excluded {
			q.excludedSites = append(q.excludedSites, parsed)
		} else {
			q.sites = append(q.sites, parsed)
		}
		return err
	case (t.field == "filetype" || t.field == "ext") && !t.excluded:
		extension := strings.ToLower(strings.TrimPrefix(t.text, "."))
		if !fileType.MatchString(extension) {
			return casefile.Errorf(casefile.InvalidInput, "filetype: needs an extension such as pdf, not %q", t.text)
		}
		q.fileTypes = append(q.fileTypes, extension)
		return nil
	}
	words := strings.Fields(t.text)
	for i, word := range words {
		words[i] = strings.Trim(strings.TrimLeft(word, commandMarks), "!")
	}
	t.text = brazil.CleanText(strings.Join(words, " "))
	if t.text == "|" {
		t.text = "OR"
	}
	if t.text != "" && !t.is("AND") {
		q.terms = append(q.terms, t)
	}
	return nil
}

func (t term) is(syntax string) bool { return !t.phrase && t.field == "" && t.text == syntax }

// wanted reports whether t is a word or phrase that pages should have.
func (t term) wanted() bool { return !t.excluded && !t.is("OR") && !t.is("(") && !t.is(")") }

// dropDanglingSyntax removes the ORs and brackets left over where sites were taken out.
func dropDanglingSyntax(terms []term) []term {
	var kept []term
	endsIn := func(syntax string) bool { return len(kept) > 0 && kept[len(kept)-1].is(syntax) }
	for _, t := range terms {
		if t.is(")") && endsIn("OR") {
			kept = kept[:len(kept)-1]
		}
		switch {
		case t.is("OR") && (len(kept) == 0 || endsIn("OR") || endsIn("(")):
			// An OR with nothing on its left is dropped.
		case t.is(")") && endsIn("("):
			kept = kept[:len(kept)-1]
		default:
			kept = append(kept, t)
		}
	}
	if endsIn("OR") {
		kept = kept[:len(kept)-1]
	}
	return kept
}

// company returns the first CNPJ that the query looks for, if there is one.
func (q query) company() brazil.CNPJ {
	for _, t := range q.terms {
		if found := brazil.FindCNPJs(t.text); len(found) > 0 && t.wanted() {
			return found[0]
		}
	}
	return ""
}
