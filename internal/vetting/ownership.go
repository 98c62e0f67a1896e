package vetting

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

func abroad(partner brazil.Partner) bool {
	return partner.Tipo == brazil.Estrangeiro || (hasRole(partner, "EXTERIOR") && hasRole(partner, "PESSOA JURIDICA"))
}

// onlyOfficers holds for a business whose list has people who run it and none who own it.
func onlyOfficers(company brazil.Company) bool {
	mayOwn := func(p brazil.Partner) bool {
		return !hasRole(p, "ADMINISTRADOR", "DIRETOR", "PRESIDENTE", "CONSELHEIRO", "SECRETARIO", "TESOUREIRO") || hasRole(p, "SOCIO") || p.Tipo == brazil.PessoaJuridica
	}
	return strings.HasPrefix(company.NaturezaJuridica.Codigo, "2") && len(company.QSA) > 0 && !slices.ContainsFunc(company.QSA, mayOwn)
}

// ownerNotVisible reports the first chain of partners that does not end in a person.
func ownerNotVisible(f facts) []casefile.Flag {
	cleared := map[string]bool{}
	var follow func(path []casefile.CompanyRecord) (ending string, last casefile.CompanyRecord)
	follow = func(path []casefile.CompanyRecord) (string, casefile.CompanyRecord) {
		company := path[len(path)-1]
		if onlyOfficers(company.Company) {
			return "termina em " + company.RazaoSocial + ", que só informa administradores", company
		}
		for _, partner := range company.QSA {
			cnpj, isCompany := partner.Company()
			switch owner := f.owners[cnpj.Root()]; {
			case abroad(partner):
				return "termina no exterior, em " + partner.Nome, company
			case !isCompany || owner.CNPJ == "" || cleared[cnpj.Root()] || hasRole(partner, "TESOURARIA"):
			case slices.ContainsFunc(path, func(r casefile.CompanyRecord) bool { return r.CNPJ.Root() == cnpj.Root() }):
				return "forma um ciclo em " + partner.Nome, company
			default:
				if ending, last := follow(append(slices.Clip(path), owner)); ending != "" {
					return ending, last
				}
			}
		}
		cleared[company.CNPJ.Root()] = true
		return "", company
	}
	ending, last := follow([]casefile.CompanyRecord{f.company})
	if ending == "" {
		return nil
	}
	return raise("owner_not_visible", casefile.Note, last, "A cadeia de sócios %s, então os donos finais não são visíveis. É normal em sociedades anônimas e multinacionais.", ending)
}
