package thinking

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// step routes and absorbs one thought, as the engine does.
func step(state *strategyState, name string, thought casefile.Thought) (stage string, warned bool) {
	thought.Strategy = name
	warnings := state.route(&thought)
	state.absorb(thought)
	return thought.CurrentStage, len(warnings) > 0
}

// selectors are thoughts whose arguments choose a move, and one with none.
func selectors() []casefile.Thought {
	thoughts := []casefile.Thought{{}, {IsRevision: true, RevisesThought: 1}, {NeedsMoreThoughts: true}, {BranchFromThought: 1, BranchID: "b"}}
	for _, reasoning := range []casefile.Reasoning{
		{Hypothesis: "h"}, {VerificationResult: new(false)}, {Action: "a"}, {StateVariables: []byte(`{"x":1}`)}, {SubQuestion: "q"},
		{ApproachID: "a"}, {Approaches: []casefile.Approach{{ID: "a"}}},
	} {
		thoughts = append(thoughts, casefile.Thought{Details: casefile.Details{Reasoning: reasoning}})
	}
	for i := range thoughts {
		thoughts[i].NextThoughtNeeded = true
	}
	return thoughts
}

func TestArgumentsAloneTakeEveryMoveAndReachEveryStage(t *testing.T) {
	WantEqual(t, len(strategies()), 9)
	for _, s := range strategies() {
		for _, stage := range s.stages() {
			reached := map[string]bool{}
			for _, thought := range selectors() {
				next, _ := step(&strategyState{strategy: s, stage: stage, scores: newScoreboard()}, s.name, thought)
				reached[next] = true
			}
			if slices.ContainsFunc(s.nextStages(stage), func(next string) bool { return !reached[next] }) {
				t.Errorf("%s: from %s arguments reach only %v", s.name, stage, reached)
			}
			if s.distance(firstStage, stage) == len(s.moves) && stage != lastStage || stageDescriptions()[stage] == "" {
				t.Errorf("%s: %s cannot be reached, or has no description", s.name, stage)
			}
		}
	}
}

func TestEveryWalkIsLegalAndCanEnd(t *testing.T) {
	for _, s := range strategies() {
		t.Run(s.name, func(t *testing.T) {
			Check(t, func(t *rapid.T) { walk(t, s) })
		})
	}
}

func walk(t *rapid.T, s strategy) {
	var state strategyState
	stage, _ := step(&state, s.name, selectors()[0])
	for range rapid.IntRange(0, 25).Draw(t, "length") {
		thought := rapid.SampledFrom(selectors()).Draw(t, "thought")
		thought.CurrentStage = rapid.SampledFrom(append(s.stages(), "", "", "", "nonsense")).Draw(t, "asked")
		legal := append(s.nextStages(stage), stage)
		next, warned := step(&state, s.name, thought)
		impossible := thought.CurrentStage != "" && !slices.Contains(legal, thought.CurrentStage)
		if !slices.Contains(legal, next) || warned != impossible {
			t.Fatalf("%s -> %s when %q was asked; warned: %v", stage, next, thought.CurrentStage, warned)
		}
		stage = next
	}
	early := state
	if end, warned := step(&early, s.name, casefile.Thought{}); end != lastStage || warned {
		t.Fatalf("a final thought in %s ended in %s", stage, end)
	}
	for range 2 * len(s.moves) {
		stage, _ = step(&state, s.name, selectors()[0])
	}
	if stage != lastStage {
		t.Fatalf("the default route stalls in %s", stage)
	}
}
