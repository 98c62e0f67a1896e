// Package recent is a map that cannot grow without bound: past its limit it forgets
// the entry that was set longest ago.
package recent

import (
	"container/list"
	"iter"
)

// Map holds the entries that were set last. It is not safe for concurrent use.
type Map[K comparable, V any] struct {
	limit   int
	entries map[K]*list.Element
	order   list.List
}

type entry[K comparable, V any] struct {
	key   K
	value V
}

// New returns an empty Map of at most limit entries.
func New[K comparable, V any](limit int) *Map[K, V] {
	return &Map[K, V]{limit: limit, entries: map[K]*list.Element{}}
}

// Get returns the value of key, if it is there.
func (m *Map[K, V]) Get(key K) (value V, ok bool) {
	if element := m.entries[key]; element != nil {
		return entryOf[K, V](element).value, true
	}
	return value, false
}

// Set makes key the newest entry.
func (m *Map[K, V]) Set(key K, value V) {
	m.Delete(key)
	m.entries[key] = m.order.PushBack(entry[K, V]{key, value})
	if len(m.entries) > m.limit {
		m.Delete(entryOf[K, V](m.order.Front()).key)
	}
}

// Delete forgets key.
func (m *Map[K, V]) Delete(key K) {
	if element := m.entries[key]; element != nil {
		m.order.Remove(element)
		delete(m.entries, key)
	}
}

// Len returns the number of entries.
func (m *Map[K, V]) Len() int { return len(m.entries) }

// All yields the entries, oldest first.
func (m *Map[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for element := m.order.Front(); element != nil; element = element.Next() {
			e := entryOf[K, V](element)
			if !yield(e.key, e.value) {
				return
			}
		}
	}
}

func entryOf[K comparable, V any](element *list.Element) entry[K, V] {
	e, _ := element.Value.(entry[K, V])
	return e
}
