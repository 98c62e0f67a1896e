package thinking

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

func TestHowAThoughtFitsASession(t *testing.T) {
	// The main line has come to 5, and a branch from 2 has come to 3.
	w := newWindow(0)
	for number := 1; number <= 5; number++ {
		w.add(casefile.Thought{ThoughtNumber: number, NextThoughtNeeded: true})
	}
	w.add(casefile.Thought{ThoughtNumber: 3, BranchFromThought: 2, BranchID: "legal", NextThoughtNeeded: true})
	for name, test := range map[string]struct {
		thought casefile.Thought
		want    fit
	}{
		"the main line goes on":             {casefile.Thought{ThoughtNumber: 6}, fitsNumber},
		"the latest goes on":                {casefile.Thought{ThoughtNumber: 4}, fitsNumber},
		"a number is skipped":               {casefile.Thought{ThoughtNumber: 7}, fitsNot},
		"a number is repeated":              {casefile.Thought{ThoughtNumber: 2}, fitsNot},
		"a revision keeps its number":       {casefile.Thought{ThoughtNumber: 2, RevisesThought: 2}, fitsNumber},
		"a revision reuses a number":        {casefile.Thought{ThoughtNumber: 3, RevisesThought: 2}, fitsNumber},
		"a revision has an odd number":      {casefile.Thought{ThoughtNumber: 9, RevisesThought: 2}, fitsReference},
		"a revision of what is not there":   {casefile.Thought{ThoughtNumber: 6, RevisesThought: 8}, fitsNot},
		"a branch counts on from its start": {casefile.Thought{ThoughtNumber: 2, BranchFromThought: 1, BranchID: "new"}, fitsNumber},
		"a known branch has an odd number":  {casefile.Thought{ThoughtNumber: 9, BranchID: "legal"}, fitsReference},
		"an unknown branch has one":         {casefile.Thought{ThoughtNumber: 9, BranchID: "other"}, fitsNot},
	} {
		if got := w.fit(test.thought); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
	w.add(casefile.Thought{ThoughtNumber: 6})
	if w.fit(casefile.Thought{ThoughtNumber: 7}) != fitsNot {
		t.Error("a thought fits a session that was concluded")
	}
}
