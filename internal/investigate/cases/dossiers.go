package cases

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// DossiersSince returns the calling user's dossiers of a company since a time, the oldest first.
// OwnedElsewhere is set for those that any session owns.
func (r *Reader) DossiersSince(ctx context.Context, cnpj brazil.CNPJ, since time.Time) ([]store.Exhibit, error) {
	return r.store.Exhibits(ctx, caller.From(ctx).Owner, store.Custody{}, []brazil.CNPJ{cnpj}, []string{casefile.KindDossier}, since)
}

// KeptDossier returns the dossier that has an id, completed by those of the day before it on the same terms,
// as after a retry of one check. It is nil if the id is not a dossier's.
func (r *Reader) KeptDossier(ctx context.Context, id string) (*casefile.Dossier, error) {
	wanted, err := r.answer(ctx, id)
	if err != nil || wanted.filed == nil {
		return nil, err
	}
	all, err := r.DossiersSince(ctx, wanted.filed.Company.CNPJ, time.Time{})
	last := slices.IndexFunc(all, func(exhibit store.Exhibit) bool { return exhibit.ID == id })
	if err != nil || last < 0 {
		return nil, err
	}
	past := newHistory(days{present: wanted.filed.Date})
	for _, exhibit := range all[:last+1] {
		if all[last].StoredAt.Sub(exhibit.StoredAt) > CurrentFor {
			continue
		}
		kept, err := r.answer(ctx, exhibit.ID)
		if err != nil {
			return nil, err
		}
		if kept.filed != nil && kept.filed.Date == wanted.filed.Date && termsOf(kept.filed.Dossier) == termsOf(wanted.filed.Dossier) {
			past.add(*kept.filed, exhibit.StoredAt)
		}
	}
	var subject Subject
	past.sumUp(&subject)
	return subject.Dossier, nil
}
