package store

import (
	"context"
	"encoding/json"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// UpdateBudget implements httpclient.Ledger.
func (s *Store) UpdateBudget(ctx context.Context, source string, change func(*httpclient.Budget)) error {
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		if err := w.lock(ctx, "budget", source); err != nil {
			return err
		}
		columns := func(b *httpclient.Budget) []any { return []any{plainJSON{b}} }
		budget, _, err := first(ctx, w, columns, "SELECT state FROM budgets WHERE source = $1", source)
		if err != nil {
			return err
		}
		before := budget
		change(&budget)
		if budget == before {
			return nil
		}
		state, err := json.Marshal(budget)
		if err != nil {
			return err
		}
		return w.exec(ctx, "INSERT INTO budgets VALUES ($1, $2) ON CONFLICT (source) DO UPDATE SET state = $2", source, string(state))
	})
}
