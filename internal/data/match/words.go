package match

import (
	"slices"
	"strconv"
	"strings"
)

// abbreviates holds for the start of a word, with or without a plural, and for a word without its inner vowels, such as CML, SRA or DR.
func abbreviates(short, word string) bool {
	if len(short) >= len(word) || short[0] != word[0] || isDigit(short[0]) {
		return false
	}
	if strings.HasPrefix(word, short) || (len(short) > 3 && strings.HasPrefix(word, strings.TrimSuffix(short, "S"))) {
		return true
	}
	if len(short) == 2 {
		return short[1] == word[len(word)-1] && !strings.ContainsAny(short, "AEIOU")
	}
	if strings.ContainsAny(strings.TrimSuffix(short[1:], word[len(word)-1:]), "AEIOU") {
		return false
	}
	for _, letter := range short {
		var found bool
		if _, word, found = strings.Cut(word, string(letter)); !found {
			return false
		}
	}
	return true
}

// inDigits writes TRES and III as 3. A single letter is more often an initial than a numeral.
func inDigits(word string) string {
	if number := numberWords[word]; number > 0 {
		return strconv.Itoa(number)
	}
	if len(word) > 1 && romanNumerals[word] != "" {
		return romanNumerals[word]
	}
	return word
}

// differInEnding holds for two long words that are alike but for their last three letters, as CONSTRUCAO and CONSTRUCOES are.
func differInEnding(a, b string) bool {
	stem := max(len(a), len(b)) - 3
	return stem >= longWord-1 && min(len(a), len(b)) >= stem && a[:stem] == b[:stem] && !hasDigit(a+b)
}

// isSlip holds for two words that one letter added, dropped, changed or swapped with the next sets apart. A number has no slips.
func isSlip(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b) < leastWordPart || len(b)-len(a) > 1 || hasDigit(a+b) {
		return false
	}
	same := 0
	for same < len(a) && a[same] == b[same] {
		same++
	}
	a, b = a[same:], b[same:]
	if len(a) < len(b) {
		return a == b[1:]
	}
	swapped := len(a) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
	return swapped || (a != "" && a[1:] == b[1:])
}

var sounds = strings.NewReplacer("PH", "F", "TH", "T", "CE", "SE", "CI", "SI", "Z", "S", "Y", "I", "K", "C", "W", "V")

// soundAlike holds for two spellings of one word, such as PHARMACIA and FARMACIA, or ACESSORIA and ASSESSORIA.
func soundAlike(a, b string) bool {
	sound := func(word string) string { return string(slices.Compact([]byte(sounds.Replace(word)))) }
	return min(len(a), len(b)) >= leastWordPart && !hasDigit(a+b) && sound(a) == sound(b)
}

func hasDigit(word string) bool { return strings.ContainsAny(word, "0123456789") }
