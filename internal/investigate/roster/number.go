package roster

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/invoices"
)

const (
	cpfLength, cnpjLength = 11, 14
	// nearlyAKey is more digits than two CNPJs have.
	nearlyAKey   = 35
	longestShown = 120
)

var (
	unpunctuated = strings.NewReplacer(".", "", "/", "", "-", "")
	withExponent = pattern(`^(\d)[.,](\d+)[Ee]\+?(\d\d)$`)
	withDecimals = pattern(`^(\d{9,14}|\d{1,3}(?:\.\d{3}){3,4}|\d{1,3}(?:,\d{3}){3,4})(?:[.,]0{1,2})?$`)
	// overpadded is a number with zeros in front of its fourteen characters, as systems with wider fields write it.
	overpadded = pattern(`^0{1,10}([0-9A-Z]{12}\d\d)$`)
)

// readNumber reads a text that should be one CNPJ or CPF, and nothing more.
func readNumber(typed string) Entry {
	// Most cells are plain, and are spared the patterns.
	if bare := brazil.CNPJ(unpunctuated.Replace(typed)); bare.Valid() && !strings.HasSuffix(string(bare), "00") && bare[:3] != "000" {
		return Entry{Input: brazil.Shorten(typed, longestShown), CNPJ: bare}
	}
	text := wholeNumber(strings.TrimSpace(typed))
	padded := overpadded().FindStringSubmatch(unpunctuated.Replace(text))
	if padded != nil {
		text = padded[1]
	}
	if person, isCPF := readCPF(text); isCPF {
		return person
	}
	e := Entry{Input: shown(typed)}
	cnpj, warning, err := brazil.ParseCNPJ(text)
	var fault interface{ Portuguese() string }
	switch {
	// No establishment is numbered 0000, although such a number can pass the check.
	case strings.HasSuffix(text, "000000") && brazil.Digits(text) == text && len(text) > cpfLength && text[0] != '0':
		e.Problem = text + " parece um número que a planilha arredondou, e dígitos do CNPJ se perderam. Formate a coluna como texto e digite o original."
	case err != nil && text != "" && brazil.Digits(text) == "":
		e.Problem = "A célula tem um texto, e não um CNPJ."
	case len(brazil.Digits(text)) > nearlyAKey:
		e.Problem = "Parece uma chave de acesso, mas não tem 44 nem 50 caracteres; compare com o documento original."
	case errors.As(err, &fault):
		e.Problem = fault.Portuguese()
	default:
		e.CNPJ, e.Repaired = cnpj, warning != "" || padded != nil
	}
	return e
}

// wholeNumber undoes a spreadsheet's way of showing a number, where no digit was lost.
func wholeNumber(text string) string {
	if parts := withExponent().FindStringSubmatch(text); parts != nil && strconv.Itoa(len(parts[2])) == parts[3] {
		return parts[1] + parts[2]
	}
	if parts := withDecimals().FindStringSubmatch(text); parts != nil {
		return brazil.Digits(parts[1])
	}
	return text
}

var (
	cpfLabel = pattern(`^(CPF( ?/ ?CNPJ)?|CNPJ ?/ ?CPF)[ .:=-]*(N[º°O.]+[ .:]*)?`)
	// cpfMarks go from a CPF, and the characters that publishers hide its digits with become asterisks.
	cpfMarks    = strings.NewReplacer(".", "", "-", "", "–", "", "/", "", " ", "", "'", "", "X", "*", "#", "*", "•", "*", "_", "*", "?", "*")
	cpfAsUsual  = pattern(`^\d{3}\.\d{3}\.\d{3}[-–/.]\d\d$|^\d{9}-\d\d$`)
	partlyShown = pattern(`^(000)?([\d*]{11})$`)
)

