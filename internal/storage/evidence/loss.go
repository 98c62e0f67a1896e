package evidence

import (
	"context"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Forget drops the memory of which evidence is saved, for when the database has lost some.
func (s *Store) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.saved.Clear()
}

// Checked is a Store that never gives out the id of evidence which was saved and has since been erased.
// The database must call Forget on a loss.
type Checked struct{ *Store }

// Keep implements casefile.Keeper.
func (c Checked) Keep(ctx context.Context, e casefile.Evidence, answer any) string {
	c.store.NoticeLoss(ctx)
	return c.Store.Keep(ctx, e, answer)
}
