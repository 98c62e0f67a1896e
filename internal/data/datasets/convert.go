package datasets

import (
	"context"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// editions returns those of a list that are in use. A list that an older release stored as
// rows becomes an edition here, the first time that it is wanted.
func (s *ListStore) editions(ctx context.Context, u *updater) ([]store.Edition, error) {
	editions, err := s.options.Store.Editions(ctx, u.list.ID)
	if err != nil || len(editions) > 0 {
		return editions, err
	}
	u.converting.Lock()
	defer u.converting.Unlock()
	if err := s.convertRowList(ctx, u.list.ID); err != nil {
		return nil, err
	}
	return s.options.Store.Editions(ctx, u.list.ID)
}

func (s *ListStore) convertRowList(ctx context.Context, list string) error {
	old, found, err := s.options.Store.RowList(ctx, list)
	if err != nil || !found {
		return err
	}
	edition, err := s.writeDraft(ctx, list, func(d *draft) error {
		for row, err := range s.options.Store.RowListRecords(ctx, list) {
			if err == nil {
				err = d.add(ctx, row.Party, row.Record)
			}
			if err != nil {
				return err
			}
			d.edition.Matchable++
		}
		return nil
	})
	if err != nil {
		return err
	}
	edition.DataDate, edition.FetchedAt = old.DataDate, old.FetchedAt
	edition.URL, edition.SHA256, edition.Rows = old.URL, old.SHA256, old.Rows

	// The rows may have changed while they were read: another process may have converted and
	// dropped them, or a replica of the older release replaced them.
	latest, _, err := s.options.Store.RowList(ctx, list)
	if err != nil || latest != old {
		s.discard(ctx, edition)
		return err
	}
	err = s.options.Store.ChangeEditions(ctx, list, func(inUse []store.Edition) []store.Edition {
		if len(inUse) > 0 {
			return inUse
		}
		return []store.Edition{edition}
	})
	if err != nil {
		return err
	}
	return s.options.Store.DropRowList(ctx, list)
}
