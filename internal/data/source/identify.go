package source

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

const (
	cpfLength  = 11
	cnpjLength = 14
	// With fewer digits than this, a number is as likely a root or a foreign id as a CNPJ without its zeros.
	leastUnpaddedDigits = 10
)

// UseTheOriginal ends the error about a file that was damaged after it was downloaded.
const UseTheOriginal = "; use the file as it was downloaded"

var (
	roundedNumber = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$`)
	floatingEnd   = regexp.MustCompile(`^(\d{1,14})[.,]0+$`)
	punctuatedCPF = regexp.MustCompile(`^\d{3}\.\d{3}\.\d{3}-\d\d$`)
)

// Identify sets whose record it is, masking a CPF, and returns that party's key. The key is ""
// when the document names nobody. personType is F, J or unknown.
func Identify(record *casefile.Record, document, personType string) (party string, err error) {
	if roundedNumber.MatchString(document) {
		return "", errors.New("a spreadsheet has rounded its CNPJs" + UseTheOriginal)
	}
	// Without its point, a number such as 8382753000110.0 would pass for another company's CNPJ.
	if floatingEnd.MatchString(document) {
		return "", nil
	}
	if punctuatedCPF.MatchString(document) {
		personType = "F"
	}
	plain := brazil.Squeeze(document)
	// Padded with zeros, about one CPF in a hundred is a valid CNPJ too, and only the row's type tells.
	if unpadded, ok := strings.CutPrefix(plain, "000"); ok && personType == "F" && len(unpadded) == cpfLength && isCPF(unpadded) {
		plain = unpadded
	}
	// A spreadsheet drops leading zeros, and the check digits tell whether that happened.
	padded := brazil.CNPJ(fmt.Sprintf("%0*s", cnpjLength, plain))
	valid := padded.Valid()

	switch {
	case valid && len(plain) == cnpjLength:
		record.CNPJ = padded
	case strings.Contains(document, "*"):
		record.Document = brazil.Document(document)
	case personType == "F", isCPF(plain) && (personType != "J" || !valid):
		record.Document = brazil.Document(fmt.Sprintf("%0*s", cpfLength, plain))
	case valid && (personType == "J" || len(plain) >= leastUnpaddedDigits) && !isRoot(plain):
		record.CNPJ = padded
	case len(plain) == cnpjLength && strings.Trim(plain, "0") != "" && looksLikeCNPJ.MatchString(plain):
		// The check digits are wrong, so the root may be mistyped as well.
		record.CNPJ, record.Certainty = padded, casefile.Probable
	case len(plain) == cpfLength && personType != "J":
		// A mistyped CPF can still match, because the whole name must agree as well.
		record.Document = brazil.Document(plain)
	}
	return casefile.Party{Name: record.Name, CNPJ: record.CNPJ, Document: record.Document}.Key(), nil
}

var looksLikeCNPJ = regexp.MustCompile(`^[0-9A-Z]{12}\d\d$`)

func isCPF(digits string) bool { return brazil.MaskCPFs(digits) != digits }

// isRoot holds for eight digits, unless they have the shape of a head office's CNPJ without its six zeros.
func isRoot(plain string) bool { return len(plain) == 8 && plain[2:6] != "0001" }

var punctuatedRoot = regexp.MustCompile(`^\d\d\.\d{3}\.\d{3}(/|$)`)

// IdentifyDamaged is Identify for a document that names nobody as it stands. Where the root is
// plain to see, the record is probably that company's. Otherwise it goes under DamagedKey.
func IdentifyDamaged(record *casefile.Record, document, personType string) (party string) {
	if match := floatingEnd.FindStringSubmatch(document); match != nil {
		party, _ = Identify(record, match[1], personType)
	} else if root := brazil.Digits(punctuatedRoot.FindString(document)); strings.Trim(root, "0") != "" {
		party, record.CNPJ = root, brazil.UsualHeadOffice(root)
	}
	record.Certainty = casefile.Probable
	return cmp.Or(party, DamagedKey(record.Name))
}

// DamagedKey is the key of the rows that have a name and no readable document. A name alone raises
// no flag, but a company of that name is not cleared either.
func DamagedKey(name string) string {
	return texts.Prefixed("damaged ", brazil.Squeeze(sizeSuffix.ReplaceAllString(brazil.Fold(name), "")))
}

// sizeSuffix is what the Receita no longer adds to a small company's name, and older rows still have.
var sizeSuffix = regexp.MustCompile(` (ME|EPP)$`)
