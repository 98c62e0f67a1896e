package rules

import (
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
)

// onlyOfficers holds for a business whose list has people who run it and none who own it.
func onlyOfficers(company *brazil.Company) bool {
	mayOwn := func(partner brazil.Partner) bool {
		officer := ownership.HasRole(partner, "ADMINISTRADOR", "DIRETOR", "PRESIDENTE", "CONSELHEIRO", "SECRETARIO", "TESOUREIRO")
		return !officer || ownership.HasRole(partner, "SOCIO") || partner.Tipo == brazil.PessoaJuridica
	}
	business := strings.HasPrefix(company.NaturezaJuridica.Codigo, "2")
	return business && len(company.QSA) > 0 && !slices.ContainsFunc(company.QSA, mayOwn)
}

func ownerNotVisible() Rule {
	return Rule{
		ID:            "owner_not_visible",
		Title:         "Donos finais não visíveis",
		Severity:      "Note",
		When:          "The partners end abroad, in a cycle, or in a business that lists only officers",
		InnocentCause: "Corporations, multinationals",
		Needs:         []string{FactCompany, FactPartners, FactOwners},
		Apply: func(f *Facts) []Finding {
			walk := ownerWalk{owners: f.Owners, cleared: map[string]bool{}}
			end := walk.deadEnd(&f.Company, nil)
			if end == nil {
				return nil
			}
			text := "A cadeia de sócios " + end.text + ", então os donos finais não são visíveis. É normal em sociedades anônimas e multinacionais."
			return fromRecord(end.company, casefile.Note, text, end.company.CNPJ.Root())
		},
	}
}

// ownerWalk looks for the first chain of partners that does not end in a person.
type ownerWalk struct {
	owners map[string]casefile.CompanyRecord
	// cleared are the roots whose chains all end in people.
	cleared map[string]bool
}

// chainEnd is the last company of such a chain, and the words for how it ends.
type chainEnd struct {
	company *casefile.CompanyRecord
	text    string
}

// deadEnd follows a company's partners. below has the roots of the companies that led to it.
func (w ownerWalk) deadEnd(company *casefile.CompanyRecord, below []string) *chainEnd {
	if ownership.DomiciledAbroad(&company.Company) {
		return &chainEnd{company, "termina no exterior, em " + company.RazaoSocial}
	}
	if onlyOfficers(&company.Company) {
		return &chainEnd{company, "termina em " + company.RazaoSocial + ", que só informa administradores"}
	}
	path := append(slices.Clip(below), company.CNPJ.Root())
	for _, partner := range company.QSA {
		if ownership.Abroad(partner) {
			return &chainEnd{company, "termina no exterior, em " + partner.Nome}
		}
		cnpj, isCompany := partner.Company()
		if !isCompany || w.cleared[cnpj.Root()] || ownership.Treasury(partner) {
			continue
		}
		if slices.Contains(path, cnpj.Root()) {
			return &chainEnd{company, "forma um ciclo em " + partner.Nome}
		}
		if owner, known := w.owners[cnpj.Root()]; known {
			if end := w.deadEnd(&owner, path); end != nil {
				return end
			}
		}
	}
	w.cleared[company.CNPJ.Root()] = true
	return nil
}
