package match

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// legalForms are the words that end a name only to give its legal form, in Brazil and abroad.
// The single letters are what is left of "S.A.", "S/S" or "N.V.". Stored lists depend on them.
var legalForms = strings.Fields(`LTDA LIMITADA ME EPP EIRELI SA SS SLU CIA COMPANHIA SOCIEDADE ANONIMA UNIPESSOAL
 LTD LIMITED LLC INC INCORPORATED CO COMPANY CORP CORPORATION PLC GMBH AG NV BV SRL SARL SPA FZE FZCO JSC PJSC PTE PVT S A N V B E`)

// OrganisationKey is equal for two names that differ only in spelling marks and legal form. It is
// "" for a name of one word, which too many unrelated organisations share.
func OrganisationKey(name string) string {
	words := strings.Fields(brazil.Fold(name))
	for len(words) > 0 && slices.Contains(legalForms, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) < 2 {
		return ""
	}
	return "name " + strings.Join(words, " ")
}
