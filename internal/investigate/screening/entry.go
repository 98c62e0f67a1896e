package screening

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// entry is a row of the list before it is screened. It holds no whole CPF.
type entry struct {
	Row      int         `json:"row"`
	Input    string      `json:"input"`
	CNPJ     brazil.CNPJ `json:"cnpj,omitempty"`
	Repaired bool        `json:"repaired,omitempty"`
	Problem  string      `json:"problem,omitempty"`
	// Names has the cell of each column that may hold the supplier's name.
	Names []string `json:"names,omitempty"`
}

const cpfLength = 11

var (
	unpunctuated = strings.NewReplacer(".", "", "/", "", "-", "")
	withExponent = regexp.MustCompile(`^(\d)[.,](\d+)[Ee]\+?(\d\d)$`)
	withDecimals = regexp.MustCompile(`^(\d{9,14}|\d{1,3}(?:\.\d{3}){3,4}|\d{1,3}(?:,\d{3}){3,4})(?:[.,]0{1,2})?$`)
)

// wholeNumber undoes a spreadsheet's way of showing a number, where no digit was lost.
func wholeNumber(text string) string {
	if parts := withExponent.FindStringSubmatch(text); parts != nil && strconv.Itoa(len(parts[2])) == parts[3] {
		return parts[1] + parts[2]
	}
	if parts := withDecimals.FindStringSubmatch(text); parts != nil {
		return brazil.Digits(parts[1])
	}
	return text
}

func newEntry(row int, typed string) entry {
	e := entry{Row: row, Input: shown(typed)}
	// Most cells are plain, and are spared the patterns.
	if bare := brazil.CNPJ(unpunctuated.Replace(typed)); bare.Valid() && !strings.HasSuffix(string(bare), "00") {
		e.CNPJ = bare
		return e
	}
	text := wholeNumber(strings.TrimSpace(typed))
	cnpj, warning, err := brazil.ParseCNPJ(text)
	var fault interface{ Portuguese() string }
	switch {
	// No establishment is numbered 0000, although such a number can pass the check.
	case strings.HasSuffix(text, "000000") && brazil.Digits(text) == text && len(text) > cpfLength && text[0] != '0':
		e.Problem = text + " parece um número que a planilha arredondou, e dígitos do CNPJ se perderam. Formate a coluna como texto e digite o original."
	case err != nil && text != "" && brazil.Digits(text) == "":
		e.Problem = "A célula tem um texto, e não um CNPJ."
	case errors.As(err, &fault):
		e.Problem = fault.Portuguese()
	default:
		e.CNPJ, e.Repaired = cnpj, warning != ""
	}
	switch masked := misshapenCPF(text); {
	case masked == "":
	case e.CNPJ == "":
		e.Input = masked
		e.Problem = fmt.Sprintf("Parece um CPF (%s) com zeros à esquerda a mais ou a menos, não um CNPJ.", masked)
	case len(text) < cpfLength:
		e.Problem = fmt.Sprintf("Número ambíguo: com zeros à esquerda, é um CPF válido (%s) e também o CNPJ válido %s. "+
			"Se for a empresa, escreva os 14 caracteres.", masked, cnpj.Formatted())
		e.Input, e.CNPJ, e.Repaired = masked, "", false
	}
	return e
}

// misshapenCPF masks a CPF that lost or gained a leading zero or two, and gives "" for anything else.
func misshapenCPF(text string) string {
	if surplus := len(text) - cpfLength; surplus == 0 || surplus < -2 || surplus > 2 || brazil.Digits(text) != text {
		return ""
	}
	cpf := fmt.Sprintf("%0*s", cpfLength, strings.TrimLeft(text, "0"))
	if masked := brazil.MaskCPFs(cpf); masked != cpf && len(cpf) == cpfLength {
		return masked
	}
	return ""
}

// shown is a cell as a reply may hold it.
func shown(typed string) string {
	text := brazil.CleanText(brazil.Shorten(typed, 400))
	if whole := wholeNumber(text); len(whole) == cpfLength || brazil.MaskCPFs(whole) != whole {
		text = whole
	}
	return brazil.Shorten(brazil.MaskName(text), 120)
}
