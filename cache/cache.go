// Package cache keeps answers in a bounded memory tier over an optional lasting
// tier. Identical calls in flight share one fetch, failures are never stored, and an
// expired copy stands in when a fetch fails.
package cache

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
)

// Retention is how long an expired copy is kept to stand in during outages.
const Retention = 30 * 24 * time.Hour

// Tier is lasting storage for values, which it receives compressed with zstd.
type Tier interface {
	// LoadCached returns a nil value when there is no such key.
	LoadCached(ctx context.Context, key string) (value []byte, storedAt time.Time, err error)
	SaveCached(ctx context.Context, key string, value []byte, storedAt time.Time) error
}

// Options configures a Cache. The zero value keeps 1,000 entries in memory.
type Options struct {
	// MaxEntries bounds the memory tier, which also never passes 32 MiB of values.
	MaxEntries int
	Lasting    Tier
	// BeforeUse, when set, is called before the memory tier is read. It is the place to call Forget from.
	BeforeUse func(context.Context)
	// Observe, when set, is told of each "hit" and "miss", and of each "stale" copy that stands in after a miss.
	Observe func(result string)
	Logger  *slog.Logger
	Now     func() time.Time
}

// Entry is a cached value. Callers must not change Value.
type Entry struct {
	Value    []byte
	StoredAt time.Time
	// Failure is set when the entry has expired and stands in for a fetch that failed.
	Failure error
}

// Cache is safe for concurrent use.
type Cache struct {
	options Options
	memory  *memory
	flights flight.Group[Entry]
}

// New returns an empty Cache.
func New(options Options) *Cache {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Observe == nil {
		options.Observe = func(string) {}
	}
	if options.BeforeUse == nil {
		options.BeforeUse = func(context.Context) {}
	}
	return &Cache{options: options, memory: newMemory(cmp.Or(options.MaxEntries, 1000))}
}

// Fetch returns the value stored under key if it is younger than ttl, and otherwise
// calls load and stores its result. The context of load ends once every caller that
// shares it has given up.
func (c *Cache) Fetch(ctx context.Context, key string, ttl time.Duration, load func(context.Context) ([]byte, error)) (Entry, error) {
	c.options.BeforeUse(ctx)
	if entry, ok := c.memory.get(key); ok && c.youngerThan(entry, ttl) {
		c.options.Observe("hit")
		return entry, nil
	}
	return c.flights.Do(ctx, key, func(ctx context.Context) (Entry, error) {
		known, ok := c.newest(ctx, key)
		if ok && c.youngerThan(known, ttl) {
			c.options.Observe("hit")
			c.memory.put(key, known)
			return known, nil
		}
		c.options.Observe("miss")
		value, err := load(ctx)
		if err != nil {
			if !ok || !c.youngerThan(known, Retention) {
				return Entry{}, err
			}
			c.options.Observe("stale")
			known.Failure = err
			return known, nil
		}
		entry := Entry{Value: value, StoredAt: c.options.Now().Truncate(time.Millisecond)}
		c.save(ctx, key, entry)
		return entry, nil
	})
}

// Peek returns the value stored under key, fresh or expired, and loads nothing.
func (c *Cache) Peek(ctx context.Context, key string) (Entry, bool) {
	c.options.BeforeUse(ctx)
	entry, ok := c.newest(ctx, key)
	return entry, ok && c.youngerThan(entry, Retention)
}

// Forget empties the memory tier, for when the lasting one has been erased.
func (c *Cache) Forget() { c.memory.clear() }

// youngerThan distrusts an entry from the future, which a wrong clock leaves behind.
func (c *Cache) youngerThan(entry Entry, limit time.Duration) bool {
	age := c.options.Now().Sub(entry.StoredAt)
	return limit > 0 && age < limit && age > -time.Minute
}

// newest looks in both tiers, since another process may have refreshed the lasting one.
func (c *Cache) newest(ctx context.Context, key string) (Entry, bool) {
	entry, ok := c.memory.get(key)
	if c.options.Lasting == nil {
		return entry, ok
	}
	value, storedAt, err := c.options.Lasting.LoadCached(ctx, key)
	if err == nil && value != nil && storedAt.After(entry.StoredAt) {
		if value, err = packed.Unpack(value); err == nil {
			return Entry{Value: value, StoredAt: storedAt}, true
		}
	}
	if err != nil && ctx.Err() == nil {
		c.options.Logger.WarnContext(ctx, "the lasting cache could not be read", "error", err)
	}
	return entry, ok
}

func (c *Cache) save(ctx context.Context, key string, entry Entry) {
	c.memory.put(key, entry)
	if c.options.Lasting == nil {
		return
	}
	if err := c.options.Lasting.SaveCached(context.WithoutCancel(ctx), key, packed.Pack(entry.Value), entry.StoredAt); err != nil {
		c.options.Logger.WarnContext(ctx, "the lasting cache could not be written", "error", err)
	}
}
