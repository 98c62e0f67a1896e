package thinking

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const (
	defaultMaxHistory = 1000
	maxThoughtBytes   = 64 << 10
	maxBranchIDLength = 200
)

// admit applies the rules that every thought obeys, whichever way it came in.
func admit(t *casefile.Thought) error {
	switch {
	case strings.TrimSpace(t.Thought) == "":
		return casefile.Errorf(casefile.InvalidInput, "the thought is empty")
	case t.ThoughtNumber < 1 || t.TotalThoughts < 1:
		return casefile.Errorf(casefile.InvalidInput, "the thought's number and the total must be at least 1")
	case t.RevisesThought < 0 || t.BranchFromThought < 0:
		return casefile.Errorf(casefile.InvalidInput, "a thought that is revised or branched from has a number of at least 1")
	case len(t.Thought) > maxThoughtBytes:
		return casefile.Errorf(casefile.TooLarge, "the thought has %d bytes, over the limit of 64 KiB; split it into several", len(t.Thought))
	case utf8.RuneCountInString(t.BranchID) > maxBranchIDLength:
		return casefile.Errorf(casefile.TooLarge, "the branch id is over the limit of %d characters", maxBranchIDLength)
	}
	if t.TotalThoughts = max(t.TotalThoughts, t.ThoughtNumber); len(t.Evidence) == 0 && reflect.ValueOf(&t.Details).Elem().IsZero() {
		return nil
	}
	rest := *t
	rest.Thought = ""
	body, err := rest.Body()
	if err != nil {
		return casefile.Errorf(casefile.InvalidInput, "the thought cannot be written as JSON: %v", err)
	}
	if len(body) > maxThoughtBytes {
		return casefile.Errorf(casefile.TooLarge, "the thought's other fields have %d bytes, over the limit of 64 KiB", len(body))
	}
	return nil
}

// window follows the latest thoughts without holding their text.
type window struct {
	limit int
	// held has each thought's branch, or "" for the main line.
	held          []string
	branchSizes   map[string]int
	branches      []string
	highestNumber int
	// lastNumbers has the number of the latest thought of each branch that is held, and under "" that of the main line.
	lastNumbers map[string]int
	// lastNumber is that of the latest thought of all, and concluded is set if that was a final one.
	lastNumber int
	concluded  bool
	// firstNumber is that of the first thought, which is over 1 if the reasoning began somewhere else.
	firstNumber int
}

func newWindow(limit int) window {
	if limit < 1 {
		limit = defaultMaxHistory
	}
	return window{limit: limit, branchSizes: map[string]int{}, lastNumbers: map[string]int{}}
}

func (w *window) add(t casefile.Thought) {
	w.highestNumber = max(w.highestNumber, t.ThoughtNumber)
	branch := t.Branch()
	w.firstNumber = cmp.Or(w.firstNumber, t.ThoughtNumber)
	w.lastNumber, w.concluded = t.ThoughtNumber, !t.NextThoughtNeeded
	w.lastNumbers[branch] = t.ThoughtNumber
	w.held = append(w.held, branch)
	if w.branchSizes[branch]++; branch != "" && w.branchSizes[branch] == 1 {
		w.branches = append(w.branches, branch)
	}
	if len(w.held) <= w.limit {
		return
	}
	oldest := w.held[0]
	w.held = w.held[1:]
	if w.branchSizes[oldest]--; w.branchSizes[oldest] == 0 {
		delete(w.branchSizes, oldest)
		delete(w.lastNumbers, oldest)
		w.branches = slices.DeleteFunc(w.branches, func(id string) bool { return id == oldest })
	}
}

func (w *window) progress(t casefile.Thought) Progress {
	return Progress{
		ThoughtNumber: t.ThoughtNumber, TotalThoughts: t.TotalThoughts, NextThoughtNeeded: t.NextThoughtNeeded,
		Branches: append([]string{}, w.branches...), ThoughtHistoryLength: len(w.held),
	}
}

// doubts names the references of a new thought that lead nowhere. It is kept all the same.
func (w *window) doubts(t casefile.Thought) []string {
	var doubts []string
	if t.IsRevision && t.RevisesThought == 0 {
		doubts = append(doubts, "This revision does not say which thought it revises.")
	}
	if (t.BranchFromThought > 0) != (t.BranchID != "") && (t.BranchID == "" || w.branchSizes[t.BranchID] == 0) {
		doubts = append(doubts, "No branch was recorded: that takes both the thought it starts from and an id.")
	}
	if number := max(t.RevisesThought, t.BranchFromThought); number > w.highestNumber {
		doubts = append(doubts, fmt.Sprintf("This session has no thought %d to revise or branch from.", number))
	}
	return doubts
}
