package brazil

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// CNPJ identifies an establishment: 14 characters without punctuation, the first
// twelve being digits or capital letters.
type CNPJ string

const (
	cnpjLength    = 14
	rootLength    = 8
	cnpjMaxWeight = 9
)

// The "número" part needs its mark or a space, since a CNPJ may begin with N.
var cnpjLabel = regexp.MustCompile(
	`^((CPF ?/ ?)?C\.?N\.?P\.?J\.?|CPF)( ?[/(-] ?(M\.?F|CPF)\.?\)?)?[ :#=-]*(SOB O )?(N ?\.? ?[º°]\.?|(N[UÚú]MERO|NRO|NR|NO|N)(\.? |\.?:))?[ :]*`)

// ParseCNPJ reads a CNPJ as people write it, ignoring punctuation, invisible
// characters and a leading label. The warning is set when leading zeros had to be
// restored. An error names the cause, in Portuguese too through a method Portuguese() string.
// No correction is ever guessed.
func ParseCNPJ(text string) (cnpj CNPJ, warning string, err error) {
	// The letters C, N, P, J are themselves a legal start of a root.
	if bare, err := cleanIdentifier("CNPJ", text, noLabel); err == nil && CNPJ(bare.clean).Valid() {
		return CNPJ(bare.clean), "", nil
	}
	cnpj, warning, err = parseLabelledCNPJ(text)
	if err != nil && looksLikeName(text) {
		err = faultf("this is text, not a CNPJ; if it is a company's name, company_find (or `mcp-dadosbr find`) gives its CNPJ",
			"É um texto, não um CNPJ. Se for o nome de uma empresa, `mcp-dadosbr find` acha o CNPJ dela.")
	}
	return cnpj, warning, err
}

func parseLabelledCNPJ(text string) (cnpj CNPJ, warning string, err error) {
	input, err := cleanIdentifier("CNPJ", text, cnpjLabel)
	clean := input.clean
	switch {
	case err != nil:
		return "", "", err
	case allZeros(clean):
		return "", "", faultf("a CNPJ of all zeros is a placeholder, not a company", "Só zeros: é um valor de preenchimento, não um CNPJ.")
	case len(clean) == cnpjLength:
		if err := explainInvalid(clean); err != nil {
			return "", "", err
		}
		return CNPJ(clean), "", nil
	case len(clean) < cnpjLength:
		return parseShortCNPJ(input)
	}
	return "", "", wrongLength(clean)
}

// looksLikeName holds for a word with few digits beside it, and for two words with no more digits than a sole
// trader's name has. A mistyped CNPJ is neither, even with letters or a label.
func looksLikeName(text string) bool {
	const fewDigits, leastLetters = 4, 3
	words := slices.DeleteFunc(strings.Fields(Fold(text)), func(word string) bool {
		return len(word) < leastLetters || Digits(word) != "" || word == "CNPJ" || word == "CPF"
	})
	digits := len(Digits(text))
	if digits == 0 {
		return len(words) > 0
	}
	spaced := len(words) > 0 && strings.Contains(text, " ")
	return spaced && (digits <= fewDigits || (len(words) > 1 && digits <= cpfLength))
}

var noLabel = regexp.MustCompile(`^`)

func parseShortCNPJ(input typed) (CNPJ, string, error) {
	clean := input.clean
	padded := CNPJ(padZeros(clean, cnpjLength))
	paddingFits := allDigits(clean) && padded.Valid()
	switch {
	case validCPF(clean) && paddingFits:
		return "", "", faultf("this number is ambiguous: it is a valid CPF (%s) and, with leading zeros, the valid CNPJ %s; "+
			"if you mean the company, give all 14 characters",
			"Número ambíguo: é um CPF válido (%s) e, com zeros à esquerda, o CNPJ válido %s. Se for a empresa, escreva os 14 caracteres.", maskCPF(clean), padded.Formatted())
	case validCPF(clean):
		return "", "", faultf("this is a person's CPF (%s), not a CNPJ", "É um CPF (%s), não um CNPJ.", maskCPF(clean))
	case len(clean) == rootLength && strings.ContainsAny(clean, "0123456789"):
		root := faultf("%s has 8 characters, so it is only the root of a CNPJ; its head office is usually %s",
			"%s tem 8 caracteres: é só a raiz de um CNPJ. A matriz costuma ser %s.", clean, UsualHeadOffice(clean).Formatted())
		if paddingFits {
			root = root.and(" (if it lost leading zeros instead, it is %s)", " Se perdeu zeros à esquerda, é %s.", padded.Formatted())
		}
		return "", "", root
	case !input.endsWhole(2, 6, 9, 12) && !input.endsWhole(3, 6, 9, 12): // The second is a spreadsheet's thousands.
		return "", "", wrongLength(clean).and(", and its punctuation shows that a part is missing", " A pontuação mostra que falta uma parte.")
	case paddingFits:
		return padded, fmt.Sprintf("The CNPJ had lost its leading zeros and was read as %s.", padded.Formatted()), nil
	case allDigits(clean):
		return "", "", wrongLength(clean).and(", and with leading zeros added the check digits do not agree", " Com zeros à esquerda, os dígitos verificadores não conferem.")
	}
	return "", "", wrongLength(clean)
}

