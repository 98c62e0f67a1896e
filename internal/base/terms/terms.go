// Package terms reads a contract's date, value and buyer, which every tool that takes them reads alike.
package terms

import (
	"regexp"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Parse reads the arguments date, contract_value and buyer, any of which may be empty.
func Parse(date, contractValue, buyer string) (parsed casefile.Terms, err error) {
	parsed.Date, err = ParseDay(date)
	if err != nil {
		return parsed, err
	}
	if buyer != "" {
		parsed.Buyer, _, err = brazil.ParseCNPJ(buyer)
		if err != nil {
			return parsed, casefile.Errorf(casefile.InvalidInput, "buyer must be a public body's CNPJ: %v", err)
		}
	}
	if contractValue != "" {
		parsed.ContractValue, err = parseAmount(contractValue)
	}
	return parsed, err
}

// IsPublicBody reports whether a record is that of a part of the public administration. A company
// that the state owns is none, since it also bids.
func IsPublicBody(record brazil.Company) bool {
	return strings.HasPrefix(record.NaturezaJuridica.Codigo, "1")
}

// ParseDay returns "" for no date, which stands for today.
func ParseDay(typed string) (brazil.Date, error) {
	day := brazil.ParseDate(typed)
	if day == "" && typed != "" {
		return "", casefile.Errorf(casefile.InvalidInput, "date must be a real day, as YYYY-MM-DD or DD/MM/YYYY, not %q", brazil.MaskCPFs(brazil.Shorten(typed, 40)))
	}
	return day, nil
}

var (
	ambiguousAmount = regexp.MustCompile(`^\d{1,3}[.,]\d{3}$`)
	groupedAmount   = regexp.MustCompile(`^\d{1,3}(\.\d{3}){2,}$`)
)

func parseAmount(typed string) (brazil.Money, error) {
	withoutSign, inReais := strings.CutPrefix(strings.ToUpper(brazil.CleanText(typed)), "R$")
	plain := strings.ReplaceAll(withoutSign, " ", "")
	// After "R$", a point before three digits can only be the Brazilian mark for thousands.
	if inReais && ambiguousAmount.MatchString(plain) && strings.Contains(plain, ".") && plain[0] != '0' {
		plain = brazil.Digits(plain)
	}
	if ambiguousAmount.MatchString(plain) {
		return "", casefile.Errorf(casefile.InvalidInput, "contract_value %s could be thousands or a fraction; write it as %s.00", plain, brazil.Digits(plain))
	}
	if groupedAmount.MatchString(plain) {
		plain = brazil.Digits(plain)
	}
	amount := brazil.ParseMoney(plain)
	if amount == "" {
		return "", casefile.Errorf(casefile.InvalidInput, "contract_value must be an amount such as 1500000.00 or 1.500.000,00, not %q", brazil.Shorten(typed, 40))
	}
	return amount, nil
}
