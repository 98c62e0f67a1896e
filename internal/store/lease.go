package store

import (
	"context"
	"crypto/rand"
	"time"
)

const leasePoll = 25 * time.Millisecond

// Exclusively runs work while no other process or goroutine does under the same name.
// work's context ends within limit, after which the lease of a dead holder lapses.
func (s *Store) Exclusively(ctx context.Context, name string, limit time.Duration, work func(context.Context) error) error {
	holder := rand.Text()
	for {
		var taken int
		err := s.write(ctx, func(ctx context.Context, w *writer) (err error) {
			now := time.Now()
			taken, err = w.change(ctx, `INSERT INTO leases (name, holder, expires_at) VALUES ($1, $2, $3)
				ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at WHERE leases.expires_at < $4`,
				name, holder, now.Add(limit).UnixMilli(), now.UnixMilli())
			return err
		})
		if err != nil {
			return err
		}
		if taken == 1 {
			break
		}
		select {
		case <-time.After(leasePoll):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer s.exec(ctx, "DELETE FROM leases WHERE name = $1 AND holder = $2", name, holder) //nolint:errcheck // It lapses by itself.
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return work(ctx)
}
