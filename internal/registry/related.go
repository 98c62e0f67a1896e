package registry

import (
	"context"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
)

// Related is the first of the establishments that have something in common.
type Related struct {
	Companies []brazil.Company
	// Total counts them all.
	Total int
}

// related reads only the companies whose root is wanted, or all if that is nil. Total counts the others too.
func (r *Registry) related(ctx context.Context, terms []term, limit int, wanted func(root string) bool, confirm func(brazil.Company) bool) (Related, error) {
	return use(ctx, r, func(e *edition) (Related, error) {
		found, err := e.matching(ctx, terms...)
		found = slices.CompactFunc(found, func(a, b posting) bool { return a.doc() == b.doc() })
		related := Related{Total: len(found)}
		for _, p := range found[:min(len(found), limit)] {
			root, place, err := e.wantedEstablishment(ctx, p.doc(), wanted)
			if err != nil {
				return Related{}, err
			}
			if len(root.establishments) == 0 {
				continue
			}
			if company := root.record(root.establishments[place], e.codes); confirm(company) {
				related.Companies = append(related.Companies, company)
			} else {
				related.Total--
			}
		}
		return related, err
	})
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

// Holdings returns the head offices of the companies that have this partner: the same root,
// or the same name and CPF digits. A partner without a document has none.
func (r *Registry) Holdings(ctx context.Context, partner brazil.Partner, limit int) (Related, error) {
	return r.HoldingsAmong(ctx, partner, limit, nil)
}

// HoldingsAmong is Holdings for a caller that wants few roots, and much faster.
func (r *Registry) HoldingsAmong(ctx context.Context, partner brazil.Partner, limit int, wanted func(root string) bool) (Related, error) {
	if partner.Key() == "" {
		return Related{}, nil
	}
	terms := []term{termOf(partnerID, documentKey(partner.Documento))}
	if _, isCompany := partner.Company(); !isCompany {
		_, words := wordsOf(partner.Nome)
		terms = append(terms, termOf(partnerName, words[0]))
	}
	return r.related(ctx, terms, limit, wanted, func(company brazil.Company) bool {
		return slices.ContainsFunc(company.People(), func(other brazil.Partner) bool { return other.Key() == partner.Key() })
	})
}

// Sharing returns an active establishment of each company that has this contact.
func (r *Registry) Sharing(ctx context.Context, contact match.Contact, limit int) (Related, error) {
	return r.related(ctx, []term{contactTerm(contact)}, limit, nil, func(company brazil.Company) bool {
		return slices.Contains(match.ContactsOf(company.Telefones, company.Email, company.Endereco), contact)
	})
}

// Establishments returns those of a root, the head office first.
func (r *Registry) Establishments(ctx context.Context, root string, limit int) (Related, error) {
	return use(ctx, r, func(e *edition) (Related, error) {
		found, err := e.entity(ctx, root)
		related := Related{Total: len(found.establishments)}
		for i := range min(related.Total, limit) {
			related.Companies = append(related.Companies, found.record(found.establishments[(found.headOffice()+i)%related.Total], e.codes))
		}
		return related, err
	})
}

// HeadOffice returns that of the company whose head office is presumed, and the presumed one
// where the registry cannot tell. It is only usually establishment 0001.
func (r *Registry) HeadOffice(ctx context.Context, presumed brazil.CNPJ) brazil.CNPJ {
	found, _ := use(ctx, r, func(e *edition) (entity, error) { return e.entity(ctx, presumed.Root()) }) // A failure finds nothing.
	if len(found.establishments) == 0 {
		return presumed
	}
	return cnpjOf(found.establishments[found.headOffice()])
}
