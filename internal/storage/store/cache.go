package store

import (
	"context"
	"encoding/json"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
)

type cacheRow struct {
	value    []byte
	storedAt time.Time
}

// LoadCached implements cache.Tier.
func (s *Store) LoadCached(ctx context.Context, key string) ([]byte, time.Time, error) {
	columns := func(c *cacheRow) []any { return []any{&c.value, millis{&c.storedAt}} }
	row, _, err := readFirst(ctx, s, columns, "SELECT value, stored_at FROM cache WHERE key = $1", key)
	return row.value, row.storedAt, err
}

// SaveCached implements cache.Tier.
func (s *Store) SaveCached(ctx context.Context, key string, value []byte, storedAt time.Time) error {
	if s.Volatile() != nil {
		return nil //nolint:nilerr // A second copy in memory would add nothing to the cache's own.
	}
	return s.saveCached(ctx, key, value, storedAt)
}

func (s *Store) saveCached(ctx context.Context, key string, value []byte, storedAt time.Time) error {
	defer s.sweepIfDue(ctx, len(value))
	return s.exec(ctx, `INSERT INTO cache (key, stored_at, size, value) VALUES ($1, $2, $3, $4)
		ON CONFLICT (key) DO UPDATE SET stored_at = excluded.stored_at, size = excluded.size, value = excluded.value`,
		key, storedAt.UnixMilli(), len(key)+len(value), value)
}

// Park keeps unfinished work in the cache's table, where it expires as a cached answer does.
func (s *Store) Park(ctx context.Context, key string, work any) error {
	body, err := json.Marshal(work)
	if err != nil {
		return err
	}
	return s.saveCached(ctx, key, packed.Pack(body), s.options.Now())
}

// Parked reads into work what Park kept under key, and reports whether it was still there.
func (s *Store) Parked(ctx context.Context, key string, work any) (bool, error) {
	columns := func(*struct{}) []any { return []any{packedJSON{work}} }
	_, found, err := readFirst(ctx, s, columns, "SELECT value FROM cache WHERE key = $1", key)
	return found, err
}
