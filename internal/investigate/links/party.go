package links

import (
	"cmp"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
)

// MaxOwnerSteps is how far up ownership is followed.
const MaxOwnerSteps = 3

// Levels is the height of a party's tree, since the people of the highest owners stand one level further up.
const Levels = MaxOwnerSteps + 1

// Party is a company to compare, indexed once so that each pair costs little. Without a record it has only its CNPJ.
type Party struct {
	brazil.Company
	// Contacts are those to compare. The caller takes out the hubs, which would link everyone.
	Contacts []match.Contact

	// above has each company and person above it once, the nearest first, and byKey has them under every spelling.
	above []*ownership.Holder
	byKey map[string]*ownership.Holder
	// byName has the people who are its own partners.
	byName map[string]*ownership.Holder
	// representatives are those of its partners, in order, and represented has their keys.
	representatives []brazil.Representative
	represented     map[string]bool
}

// NewParty takes the company's tree, climbed to Levels for the day of the comparison.
func NewParty(company brazil.Company, tree ownership.Tree) Party {
	p := Party{
		Company:     company,
		Contacts:    match.ContactsOf(company.Telefones, company.Email, company.Endereco),
		byKey:       make(map[string]*ownership.Holder, len(tree.Holders)),
		byName:      map[string]*ownership.Holder{},
		represented: map[string]bool{},
	}
	for i := range tree.Holders {
		holder := &tree.Holders[i]
		if holder.Level() == 1 && !ownership.Organisation(holder.Partner) {
			p.byName[brazil.Squeeze(holder.Nome)] = holder
		}
		if holder.Key == "" || holder.Repeated || (holder.CNPJ != "" && holder.Level() > MaxOwnerSteps) {
			continue
		}
		p.above = append(p.above, holder)
		for _, spelling := range holder.Spellings {
			p.byKey[spelling.Key] = cmp.Or(p.byKey[spelling.Key], holder)
		}
	}
	for _, partner := range company.QSA {
		if key := representativeKey(partner.Representante); key != "" && !p.represented[key] {
			p.represented[key] = true
			p.representatives = append(p.representatives, partner.Representante)
		}
	}
	return p
}

// Undated returns the party as if all who ever stood above it had always done so.
func (p *Party) Undated() *Party {
	var tree ownership.Tree
	for _, holder := range p.above {
		always := *holder
		always.Chain, always.OtherChains = tenure.Period{}, nil
		tree.Holders = append(tree.Holders, always)
	}
	return new(NewParty(p.Company, tree))
}

func representativeKey(representative brazil.Representative) string {
	return brazil.PersonKey(representative.Documento, representative.Nome)
}

// find returns the way from p up to another party's holder, or nil.
func (p *Party) find(holder *ownership.Holder) *ownership.Holder {
	for _, spelling := range holder.Spellings {
		if own := p.byKey[spelling.Key]; own != nil {
			return own
		}
	}
	return nil
}

func (p *Party) name() string { return cmp.Or(p.RazaoSocial, p.CNPJ.Formatted()) }
