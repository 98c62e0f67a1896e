package links

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

// TraderName returns the name of a sole trader whose record has no CPF digits, without the
// numbers and suffixes that a legal name adds to it. For any other company it is empty.
func TraderName(company brazil.Company) string {
	if _, identified := company.Owner(); identified || !company.SoleTrader() {
		return ""
	}
	words := slices.DeleteFunc(strings.Fields(brazil.Fold(company.RazaoSocial)), func(word string) bool {
		return brazil.Digits(word) != "" || word == "ME" || word == "MEI" || word == "EPP"
	})
	if len(words) < 2 {
		return ""
	}
	return strings.Join(words, " ")
}

func sameTown(a, b brazil.Company) bool {
	town := brazil.Squeeze(a.Endereco.Municipio)
	return town != "" && town == brazil.Squeeze(b.Endereco.Municipio) && a.Endereco.UF == b.Endereco.UF
}

// namesake links a sole trader to a company of the same town that has a partner of exactly that
// name. It is weak whatever the dates, because there are no digits to compare.
func namesake(trader, other *Party, day brazil.Date) []Link {
	name := TraderName(trader.Company)
	partner := other.byName[brazil.Squeeze(name)]
	if name == "" || partner == nil || !sameTown(trader.Company, other.Company) {
		return nil
	}
	link := dated(Namesake, partner.Period, day)
	link.Strength, link.Certainty = Weak, casefile.Probable
	link.Via = partner.Nome + ": nome de um empresário individual e de um sócio da outra, na mesma cidade, sem dígitos do CPF para comparar" +
		texts.Prefixed("; ", remarkOn(partner.Period, partner.Others, day))
	return []Link{link}
}
