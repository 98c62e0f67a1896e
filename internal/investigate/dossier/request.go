package dossier

import (
	"regexp"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// Request is the arguments of cnpj_intelligence.
type Request struct {
	CNPJ          string   `json:"cnpj" arg:"required" desc:"The CNPJ, with or without punctuation."`
	Checks        []string `json:"checks"`
	Date          string   `json:"date" desc:"The day that matters (signing, bid or invoice), as YYYY-MM-DD. Default today."`
	ContractValue string   `json:"contract_value" desc:"In reais, such as 1500000.00, to compare with the share capital."`
}

// parsedRequest is a Request that has been checked. warning says how its CNPJ was repaired, if it was.
type parsedRequest struct {
	cnpj          brazil.CNPJ
	warning       string
	sources       []*source.Source
	day           brazil.Date
	contractValue brazil.Money
}

func (r Request) parse() (parsedRequest, error) {
	cnpj, repair, err := brazil.ParseCNPJ(r.CNPJ)
	if err != nil {
		return parsedRequest{}, casefile.Errorf(casefile.InvalidInput, "%v", err)
	}
	parsed := parsedRequest{cnpj: cnpj, day: brazil.ParseDate(r.Date)}
	if repair != "" {
		parsed.warning = "O CNPJ tinha perdido os zeros à esquerda e foi lido como " + cnpj.Formatted() + "."
	}
	parsed.sources, err = parseChecks(r.Checks)
	if err != nil {
		return parsed, err
	}
	if parsed.day == "" && r.Date != "" {
		return parsed, casefile.Errorf(casefile.InvalidInput, "date must be a real day, as YYYY-MM-DD or DD/MM/YYYY, not %q", brazil.Shorten(r.Date, 40))
	}
	if r.ContractValue != "" {
		parsed.contractValue, err = parseAmount(r.ContractValue)
	}
	return parsed, err
}

var (
	ambiguousAmount = regexp.MustCompile(`^\d{1,3}[.,]\d{3}$`)
	groupedAmount   = regexp.MustCompile(`^\d{1,3}(\.\d{3}){2,}$`)
)

func parseAmount(typed string) (brazil.Money, error) {
	withoutSign := strings.TrimPrefix(strings.ToUpper(brazil.CleanText(typed)), "R$")
	plain := strings.ReplaceAll(withoutSign, " ", "")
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
