// Package pasted finds the CNPJs in text that people paste, such as the minutes of a tender. It reads a
// number that a line break or a PDF has pulled apart, reports one that is mistyped, and corrects none.
package pasted

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Number is a CNPJ in a text, or something that looks like one.
type Number struct {
	// CNPJ is empty when the number is not a valid one.
	CNPJ brazil.CNPJ
	// Text is the number as written, on one line and with any CPF masked.
	Text string

	start int
}

// Numbers are in the order of the text, each once.
type Numbers []Number

// CNPJs returns the numbers that are valid.
func (numbers Numbers) CNPJs() (valid []brazil.CNPJ) {
	for _, number := range numbers {
		if number.CNPJ != "" {
			valid = append(valid, number.CNPJ)
		}
	}
	return valid
}

// Unreadable returns the numbers that look like a CNPJ and are none.
func (numbers Numbers) Unreadable() (written []string) {
	for _, number := range numbers {
		if number.CNPJ == "" {
			written = append(written, number.Text)
		}
	}
	return written
}

// Read returns the numbers in a text.
func Read(text string) Numbers {
	if !strings.ContainsAny(text, "0123456789０１２３４５６７８９") {
		return nil
	}
	plain := simplify(text)
	numbers := takeWhole(plain)
	// whole has each valid number under its root and under its ending, so that a piece of it is found quickly.
	whole := map[string][]brazil.CNPJ{}
	for _, cnpj := range numbers.CNPJs() {
		for _, part := range []string{cnpj.Root(), ending(string(cnpj))} {
			whole[part] = append(whole[part], cnpj)
		}
	}
	numbers = append(numbers, takeCut(plain)...)
	numbers = append(numbers, takeWrapped(plain)...)
	numbers = append(numbers, misshapen(plain)...)
	slices.SortFunc(numbers, func(a, b Number) int { return cmp.Compare(a.start, b.start) })

	seen := map[string]bool{}
	return slices.DeleteFunc(numbers, func(number Number) bool {
		key := cmp.Or(string(number.CNPJ), "?"+brazil.Squeeze(number.Text))
		repeated := seen[key]
		if number.CNPJ == "" && !repeated {
			squeezed := brazil.Squeeze(number.Text)
			alike := slices.Concat(whole[brazil.CNPJ(squeezed).Root()], whole[ending(squeezed)])
			repeated = slices.ContainsFunc(alike, func(cnpj brazil.CNPJ) bool { return StandsFor(number.Text, cnpj) })
		}
		seen[key] = true
		return repeated
	})
}

const (
	// other stands for any character that cannot be part of a number.
	other = '#'
	// taken replaces the characters of a number that has been read. It is no capital, so no text has it.
	taken = 'x'
)

// simplify returns the text in capitals and ASCII, with one kind of space, line break and dash.
func simplify(text string) []byte {
	plain := make([]byte, 0, len(text))
	for _, r := range markup.Replace(width.Fold.String(text)) {
		c := byte(other)
		switch {
		case r == '\n' || r == '\r' || r == '\f' || r == '\u2028':
			c = '\n'
		case unicode.IsSpace(r):
			c = ' '
		case r > ' ' && r < unicode.MaxASCII:
			c = byte(unicode.ToUpper(r)) //nolint:gosec // It is ASCII.
		case unicode.Is(unicode.Dash, r):
			c = '-'
		case r == '⁄' || r == '∕':
			c = '/'
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector):
			continue
		}
		repeatsBlank := isBlank(c) && len(plain) > 0 && plain[len(plain)-1] == c
		if !repeatsBlank {
			plain = append(plain, c)
		}
	}
	return plain
}

var (
	label = regexp.MustCompile(`C\.?N\.?P\.?J[^0-9x]{0,20}$`)
	// cardLabel names a person's identity card, whose number has the groups of a root, and its issuer after a slash.
	cardLabel = regexp.MustCompile(`\b(R\.?G|IDENTIDADE)\b[^0-9x]{0,12}$`)
	// upToSlash is a root with a CNPJ's punctuation, give or take a character, and whatever follows its slash.
	upToSlash = regexp.MustCompile(`^([0-9A-Z*]{1,4}\s?\.\s?[0-9A-Z*]{2,4}\s?\.\s?[0-9A-Z*]{2,4})\s?/([0-9A-Z*]{1,6}|\s[\d*]{1,6})?(\s?-\s?[\d*][0-9A-Z*]{0,3})?`)
	// unbroken is a run of digits and marks, which only a label or an establishment's number shows to be a CNPJ.
	unbroken  = regexp.MustCompile(`^\d[\d./-]{8,22}\d`)
	wholeRoot = regexp.MustCompile(`^\d{2}\.\d{3}\.\d{3}(/|$)`)
	// nearRoot is a root with a digit lost, or with one more in front. Budget codes have other groups.
	nearRoot = regexp.MustCompile(`^(\d{1,3}\.\d{3}\.\d{3}|\d{2}\.\d{2}\.\d{3}|\d{2}\.\d{3}\.\d{2})$`)
	// tail is the end of a CNPJ whose root is damaged, left out, or somewhere else on the page.
	tail = regexp.MustCompile(`^[\d.]{0,10}/0\d{3}-\d\d\b`)
	// ofYear starts the number of a document, such as 2026/0012-01.
	ofYear = regexp.MustCompile(`^20\d\d/`)
	date   = regexp.MustCompile(`^[0-3]\d\.[01]\d\.(19|20)\d\d$`)
	// markup is what Markdown, HTML and JSON put inside a number.
	markup = strings.NewReplacer(`\.`, ".", `\-`, "-", `\/`, "/", `\n`, "\n", `\0`, "/0", "<br>", "\n", "<br/>", "\n", "<br />", "\n", "&nbsp;", " ")
)

