package dossier

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// maxHoldings is how many of the partners' other companies are looked at, all partners together.
const maxHoldings = 20_000

// findSuccessors looks for debarred companies that the subject may be standing in for, and
// returns the gaps in that search. It needs the registry, since no online source lists a
// partner's companies. Having none is no gap, and NotCovered says so.
func (b *Batch) findSuccessors(ctx context.Context, r *Result) []casefile.Gap {
	ceis := b.List(catalog.CEIS)
	if ceis == nil || !ceis.Searchable() {
		return nil
	}
	summary, err := b.registrySummary()
	if casefile.CodeOf(err) == casefile.NotConfigured {
		return nil
	}
	search := successorSearch{Batch: b, facts: &r.facts, ceis: ceis, registryDate: summary.DataDate}
	partners := search.partners(r.tree)
	if err == nil {
		// The search is local and bounded, so it finishes even when the sources have used up the time.
		err = search.run(context.WithoutCancel(ctx), partners)
	}

	var outcome source.Outcome
	switch {
	case len(partners) == 0:
	case err != nil:
		outcome.AddGap(casefile.GapUnavailable, "O cadastro local ou a lista não pôde ser lido, então as outras empresas dos sócios não foram procuradas no CEIS. "+
			"Importe o cadastro de novo, com `mcp-dadosbr registry import`, ou use `mcp-dadosbr lists update`.")
	case search.pastUnknown:
		outcome.AddGap(casefile.GapUnavailable, unreadableHistory)
	case search.holdings > maxHoldings:
		outcome.AddGap(casefile.GapOverLimit, fmt.Sprintf("Os sócios têm mais de %d outras empresas, e nem todas foram procuradas no CEIS.", maxHoldings))
	case source.TooOld(summary.Origin(), r.facts.Today):
		outcome.AddGap(casefile.GapOldData, "As outras empresas dos sócios vêm do cadastro local de "+summary.DataDate.Formatted()+", que é antigo demais; importe um novo.")
	}
	r.successorsSearched = err == nil && len(outcome.Gaps) == 0 && summary.Lacking() == nil
	return gapsOf(rules.FactSuccessors, outcome)
}

const successorsTopic = "Não verificado: sucessoras de empresas sancionadas"

// successorsLimit says what the search for successors never sees, if CEIS is among the checks.
func (b *Batch) successorsLimit() string {
	if b.lists[catalog.CEIS] == nil {
		return ""
	}
	switch summary, err := b.registrySummary(); {
	case casefile.CodeOf(err) == casefile.NotConfigured:
		return successorsTopic + " (é preciso o cadastro local; veja `mcp-dadosbr registry`)"
	case summary.Lacking() != nil || b.releases().Reach() == "":
		return successorsTopic + ", em parte (só o CEIS é consultado, e o cadastro local tem falhas)"
	}
	return successorsTopic + " pelo TCU (só o CEIS é consultado), ou cujo sócio saiu da sancionada antes de " +
		b.releases().Reach().Formatted() + " (`mcp-dadosbr registry history` traz meses anteriores)"
}

type successorSearch struct {
	*Batch
	facts        *rules.Facts
	ceis         *datasets.List
	registryDate brazil.Date
	// holdings counts the companies that the partners have, and seen has the roots of the listed ones that need no second look.
	holdings    int
	seen        []string
	pastUnknown bool
}

// partners returns those who can be searched for and may have been partners on the day. The last to join
// comes first, because a sibling is reported with the partner whose arrival says the most.
func (s *successorSearch) partners(tree *ownership.Tree) []*ownership.Holder {
	partners := slices.DeleteFunc(tree.PartnersOnTheDay(), func(holder *ownership.Holder) bool { return holder.Key == "" })
	slices.SortStableFunc(partners, func(a, b *ownership.Holder) int { return cmp.Compare(b.DataEntrada, a.DataEntrada) })
	return partners
}

