package links

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// mostPaired is how many companies with one thing in common are all paired. More are paired only with the first, which still joins them.
const mostPaired = 30

// Candidates returns the places of the pairs that may have a strong link or converging signs, so that thousands
// of companies need not all be compared. Of two signs, one is always an address or a representative.
func Candidates(parties []Party) [][2]int {
	sharers := map[string][]int{}
	for i := range parties {
		for _, key := range parties[i].keys() {
			sharers[key] = append(sharers[key], i)
		}
	}
	pairs := map[[2]int]bool{}
	for _, places := range sharers {
		firsts := places
		if len(places) > mostPaired {
			firsts = places[:1]
		}
		for i, a := range firsts {
			for _, b := range places[i+1:] {
				pairs[[2]int{a, b}] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(pairs), func(x, y [2]int) int { return cmp.Or(x[0]-y[0], x[1]-y[1]) })
}

// keys has each thing once through which the party could be linked. An owner's key is its root, as the party's own is.
func (p *Party) keys() []string {
	keys := slices.AppendSeq([]string{p.CNPJ.Root()}, maps.Keys(p.byKey))
	for key := range p.represented {
		keys = append(keys, "representative "+key)
	}
	for _, contact := range p.Contacts {
		if contact.Kind == match.Building {
			keys = append(keys, "building "+contact.Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Between returns the links of one pair as of day, the strongest first.
func Between(a, b *Party, day brazil.Date) []Link {
	found := between(a, b, day)
	for i := range found {
		found[i].A, found[i].B = a.CNPJ, b.CNPJ
	}
	slices.SortStableFunc(found, byRank)
	return found
}
