package cases

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

// Link is a link as it was found.
type Link struct {
	links.Link
	Span
	// Evidence is the id of the latest comparison that had it, and foundIn has those of all.
	Evidence string
	foundIn  []string

	question brazil.Date
	// inNetwork is set if it was found in the network of one company, where links are drawn differently.
	inNetwork bool
}

// IsWithin reports whether both of the link's companies are among some.
func (l Link) IsWithin(companies []brazil.CNPJ) bool {
	return slices.Contains(companies, l.A) && slices.Contains(companies, l.B)
}

// follow takes in the links of the next comparison, and ends those that it looked for and did not find.
func (c *Comparison) follow(next compared, earlier []compared) {
	for _, node := range next.Nodes {
		if node.RazaoSocial != "" {
			c.names[node.CNPJ] = node.RazaoSocial
		}
	}
	for _, link := range next.Links {
		// A link that had ended before the comparison's day shows only that it no longer holds.
		if link.Standing == tenure.Ended || (!next.Asked(link.A) && !next.Asked(link.B)) {
			continue
		}
		found := Link{
			Link: link, Span: Span{FoundAt: next.at, SeenAt: next.at, Date: next.Date},
			Evidence: next.Evidence, foundIn: []string{next.Evidence}, question: next.question, inNetwork: !next.IsComparison(),
		}
		if i := c.indexOf(link, next); i >= 0 {
			found.FoundAt, found.Change = c.Links[i].FoundAt, c.Links[i].Change
			found.foundIn = append(found.foundIn, c.Links[i].foundIn...)
			c.Links[i] = found
			continue
		}
		if slices.ContainsFunc(earlier, func(g compared) bool { return g.wouldShow(found) && !g.redates(found) }) {
			found.Change = casefile.ChangeNew
		}
		c.Links = append(c.Links, found)
	}
	for i := range c.Links {
		if link := &c.Links[i]; link.Evidence != next.Evidence && !link.Ended() && next.wouldShow(*link) {
			link.EndedAt = next.at
			link.OnOtherTerms = next.redates(*link)
		}
	}
}

func (c *Comparison) indexOf(link links.Link, in compared) int {
	return slices.IndexFunc(c.Links, func(known Link) bool {
		return known.question == in.question && sameLink(known.Link, link)
	})
}

func sameLink(a, b links.Link) bool {
	return a.Via == b.Via && a.Strength == b.Strength && sameKind(a, b)
}

// sameKind reports whether two links are of one kind and join the same two companies.
func sameKind(a, b links.Link) bool {
	return a.Kind == b.Kind && ((a.A == b.A && a.B == b.B) || (a.A == b.B && a.B == b.A))
}

// redates reports whether the comparison and a link are for two dates that the case has had.
func (g compared) redates(link Link) bool { return g.question != "" && g.Date != link.Date }

// fieldsBehind names, for the kinds of link that rest on contacts, the fields that they need. All others need the partners.
var fieldsBehind = map[string][]string{
	links.Address: {"endereco"}, links.Phone: {"telefones"}, links.Email: {"email"}, links.Convergence: {"endereco", "telefones", "email", "qsa"},
}

// wouldShow reports whether the comparison had all that it takes to find a link, so that its absence there means something.
func (g compared) wouldShow(link Link) bool {
	asked := g.Asked(link.A) && g.Asked(link.B)
	if !g.IsComparison() {
		asked = link.inNetwork && (g.Asked(link.A) || g.Asked(link.B))
	}
	if !asked || g.question != link.question {
		return false
	}
	needs, ok := fieldsBehind[link.Kind]
	if !ok {
		needs = []string{"qsa", "ownership"}
	}
	needs = slices.Concat(needs, []string{"record", "downward", "registry"})
	return !slices.ContainsFunc(g.NotCompared, func(gap linkgraph.Gap) bool {
		return slices.Contains(needs, gap.Field) && (slices.Contains(gap.CNPJs, link.A) || slices.Contains(gap.CNPJs, link.B))
	})
}