// isLabelled reports whether the word "CNPJ" comes shortly before start.
func isLabelled(plain []byte, start int) bool { return label.Match(labelSpan(plain, start)) }

func labelSpan(plain []byte, start int) []byte { return plain[max(0, start-30):start] }

// misshapen returns what has the look of a CNPJ without its fourteen characters. Even a missing leading
// zero is not put back, since one number in a hundred that lost another digit would then be some other company's.
func misshapen(plain []byte) (numbers Numbers) {
	const shortest = len("/0001-00")
	for start := 0; start+shortest <= len(plain); start++ {
		opensTail := plain[start] == '/' && (start == 0 || !isAlphanumeric(plain[start-1]))
		if (!mayStart(plain, start) && plain[start] != '*' && !opensTail) || continuesNumber(plain, start) {
			continue
		}
		if written := misshapenAt(plain, start); written != "" {
			numbers = append(numbers, Number{Text: oneLine(written), start: start})
			start += len(written)
		}
	}
	return numbers
}

func misshapenAt(plain []byte, start int) string {
	rest := plain[start:min(len(plain), start+40)]
	isPrice := bytes.HasSuffix(bytes.TrimRight(plain[:start], " "), []byte("R$"))
	// The root of an address on the web has no digit.
	if isPrice || !bytes.ContainsAny(rest[:min(len(rest), len("00.000.000"))], "0123456789") {
		return ""
	}
	if parts := upToSlash.FindSubmatch(rest); parts != nil {
		root, establishment := string(parts[1]), string(bytes.TrimSpace(parts[2]))
		hasCheckDigits := len(parts[3]) > 0
		isIdentityCard := establishment == "" && !hasCheckDigits && cardLabel.Match(labelSpan(plain, start))
		if isIdentityCard && !isLabelled(plain, start) {
			return ""
		}
		if !date.MatchString(root) && (hasLookOfCNPJ(root, establishment, hasCheckDigits) || isLabelled(plain, start)) {
			return string(parts[0])
		}
		// In a table whose cell wraps at the slash, the next column stands where the establishment would.
		if bytes.HasPrefix(rest[len(root):], []byte("/ ")) && hasLookOfCNPJ(root, "", false) {
			return root + "/"
		}
	}
	if tail.Match(rest) && !ofYear.Match(rest) {
		return string(tail.Find(rest))
	}
	written := string(unbroken.Find(rest))
	digits := brazil.Digits(written)
	if len(digits) == len("00000000") && wholeRoot.MatchString(written) && isLabelled(plain, start) {
		return written
	}
	if len(digits) < 12 || len(digits) > 16 {
		return ""
	}
	// Establishment 0001 stands just before the check digits, give or take the digit that was lost or added.
	isHeadOffice := len(digits) < 16 && strings.Contains(digits[len(digits)-7:len(digits)-1], "0001")
	startsWord := start == 0 || !isAlphanumeric(plain[start-1])
	if isLabelled(plain, start) || (isHeadOffice && startsWord) {
		return written
	}
	return ""
}

// hasLookOfCNPJ tells the parts of a mistyped number from those of a rate, a date or a budget code, which have such marks too.
func hasLookOfCNPJ(root, establishment string, hasCheckDigits bool) bool {
	leadingZero := establishment != "" && strings.ContainsAny(establishment[:1], "0O*")
	usualEstablishment := len(establishment) == 4 && strings.HasPrefix(establishment, "00")
	endsAsCNPJ := len(establishment) > 2 && hasCheckDigits
	switch {
	case wholeRoot.MatchString(root):
		isRoundAmount := strings.HasSuffix(root, ".000")
		return hasCheckDigits || usualEstablishment || (!isRoundAmount && (establishment == "" || leadingZero))
	case nearRoot.MatchString(root):
		return usualEstablishment || endsAsCNPJ
	}
	return leadingZero && endsAsCNPJ
}

// continuesNumber reports whether start is in the middle of a longer number, such as that of a process.
func continuesNumber(plain []byte, start int) bool {
	if start > 0 && (isDigit(plain[start-1]) || plain[start-1] == '*') {
		return true
	}
	return start > 1 && isMark(plain[start-1]) && plain[start-1] != ',' && isDigit(plain[start-2])
}

var blanks = strings.NewReplacer(" ", "", "\n", "", ">", "")

func oneLine(written string) string {
	// A CNPJ's own grouping of more digits than a CPF has is no CPF, even if its end would pass for one.
	if joined := blanks.Replace(written); wholeRoot.MatchString(joined) && len(strings.TrimLeft(brazil.Digits(joined), "0")) > cpfLength {
		return joined
	}
	// A CPF may be set off by a blank, or broken by one.
	return brazil.MaskCPFs(blanks.Replace(brazil.MaskCPFs(written)))
}

func isDigit(c byte) bool        { return c >= '0' && c <= '9' }
func isAlphanumeric(c byte) bool { return isDigit(c) || (c >= 'A' && c <= 'Z') }
func isBlank(c byte) bool        { return c == ' ' || c == '\n' }
func isMark(c byte) bool         { return c == '.' || c == '/' || c == '-' || c == ',' }
