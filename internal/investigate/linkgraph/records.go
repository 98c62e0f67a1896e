package linkgraph

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
)

const (
	lookupsAtOnce = 6
	maxLookups    = 250
)

// lookUp fetches the records that are not yet known, and returns the first failure.
func (m *mapping) lookUp(ctx context.Context, cnpjs []brazil.CNPJ) error {
	var wanted []brazil.CNPJ
	for _, cnpj := range cnpjs {
		_, known := m.records[cnpj]
		hasRoom := len(m.records)+len(wanted) < maxLookups
		if !known && hasRoom && !slices.Contains(wanted, cnpj) {
			wanted = append(wanted, cnpj)
		}
	}
	found := make([]casefile.CompanyRecord, len(wanted))
	var lookups errgroup.Group
	lookups.SetLimit(lookupsAtOnce)
	for i, cnpj := range wanted {
		lookups.Go(func() (err error) {
			found[i], err = flight.Guard(func() (casefile.CompanyRecord, error) { return m.Lookup(ctx, string(cnpj)) })
			return err
		})
	}
	err := lookups.Wait()
	for i, cnpj := range wanted {
		m.remember(cnpj, found[i])
	}
	return err
}

func (m *mapping) remember(cnpj brazil.CNPJ, record casefile.CompanyRecord) {
	m.records[cnpj] = record
	if partnersUnknown(m.byRoot[cnpj.Root()].Company) && record.CNPJ != "" {
		m.byRoot[cnpj.Root()] = record
		delete(m.stays, cnpj.Root())
	}
}

// partnersUnknown holds when the record is silent on who is behind the company.
func partnersUnknown(company brazil.Company) bool {
	return company.LacksPartners() || (len(company.QSA) == 0 && company.RazaoSocial == "")
}

// staysIn returns every known stay of a partner in the company with that root.
func (m *mapping) staysIn(ctx context.Context, root string) []tenure.Tenure {
	stays, known := m.stays[root]
	if known {
		return stays
	}
	// The history is local, so it is read even when the lookups have used up the time.
	stays, err := m.Registry.Tenures(context.WithoutCancel(ctx), m.byRoot[root])
	m.pastUnknown = m.pastUnknown || err != nil
	m.stays[root] = stays
	return stays
}

// partnersOf returns each present or former partner of a company, with the stay nearest to the graph's date.
func (m *mapping) partnersOf(ctx context.Context, root string) []tenure.Tenure {
	return tenure.On(m.staysIn(ctx, root), m.Date)
}

// matters holds for a partner who is one now, or may have been on the graph's date.
func (m *mapping) matters(stay tenure.Tenure) bool {
	return stay.Listed || stay.On(m.Date).MayHaveHeld()
}

// fetchOwners looks up the owners of all the nodes together, as the partners of one company, so that each level is one round of lookups.
func (m *mapping) fetchOwners(ctx context.Context) {
	var together []tenure.Tenure
	for _, node := range m.Nodes {
		for _, partner := range m.partnersOf(ctx, node.CNPJ.Root()) {
			if _, isCompany := partner.Company(); isCompany {
				together = append(together, partner)
			}
		}
	}
	m.climb(ctx, "", together)
}

func (m *mapping) climb(ctx context.Context, company brazil.CNPJ, partners []tenure.Tenure) ownership.Tree {
	limits := ownership.Limits{Levels: links.Levels, Companies: maxLookups, Day: m.Date}
	return ownership.Climb(company, partners, limits, func(owners []ownership.Holder) []ownership.Fetched {
		var wanted []brazil.CNPJ
		for i := range owners {
			if partnersUnknown(m.byRoot[owners[i].Key].Company) {
				wanted = append(wanted, m.Registry.HeadOffice(ctx, owners[i].CNPJ))
			}
		}
		_ = m.lookUp(ctx, wanted) // noteUnknownOwners turns each failure into a gap.
		fetched := make([]ownership.Fetched, len(owners))
		for i := range owners {
			root := owners[i].Key
			fetched[i] = ownership.Fetched{Record: m.byRoot[root], Partners: m.partnersOf(ctx, root)}
		}
		return fetched
	})
}

func (m *mapping) noteUnknownOwners(cnpj brazil.CNPJ, tree ownership.Tree) {
	for i := range tree.Holders {
		owner := &tree.Holders[i]
		followed := owner.CNPJ != "" && owner.Level() <= links.MaxOwnerSteps && !ownership.Abroad(owner.Partner)
		if followed && owner.Standing != tenure.Ended && partnersUnknown(m.byRoot[owner.Key].Company) {
			m.gap("ownership", "Não se sabe quem são os sócios de alguma sócia pessoa jurídica, e a cadeia acima dela não foi comparada.", cnpj)
			return
		}
	}
}
