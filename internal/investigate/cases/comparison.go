package cases

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// Comparison is what a case's comparisons add up to.
type Comparison struct {
	// Graph is the latest of those that cover the most bidders, without the links that have ended since. It is nil if there is none.
	Graph      *linkgraph.Graph
	ComparedAt time.Time
	// Links has each link that any comparison found for a company that it was asked about, whether or not it still holds.
	Links []Link
	// Groups are joined by the links that still hold.
	Groups [][]brazil.CNPJ
	// names has the name of every company that was compared.
	names map[brazil.CNPJ]string
}

// Link is a link as it was found.
type Link struct {
	links.Link
	Span
	// Date is the day that it was judged on, and Evidence the id of the latest comparison that had it.
	Date     brazil.Date
	Evidence string

	question brazil.Date
	// inNetwork is set if it was found in the network of one company, where links are drawn differently.
	inNetwork bool
}

// compared is one comparison that a case owns.
type compared struct {
	*linkgraph.Graph
	at       time.Time
	question brazil.Date
}

func askedIn(graph *linkgraph.Graph) (asked []brazil.CNPJ) {
	for _, node := range graph.Nodes {
		if node.Depth == 0 {
			asked = append(asked, node.CNPJ)
		}
	}
	return asked
}

func (o *opening) readComparisons(ctx context.Context, exhibits []store.Exhibit) error {
	var all []compared
	day := o.WorkingTerms().Date
	for _, exhibit := range exhibits {
		if exhibit.Kind != casefile.KindLinks || (!exhibit.Owned && o.claims.timingOf(exhibit) == apart) {
			continue
		}
		kept, err := o.answer(ctx, exhibit.ID)
		if err != nil {
			return err
		}
		if kept.graph == nil {
			continue
		}
		// A comparison with companies that this session never named may be another tender's.
		ownCompanies := !slices.ContainsFunc(askedIn(kept.graph), func(cnpj brazil.CNPJ) bool { return !o.involves(cnpj) })
		matches := ownCompanies && isFor(day, kept.graph.Date, kept.madeAt)
		if o.claims.takeJudged(exhibit, casefile.Terms{Date: otherDay(kept.graph.Date, kept.madeAt)}, matches) {
			o.exhibits = append(o.exhibits, exhibit)
			all = append(all, compared{Graph: kept.graph, at: exhibit.StoredAt, question: questionOf(day, kept.graph.Date, kept.madeAt)})
		}
	}
	if len(all) > 0 {
		o.Comparison = sumUp(all, CNPJsOf(o.Bidders()), day)
	}
	return nil
}

func (c *Case) involves(cnpj brazil.CNPJ) bool {
	return slices.ContainsFunc(c.Subjects, func(s Subject) bool { return s.Company.CNPJ == cnpj }) ||
		slices.ContainsFunc(c.PublicBodies, func(body casefile.Party) bool { return body.CNPJ == cnpj })
}

// sumUp takes at least one comparison, the oldest first.
func sumUp(all []compared, bidders []brazil.CNPJ, day brazil.Date) Comparison {
	c := Comparison{names: map[brazil.CNPJ]string{}}
	main := all[0]
	for i, next := range all {
		c.follow(next, all[:i])
		if next.worth(bidders, day) >= main.worth(bidders, day) {
			main = next
		}
	}

	var holding []links.Link
	for i := range c.Links {
		link := &c.Links[i]
		switch {
		case !link.Ended() && link.question == main.question:
			holding = append(holding, link.Link)
		case !link.Ended():
		case slices.ContainsFunc(c.Links, func(other Link) bool {
			return !other.Ended() && other.question == link.question && sameKind(other.Link, link.Link)
		}):
			link.Change = casefile.ChangeReplaced
		default:
			link.Change = casefile.ChangeEnded
		}
	}
	shown := *main.Graph
	shown.Links = slices.DeleteFunc(slices.Clone(shown.Links), func(link links.Link) bool {
		i := c.indexOf(link, main)
		return i >= 0 && c.Links[i].Ended()
	})
	var nodes []brazil.CNPJ
	for _, node := range shown.Nodes {
		nodes = append(nodes, node.CNPJ)
	}
	shown.Groups = links.Groups(nodes, shown.Links)
	c.Graph, c.ComparedAt, c.Groups = &shown, main.at, links.Groups(bidders, holding)
	return c
}

// worth ranks comparisons: one for the case's day comes first, and then the one with more of its bidders.
func (g compared) worth(bidders []brazil.CNPJ, day brazil.Date) (worth int) {
	for _, cnpj := range bidders {
		if g.Asked(cnpj) {
			worth++
		}
	}
	if g.Date == day {
		worth += len(bidders)
	}
	return worth
}

// follow takes in the links of the next comparison, and ends those that it looked for and did not find.
func (c *Comparison) follow(next compared, earlier []compared) {
	for _, node := range next.Nodes {
		if node.RazaoSocial != "" {
			c.names[node.CNPJ] = node.RazaoSocial
		}
	}
	for _, link := range next.Links {
		if !next.Asked(link.A) && !next.Asked(link.B) {
			continue
		}
		found := Link{Link: link, Span: Span{FoundAt: next.at}, Date: next.Date, Evidence: next.Evidence, question: next.question, inNetwork: !next.IsComparison()}
		if i := c.indexOf(link, next); i >= 0 {
			found.FoundAt, found.Change = c.Links[i].FoundAt, c.Links[i].Change
			c.Links[i] = found
			continue
		}
		if slices.ContainsFunc(earlier, func(g compared) bool { return g.wouldShow(found) }) {
			found.Change = casefile.ChangeNew
		}
		c.Links = append(c.Links, found)
	}
	for i := range c.Links {
		if link := &c.Links[i]; link.Evidence != next.Evidence && !link.Ended() && next.wouldShow(*link) {
			link.EndedAt = next.at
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

// Uncompared returns the bidders that the comparison lacks, or all of them if it is for another day than the case's.
func (c *Case) Uncompared() (missing []brazil.CNPJ) {
	for _, cnpj := range CNPJsOf(c.Bidders()) {
		if c.Graph == nil || !c.Graph.Asked(cnpj) || (c.Terms.Date != "" && c.Graph.Date != c.Terms.Date) {
			missing = append(missing, cnpj)
		}
	}
	return missing
}

// OtherLinks returns the links that the session found and that Graph does not show, most often because they no longer hold.
func (c *Case) OtherLinks() (others []Link) {
	for _, link := range c.Links {
		if link.Ended() || !slices.ContainsFunc(c.Graph.Links, func(shown links.Link) bool { return sameLink(shown, link.Link) }) {
			others = append(others, link)
		}
	}
	return others
}

// SpanOf returns the life of one of Graph's links.
func (c *Case) SpanOf(shown links.Link) Span {
	for _, link := range c.Links {
		if !link.Ended() && sameLink(shown, link.Link) {
			return link.Span
		}
	}
	return Span{}
}

// NameOf returns a company's name, or its CNPJ if the case has no record of it.
func (c *Case) NameOf(cnpj brazil.CNPJ) string {
	for _, s := range c.Subjects {
		if s.Company.CNPJ == cnpj && s.Company.RazaoSocial != "" {
			return s.Company.RazaoSocial
		}
	}
	if name := c.names[cnpj]; name != "" {
		return name
	}
	return cnpj.Formatted()
}
