package brazil

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// CEP is a postal code: eight digits without punctuation.
type CEP string

const cepLength = 8

var cepLabel = regexp.MustCompile(`^C\.?E\.?P\.?[ :#=-]*(N ?\.? ?[º°O]?\.?)?[ :]*`)

// ParseCEP reads a CEP as people write it. The warning is set when a leading zero
// had to be restored. An error names the cause.
func ParseCEP(text string) (cep CEP, warning string, err error) {
	// The registry reads one for every record, and nearly all are already clean.
	if len(text) == cepLength && allDigits(text) && !allZeros(text) {
		return CEP(text), "", nil
	}
	input, err := cleanIdentifier("CEP", text, cepLabel)
	clean := input.clean
	switch {
	case err != nil:
		return "", "", err
	case !allDigits(clean):
		return "", "", errors.New("a CEP has only digits, but this one has letters")
	case allZeros(clean):
		return "", "", errors.New("a CEP of all zeros is a placeholder, not an address")
	case len(clean) == cepLength:
		return CEP(clean), "", nil
	// No CEP begins with two zeros, so 0100100 lost some other digit.
	case len(clean) == cepLength-1 && clean[0] != '0' && input.endsWhole(3, 6):
		cep = CEP("0" + clean)
		return cep, fmt.Sprintf("The CEP had lost its leading zero and was read as %s.", cep.Formatted()), nil
	}
	return "", "", fmt.Errorf("a CEP has 8 digits, but this one has %d", len(clean))
}

// Formatted returns c with its usual dash: 01001-000.
func (c CEP) Formatted() string {
	if len(c) != cepLength {
		return string(c)
	}
	return string(c[:5] + "-" + c[5:])
}

const states = "AC AL AP AM BA CE DF ES GO MA MT MS MG PA PB PR PE PI RJ RN RS RO RR SC SP SE TO"

// ParseUF reads the two-letter code of a state, in any case.
func ParseUF(text string) (string, error) {
	uf := strings.ToUpper(CleanText(text))
	for state := range strings.FieldsSeq(states) {
		if state == uf {
			return uf, nil
		}
	}
	return "", fmt.Errorf("%q is not a state's two-letter code; use one of %s", Shorten(text, 30), states)
}
