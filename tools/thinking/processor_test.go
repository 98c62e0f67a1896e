package thinking_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/thinking"
)

func TestProcessorBoundsHistoryAndBranchesAndResets(t *testing.T) {
	p := thinking.NewProcessor(thinking.Options{MaxHistory: 3})
	var progress thinking.Progress
	for i, branch := range []string{"old", "kept", "", "kept"} {
		progress = Must(p.Process(casefile.Thought{Thought: "x", ThoughtNumber: i + 1, TotalThoughts: 2, BranchFromThought: 1, BranchID: branch}))(t)
	}
	WantEqual(t, progress, thinking.Progress{ThoughtNumber: 4, TotalThoughts: 4, Branches: []string{"kept"}, ThoughtHistoryLength: 3})
	Parse(t, JSON(p.History())).Want(t, "*.thoughtNumber", "[2,3,4]")
	Parse(t, JSON(p.Branches())).Want(t, "kept.*.thoughtNumber", "[2,4]")
	WantEqual(t, len(p.Branches()), 1)

	_, err := p.Process(casefile.Thought{Thought: "x"})
	WantError(t, err, casefile.InvalidInput, "at least 1")
	p.Reset()
	WantEqual(t, len(p.History())+len(p.Branches()), 0)
	WantEqual(t, Must(p.Process(casefile.Thought{Thought: "x", ThoughtNumber: 1, TotalThoughts: 1}))(t).Branches, []string{})
}

func ExampleProcessor() {
	processor := thinking.NewProcessor(thinking.Options{Log: os.Stdout})
	progress, _ := processor.Process(casefile.Thought{Thought: "Look the company up first.", ThoughtNumber: 1, TotalThoughts: 3, NextThoughtNeeded: true})
	fmt.Println(progress.ThoughtHistoryLength, len(processor.History()))
	// Output:
	// ┌────────────────────────────┐
	// │ 💭 Thought 1/3             │
	// ├────────────────────────────┤
	// │ Look the company up first. │
	// └────────────────────────────┘
	// 1 1
}

func ExampleNewTools() {
	// Add these to any mcp-go server. Without a Store, sessions live in memory.
	tools := thinking.NewTools(thinking.Options{}, thinking.Services{})
	fmt.Println(tools.Sequential.Tool.Name, tools.Strategies.Tool.Name)
	// Output: sequentialthinking think-strategies
}
