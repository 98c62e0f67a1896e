package rules

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

var townSpelling = strings.NewReplacer("CH", "X", "H", "", "J", "G", "Z", "S", "Y", "I", "SS", "S", "LL", "L", "RR", "R")

// commonInTowns are the words that tell no town from another.
var commonInTowns = strings.Fields(`D DA DAS DE DO DOS E S STA STO SAO SANTA SANTO MUNICIPIO MUNICIPAL VEREADORES CIDADE CAPITAL
 ESTANCIA TURISTICA BALNEARIA CLIMATICA HIDROMINERAL`)

// enoughLetters is how much of a word tells it from others. A name that is no longer may be initials.
const enoughLetters = 4

// clearlyAnotherTown compares a folded name, as an authority wrote it, with a town's official one.
// It allows for older spellings, typing slips, initials and shorter forms, as in Moji Mirim or Embu.
func clearlyAnotherTown(written, official string) bool {
	writtenWords, officialWords := townWords(written), townWords(official)
	a, b := strings.Join(writtenWords, ""), strings.Join(officialWords, "")
	// Two swapped letters count as two slips.
	slipsAllowed := 1 + min(len(b)/5, 2)
	switch {
	case strings.Contains(a, b) || strings.Contains(b, a):
		return false
	case levenshtein.ComputeDistance(a, b) <= slipsAllowed:
		return false
	case mayBeInitials(written) && written[0] == official[0]:
		return false
	case slices.ContainsFunc(officialWords, func(word string) bool { return len(word) >= enoughLetters && strings.Contains(a, word) }):
		return false
	}
	return !slices.ContainsFunc(writtenWords, func(word string) bool {
		start := word[:min(len(word), enoughLetters)]
		return slices.ContainsFunc(officialWords, func(other string) bool { return strings.HasPrefix(other, start) })
	})
}

func mayBeInitials(name string) bool {
	first, _, _ := strings.Cut(name, " ")
	return len(strings.ReplaceAll(name, " ", "")) <= enoughLetters || (len(first) > 1 && !strings.ContainsAny(first, "AEIOU"))
}

func townWords(town string) (words []string) {
	for word := range strings.FieldsSeq(town) {
		if !slices.Contains(commonInTowns, word) {
			words = append(words, townSpelling.Replace(word))
		}
	}
	return words
}
