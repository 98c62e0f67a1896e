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
	Graph *linkgraph.Graph
	// GraphAt is when Graph was made. ComparedAt is the same, unless a link holds that no later comparison could confirm.
	GraphAt, ComparedAt time.Time
	// Links has each link that any comparison found for a company that it was asked about, whether or not it still holds.
	Links []Link
	// Groups are joined by the links that still hold.
	Groups [][]brazil.CNPJ
	// names has the name of every company that was compared.
	names map[brazil.CNPJ]string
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
	caseDays := days{present: day, former: o.inquiry.FormerTerms}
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
		owned, err := o.takeJudged(ctx, exhibit, casefile.Terms{Date: otherDay(kept.graph.Date, kept.madeAt)}, matches)
		if err != nil {
			return err
		}
		if owned {
			o.exhibits = append(o.exhibits, exhibit)
			all = append(all, compared{Graph: kept.graph, at: exhibit.StoredAt, question: caseDays.questionOf(kept.graph.Date, kept.madeAt, exhibit.StoredAt)})
		}
	}
	if len(all) > 0 {
		o.Comparison = o.sumUp(all, day)
	}
	return nil
}

func (c *Case) involves(cnpj brazil.CNPJ) bool {
	return slices.ContainsFunc(c.Subjects, func(s Subject) bool { return s.Company.CNPJ == cnpj }) ||
		slices.ContainsFunc(c.PublicBodies, func(body casefile.Party) bool { return body.CNPJ == cnpj })
}

// sumUp takes at least one comparison, the oldest first.
func (o *opening) sumUp(all []compared, day brazil.Date) Comparison {
	bidders := CNPJsOf(o.Bidders())
	c := Comparison{names: map[brazil.CNPJ]string{}}
	main := all[0]
	for i, next := range all {
		c.follow(next, all[:i])
		if next.worth(bidders, day) >= main.worth(bidders, day) {
			main = next
		}
	}

	c.GraphAt, c.ComparedAt = main.at, main.at
	var holding []links.Link
	for i := range c.Links {
		link := &c.Links[i]
		switch {
		case !link.Ended() && link.question == main.question:
			holding = append(holding, link.Link)
			if link.SeenAt.Before(c.ComparedAt) && main.Asked(link.A) && main.Asked(link.B) {
				c.ComparedAt = link.SeenAt
			}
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
	// Whoever was compared on purpose can be in a group, bidder or not.
	members := slices.DeleteFunc(CNPJsOf(o.Subjects), func(cnpj brazil.CNPJ) bool { return !slices.Contains(bidders, cnpj) && !main.Asked(cnpj) })
	c.Graph, c.Groups = &shown, links.Groups(members, holding)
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
