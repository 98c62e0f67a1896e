package brazil

import (
	"net/url"
	"regexp"
	"strings"
)

const (
	cpfLength    = 11
	cpfMaxWeight = 11
)

func validCPF(digits string) bool {
	return len(digits) == cpfLength && allDigits(digits) &&
		strings.Trim(digits, digits[:1]) != "" &&
		digits[9:] == checkDigits(digits[:9], cpfMaxWeight)
}

// maskCPF keeps the six digits that the Receita Federal itself publishes.
func maskCPF(digits string) string { return "***" + digits[3:9] + "**" }

var (
	cpfShape = regexp.MustCompile(`^((?:000)?\d{3} ?[.,-]? ?\d{3} ?[.,-]? ?\d{3} ?[\p{Pd}./]? ?\d{2})(?:\D|$)`)
	// paddedCPF is what a column formatted for CNPJs makes of a CPF: 00.052.998/2247-25.
	paddedCPF     = regexp.MustCompile(`^((?:0?0 ?\.? ?)?0\d{2} ?\.? ?\d{3} ?[./]? ?\d{4} ?[\p{Pd}./]? ?\d{2})(?:\D|$)`)
	punctuatedCPF = regexp.MustCompile(`^\d{3}\.\d{3}\.\d{3}[-–]\d{2}$`)
)

// MaskCPFs reduces every CPF in text to its public digits, as ***123456**. A CPF is
// eleven digits whose check digits agree, even when padded with zeros to the length of a
// CNPJ, or anything punctuated exactly like one.
func MaskCPFs(text string) string {
	if len(Digits(text)) < cpfLength {
		return text
	}
	var masked strings.Builder
	copied := 0
	for _, run := range digitRun.FindAllStringIndex(text, -1) {
		start := run[0]
		match := cpfShape.FindStringSubmatch(text[start:])
		if match == nil {
			match = paddedCPF.FindStringSubmatch(text[start:])
		}
		if start < copied || match == nil {
			continue
		}
		end := start + len(match[1])
		digits := Digits(match[1])
		isCNPJ := CNPJ(digits).Valid() || (end >= cnpjLength && CNPJ(text[end-cnpjLength:end]).Valid())
		cpf := digits[len(digits)-cpfLength:]
		if !isCNPJ && (validCPF(cpf) || punctuatedCPF.MatchString(match[1])) {
			masked.WriteString(text[copied:start] + maskCPF(cpf))
			copied = end
		}
	}
	return masked.String() + text[copied:]
}

// MaskURL is MaskCPFs for an address, in which escapes can hide a CPF or run into it.
func MaskURL(address string) string {
	if plain, err := url.PathUnescape(address); err == nil && MaskCPFs(plain) != plain {
		return strings.ReplaceAll(CleanText(MaskCPFs(plain)), " ", "%20")
	}
	return MaskCPFs(CleanText(address))
}

var digitRun = regexp.MustCompile(`\d+`)

// MaskName is MaskCPFs for the name of a company or person. Sole traders' names end
// in their CPF, so there any eleven digits in a row are masked, valid or not.
func MaskName(name string) string {
	digits := Digits(name)
	if len(digits) < cpfLength {
		return name
	}
	// Millions of names have one CPF and no other digit, which needs no pattern.
	if len(digits) == cpfLength && strings.Contains(name, digits) {
		return strings.Replace(name, digits, maskCPF(digits), 1)
	}
	return digitRun.ReplaceAllStringFunc(MaskCPFs(name), func(run string) string {
		if len(run) == cpfLength {
			return maskCPF(run)
		}
		return run
	})
}

// Document returns a partner's or party's document in its public form: a masked
// CPF, a 14-character CNPJ or an 8-character root. Placeholders and anything else
// give "".
func Document(text string) string {
	plain := strings.Map(func(r rune) rune {
		if r == ' ' || isSeparator(r) {
			return -1
		}
		return r
	}, strings.ToUpper(text))
	switch {
	case allZeros(strings.Trim(plain, "*")):
		return ""
	case len(plain) == cpfLength && allDigits(plain[3:9]):
		return maskCPF(plain)
	case CNPJ(plain).Valid(), len(plain) == rootLength && UsualHeadOffice(plain).Valid():
		return plain
	case len(plain) == cnpjLength && plain[:3] == "000" && validCPF(plain[3:]):
		return maskCPF(plain[3:])
	}
	return ""
}
