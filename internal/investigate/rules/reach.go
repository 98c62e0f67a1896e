package rules

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
)

// reach is how many public buyers a debarment binds, from the fewest to the most.
type reach int

const (
	oneAgency reach = iota
	unknownReach
	oneGovernment
	// disputedReach is one agency according to the TCU, and every buyer according to the STJ.
	disputedReach
	federalBuyers
	// usuallyEveryBuyer rests on the kind of sanction or on the authority's word, and not on a known law.
	usuallyEveryBuyer
	everyBuyer
)

// reachOf says which buyers a debarment binds, and claims no more than its row shows.
func reachOf(record casefile.Record) (reach, string) {
	kind, laws := brazil.Fold(record.Type), federalLaws(record.LegalBasis)
	under := func(numbers ...string) bool {
		return slices.ContainsFunc(numbers, func(number string) bool { return slices.Contains(laws, number) })
	}
	switch {
	case record.List == catalog.RegisterUnfit || under("8443"):
		return federalBuyers, "Licitações da administração pública federal."
	case strings.Contains(kind, "INIDONEIDADE") && under("14133", "8666"):
		return everyBuyer, "Toda a administração pública: federal, estadual e municipal."
	case strings.Contains(kind, "INIDONEIDADE"):
		return usuallyEveryBuyer, "Em regra, toda a administração pública; confira a lei aplicada."
	case strings.Contains(kind, "SUSPENSAO") && under("8666"):
		return disputedReach, "Controverso: para o TCU, só o órgão que aplicou a sanção; para o STJ, toda a administração pública."
	case isImpediment(record):
		return oneGovernment, "Só o ente federativo (União, estado ou município) que aplicou a sanção."
	case record.Scope != "":
		return statedReach(record.Scope), "Segundo o órgão sancionador: " + record.Scope + "."
	}
	return unknownReach, "A fonte não diz; confira na decisão."
}

// isImpediment holds for the sanction that binds only the government which imposed it.
func isImpediment(record casefile.Record) bool {
	laws := federalLaws(record.LegalBasis)
	return strings.Contains(brazil.Fold(record.Type), "IMPEDIMENTO") && (slices.Contains(laws, "14133") || slices.Contains(laws, "10520"))
}

// statedReach reads the scope that the sanctioning authority gave in CEIS.
func statedReach(scope string) reach {
	switch scope = brazil.Fold(scope); {
	case strings.Contains(scope, "TODAS AS ESFERAS"):
		return usuallyEveryBuyer
	case strings.Contains(scope, "ESFERA"):
		return oneGovernment
	case strings.Contains(scope, "ORGAO"):
		return oneAgency
	}
	return unknownReach
}

// widestClaim is the wider of what the law gives a debarment and what its authority says of it.
func widestClaim(record casefile.Record) reach {
	byLaw, _ := reachOf(record)
	if record.Scope == "" {
		return byLaw
	}
	return max(byLaw, statedReach(record.Scope))
}

// citedLaw is "LEI 8666" or "Lei nº 8.666/93", with what shows it to be another kind of norm:
// "DECRETO-LEI" before it, or a state after it, as in "LEI 9433 (BA)".
var citedLaw = regexp.MustCompile(`(?i)(DECRETO[- ])?\bLEI(?: FEDERAL)? ?(?:N[º°O.]* ?)?(\d+(?:\.\d{3})*)(?:/\d+)?( ?\([A-Z]{2}\))?`)

// federalLaws returns the numbers of the federal ordinary laws that a legal basis cites.
func federalLaws(basis string) (numbers []string) {
	for _, match := range citedLaw.FindAllStringSubmatch(basis, -1) {
		if decree, state := match[1], match[3]; decree == "" && state == "" {
			numbers = append(numbers, brazil.Digits(match[2]))
		}
	}
	return numbers
}
