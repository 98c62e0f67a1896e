package linkgraph

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
)

// setHubsAside takes the contacts that many companies share out of the comparison.
func (m *mapping) setHubsAside(ctx context.Context, parties []links.Party) {
	links.DropHubs(parties, func(contact match.Contact, holders []*links.Party) bool {
		hub, isHub := m.hubOf(ctx, contact, holders)
		// A domain or a building is not listed when a hub of that kind has the same companies, as it adds nothing.
		if isHub && (contact.Exact() || !m.hasHub(hub)) {
			m.Hubs = append(m.Hubs, hub)
		}
		return isHub
	})
	slices.SortStableFunc(m.Hubs, func(a, b Hub) int { return cmp.Compare(len(b.Companies), len(a.Companies)) })
}

// hubOf counts the companies that share a contact, and reports whether they make a hub worth listing.
func (m *mapping) hubOf(ctx context.Context, contact match.Contact, holders []*links.Party) (Hub, bool) {
	hub := Hub{Kind: links.KindOf(contact)}
	roots := map[string]bool{}
	personal := false
	for _, holder := range holders {
		hub.Companies = append(hub.Companies, holder.CNPJ)
		roots[holder.CNPJ.Root()] = true
		personal = personal || holder.SoleTrader()
	}
	// A contact that one company among the nodes has links nothing. It is listed only where a
	// network would have followed it, to explain why the others that share it are absent.
	wouldBeFollowed := !m.IsComparison() && m.Asked(hub.Companies[0])
	if len(roots) == 1 && !wouldBeFollowed {
		return Hub{}, false
	}
	sharing, _ := m.Registry.Sharing(ctx, contact, holders[0].Endereco, 0) // Without a registry only the nodes are counted.
	hub.Count = max(sharing.Total, len(roots))
	hub.Via = links.Describe(contact, holders[0].Company, personal)
	return hub, hub.Count > match.HubCompanies
}

func (m *mapping) hasHub(hub Hub) bool {
	return slices.ContainsFunc(m.Hubs, func(h Hub) bool { return h.Kind == hub.Kind && slices.Equal(h.Companies, hub.Companies) })
}
