package registry

import (
	"context"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// Related holds the establishments that have something in common, up to a limit.
type Related struct {
	Companies []brazil.Company
	// Total also counts those beyond the limit.
	Total int
}

// relatedQuery asks for the establishments that have all of some terms.
type relatedQuery struct {
	terms []term
	limit int
	// wanted, if set, picks the roots to return. Total counts the others too.
	wanted func(root string) bool
	// confirm checks a record, since the index holds only hashes.
	confirm func(brazil.Company) bool
}

func (e *edition) related(ctx context.Context, q relatedQuery) (Related, error) {
	found, err := e.matching(ctx, q.terms...)
	found = slices.CompactFunc(found, func(a, b posting) bool { return a.doc() == b.doc() })
	related := Related{Total: len(found)}
	for _, p := range found[:min(len(found), q.limit)] {
		root, place, err := e.wantedEstablishment(ctx, p.doc(), q.wanted)
		if err != nil {
			return Related{}, err
		}
		if len(root.establishments) == 0 {
			continue
		}
		company := root.record(root.establishments[place], e.codes)
		if q.confirm(company) {
			related.Companies = append(related.Companies, company)
		} else {
			related.Total--
		}
	}
	return related, err
}

// wantedEstablishment is establishment, but empty for a root that is not wanted.
func (e *edition) wantedEstablishment(ctx context.Context, doc int64, wanted func(root string) bool) (entity, int, error) {
	if wanted == nil {
		return e.establishment(ctx, doc)
	}
	if root, known := e.roots.get(doc); known && !wanted(root) {
		return entity{}, 0, nil
	}
	found, place, err := e.establishment(ctx, doc)
	if err != nil || !wanted(found.establishments[place][:rootLength]) {
		return entity{}, 0, err
	}
	return found, place, nil
}

// holdings returns the head offices of the companies that have a partner, who must have a key.
func (e *edition) holdings(ctx context.Context, partner brazil.Partner, limit int, wanted func(root string) bool) (Related, error) {
	terms := []term{termOf(partnerID, documentKey(partner.Documento))}
	if _, isCompany := partner.Company(); !isCompany {
		_, words := wordsOf(partner.Nome)
		terms = append(terms, termOf(partnerName, words[0]))
	}
	hasPartner := func(company brazil.Company) bool {
		return slices.ContainsFunc(company.People(), func(other brazil.Partner) bool { return other.Key() == partner.Key() })
	}
	return e.related(ctx, relatedQuery{terms: terms, limit: limit, wanted: wanted, confirm: hasPartner})
}

// Sharing returns an active establishment of each company that has this contact. If that is a
// building or an address, it must be one of the contacts of address.
func (r *Registry) Sharing(ctx context.Context, contact match.Contact, address brazil.Address, limit int) (Related, error) {
	hasContact := func(company brazil.Company) bool {
		return slices.Contains(match.ContactsOf(company.Telefones, company.Email, company.Endereco), contact)
	}
	return use(ctx, r, func(e *edition) (Related, error) {
		indexed := contact
		if e.summary.Format == 1 {
			indexed = match.AsInFormat1(contact, address)
		}
		return e.related(ctx, relatedQuery{terms: []term{contactTerm(indexed)}, limit: limit, confirm: hasContact})
	})
}

// Establishments returns a root's establishments, the head office first.
func (r *Registry) Establishments(ctx context.Context, root string, limit int) (Related, error) {
	return use(ctx, r, func(e *edition) (Related, error) {
		found, err := e.entity(ctx, root)
		related := Related{Total: len(found.establishments)}
		for i := range min(related.Total, limit) {
			row := found.establishments[(found.headOffice()+i)%related.Total]
			related.Companies = append(related.Companies, found.record(row, e.codes))
		}
		return related, err
	})
}

// HeadOffice returns the head office of presumed's company, which is not always establishment 0001.
// It returns presumed when the registry is absent, unreadable or lacks the company.
func (r *Registry) HeadOffice(ctx context.Context, presumed brazil.CNPJ) brazil.CNPJ {
	found, _ := use(ctx, r, func(e *edition) (entity, error) { return e.entity(ctx, presumed.Root()) })
	if len(found.establishments) == 0 {
		return presumed
	}
	return cnpjOf(found.establishments[found.headOffice()])
}
