package store

import (
	"context"
	"time"
)

type cached struct {
	value    []byte
	storedAt time.Time
}

// LoadCached implements cache.Tier.
func (s *Store) LoadCached(ctx context.Context, key string) ([]byte, time.Time, error) {
	row, _, err := readFirst(ctx, s, func(c *cached) []any { return []any{&c.value, millis{&c.storedAt}} },
		"SELECT value, stored_at FROM cache WHERE key = $1", key)
	return row.value, row.storedAt, err
}

// SaveCached implements cache.Tier.
func (s *Store) SaveCached(ctx context.Context, key string, value []byte, storedAt time.Time) error {
	if s.Volatile() != nil {
		return nil //nolint:nilerr // A second copy in memory would add nothing to the cache's own.
	}
	return s.write(ctx, func(ctx context.Context, w *writer) error {
		err := w.exec(ctx, `INSERT INTO cache (key, stored_at, size, value) VALUES ($1, $2, $3, $4)
			ON CONFLICT (key) DO UPDATE SET stored_at = excluded.stored_at, size = excluded.size, value = excluded.value`,
			key, storedAt.UnixMilli(), len(key)+len(value), value)
		if err != nil {
			return err
		}
		return s.sweepIfDue(ctx, w, len(value))
	})
}
