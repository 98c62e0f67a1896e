package recent

// Clear removes every entry.
func (m *Map[K, V]) Clear() { *m = *New[K, V](m.limit) }
