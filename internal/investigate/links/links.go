// Package links finds the relations between companies, with pure functions. A link is a reason
// to ask questions and proves nothing. Only certain and strong links form groups.
package links

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/unionfind"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// Kinds of Link.
const (
	SameEntity           = "same_entity"
	Ownership            = "ownership"
	CommonPerson         = "common_person"
	CommonRepresentative = "common_representative"
	Address              = "address"
	Phone                = "phone"
	Email                = "email"
	Convergence          = "convergence"
)

// Strengths of a Link.
const (
	Certain = "certain"
	Strong  = "strong"
	Medium  = "medium"
	Weak    = "weak"
)

// MaxOwnerSteps is how far up ownership is followed.
const MaxOwnerSteps = 3

// Link is one relation between two companies. Via says, in Portuguese, what they share.
type Link struct {
	A        brazil.CNPJ `json:"a"`
	B        brazil.CNPJ `json:"b"`
	Kind     string      `json:"kind"`
	Strength string      `json:"strength"`
	Via      string      `json:"via"`
	// Through is the owner that both have, when neither owns the other.
	Through brazil.CNPJ `json:"through,omitempty"`
	// Indirect marks a person who is behind one of the two only through its owners.
	Indirect bool `json:"indirect,omitempty"`
}

// Party is a company to compare. Without a record it has only its CNPJ.
type Party struct {
	brazil.Company
	// Owners are the companies above it, by root.
	Owners map[string]Owner
	// Contacts are those to compare. The caller leaves out the hubs, which would link everyone.
	Contacts []match.Contact
}

// Among returns the links between all pairs as of day, the strongest first.
func Among(parties []Party, day brazil.Date) []Link {
	all := []Link{}
	for i, a := range parties {
		for _, b := range parties[i+1:] {
			for _, link := range between(a, b, day) {
				link.A, link.B = a.CNPJ, b.CNPJ
				all = append(all, link)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Link) int { return cmp.Compare(a.rank(), b.rank()) })
	return all
}

// rank is 0 for the strongest links.
func (l Link) rank() int { return slices.Index([]string{Certain, Strong, Medium, Weak}, l.Strength) }

func between(a, b Party, day brazil.Date) []Link {
	if a.CNPJ.Root() == b.CNPJ.Root() {
		return []Link{{Kind: SameEntity, Strength: Certain, Via: "raiz " + a.CNPJ.Formatted()[:10]}}
	}
	signs := slices.Concat(commonRepresentative(a, b), sharedContacts(a, b))
	control := slices.Concat(ownershipLinks(a, b, day), commonPerson(a, b, day))
	if len(control) == 0 {
		control = personAbove(a, b)
	}
	return slices.Concat(control, signs, convergence(signs))
}

// commonPerson is strong unless everyone that a and b share entered one of them after day.
func commonPerson(a, b Party, day brazil.Date) []Link {
	inB := map[string]brazil.Partner{}
	for _, person := range b.People() {
		inB[brazil.PersonKey(person.Documento, person.Nome)] = person
	}
	var byThen, later []string
	for _, person := range a.People() {
		key := brazil.PersonKey(person.Documento, person.Nome)
		other, shared := inB[key]
		if key == "" || !shared {
			continue
		}
		name := withDocument(person.Nome, person.Documento)
		entered := max(person.DataEntrada, other.DataEntrada)
		switch {
		case entered > day:
			later = append(later, name+", que só entrou em "+entered.Formatted()+", depois da data de referência")
		case person.DataEntrada == "" || other.DataEntrada == "":
			byThen = append(byThen, name+", sem data de entrada conhecida")
		default:
			byThen = append(byThen, name)
		}
	}
	switch {
	case len(byThen) > 0:
		return []Link{{Kind: CommonPerson, Strength: Strong, Via: listed(byThen)}}
	case len(later) > 0:
		return []Link{{Kind: CommonPerson, Strength: Medium, Via: listed(later)}}
	}
	return nil
}

func commonRepresentative(a, b Party) []Link {
	for _, partner := range a.QSA {
		key := representativeKey(partner)
		sameRepresentative := func(other brazil.Partner) bool { return representativeKey(other) == key }
		if key != "" && slices.ContainsFunc(b.QSA, sameRepresentative) {
			via := withDocument(partner.Representante.Nome, partner.Representante.Documento)
			return []Link{{Kind: CommonRepresentative, Strength: Medium, Via: via}}
		}
	}
	return nil
}

func representativeKey(partner brazil.Partner) string {
	return brazil.PersonKey(partner.Representante.Documento, partner.Representante.Nome)
}

var signNames = map[string]string{CommonRepresentative: "representante", Address: "endereço", Phone: "contato", Email: "contato"}

// convergence links two companies that share two or more signs. Phone and e-mail count as one
// sign, because an accountant lends both.
func convergence(signs []Link) []Link {
	var names []string
	for _, sign := range signs {
		name := signNames[sign.Kind]
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) < 2 {
		return nil
	}
	return []Link{{Kind: Convergence, Strength: Medium, Via: strings.Join(names, " + ")}}
}

// Groups returns the sets of two or more companies that certain and strong links join. Both the
// groups and their members keep the order of companies.
func Groups(companies []brazil.CNPJ, all []Link) [][]brazil.CNPJ {
	var sets unionfind.Sets[brazil.CNPJ]
	for _, link := range all {
		if link.Strength == Certain || link.Strength == Strong {
			sets.Join(link.A, link.B)
		}
	}
	groups := [][]brazil.CNPJ{}
	positions := map[brazil.CNPJ]int{}
	for _, cnpj := range companies {
		leader := sets.Leader(cnpj)
		if _, started := positions[leader]; !started {
			positions[leader] = len(groups)
			groups = append(groups, nil)
		}
		i := positions[leader]
		groups[i] = append(groups[i], cnpj)
	}
	return slices.DeleteFunc(groups, func(group []brazil.CNPJ) bool { return len(group) < 2 })
}
