package match

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// addressAbbreviations gives each word of an address the one spelling that keys use.
var addressAbbreviations = map[string]string{
	"R": "RUA", "AV": "AVENIDA", "AL": "ALAMEDA", "PC": "PRACA", "PCA": "PRACA",
	"TV": "TRAVESSA", "ROD": "RODOVIA", "EST": "ESTRADA",

	"DR": "DOUTOR", "PROF": "PROFESSOR", "PRES": "PRESIDENTE", "GAL": "GENERAL", "GEN": "GENERAL",
	"CEL": "CORONEL", "BRIG": "BRIGADEIRO", "ENG": "ENGENHEIRO", "GOV": "GOVERNADOR",
	"SEN": "SENADOR", "DEP": "DEPUTADO", "STA": "SANTA", "STO": "SANTO",

	"SL": "SALA", "LJ": "LOJA", "AP": "APT", "APTO": "APT", "APARTAMENTO": "APT", "CJ": "CONJ", "CONJUNTO": "CONJ",
	"BL": "BLOCO", "AND": "ANDAR", "QD": "QUADRA", "LT": "LOTE", "CS": "CASA",
}

// addressWords folds text, spells its abbreviations one way and drops the leading zeros of its numbers.
func addressWords(text string) []string {
	words := strings.Fields(brazil.Fold(text))
	for i, word := range words {
		if full, ok := addressAbbreviations[word]; ok {
			word = full
		}
		words[i] = strings.TrimLeft(word, "0")
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// streetWords also drops the linking words, which people often leave out of a street's name.
func streetWords(street string) []string {
	return slices.DeleteFunc(addressWords(street), func(word string) bool {
		return slices.Contains([]string{"DE", "DA", "DO", "DAS", "DOS"}, word)
	})
}

// buildingKey is empty for an address abroad or without a number, because a CEP or a street
// alone can be a whole town.
func buildingKey(address brazil.Address) string {
	number := strings.TrimLeft(brazil.Squeeze(address.Numero), "0")
	numbered := strings.TrimLeft(brazil.Digits(number), "0") != ""
	street := strings.Join(streetWords(address.Logradouro), " ")
	if !numbered || street == "" || address.Municipio == "" || address.UF == "EX" {
		return ""
	}
	return address.UF + "|" + brazil.Squeeze(address.Municipio) + "|" + street + "|" + number
}

// unitKey names the room, shop or flat inside a building. It is empty when the address has none.
func unitKey(address brazil.Address) string {
	return strings.Join(addressWords(address.Complemento), " ")
}

// SameAddress reports whether a and b have one street and number, with the same unit or none on either.
func SameAddress(a, b brazil.Address) bool {
	building := buildingKey(a)
	return building != "" && building == buildingKey(b) && unitKey(a) == unitKey(b)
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
