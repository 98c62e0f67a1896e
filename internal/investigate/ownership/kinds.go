package ownership

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// HasRole holds for a partner whose role has any of these words, as brazil.Fold spells them.
func HasRole(partner brazil.Partner, words ...string) bool {
	role := brazil.Fold(partner.Qualificacao)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(role, word) })
}

// Abroad holds for a partner that is a foreign person or company, whom Brazilian records do not describe.
func Abroad(partner brazil.Partner) bool {
	if partner.Tipo == brazil.PessoaFisica {
		return false
	}
	return partner.Tipo == brazil.Estrangeiro || (HasRole(partner, "EXTERIOR") && HasRole(partner, "PESSOA JURIDICA"))
}

// DomiciledAbroad holds for an organisation that has a CNPJ only to hold property in Brazil, or is a foreign one's branch.
func DomiciledAbroad(company *brazil.Company) bool {
	return slices.Contains([]string{"2178", "2216", "3204", "3212"}, company.NaturezaJuridica.Codigo)
}

// Treasury holds for the entry that stands for shares which a company holds in itself.
func Treasury(partner brazil.Partner) bool { return HasRole(partner, "TESOURARIA") }

// Organisation holds for a partner that is known not to be a person, with or without a CNPJ.
func Organisation(partner brazil.Partner) bool {
	if _, isCompany := partner.Company(); isCompany || partner.Tipo == brazil.PessoaJuridica {
		return true
	}
	return partner.Tipo != brazil.PessoaFisica && HasRole(partner, "PESSOA JURIDICA")
}

func kindOf(holder *Holder) string {
	switch {
	case Abroad(holder.Partner):
		return casefile.OwnerForeign
	case Organisation(holder.Partner):
		return casefile.OwnerCompany
	}
	return casefile.OwnerPerson
}
