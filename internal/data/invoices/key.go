package invoices

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Key is an invoice's access key: 44 characters for an NF-e, and 50 for a national NFS-e.
// A person's key holds their whole CPF, so only Masked may be shown or stored.
type Key string

const goodsKeyLength, serviceKeyLength = 44, 50

var (
	keyShape = regexp.MustCompile(`^(\d{6}[0-9A-Z]{12}\d{26}|\d{9}[0-9A-Z]{12}\d{29})$`)
	// keyInText takes a run of characters that may hold keys, as a file's name often does.
	keyInText = regexp.MustCompile(`[0-9A-Za-z]{44,}`)
)

// ParseKey reads a key as it is printed, in groups or after its prefix. It reports whether the text has a key's shape.
func ParseKey(text string) (Key, bool) {
	if len(text) < goodsKeyLength || len(text) > 3*serviceKeyLength {
		return "", false
	}
	bare := brazil.Squeeze(text)
	for _, prefix := range []string{"NFSE", "NFS", "NFE"} {
		bare = strings.TrimPrefix(bare, prefix)
	}
	if !keyShape.MatchString(bare) {
		return "", false
	}
	return Key(bare), true
}

// Valid reports whether a key names an issuer and a month, and has the right check digit.
// An NFS-e's digit is not tested, since its schema does not say how it is computed.
func (k Key) Valid() bool {
	if k.Issuer() == (casefile.Party{}) || k.FirstDay() == "" {
		return false
	}
	if len(k) == serviceKeyLength {
		return true
	}
	sum := 0
	for i := range goodsKeyLength - 1 {
		sum += int(k[goodsKeyLength-2-i]-'0') * (2 + i%8)
	}
	return k[goodsKeyLength-1] == "00987654321"[sum%11]
}

// issuerField returns the fourteen characters of the issuer, and where they start.
func (k Key) issuerField() (field string, start int) {
	start = 6
	if len(k) == serviceKeyLength {
		start = 9
	}
	return string(k[start : start+14]), start
}

func (k Key) series() string { return string(k[22:25]) }

// Issuer returns the company or the masked person in the key, and nobody if its number is not valid.
func (k Key) Issuer() casefile.Party {
	field, _ := k.issuerField()
	// Some padded CPFs are valid CNPJs too. An NFS-e's key says which it has, and people's NF-e have their own series.
	ofPerson := k[8] == '1'
	if len(k) == goodsKeyLength {
		ofPerson = k.series() >= "910" && k.series() <= "969"
	}
	if cpf, padded := strings.CutPrefix(field, "000"); padded && ofPerson && brazil.MaskCPFs(cpf) != cpf {
		return casefile.Party{Document: brazil.Document(cpf)}
	}
	if brazil.CNPJ(field).Valid() {
		return casefile.Party{CNPJ: brazil.CNPJ(field)}
	}
	return casefile.Party{Document: brazil.Document(field)}
}

// OneOff holds for a note that a state issued on somebody's behalf, whose key has the state's CNPJ.
func (k Key) OneOff() bool {
	return len(k) == goodsKeyLength && k.series() >= "890" && k.series() <= "899"
}

// FirstDay returns that of the month of issue, which is all that a key says of the date.
func (k Key) FirstDay() brazil.Date {
	yearAndMonth := k[2:6]
	if len(k) == serviceKeyLength {
		yearAndMonth = k[36:40]
	}
	return brazil.ParseDate("20" + string(yearAndMonth) + "01")
}

// Masked returns the key with any CPF in it reduced to its public digits. The empty key stays empty.
func (k Key) Masked() string {
	if k == "" {
		return ""
	}
	document := k.Issuer().Document
	if document == "" {
		return string(k)
	}
	field, start := k.issuerField()
	return string(k[:start]) + "000" + document + string(k[start+len(field):])
}

// keysIn returns the valid keys in a text. Other digits may run into one, as in the name of an event's file.
func keysIn(text string) (keys []Key) {
	for _, run := range keyInText.FindAllString(text, -1) {
		for start := 0; start+goodsKeyLength <= len(run); start++ {
			for _, length := range []int{goodsKeyLength, serviceKeyLength} {
				key := Key(run[start:min(start+length, len(run))])
				if len(key) == length && keyShape.MatchString(string(key)) && key.Valid() {
					keys = append(keys, key)
				}
			}
		}
	}
	return keys
}

// A number of longNumberDigits or more may be a key, however it is grouped or damaged.
const longNumberDigits = 30

var longNumber = regexp.MustCompile(fmt.Sprintf(`\d(?:[ ._-]?\d){%d,}`, longNumberDigits-1))

// MaskCPFs is brazil.MaskCPFs for a text that may have access keys, as files' names do.
func MaskCPFs(text string) string { return brazil.MaskCPFs(MaskKeys(text)) }

// MaskKeys masks only the CPFs that are inside access keys.
func MaskKeys(text string) string {
	if len(brazil.Digits(text)) < longNumberDigits {
		return text
	}
	return longNumber.ReplaceAllStringFunc(text, maskLongNumber)
}

// maskLongNumber leaves a company's key as it is, although its many zeros can pass for a padded CPF.
func maskLongNumber(written string) string {
	const padding, padded = "000", 14
	digits := brazil.Digits(written)
	masked := digits
	// unknown has the digits that are part of no valid key.
	unknown := digits
	for _, key := range keysIn(digits) {
		masked = strings.ReplaceAll(masked, string(key), key.Masked())
		unknown = strings.ReplaceAll(unknown, string(key), strings.Repeat("*", len(key)))
	}
	for start := 0; start+padded <= len(digits); start++ {
		cpf, isPadded := strings.CutPrefix(unknown[start:start+padded], padding)
		if isPadded && brazil.MaskCPFs(cpf) != cpf {
			masked = masked[:start] + padding + brazil.MaskCPFs(cpf) + masked[start+padded:]
		}
	}
	if masked == digits {
		return written
	}
	return masked
}
