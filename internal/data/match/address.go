package match

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// place is an address in the form in which it is compared.
type place struct {
	// building is empty for an address abroad or without a number, because a CEP or a street alone can be a whole town.
	building string
	// unit names the room, shop or flat inside the building, if there is one.
	unit string
	// streetType is no part of the building, since people write RUA for an avenue.
	streetType string
	// nameless marks a street that is only numbered or lettered, as a town can have several.
	nameless bool
	// kilometre is that of a highway, if the unit has it.
	kilometre string
}

func placeOf(address brazil.Address) place {
	number, rest := houseNumber(address.Numero)
	if number == "" || address.Municipio == "" || address.UF == "EX" {
		return place{}
	}
	streetType, street := streetName(address.Logradouro, number)
	if len(street) == 0 {
		return place{}
	}
	at := place{streetType: streetType, nameless: len(street) == 1 && (isNumber(street[0]) || isLetter(street[0]))}
	if at.nameless {
		// RUA 1 and AVENIDA 1 are two streets.
		street = []string{cmp.Or(streetType, "RUA"), street[0]}
	}
	at.building = address.UF + "|" + brazil.Squeeze(address.Municipio) + "|" + strings.Join(street, " ") + "|" + number
	words := slices.Concat(rest, wordsOf(address.Complemento))
	if i := slices.Index(words, "KM"); i >= 0 && i+1 < len(words) {
		at.kilometre = words[i+1]
	}
	at.unit = strings.Join(unitParts(words), " ")
	return at
}

// houseNumber also returns the words that follow the number, as in "010 FUNDOS", which belong to the unit.
func houseNumber(text string) (number string, rest []string) {
	words := withDigits(wordsOf(joinDigits(text)))
	if len(words) > 1 && isNumberSign(words[0]) {
		words = words[1:]
	}
	switch {
	case !slices.ContainsFunc(words, isNumber):
		return "", nil
	case !isNumber(words[0]):
		// This is a place such as KM 12, or QUADRA 4 LOTE 7.
		return strings.Join(words, ""), nil
	case len(words) > 1 && isLetter(words[1]):
		return words[0] + words[1], words[2:]
	}
	return words[0], words[1:]
}

// joinDigits makes one number of 1.200, and of 10-50 where a town numbers by the block. 12/14 and 10 1 ANDAR stay two.
func joinDigits(text string) string {
	if strings.Trim(text, "0123456789.,- ") == "" {
		return brazil.Digits(text)
	}
	return strings.ReplaceAll(text, ".", "")
}

var streetTypes = strings.Fields("RUA AVENIDA ALAMEDA PRACA TRAVESSA RODOVIA ESTRADA LARGO VIELA BECO LADEIRA PASSAGEM SERVIDAO VIA")

// streetName returns a street's type and its name, without the house number that is often repeated at its end.
func streetName(street, number string) (streetType string, name []string) {
	words := withDigits(wordsOf(street))
	// The register has the type in a field of its own, and people write it again in the name.
	for len(words) > 1 && slices.Contains(streetTypes, words[0]) {
		streetType, words = words[0], words[1:]
	}
	words = withoutHouseNumber(slices.DeleteFunc(words, isLinkingWord), number)
	for i, word := range words {
		// RUA X is a lettered street, and RUA PIO X is not.
		if len(words) > 1 || !isLetter(word) {
			words[i] = cmp.Or(romanNumerals[word], word)
		}
	}
	return streetType, words
}

func withoutHouseNumber(words []string, number string) []string {
	// A number with a letter, such as 10A, is two words.
	for length := 1; length <= 2 && length < len(words); length++ {
		name := words[:len(words)-length]
		if strings.Join(words[len(name):], "") != number {
			continue
		}
		if len(name) > 1 && isNumberSign(name[len(name)-1]) {
			return name[:len(name)-1]
		}
		return name
	}
	return words
}

// unitLabels each open one part of a unit.
var unitLabels = strings.Fields("SALA LOJA APT CONJ BLOCO ANDAR QUADRA LOTE CASA GALPAO BOX TORRE EDIFICIO MODULO ANEXO PAVILHAO KM FUNDOS FRENTE TERREO SOBRELOJA")

// unitParts puts the parts of a unit in one order, so that BLOCO B SALA 4 is SALA 4 BLOCO B.
func unitParts(words []string) []string {
	words = withDigits(words)
	// A floor's number may stand before its label, as in 3 ANDAR.
	if i := slices.Index(words, "ANDAR"); i > 0 && isNumber(words[i-1]) && (i+1 == len(words) || !isNumber(words[i+1])) {
		words[i-1], words[i] = words[i], words[i-1]
	}
	var parts []string
	for _, word := range words {
		last := len(parts) - 1
		switch {
		case last >= 0 && parts[last] == word:
			// The register puts the label before what people typed, which often has it too.
		case last < 0 || slices.Contains(unitLabels, word):
			parts = append(parts, word)
		default:
			parts[last] += " " + word
		}
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

// SameAddress reports whether a and b have one street and number, with the same unit or none on either.
func SameAddress(a, b brazil.Address) bool {
	first, second := placeOf(a), placeOf(b)
	return first.building != "" && first.building == second.building && first.unit == second.unit && !MayBeTwoPlaces(a, b)
}

// MayBeTwoPlaces holds for two kilometres of a highway, and for two CEPs where a town could have both
// streets: a RUA and an AVENIDA of one name, or a RUA 1 in each district.
func MayBeTwoPlaces(a, b brazil.Address) bool {
	first, second := placeOf(a), placeOf(b)
	twoStreets := differ(first.streetType, second.streetType) || first.nameless
	return differ(first.kilometre, second.kilometre) || (twoStreets && differ(string(a.CEP), string(b.CEP)))
}

// SimilarStreet reports whether a and b may be two spellings of one street: with or without its
// type, such as RUA, and with words cut short.
func SimilarStreet(a, b string) bool {
	short, long := streetWords(a), streetWords(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	if len(long)-len(short) > 1 {
		return false
	}
	// The first word is taken for the type and skipped, because each provider abbreviates it in its own way.
	if len(short) == len(long) && len(short) > 1 {
		short, long = short[1:], long[1:]
	}
	ending := long[len(long)-len(short):]
	return slices.EqualFunc(short, ending, similarStreetWord) || strings.Join(short, "") == strings.Join(long, "")
}

// similarStreetWord accepts a word that was cut short, but not a number: RUA 1 is not RUA 15.
func similarStreetWord(a, b string) bool {
	if brazil.Digits(a+b) != "" {
		return a == b
	}
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}
