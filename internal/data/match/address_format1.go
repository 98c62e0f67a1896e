package match

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// addressAbbreviations gives each word of an address one spelling. Registries of format 1 depend on
// this file as it is, so a new abbreviation goes into moreAbbreviations.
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

// isLinkingWord holds for the words that people often leave out of a street's name.
func isLinkingWord(word string) bool {
	return slices.Contains([]string{"DE", "DA", "DO", "DAS", "DOS"}, word)
}

func streetWords(street string) []string {
	return slices.DeleteFunc(addressWords(street), isLinkingWord)
}

// AsInFormat1 returns one of an address's contacts under the key that a registry of format 1 has for it.
func AsInFormat1(contact Contact, address brazil.Address) Contact {
	if contact.Kind != Building && contact.Kind != Address {
		return contact
	}
	number := strings.TrimLeft(brazil.Squeeze(address.Numero), "0")
	contact.Key = address.UF + "|" + brazil.Squeeze(address.Municipio) + "|" + strings.Join(streetWords(address.Logradouro), " ") + "|" + number
	if contact.Kind == Address {
		contact.Key += "|" + strings.Join(addressWords(address.Complemento), " ")
	}
	return contact
}
