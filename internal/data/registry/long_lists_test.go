package registry

import (
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestOnlyLongListsAreKeptAndOnlyWithinTheBudget(t *testing.T) {
	var kept longLists
	sizes := func() []int { return []int{len(kept.get(1)), len(kept.get(2)), len(kept.get(3))} }
	kept.keep(1, make([]byte, longListBytes-1))
	kept.keep(2, make([]byte, longListBytes))
	WantEqual(t, sizes(), []int{0, longListBytes, 0})
	kept.keep(3, make([]byte, longListsBudget))
	WantEqual(t, sizes(), []int{0, 0, longListsBudget})
}