func wrongLength(clean string) fault {
	return faultf("a CNPJ has 14 characters, but this one has %d", "Um CNPJ tem 14 caracteres, e este tem %d.", len(clean))
}

func explainInvalid(clean string) error {
	if !allDigits(clean[12:]) {
		return faultf("the last two characters of a CNPJ are check digits, but %q has a letter",
			"Os dois últimos caracteres são dígitos verificadores, mas %q tem letra.", clean[12:])
	}
	if !CNPJ(clean).Valid() && clean[:3] == "000" && validCPF(clean[3:]) {
		return faultf("the check digits are wrong for a CNPJ; it is a person's CPF (%s) with zeros in front",
			"É um CPF (%s) com zeros à esquerda, não um CNPJ.", maskCPF(clean[3:]))
	}
	if !CNPJ(clean).Valid() {
		return faultf("the check digits of %s are wrong, so one of its characters is mistyped; compare it with the original document",
			"Os dígitos verificadores de %s não conferem; compare com o documento original.", CNPJ(clean).Formatted())
	}
	return nil
}

// UsualHeadOffice returns establishment 0001 of an 8-character root. Only the
// registry's own field proves that it is the head office.
func UsualHeadOffice(root string) CNPJ {
	body := root + "0001"
	return CNPJ(body + checkDigits(body, cnpjMaxWeight))
}

// Valid reports whether c is well formed, which does not mean that it is registered.
func (c CNPJ) Valid() bool {
	text := string(c)
	return len(text) == cnpjLength && !allZeros(text) &&
		!strings.ContainsFunc(text, func(r rune) bool { return !isDigit(r) && !isUpper(r) }) &&
		text[12:] == checkDigits(text[:12], cnpjMaxWeight)
}

// Root returns the first eight characters, which identify the legal entity.
func (c CNPJ) Root() string { return string(c[:min(len(c), rootLength)]) }

// Formatted returns c with its usual punctuation: 11.222.333/0001-81.
func (c CNPJ) Formatted() string {
	if len(c) != cnpjLength {
		return string(c)
	}
	return string(c[:2] + "." + c[2:5] + "." + c[5:8] + "/" + c[8:12] + "-" + c[12:])
}

var cnpjInText = regexp.MustCompile(`(?i)\b[0-9A-Z]{2}\.?[0-9A-Z]{3}\.?[0-9A-Z]{3}/?[0-9A-Z]{4}[-‐‑‒–—]?\d{2}\b`)

// FindCNPJs returns the valid CNPJs written in running text, each once, in order.
func FindCNPJs(text string) []CNPJ {
	var found []CNPJ
	for word := range strings.FieldsSeq(text) {
		// Most words are skipped here, which keeps the pattern off the hot path.
		if len(word) < cnpjLength || !strings.ContainsFunc(word, isDigit) {
			continue
		}
		word = strings.Map(dropInvisible, word)
		for _, match := range cnpjInText.FindAllString(word, -1) {
			if cnpj, _, err := ParseCNPJ(match); err == nil && !slices.Contains(found, cnpj) {
				found = append(found, cnpj)
			}
		}
	}
	return found
}

func dropInvisible(r rune) rune {
	if isInvisible(r) {
		return -1
	}
	return r
}