// readCPF reads a person's number: whole, padded with zeros or short of them, or with any of its digits hidden.
// It also answers for a short number that is valid both as a CPF and as a CNPJ, which is neither.
func readCPF(text string) (e Entry, isCPF bool) {
	text = strings.ToUpper(brazil.CleanText(text))
	unlabelled := cpfLabel().ReplaceAllString(text, "")
	bare := cpfMarks.Replace(unlabelled)
	// A spreadsheet fills a cell that is too narrow with #, so a mask needs a digit or a mark.
	if masked := partlyShown().FindStringSubmatch(bare); masked != nil && strings.Contains(bare, "*") && strings.Trim(text, "#") != "" {
		return personWith(masked[2], unlabelled), true
	}
	if len(bare) < cpfLength-2 || len(bare) > cnpjLength || brazil.Digits(bare) != bare {
		return Entry{}, false
	}
	cpf := fmt.Sprintf("%0*s", cpfLength, strings.TrimLeft(bare, "0"))
	masked := brazil.MaskCPFs(cpf)
	isValid := len(cpf) == cpfLength && masked != cpf
	saysCPF := cpfAsUsual().MatchString(unlabelled) || (strings.HasPrefix(text, "CPF") && !strings.Contains(text, "CNPJ") && len(bare) == cpfLength)
	asCNPJ, _, err := brazil.ParseCNPJ(unlabelled)
	switch {
	case saysCPF && !isValid:
		const mistyped = "Tem a forma de um CPF, mas os dígitos verificadores não conferem."
		return Entry{Input: "***" + bare[3:9] + "**", Person: true, Problem: mistyped}, true
	case !isValid:
		return Entry{}, false
	case saysCPF || (err != nil && !brazil.CNPJ(fmt.Sprintf("%0*s", cnpjLength, bare)).Valid()):
		return personWith(cpf, masked), true
	case len(bare) == cnpjLength && bare == unlabelled && !hasPlausibleEstablishment(asCNPJ):
		return personWith(cpf, masked), true
	case len(bare) > cpfLength:
		return Entry{}, false
	}
	asCNPJ = brazil.CNPJ(fmt.Sprintf("%0*s", cnpjLength, bare))
	if !hasPlausibleEstablishment(asCNPJ) {
		return personWith(cpf, masked), true
	}
	problem := fmt.Sprintf("Número ambíguo: é um CPF válido (%s) e, com zeros à esquerda, o CNPJ válido %s. "+
		"Se for a empresa, escreva os 14 caracteres.", masked, asCNPJ.Formatted())
	return Entry{Input: masked, Problem: problem}, true
}

// hasPlausibleEstablishment tells a CNPJ that starts with three zeros from a padded CPF, one in a hundred of which
// passes a CNPJ's check too. Of the companies with such a root, only Banco do Brasil has thousands of branches.
func hasPlausibleEstablishment(cnpj brazil.CNPJ) bool {
	return cnpj.Root() == "00000000" || cnpj[8:12] <= "0500"
}

// personWith returns the entry of a CPF, any of whose eleven characters may be an asterisk. input is how it may be shown.
func personWith(cpf, input string) Entry {
	e := Entry{Input: input, Person: true}
	if public := cpf[3:9]; brazil.Digits(public) == public {
		e.Document = brazil.Document("***" + public + "**")
	}
	// A mask that hides only the check digits, or any one digit, hides nothing.
	if len(brazil.Digits(cpf)) > len("123456") {
		e.Input = "***" + cpf[3:9] + "**"
	}
	e.Problem = "É o CPF (" + e.Input + ") de uma pessoa, e não um CNPJ."
	return e
}

// shown is a cell as a reply may hold it.
func shown(typed string) string {
	text := brazil.CleanText(brazil.Shorten(typed, 400))
	if whole := wholeNumber(text); len(whole) == cpfLength || brazil.MaskCPFs(whole) != whole {
		text = whole
	}
	return brazil.Shorten(brazil.MaskName(invoices.MaskKeys(text)), longestShown)
}
