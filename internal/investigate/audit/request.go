package audit

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/pasted"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const (
	maxBuyers = 200
	// pncpOpened is the first day of the law that made PNCP.
	pncpOpened brazil.Date = "2021-04-01"
)

// target is what the user named: some buyers, a town, or one purchase.
type target struct {
	CNPJs    []brazil.CNPJ `json:"cnpjs,omitempty"`
	Town     string        `json:"town,omitempty"`
	UF       string        `json:"uf,omitempty"`
	Purchase pncp.ID       `json:"purchase,omitempty"`
}

// townAndState is as in Vila Exemplo/SP, with a dash, a comma, brackets or a space in place of the slash.
var townAndState = regexp.MustCompile(`^(.{2,80}?)[\s/,(\p{Pd}]+([A-Za-z]{2})\)?$`)

func parseTarget(typed string) (target, error) {
	const longest = 20 * maxBuyers
	if len(typed) > longest {
		return target{}, casefile.Errorf(casefile.TooLarge, "buyer is over the limit of %d CNPJs", maxBuyers)
	}
	typed = brazil.CleanText(typed)
	if id := pncp.ParseID(typed); id != "" && id.IsPurchase() && id.Buyer().Valid() {
		return target{Purchase: id}, nil
	} else if id != "" || strings.Contains(typed, "://") {
		return target{}, invalid("that is not a purchase on PNCP, whose id is like 11222333000181-1-000024/2026 and whose address has /app/editais/; " +
			"a contract's page links to its purchase")
	}
	// The name of a town may have a number in it.
	if len(brazil.Digits(typed)) > len("123") {
		return parseCNPJs(typed)
	}
	if parts := townAndState.FindStringSubmatch(typed); parts != nil {
		if uf, err := brazil.ParseUF(parts[2]); err == nil {
			return target{Town: parts[1], UF: uf}, nil
		}
	}
	return target{}, invalid("buyer must be a town with its state, such as Vitória/ES, or public bodies' CNPJs, or a PNCP purchase's id or address")
}

// parseCNPJs leaves no buyer out in silence, so one number that is wrong fails them all.
func parseCNPJs(typed string) (target, error) {
	if cnpj, _, err := brazil.ParseCNPJ(typed); err == nil {
		return target{CNPJs: []brazil.CNPJ{cnpj}}, nil
	} else if len(pasted.Read(typed)) == 0 {
		return target{}, invalid("buyer: %v", err)
	}
	var cnpjs []brazil.CNPJ
	for word := range strings.FieldsFuncSeq(typed, func(r rune) bool { return strings.ContainsRune(` ,;[]"`, r) }) {
		if brazil.Digits(word) == "" {
			continue
		}
		cnpj, _, err := brazil.ParseCNPJ(word)
		if err != nil {
			return target{}, invalid("buyer number %d: %v", len(cnpjs)+1, err)
		}
		if !slices.Contains(cnpjs, cnpj) {
			cnpjs = append(cnpjs, cnpj)
		}
	}
	if len(cnpjs) > maxBuyers {
		return target{}, casefile.Errorf(casefile.TooLarge, "buyer is over the limit of %d CNPJs", maxBuyers)
	}
	return target{CNPJs: cnpjs}, nil
}

func parsePeriod(request Request, today brazil.Date) (pncp.Period, error) {
	from, to := brazil.ParseDate(request.From), brazil.ParseDate(request.To)
	if (from == "") != (request.From == "") || (to == "") != (request.To == "") {
		return pncp.Period{}, invalid("from and to must be real days, as YYYY-MM-DD or DD/MM/YYYY")
	}
	to = min(cmp.Or(to, today), today)
	from = max(cmp.Or(from, source.AddYears(to, -1).AddDays(1)), pncpOpened)
	switch {
	case to < pncpOpened:
		return pncp.Period{}, invalid("PNCP has nothing from before %s", pncpOpened)
	case from > to:
		return pncp.Period{}, invalid("from is after to, or after today")
	}
	return pncp.Period{From: from, To: to}, nil
}
