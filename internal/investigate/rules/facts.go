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
	FactContract    = "contract_value"
	FactCapital     = "capital"
	FactBuyer       = "buyer"
)

// Facts are all that the rules know about one company. What could not be had is empty.
type Facts struct {
	// Company has at least its CNPJ.
	Company casefile.CompanyRecord
	// HeadOffice is the company itself unless that is a branch.
	HeadOffice casefile.CompanyRecord
	// Partners are the company's own who may have been there on Day, each with the earliest entry date known.
	// AllPartnersKnown is set when the history reaches that day, so that nobody who has left can be missing.
	Partners         []brazil.Partner
	AllPartnersKnown bool
	// Owners are the corporate partners, and theirs in turn, by root.
	Owners map[string]casefile.CompanyRecord
	// Outcomes are by the id of their source, and have been through Judge.
	Outcomes map[string]*source.Outcome
	Siblings []Sibling

	// Day is the one on which sanctions and ages are judged.
	Day, Today    brazil.Date
	ContractValue brazil.Money
	// Buyer is nil unless a public body was named.
	Buyer *Buyer
	// Person is set, in place of all the records above, when a person is looked up alone.
	Person casefile.Party
	// WrittenNames are those that the user's own list has for the company.
	WrittenNames []string
}

// Party returns the company, or the person, as the party of a flag or a gap.
func (f *Facts) Party() casefile.Party {
	return cmp.Or(f.Person, casefile.Party{Name: f.Company.RazaoSocial, CNPJ: f.Company.CNPJ})
}

// noOutcome is that of a source that was not asked. Nothing writes to it.
var noOutcome source.Outcome

func (f *Facts) outcome(check string) *source.Outcome { return cmp.Or(f.Outcomes[check], &noOutcome) }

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
