package links

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
)

// Owner is a corporate partner, or a partner's partner.
type Owner struct {
	CNPJ brazil.CNPJ
	Name string
	// Through are the names of the companies in between.
	Through []string
	// Since is the latest entry date on the way up, from which the whole chain has held.
	Since brazil.Date
	// People are the owner's own partners and officers.
	People []brazil.Partner
}

// OwnersOf returns, by root, the companies at most steps above company. known returns the record
// of a root, or an empty one: an owner without a record is listed, but nothing above it is.
func OwnersOf(company brazil.Company, known func(root string) brazil.Company, steps int) map[string]Owner {
	// The people of the highest owners are one level further up.
	tree := ownership.Climb(company, ownership.Limits{Levels: steps + 1, Companies: math.MaxInt}, func(companies []ownership.Holder) []ownership.Fetched {
		fetched := make([]ownership.Fetched, len(companies))
		for i, holder := range companies {
			fetched[i].Record.Company = known(holder.Key)
		}
		return fetched
	})
	owners := map[string]Owner{}
	for _, holder := range tree.Holders {
		if holder.CNPJ != "" && !holder.Repeated && holder.Level() <= steps {
			owners[holder.Key] = Owner{
				CNPJ: holder.CNPJ, Name: holder.Nome, Through: holder.Through, Since: holder.Since, People: tree.Records[holder.Key].QSA,
			}
		}
	}
	return owners
}

// link returns a strong link, or a medium one when the ownership began after day.
func (o Owner) link(via string, day brazil.Date) Link {
	if len(o.Through) > 0 {
		via += ", por meio de " + strings.Join(o.Through, " e ")
	}
	if o.Since > day {
		via += ", mas só desde " + o.Since.Formatted() + ", depois da data de referência"
		return Link{Kind: Ownership, Strength: Medium, Via: via}
	}
	return Link{Kind: Ownership, Strength: Strong, Via: via}
}

// ownershipLinks links a and b when one owns the other or, failing that, through their nearest common owner.
func ownershipLinks(a, b Party, day brazil.Date) []Link {
	for _, pair := range [][2]Party{{a, b}, {b, a}} {
		below, above := pair[0], pair[1]
		if owner, ok := below.Owners[above.CNPJ.Root()]; ok {
			via := owner.Name + " é sócia de " + cmp.Or(below.RazaoSocial, below.CNPJ.Formatted())
			return []Link{owner.link(via, day)}
		}
	}
	var common []Owner
	for root, owner := range a.Owners {
		if other, ok := b.Owners[root]; ok {
			owner.Through = slices.Concat(owner.Through, other.Through)
			owner.Since = max(owner.Since, other.Since)
			common = append(common, owner)
		}
	}
	if len(common) == 0 {
		return nil
	}
	nearest := slices.MinFunc(common, func(x, y Owner) int {
		return cmp.Or(cmp.Compare(len(x.Through), len(y.Through)), cmp.Compare(x.CNPJ, y.CNPJ))
	})
	link := nearest.link("ambas têm acima de si "+withDocument(nearest.Name, nearest.CNPJ.Formatted()), day)
	link.Through = nearest.CNPJ
	return []Link{link}
}

// personAbove finds the people who are behind both companies through their owners. The link is
// only medium, because the register lists a holding's hired officers along with its partners.
func personAbove(a, b Party) []Link {
	inB := b.peopleAbove()
	var names []string
	for key, person := range a.peopleAbove() {
		if _, shared := inB[key]; shared && key != "" {
			names = append(names, withDocument(person.Nome, person.Documento))
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	via := listed(names) + ", por meio de sócias pessoas jurídicas"
	return []Link{{Kind: CommonPerson, Strength: Medium, Via: via, Indirect: true}}
}

func (p Party) peopleAbove() map[string]brazil.Partner {
	all := p.People()
	for _, owner := range p.Owners {
		all = slices.Concat(all, owner.People)
	}
	people := map[string]brazil.Partner{}
	for _, person := range all {
		people[brazil.PersonKey(person.Documento, person.Nome)] = person
	}
	return people
}
