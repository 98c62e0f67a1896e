package dossier

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// Branch is one line of a drawn tree of owners.
type Branch struct {
	casefile.Owner
	// Flag is the most serious one about this owner, and is nil if there is none.
	Flag *casefile.Flag
	// Open is set for a company whose own owners could not all be vetted.
	Open bool
}

// When words the owner's stay, and says so if it does not cover the dossier's date for certain.
func (b Branch) When() string {
	return texts.Join(" ", ownership.PeriodOf(b.Owner).Describe(), tenure.Standing(b.Standing).Note())
}

// Outline returns at most that many of a dossier's owners, each company followed by its own.
func Outline(dossier casefile.Dossier, most int) (branches []Branch) {
	// A company that stands in the tree twice has its partners under the place from which it was followed.
	type place struct {
		company brazil.CNPJ
		level   int
	}
	partnersOf := map[place][]casefile.Owner{}
	for _, owner := range FlaggedFirst(dossier, most) {
		at := place{owner.Of, owner.Level}
		partnersOf[at] = append(partnersOf[at], owner)
	}
	var draw func(of brazil.CNPJ, level int)
	draw = func(of brazil.CNPJ, level int) {
		partners := partnersOf[place{of, level}]
		delete(partnersOf, place{of, level})
		for _, owner := range partners {
			open := slices.ContainsFunc(dossier.Gaps, func(gap casefile.Gap) bool { return gap.Check == rules.FactOwners && gap.Party == owner.Party })
			branches = append(branches, Branch{Owner: owner, Flag: worstFlagOf(dossier, owner.Party), Open: open})
			draw(owner.CNPJ, level+1)
		}
	}
	draw(dossier.Company.CNPJ, 1)
	return branches
}

func worstFlagOf(dossier casefile.Dossier, party casefile.Party) *casefile.Flag {
	key := party.Key()
	for i, flag := range dossier.Flags {
		if flag.Party == party || (key != "" && flag.Party.Key() == key) {
			return &dossier.Flags[i]
		}
	}
	return nil
}
