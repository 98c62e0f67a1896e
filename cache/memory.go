package cache

import (
	"container/list"
	"sync"

	gocache "github.com/patrickmn/go-cache"
)

const maxMemoryBytes = 32 << 20

// memory adds what go-cache lacks, a bound, by evicting the least recently used.
type memory struct {
	maxEntries int

	mu      sync.Mutex
	items   *gocache.Cache
	recency *list.List // of keys, the most recently used first
	bytes   int
}

type item struct {
	entry Entry
	place *list.Element
}

func newMemory(maxEntries int) *memory {
	// No janitor goroutine: expired items go when they are the least recently used.
	m := &memory{maxEntries: maxEntries, items: gocache.New(Retention, 0), recency: list.New()}
	m.items.OnEvicted(func(_ string, value any) {
		if evicted, ok := value.(item); ok {
			m.recency.Remove(evicted.place)
			m.bytes -= len(evicted.entry.Value)
		}
	})
	return m
}

func (m *memory) get(key string) (Entry, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, _ := m.items.Get(key)
	found, ok := value.(item)
	if ok {
		m.recency.MoveToFront(found.place)
	}
	return found.entry, ok
}

func (m *memory) put(key string, entry Entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.items.Delete(key)
	m.items.SetDefault(key, item{entry: entry, place: m.recency.PushFront(key)})
	m.bytes += len(entry.Value)
	for m.recency.Len() > max(m.maxEntries, 0) || m.bytes > maxMemoryBytes {
		oldest, _ := m.recency.Back().Value.(string)
		m.items.Delete(oldest)
	}
}

func (m *memory) clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.items.Flush()
	m.recency.Init()
	m.bytes = 0
}
