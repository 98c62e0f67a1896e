// Package links finds the relations between companies, with pure functions. A link is a reason
// to ask questions and proves nothing. Only certain and strong links form groups.
package links

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/unionfind"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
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
	Namesake             = "namesake"
)

// Strengths of a Link.
const (
	Certain = "certain"
	Strong  = "strong"
	Medium  = "medium"
	Weak    = "weak"
)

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
	// Certainty is probable when the link rests on a person's name, on a guess at a street, or on a day between two releases.
	Certainty string `json:"certainty,omitempty"`
	// Path has the CNPJs from A to B, when there are holdings in between.
	Path []brazil.CNPJ `json:"path,omitempty"`
	// Period is the time in which a link of partners held, and Standing is that of the comparison's day.
	tenure.Period
	Standing tenure.Standing `json:"standing,omitempty"`
}

// Among returns the links between all pairs as of day, the strongest first.
func Among(parties []Party, day brazil.Date) []Link {
	all := []Link{}
	for i := range parties {
		for j := i + 1; j < len(parties); j++ {
			all = append(all, Between(&parties[i], &parties[j], day)...)
		}
	}
	slices.SortStableFunc(all, byRank)
	return all
}

func byRank(a, b Link) int { return cmp.Compare(a.rank(), b.rank()) }

// rank is 0 for the strongest links.
func (l Link) rank() int { return slices.Index([]string{Certain, Strong, Medium, Weak}, l.Strength) }

func between(a, b *Party, day brazil.Date) []Link {
	if a.CNPJ.Root() == b.CNPJ.Root() {
		return []Link{{Kind: SameEntity, Strength: Certain, Certainty: casefile.Certain, Via: "raiz " + a.CNPJ.Formatted()[:10]}}
	}
	signs := slices.Concat(commonRepresentative(a, b), sharedContacts(a, b))
	return slices.Concat(control(a, b, day), signs, convergence(signs), namesake(a, b, day), namesake(b, a, day))
}

func commonRepresentative(a, b *Party) []Link {
	for _, representative := range a.representatives {
		if b.represented[representativeKey(representative)] {
			via := withDocument(representative.Nome, representative.Documento)
			return []Link{{Kind: CommonRepresentative, Strength: Medium, Certainty: casefile.Probable, Via: via}}
		}
	}
	return nil
}

var signNames = map[string]string{CommonRepresentative: "representante", Address: "endereço", Phone: "contato", Email: "contato"}

// convergence links two companies that share two or more signs. Phone and e-mail count as one
// sign, because an accountant lends both.
func convergence(signs []Link) []Link {
	var names []string
	certainty := casefile.Certain
	for _, sign := range signs {
		if sign.Certainty == casefile.Probable {
			certainty = casefile.Probable
		}
		name := signNames[sign.Kind]
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) < 2 {
		return nil
	}
	return []Link{{Kind: Convergence, Strength: Medium, Certainty: certainty, Via: strings.Join(names, " + ")}}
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
