package match

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// moreAbbreviations adds to addressAbbreviations.
var moreAbbreviations = map[string]string{
	"AVE": "AVENIDA", "AVEN": "AVENIDA", "AVDA": "AVENIDA", "TRAV": "TRAVESSA", "ESTR": "ESTRADA", "LGO": "LARGO",
	"MAL": "MARECHAL", "CAP": "CAPITAO", "TEN": "TENENTE", "PE": "PADRE", "DRA": "DOUTORA", "PROFA": "PROFESSORA", "VER": "VEREADOR",
	"SLA": "SALA", "SALAS": "SALA", "BLC": "BLOCO", "GALP": "GALPAO", "GP": "GALPAO", "ED": "EDIFICIO", "EDIF": "EDIFICIO",
	"PAV": "ANDAR", "PAVMTO": "ANDAR", "PAVIMENTO": "ANDAR", "FDS": "FUNDOS", "FUNDO": "FUNDOS", "SLJ": "SOBRELOJA",
}

// wordsOf folds a part of an address, parts letters from digits as in GALPAO20, and spells each word one way.
func wordsOf(text string) (words []string) {
	for glued := range strings.FieldsSeq(brazil.Fold(text)) {
		for start := 0; start < len(glued); {
			end := start + 1
			for end < len(glued) && isDigit(glued[end]) == isDigit(glued[start]) {
				end++
			}
			word := strings.TrimLeft(glued[start:end], "0")
			// The sign of an ordinal, as in 3º, is folded to an O.
			if word != "" && (word != "O" || start == 0) {
				words = append(words, cmp.Or(addressAbbreviations[word], moreAbbreviations[word], word))
			}
			start = end
		}
	}
	return words
}

func isDigit(c byte) bool       { return c >= '0' && c <= '9' }
func isNumber(word string) bool { return isDigit(word[0]) }
func isLetter(word string) bool { return len(word) == 1 && !isNumber(word) }
func isNumberSign(word string) bool {
	return word == "N" || word == "NO" || word == "NR" || word == "NUMERO"
}

var numberWords = map[string]int{
	"UM": 1, "PRIMEIRO": 1, "PRIMEIRA": 1, "DOIS": 2, "DUAS": 2, "SEGUNDO": 2, "SEGUNDA": 2, "TRES": 3, "TERCEIRO": 3, "TERCEIRA": 3,
	"QUATRO": 4, "CINCO": 5, "SEIS": 6, "SETE": 7, "OITO": 8, "NOVE": 9, "DEZ": 10, "ONZE": 11, "DOZE": 12, "TREZE": 13,
	"CATORZE": 14, "QUATORZE": 14, "QUINZE": 15, "DEZESSEIS": 16, "DEZESSETE": 17, "DEZOITO": 18, "DEZENOVE": 19,
	"VINTE": 20, "TRINTA": 30, "QUARENTA": 40, "CINQUENTA": 50, "SESSENTA": 60, "SETENTA": 70, "OITENTA": 80, "NOVENTA": 90,
	"CEM": 100, "CENTO": 100, "DUZENTOS": 200, "TREZENTOS": 300, "QUATROCENTOS": 400, "QUINHENTOS": 500,
	"SEISCENTOS": 600, "SETECENTOS": 700, "OITOCENTOS": 800, "NOVECENTOS": 900, "MIL": 1000,
}

// withDigits writes numbers in digits: VINTE E CINCO becomes 25.
func withDigits(words []string) []string {
	written := make([]string, 0, len(words))
	for i := 0; i < len(words); i++ {
		last := numberWords[words[i]]
		if last == 0 {
			written = append(written, words[i])
			continue
		}
		total := last
		for i+2 < len(words) && words[i+1] == "E" && completes(last, numberWords[words[i+2]]) {
			last = numberWords[words[i+2]]
			total += last
			i += 2
		}
		written = append(written, strconv.Itoa(total))
	}
	return written
}

// completes holds when part can follow round in one number, as 5 follows 20. TRES E QUATRO are two numbers.
func completes(round, part int) bool {
	return part > 0 && round >= 20 && len(strconv.Itoa(part)) < len(strconv.Itoa(round))
}

// romanNumerals are those of the dates and popes that streets are named after.
var romanNumerals = map[string]string{
	"I": "1", "II": "2", "III": "3", "IV": "4", "V": "5", "VI": "6", "VII": "7", "VIII": "8", "IX": "9", "X": "10",
	"XI": "11", "XII": "12", "XIII": "13", "XIV": "14", "XV": "15", "XVI": "16", "XVII": "17", "XVIII": "18", "XIX": "19", "XX": "20",
	"XXI": "21", "XXII": "22", "XXIII": "23", "XXIV": "24", "XXV": "25", "XXVI": "26", "XXVII": "27", "XXVIII": "28", "XXIX": "29",
	"XXX": "30", "XXXI": "31",
}
