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

var apostrophes = strings.NewReplacer("'", "", "’", "", "`", "", "´", "")

// wordsOf splits a name, and returns apart the words that tell it from others. People leave
// out or vary the rest, so those count only in a name that has nothing else.
func wordsOf(name string) (all, telling []string) {
	all = strings.Fields(brazil.Fold(apostrophes.Replace(name)))
	for _, word := range all {
		if !isNoise(word) && !slices.Contains(telling, word) { // Counted twice, it would let a longer name rank as exact.
			telling = append(telling, word)
		}
	}
	if len(telling) == 0 {
		telling = all
	}
	if strings.ContainsAny(name, "'.") { // D'AVILA is also found as D AVILA, and J.B.S. as JBS.
		all = slices.Concat(all, strings.Fields(brazil.Fold(name)), strings.Fields(brazil.Fold(strings.ReplaceAll(name, ".", ""))))
	}
	return all, telling
}

// documentKey is a masked CPF or a company's root.
func documentKey(document string) string {
	if document = brazil.Document(document); strings.HasPrefix(document, "*") {
		return document
	}
	return brazil.CNPJ(document).Root()
}

func contactTerm(contact match.Contact) term { return termOf(contactKey, contact.Kind+":"+contact.Key) }

func filterTerm(name, value string) term { return termOf(filterKey, name+":"+value) }

// activityTerms are the division, class and subclass of a CNAE.
func activityTerms(code string) []term {
	code = strings.Repeat("0", max(0, 7-len(code))) + code
	return []term{filterTerm("cnae", code[:2]), filterTerm("cnae", code[:4]), filterTerm("cnae", code)}
}
