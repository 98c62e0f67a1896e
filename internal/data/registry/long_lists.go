package registry

import (
	"bytes"
	"sync"
)

const (
	// A list of this many bytes belongs to a term that many searches share, such as a first name.
	longListBytes = 512
	// longListsBudget is how much of such lists is kept. Past it, keeping starts anew.
	longListsBudget = 16 << 20
)

// longLists keeps the long lists of postings that were read lately. A screening searches for
// each partner by first name, and so asks for the same few lists thousands of times.
type longLists struct {
	mu    sync.Mutex
	lists map[term][]byte
	bytes int
}

func (l *longLists) get(t term) []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lists[t]
}

func (l *longLists) keep(t term, list []byte) {
	if len(list) < longListBytes || len(list) > longListsBudget {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lists == nil || l.bytes+len(list) > longListsBudget {
		l.lists, l.bytes = map[term][]byte{}, 0
	}
	// The copy lets go of the rest of the list's block.
	l.lists[t] = bytes.Clone(list)
	l.bytes += len(list)
}
