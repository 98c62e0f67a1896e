package companyfind

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
)

const (
	defaultLimit   = 20
	maxLimit       = 100
	maxQueryLength = 400
)

// FindRequest is the arguments of company_find.
type FindRequest struct {
	Name            string `json:"name,omitempty" desc:"The legal or trade name, or words of it. Abbreviations and a slip are allowed for."`
	Partner         string `json:"partner,omitempty" desc:"Whole words of a partner's name."`
	PartnerDocument string `json:"partner_document,omitempty" desc:"A partner's CNPJ, root or CPF (***123456**). Many people share six digits, so give partner too."`
	UF              string `json:"uf,omitempty" desc:"The state, such as SP."`
	Municipio       string `json:"municipio,omitempty" desc:"The city's name."`
	CNAE            string `json:"cnae,omitempty" desc:"The main activity: 2, 4 or 7 digits."`
	Status          string `json:"status,omitempty" arg:"enum=ATIVA|BAIXADA|INAPTA|SUSPENSA|NULA"`
	Limit           int    `json:"limit,omitempty" arg:"min=1,max=100" desc:"Default 20."`
	Cursor          string `json:"cursor,omitempty" desc:"A reply's nextCursor."`
}

var spacedDigits = regexp.MustCompile(`\d(?:[^\pL\d*]{0,3}\d)+`)

// maskCPFs also masks a CPF that has lost its leading zero or its check digits, or is spaced in any way. No other number in a name has 9 to 11 digits.
func maskCPFs(name string) string {
	return spacedDigits.ReplaceAllStringFunc(brazil.MaskName(name), func(number string) string {
		switch digits := brazil.Digits(number); len(digits) {
		case 9:
			return brazil.MaskName(digits + "00")
		case 10, 11:
			return brazil.MaskName(fmt.Sprintf("%011s", digits))
		case 12, 13, 15, 16:
			// A run of this length is no CNPJ, and may be a CPF with another number beside it.
			return ""
		default:
			return number
		}
	})
}

func (r FindRequest) parse() (q registry.Query, err error) {
	invalid := func(format string, args ...any) (registry.Query, error) {
		return registry.Query{}, casefile.Errorf(casefile.InvalidInput, format, args...)
	}
	if utf8.RuneCountInString(r.Name+r.Partner+r.Municipio) > maxQueryLength {
		return q, casefile.Errorf(casefile.TooLarge, "the names to search for are over the limit of %d characters", maxQueryLength)
	}
	q = registry.Query{
		Name:      maskCPFs(r.Name),
		Partner:   maskCPFs(r.Partner),
		Document:  brazil.Document(brazil.CleanText(r.PartnerDocument)),
		Municipio: r.Municipio,
		CNAE:      brazil.Digits(r.CNAE),
		Status:    brazil.Fold(r.Status),
		Limit:     cmp.Or(r.Limit, defaultLimit),
	}
	// Six characters are a CPF's public digits, typed without their asterisks.
	if len(r.PartnerDocument) == 6 {
		q.Document = brazil.Document("***" + r.PartnerDocument + "**")
	}
	// A CNAE that was sent as a number has lost its leading zero.
	if len(q.CNAE) == 6 {
		q.CNAE = "0" + q.CNAE
	}
	if r.UF != "" {
		if q.UF, err = brazil.ParseUF(r.UF); err != nil {
			return invalid("%v", err)
		}
	}
	blank := func(typed, masked string) bool { return typed != "" && brazil.Fold(masked) == "" }
	switch {
	case blank(r.Name, q.Name), blank(r.Partner, q.Partner), blank(r.Municipio, q.Municipio):
		return invalid("a name to search for has no letters or digits, or is only a long number")
	case brazil.CNPJ(brazil.Squeeze(r.Name)).Valid():
		return invalid("that name is a CNPJ; look it up by its number, or give it as partner_document")
	case r.PartnerDocument != "" && q.Document == "":
		return invalid("partner_document must be a valid CNPJ, an 8-character root, or a CPF such as ***123456**")
	case r.CNAE != "" && !slices.Contains([]int{2, 4, 7}, len(q.CNAE)):
		return invalid("cnae must have 2, 4 or 7 digits")
	case brazil.Digits(r.Municipio) != "":
		return invalid("municipio must be the city's name, not a code")
	case r.Status != "" && !slices.Contains([]string{brazil.Ativa, brazil.Baixada, brazil.Inapta, brazil.Suspensa, brazil.Nula}, q.Status):
		return invalid("status must be ATIVA, BAIXADA, INAPTA, SUSPENSA or NULA")
	case q.Limit < 1 || q.Limit > maxLimit:
		return invalid("limit must be from 1 to %d", maxLimit)
	case q.Name+q.Partner+q.Document+q.Municipio+q.CNAE == "":
		return invalid("give at least one of name, partner, partner_document, municipio and cnae")
	}
	q.Offset, err = toolkit.Offset(r.Cursor)
	return q, err
}
