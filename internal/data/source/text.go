package source

import (
	"net/url"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

const (
	maxTextLength       = 400
	maxCaseNumberLength = 100
	maxLinkLength       = 1000
)

// Text cleans a source's free text, and gives "" for its ways of saying that there is none.
// CPFs are masked before the text is shortened, so that no part of one shows.
func Text(raw string) string {
	clean := brazil.MaskName(brazil.CleanText(raw))
	if len(clean) <= len("Sem informação...") {
		if folded := brazil.Fold(clean); folded == "SEM INFORMACAO" || folded == "S I" {
			return ""
		}
	}
	return brazil.Shorten(clean, maxTextLength)
}

// CaseNumber is Text for a field in which eleven digits are seldom a CPF.
func CaseNumber(raw string) string {
	return brazil.Shorten(brazil.MaskCPFs(brazil.CleanText(raw)), maxCaseNumberLength)
}

// Link returns a web address, and "" for anything else.
func Link(raw string) string {
	address, err := url.Parse(raw)
	if err != nil || (address.Scheme != "https" && address.Scheme != "http") || len(raw) > maxLinkLength {
		return ""
	}
	return brazil.MaskURL(raw)
}

// CNPJ returns a whole, valid CNPJ, and "" for anything else.
func CNPJ(raw string) brazil.CNPJ {
	cnpj, _, _ := brazil.ParseCNPJ(raw)
	return cnpj
}
