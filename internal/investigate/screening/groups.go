package screening

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/unionfind"
)

// group joins the suppliers that share a partner, or of which one is another's partner.
// Branches of one company are no group by themselves.
func (r *Report) group(results map[brazil.CNPJ]*result) {
	roots, sharedKeys := r.joinRoots(results)
	numbers, grouped := map[string]int{}, map[brazil.CNPJ]bool{}
	for i := range r.Rows {
		row := &r.Rows[i]
		root := row.CNPJ.Root()
		if roots.Alone(root) {
			continue
		}
		leader := roots.Leader(root)
		if numbers[leader] == 0 {
			r.Groups = append(r.Groups, nil)
			numbers[leader] = len(r.Groups)
		}
		row.Group = numbers[leader]
		if !grouped[row.CNPJ] {
			grouped[row.CNPJ] = true
			r.Groups[row.Group-1] = append(r.Groups[row.Group-1], row.CNPJ)
		}
		row.shared = sharedNames(results[row.CNPJ].Partners, sharedKeys, sharedKeys[root])
	}
}

// joinRoots returns the sets of CNPJ roots that partners join, and the keys of those partners.
func (r *Report) joinRoots(results map[brazil.CNPJ]*result) (roots unionfind.Sets[string], sharedKeys map[string]bool) {
	// firstHolders maps a partner's key to the first root seen with that partner. A corporate partner's
	// key is its root, so each supplier starts as its own holder, which joins it to those it is a partner of.
	firstHolders := map[string]string{}
	for _, row := range r.Rows {
		firstHolders[row.CNPJ.Root()] = row.CNPJ.Root()
	}
	sharedKeys = map[string]bool{}
	for _, row := range r.Rows {
		if row.CNPJ == "" {
			continue
		}
		root := row.CNPJ.Root()
		for _, partner := range results[row.CNPJ].Partners {
			key := partner[0]
			switch holder := firstHolders[key]; {
			case holder == "":
				firstHolders[key] = root
			case holder != root:
				sharedKeys[key] = true
				roots.Join(holder, root)
			}
		}
	}
	return roots, sharedKeys
}

func sharedNames(partners [][2]string, shared map[string]bool, isPartner bool) string {
	var names []string
	for _, partner := range partners {
		if shared[partner[0]] && !slices.Contains(names, partner[1]) {
			names = append(names, partner[1])
		}
	}
	if isPartner {
		names = append(names, "é sócia de outra empresa da lista")
	}
	return texts.Join("; ", names...)
}

// Shared names the partners that put the row in its group.
func (r *Row) Shared() string { return r.shared }
