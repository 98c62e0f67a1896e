package dossier

import (
	"context"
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
	ContractValue string   `json:"contract_value" desc:"In reais, such as 1500000.00, to compare with the company's capital and size."`
	Buyer         string   `json:"buyer" desc:"The contracting public body's CNPJ, to tell whether a debarment binds it."`
}

// parsedRequest is a Request that has been checked. warning says how its CNPJ was repaired, if it was.
type parsedRequest struct {
	cnpj          brazil.CNPJ
	warning       string
	sources       []*source.Source
	day           brazil.Date
	contractValue brazil.Money
	buyer         brazil.CNPJ
}

func (v *Vetter) parse(ctx context.Context, r Request) (parsedRequest, error) {
	cnpj, repair, err := brazil.ParseCNPJ(r.CNPJ)
	if err != nil {
		return parsedRequest{}, casefile.Errorf(casefile.InvalidInput, "%v", err)
	}
	parsed := parsedRequest{cnpj: cnpj}
	if repair != "" {
		parsed.warning = "O CNPJ tinha perdido os zeros à esquerda e foi lido como " + cnpj.Formatted() + "."
	}
	if parsed.sources, err = v.parseChecks(ctx, r.Checks); err != nil {
		return parsed, err
	}
	if len(parsed.sources) == 0 {
		return parsed, casefile.Errorf(casefile.InvalidInput, "DADOSBR_SKIP_CHECKS turns off every one of those checks, so name a check to run")
	}
	if parsed.day, err = parseDay(r.Date); err != nil {
		return parsed, err
	}
	if r.Buyer != "" {
		if parsed.buyer, _, err = brazil.ParseCNPJ(r.Buyer); err != nil {
			return parsed, casefile.Errorf(casefile.InvalidInput, "buyer must be a public body's CNPJ: %v", err)
		}
	}
	if r.ContractValue != "" {
		parsed.contractValue, err = parseAmount(r.ContractValue)
	}
	return parsed, err
}

// parseDay returns "" for no date, which stands for today.
func parseDay(typed string) (brazil.Date, error) {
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
