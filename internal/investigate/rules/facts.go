package rules

import (
	"cmp"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// The names of the facts that a rule may need, besides the sources of the catalogue.
const (
	FactCompany     = "company"
	FactHeadOffice  = "head_office"
	FactPartners    = "partners"
	FactOwners      = "owners"
	FactSuccessors  = "successors"
	FactOpeningDate = "opening_date"
	// FactContract is a contract's value, together with a share capital to compare it with.
	FactContract = "contract_value"
)

// Facts are all that the rules know about one company. What could not be had is empty.
type Facts struct {
	// Company has at least its CNPJ.
	Company casefile.CompanyRecord
	// HeadOffice is the company itself unless that is a branch.
	HeadOffice casefile.CompanyRecord
	// Owners are the corporate partners, and theirs in turn, by root.
	Owners map[string]casefile.CompanyRecord
	// Outcomes are by the id of their source, and have been through Judge.
	Outcomes map[string]source.Outcome
	Siblings []Sibling

	// Day is the one on which sanctions and ages are judged.
	Day, Today    brazil.Date
	ContractValue brazil.Money
	// WrittenNames are those that the user's own list has for the company.
	WrittenNames []string
}

// Party returns the company as the party of a flag or a gap.
func (f *Facts) Party() casefile.Party { return companyParty(f.Company.Company) }

func companyParty(company brazil.Company) casefile.Party {
	return casefile.Party{Name: company.RazaoSocial, CNPJ: company.CNPJ}
}

// PartnerParty returns a partner as the party of a flag or a gap.
func PartnerParty(partner brazil.Partner) casefile.Party {
	if cnpj, isCompany := partner.Company(); isCompany {
		return casefile.Party{Name: partner.Nome, CNPJ: cnpj}
	}
	return casefile.Party{Name: partner.Nome, Document: partner.Documento}
}

// opened is the day on which the head office opened or, if that is unknown, the establishment.
func (f *Facts) opened() brazil.Date {
	return cmp.Or(f.HeadOffice.DataInicioAtividade, f.Company.DataInicioAtividade)
}