func (s *successorSearch) run(ctx context.Context, partners []*ownership.Holder) error {
	var listErr error
	// The list's index spares reading the record of every company that is not debarred.
	listed := func(root string) bool {
		named, err := s.ceis.MayName(ctx, root)
		listErr = cmp.Or(listErr, err)
		return named && root != s.facts.Company.CNPJ.Root() && !slices.Contains(s.seen, root)
	}
	for _, partner := range partners {
		for _, spelt := range partner.Variants() {
			stakes, err := s.Registry.Stakes(ctx, spelt, max(maxHoldings-s.holdings, 0), listed)
			if err != nil {
				return err
			}
			s.holdings += stakes.Present + stakes.Former
			s.pastUnknown = s.pastUnknown || stakes.PastUnknown
			for _, stake := range stakes.Found {
				if err := s.consider(ctx, partner, stake); err != nil {
					return err
				}
			}
		}
	}
	return listErr
}

// consider adds another company of a partner to the facts, if it is debarred and is like the subject.
func (s *successorSearch) consider(ctx context.Context, partner *ownership.Holder, stake registry.Stake) error {
	// Leaving the debarred company is the usual first step, so a stay that has ended counts too.
	begun := slices.DeleteFunc(stake.Stays, func(stay tenure.Tenure) bool { return stay.On(s.facts.Day) == tenure.Later })
	if len(begun) == 0 {
		return nil
	}
	other, stay := stake.Company, begun[len(begun)-1].Period
	// Another partner may still be there, which would say more.
	if stay.LeftBy == "" {
		s.seen = append(s.seen, other.CNPJ.Root())
	}
	sameAddress, err := s.sameOwnAddress(ctx, other.Endereco)
	if err != nil {
		return err
	}
	sibling := rules.Sibling{
		Company: other.WithoutContacts(), Partner: partner.Partner, Tie: partner.Period, Stay: stay, SameAddress: sameAddress,
		SameActivity: sameActivityClass(s.facts.Company.CNAEPrincipal.Codigo, other.CNAEPrincipal.Codigo),
	}
	place := slices.IndexFunc(s.facts.Siblings, func(known rules.Sibling) bool { return known.Company.CNPJ == other.CNPJ })
	if (!sibling.SameActivity && !sibling.SameAddress) || (place >= 0 && !sibling.Outweighs(&s.facts.Siblings[place])) {
		return nil
	}

	records, err := s.ceis.Records(ctx, other.CNPJ.Root())
	sibling.Records = rules.AllInForce(rules.Judge(catalog.Find(catalog.CEIS), records, s.facts.Day))
	if err != nil || len(sibling.Records) == 0 {
		return err
	}
	evidence := listEvidence(s.ceis, other.CNPJ)
	evidence.DataDate = string(min(s.ceis.Edition.DataDate, s.registryDate))
	evidence.Mentions = []brazil.CNPJ{other.CNPJ}
	sibling.Evidence = s.Keeper.Keep(ctx, evidence, sibling)
	if place >= 0 {
		s.facts.Siblings[place] = sibling
	} else {
		s.facts.Siblings = append(s.facts.Siblings, sibling)
	}
	return nil
}

// sameActivityClass compares the first four digits of two CNAE codes.
func sameActivityClass(a, b string) bool { return len(a) >= 4 && strings.HasPrefix(b, a[:4]) }

// sameOwnAddress holds for the subject's address, unless that is a hub such as an accountant's office.
func (s *successorSearch) sameOwnAddress(ctx context.Context, other brazil.Address) (bool, error) {
	own := s.facts.Company.Endereco
	if !match.SameAddress(own, other) {
		return false, nil
	}
	contacts := match.ContactsOf(nil, "", own)
	mostExact := contacts[len(contacts)-1]
	sharing, err := s.Registry.Sharing(ctx, mostExact, own, 0)
	return sharing.Total <= match.HubCompanies, err
}
