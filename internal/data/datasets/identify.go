package datasets

import (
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

var roundedNumber = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$`)

// identify sets whose record it is, masking a CPF, and returns that party's key. The key is ""
// when the document names nobody. personType is F, J or unknown.
func identify(record *casefile.Record, document, personType string) (party string, err error) {
	if roundedNumber.MatchString(document) {
		return "", errors.New("a spreadsheet has rounded its CNPJs" + useTheOriginal)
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

// spoiledCNPJ is a root with the rest of a CNPJ damaged: "11222333000181.0", "11.222.333/0001-8" or "11.222.333".
var spoiledCNPJ = regexp.MustCompile(`^(\d\d\.\d{3}\.\d{3})(/|$)|^(\d{8})-?\d{5,7}([.,]0+)?$`)

// identifyByRoot is identify for a document that names nobody for sure. Its row still counts as
// unmatchable, but the company whose root it shows is not cleared.
func identifyByRoot(record *casefile.Record, document, personType string) (party string) {
	root := ""
	if match := spoiledCNPJ.FindStringSubmatch(document); match != nil && personType != "F" {
		root = brazil.Digits(match[1] + match[3])
	} else if personType == "J" && len(document) == 8 && brazil.Digits(document) == document {
		root = document
	}
	if strings.Trim(root, "0") == "" {
		return ""
	}
	record.CNPJ, record.Certainty = brazil.UsualHeadOffice(root), casefile.Probable
	record.Text = texts.Join(" ", "O CNPJ está danificado na lista, e só a raiz confere.", record.Text)
	return root
}
