package registry

import (
	"strings"
	"sync"
)

const rootSlots = 1 << 18

// knownRoots remembers the root of each establishment in the blocks read lately, so that a
// search among few roots need not read them again. Its 4 MiB are allocated by the first get,
// and until then it learns nothing.
type knownRoots struct {
	mu    sync.Mutex
	slots []rootSlot
}

type rootSlot struct {
	doc  int64
	root [rootLength]byte
}

func (k *knownRoots) get(doc int64) (root string, known bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.slots == nil {
		k.slots = make([]rootSlot, rootSlots)
	}
	slot := k.slots[doc%rootSlots]
	return string(slot.root[:]), slot.doc == doc && slot.root[0] != 0
}

// learn remembers the roots of a block whose first establishment is doc.
func (k *knownRoots) learn(doc int64, block string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.slots == nil {
		return
	}
	for row := range strings.Lines(block) {
		if len(row) > rootLength && row[rootLength] == establishmentRow {
			k.slots[doc%rootSlots] = rootSlot{doc, [rootLength]byte([]byte(row[:rootLength]))}
			doc++
		}
	}
}
