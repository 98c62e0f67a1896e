package registry

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

func isNoise(word string) bool {
	switch word {
	case "LTDA", "LIMITADA", "ME", "EPP", "EIRELI", "SA", "S", "A", "E", "O", "DE", "DA", "DO", "DAS", "DOS":
		return true
	}
	return false
}

// wordsOf returns all the words under which a name is indexed, and the distinctive ones among them.
// People leave out or vary words such as LTDA, so those are distinctive only in a name that has no others.
func wordsOf(name string) (all, distinctive []string) {
	all = strings.Fields(brazil.Fold(match.WithoutApostrophes(name)))
	distinctive = make([]string, 0, len(all))
	for _, word := range all {
		// A repeated word counts once, or a query that repeats it would rank a longer name as exact.
		if !isNoise(word) && !slices.Contains(distinctive, word) {
			distinctive = append(distinctive, word)
		}
	}
	if len(distinctive) == 0 {
		distinctive = all
	}
	// D'AVILA is also found as D AVILA, and A.B.C. as ABC.
	if strings.ContainsAny(name, "'.") {
		splitAtApostrophes := strings.Fields(brazil.Fold(name))
		withoutDots := strings.Fields(brazil.Fold(strings.ReplaceAll(name, ".", "")))
		all = slices.Concat(all, splitAtApostrophes, withoutDots)
	}
	return all, distinctive
}

// documentKey is a masked CPF or a company's root.
func documentKey(document string) string {
	document = brazil.Document(document)
	if strings.HasPrefix(document, "*") {
		return document
	}
	return brazil.CNPJ(document).Root()
}

func contactTerm(contact match.Contact) term {
	return termOf(contactKey, contact.Kind, ":", contact.Key)
}

func filterTerm(name, value string) term { return termOf(filterKey, name, ":", value) }

// activityTerms are the division, class and subclass of a CNAE.
func activityTerms(code string) [3]term {
	code = strings.Repeat("0", max(0, 7-len(code))) + code
	return [3]term{filterTerm("cnae", code[:2]), filterTerm("cnae", code[:4]), filterTerm("cnae", code)}
}
