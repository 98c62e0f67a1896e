package brazil

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// plain holds for ASCII capitals and digits with single spaces between, as most of the
// Receita's fields are. Such text is already clean and folded.
func plain(text string) bool {
	for i := range len(text) {
		c := text[i]
		if between := c == ' ' && i > 0 && i < len(text)-1 && text[i-1] != ' '; !between && (c < 'A' || c > 'Z') && (c < '0' || c > '9') {
			return false
		}
	}
	return true
}

// CleanText returns text on one line, with single spaces and without control or
// invisible characters.
func CleanText(text string) string {
	if plain(text) {
		return text
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		return dropInvisible(r)
	}, text)
	return strings.Join(strings.Fields(visible), " ")
}

// Fold returns the form in which names are compared: capitals without accents, and
// one space wherever there was spacing or punctuation.
func Fold(text string) string {
	if plain(text) {
		return text
	}
	folded := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsLetter(r), unicode.IsDigit(r):
			return unicode.ToUpper(r)
		case r >= utf8.RuneSelf && unicode.In(r, unicode.Mn, unicode.Cf):
			return -1
		}
		return ' '
	}, norm.NFKD.String(text))
	return strings.Join(strings.Fields(folded), " ")
}

// Squeeze is Fold without spaces, under which "S.A." equals "SA" and a CNPJ has no punctuation.
func Squeeze(text string) string { return strings.ReplaceAll(Fold(text), " ", "") }

// Digits returns the ASCII digits of text.
func Digits(text string) string {
	return strings.Map(func(r rune) rune {
		if isDigit(r) {
			return r
		}
		return -1
	}, text)
}

// Shorten cuts text to at most limit characters, ending in an ellipsis if it was cut.
func Shorten(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return strings.TrimRight(string([]rune(text)[:max(limit-1, 0)]), " ") + "…"
}
