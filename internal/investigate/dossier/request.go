package dossier

import (
	"context"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terms"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// Request is the arguments of cnpj_intelligence.
type Request struct {
	CNPJ          string   `json:"cnpj" arg:"required" desc:"The CNPJ, with or without punctuation."`
	Checks        []string `json:"checks"`
	Date          string   `json:"date" desc:"The day that matters (signing, bid or invoice), as YYYY-MM-DD. Default today."`
	ContractValue string   `json:"contract_value" arg:"zeroAbsent" desc:"In reais, such as 1500000.00, to compare with the company's capital and size."`
	Buyer         string   `json:"buyer" desc:"The contracting public body's CNPJ, to tell whether a debarment binds it."`
}

// parsedRequest is a Request that has been checked. warning says how its CNPJ was repaired, if it was.
type parsedRequest struct {
	cnpj    brazil.CNPJ
	warning string
	sources []*source.Source
	terms   casefile.Terms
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
	parsed.terms, err = terms.Parse(r.Date, r.ContractValue, r.Buyer)
	return parsed, err
}
