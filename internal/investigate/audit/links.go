package audit

import (
	"context"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
)

// compared is the suppliers to compare, one for each root, with the first and the last day on which each signed.
type compared struct {
	parties []links.Party
	first   []brazil.Date
	last    []brazil.Date
}

// toCompare leaves out the consortia, which would join members that have nothing else in common.
func toCompare(suppliers []supplier, found []*vetted) *compared {
	c := &compared{}
	places := map[string]int{}
	for i, s := range suppliers {
		company := &found[i].Company
		if procurement.IsConsortium(company) {
			continue
		}
		place, listed := places[s.cnpj.Root()]
		if !listed {
			place = len(c.parties)
			places[s.cnpj.Root()] = place
			c.parties, c.first, c.last = append(c.parties, links.Party{}), append(c.first, s.deals[0].Day), append(c.last, "")
		}
		if c.parties[place].RazaoSocial == "" {
			c.parties[place] = links.NewParty(*company, ownership.Tree{Holders: found[i].Holders})
		}
		for _, deal := range s.deals {
			c.first[place], c.last[place] = min(c.first[place], deal.Day), max(c.last[place], deal.Day)
		}
	}
	return c
}

// linksAmong returns one link for each pair of suppliers that has an owner, a partner or converging signs in common.
func (s *Service) linksAmong(ctx context.Context, c *compared) (found []links.Link) {
	links.DropHubs(c.parties, func(contact match.Contact, holders []*links.Party) bool { return s.isHub(ctx, contact, holders) })
	for _, pair := range links.Candidates(c.parties) {
		if link, linked := c.link(pair[0], pair[1]); linked {
			found = append(found, link)
		}
	}
	return found
}

// link is strong only if it held from each one's first contract to the last that either signed.
// One that held for a part of that time is still shown, but makes no group, since not all the contracts were one owner's.
func (c *compared) link(a, b int) (link links.Link, linked bool) {
	atFirst := links.Between(&c.parties[a], &c.parties[b], max(c.first[a], c.first[b]))
	atLast := links.Between(&c.parties[a], &c.parties[b], max(c.last[a], c.last[b]))
	first, last := slices.IndexFunc(atFirst, isStrong), slices.IndexFunc(atLast, isStrong)
	converging := slices.IndexFunc(atFirst, func(link links.Link) bool { return link.Kind == links.Convergence })
	switch {
	case first >= 0 && last >= 0 && c.heldFromTheStart(a, b):
		return atFirst[first], true
	case first >= 0 && last >= 0:
		return inPart(atFirst[first], ", mas só depois dos primeiros contratos de uma delas"), true
	case first >= 0:
		return inPart(atFirst[first], ", mas já não nos últimos contratos"), true
	case last >= 0:
		return inPart(atLast[last], ", mas só depois dos primeiros contratos de ambas"), true
	case converging >= 0:
		return atFirst[converging], true
	}
	return links.Link{}, false
}

// heldFromTheStart holds if the earlier supplier had its side of a tie on its own first day. The later one may not have existed yet.
func (c *compared) heldFromTheStart(a, b int) bool {
	earlier, later := a, b
	if c.first[b] < c.first[a] {
		earlier, later = b, a
	}
	return slices.ContainsFunc(links.Between(&c.parties[earlier], c.parties[later].Undated(), c.first[earlier]), isStrong)
}

func isStrong(link links.Link) bool { return link.Strength == links.Strong }

func inPart(link links.Link, remark string) links.Link {
	link.Strength, link.Via = links.Medium, link.Via+remark
	return link
}

// isHub holds for a contact that some suppliers share with many other companies.
func (s *Service) isHub(ctx context.Context, contact match.Contact, holders []*links.Party) bool {
	switch {
	case len(holders) < 2:
		return false
	case len(holders) > match.HubCompanies:
		return true
	}
	sharing, _ := s.Registry.Sharing(ctx, contact, holders[0].Endereco, 0) // Without a registry only the suppliers are counted.
	return sharing.Total > match.HubCompanies
}
