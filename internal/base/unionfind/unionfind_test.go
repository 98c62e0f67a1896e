package unionfind_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/unionfind"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// The model gives each member a label, and relabels a whole set on each join.
func TestSetsAgreeWithRelabelling(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		var sets unionfind.Sets[int]
		labels := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
		member := rapid.IntRange(0, len(labels)-1)
		for range rapid.IntRange(0, 15).Draw(t, "joins") {
			a, b := member.Draw(t, "a"), member.Draw(t, "b")
			sets.Join(a, b)
			kept, replaced := labels[a], labels[b]
			for i, label := range labels {
				if label == replaced {
					labels[i] = kept
				}
			}
		}
		for a := range labels {
			size := 0
			for b := range labels {
				together := labels[a] == labels[b]
				if together != (sets.Leader(a) == sets.Leader(b)) {
					t.Fatalf("%d and %d: want together to be %t", a, b, together)
				}
				if together {
					size++
				}
			}
			if sets.Alone(a) != (size == 1) {
				t.Fatalf("Alone(%d) is %t in a set of %d", a, sets.Alone(a), size)
			}
		}
	})
}
