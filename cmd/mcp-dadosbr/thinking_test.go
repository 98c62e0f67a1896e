package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestRevisionsBranchesAndAGrowingPlan(t *testing.T) {
	c := newWorld(t, "FORCE_COLOR=1").connect()
	think := func(number int, more Args) Value { return c.Data("sequentialthinking", thought(number, "step", more)) }
	first := think(1, Args{"totalThoughts": 3}).Want(t, "totalThoughts", 3, "nextThoughtNeeded", true, "branches", "[]", "recallInfo", "")
	think(2, Args{"totalThoughts": 7}).Want(t, "totalThoughts", 7)
	think(3, Args{"isRevision": true, "revisesThought": 2}).Want(t, "warnings", "")
	think(6, Args{"branchFromThought": 3, "branchId": "legal"}).Want(t, "totalThoughts", 6)
	think(6, Args{"branchFromThought": 3, "branchId": "2"}).Want(t, "branches", `["legal","2"]`)
	think(7, Args{"branchId": "half"}).Want(t, "branches.#", 2, "warnings.#", 1)
	think(1, Args{"isRevision": true, "revisesThought": 40}).Want(t, "thoughtHistoryLength", 7, "warnings.#", 1)
	key := think(8, final).At("recallInfo.key")
	think(9, final).Want(t, "sessionId", first.At("sessionId"), "recallInfo", `{"backend":"local","key":"`+key.String()+`","success":true}`)
	if next := think(1, nil).Want(t, "thoughtHistoryLength", 1, "branches", "[]"); next.At("sessionId").String() == first.At("sessionId").String() {
		t.Error("thought 1 joined the old session")
	}
	c.Close()
	WantText(t, c.Stderr(), "\x1b[34m💭 Thought 1/3", "\x1b[33m🔄 Revision 3/5 (revising thought 2)", "\x1b[32m🌿 Branch 6/6 (from thought 3, ID: legal)")
}

func TestBoxesWrapAndLineUp(t *testing.T) {
	w := newWorld(t, "FORCE_COLOR=1", "NO_COLOR=1")
	c := w.connect()
	text := strings.Repeat("Ação e\u0301 👨‍👩‍👧 🇧🇷 ❤️ 会社 ", 20) + "\n\tnova\x1b[2J\x07\u202e\u009b linha\r\n" + strings.Repeat("界", 100)
	c.Data("sequentialthinking", thought(1, text, Args{"branchId": "a\x1b]0;b\n"}))
	c.Close()
	lines := strings.Split(strings.TrimSpace(c.Stderr()), "\n")
	for _, line := range lines {
		if width := uniseg.StringWidth(line); width != uniseg.StringWidth(lines[0]) || width > 80 {
			t.Errorf("%d columns: %s", width, line)
		}
	}
	WantNoText(t, c.Stderr(), "\x1b", "\x07", "\u202e", "\u009b", "\r", "\t")
	WantEqual(t, strings.Count(c.Stderr(), "界"), 100)

	quiet := w.with("DISABLE_THOUGHT_LOGGING=TRUE").connect()
	quiet.Data("sequentialthinking", thought(1, text))
	quiet.Close()
	WantEqual(t, quiet.Stderr(), "")
}

func TestQADialect(t *testing.T) {
	step := Args{
		"step_description": "Read the lock file", "expected_outcome": "The version in use", "next_step_conditions": []string{"Version known"},
		"recommended_tools": []Args{
			{"tool_name": "read_file", "confidence": 0.95, "rationale": "It is written there", "priority": 1, "suggested_inputs": Args{"path": "go.sum"}},
			{"tool_name": "shell", "confidence": 0, "rationale": "A second opinion", "priority": 2, "alternatives": []string{"go list"}},
		},
	}
	args := Args{
		"available_mcp_tools": []string{"files", "browser"}, "thought": "Check the version first", "verification_target": "compatibility",
		"current_step": step, "remaining_steps": []string{"Run the tests"}, "thought_number": 1, "total_thoughts": 4, "next_thought_needed": true,
	}
	c := newWorld(t, "MAX_HISTORY_SIZE=3").connect("--toolsets", "all")
	reply := c.Data("sequentialthinking_qa", args).Want(t, "thought_number", 1, "total_thoughts", 4, "next_thought_needed", true, "branches", "[]",
		"thought_history_length", 1, "available_mcp_tools", `["files","browser"]`, "verification_target", "compatibility",
		"current_step", JSON(step), "previous_steps", JSON([]Args{step}), "remaining_steps.#", 1, "warnings", "")

	args["previous_steps"], args["current_step"], args["available_mcp_tools"] = reply.At("previous_steps"), JSON(step), "files, browser"
	for i := 2; i <= 6; i++ {
		args["thought_number"], args["branch_from_thought"], args["branch_id"] = i, 1, fmt.Sprint("b", i)
		reply = c.Data("sequentialthinking_qa", args)
	}
	reply.Want(t, "thought_history_length", 3, "branches", `["b4","b5","b6"]`, "previous_steps.#", 2, "available_mcp_tools.#", 2)
	c.Data("getsession", Args{"key": reply.At("sessionId")}).Want(t, "content.thoughtCount", 6, "content.thoughts.0.current_step", JSON(step))

	args["previous_steps"] = strings.Replace(JSON([]Args{step}), "0.95", "1.5", 1)
	WantText(t, c.Call("sequentialthinking_qa", args).String(), "previous_steps[0].recommended_tools[0].confidence must be from 0 to 1")
	args["previous_steps"] = "[" + strings.Repeat(JSON(step)+",", 150) + JSON(step) + "]"
	WantText(t, c.Data("sequentialthinking_qa", args).At("warnings").String(), "too long to repeat")
	c.Close()
	WantText(t, c.Stderr(), "verification_target: compatibility", "confidence: 0.95", "- go list", "path: go.sum", "Run the tests")
}

func TestBetterThinkingDialect(t *testing.T) {
	c := newWorld(t).connect("--toolsets", "all")
	assess := func(pairs ...string) Args {
		var list []Args
		for i := 0; i < len(pairs); i += 2 {
			list = append(list, Args{"entity": pairs[i], "status": pairs[i+1]})
		}
		return Args{"knowledge_assessment": list}
	}
	id := c.Data("better_thinking", thought(1, "Who are they?", assess("Alfa", "unknown", "Beta", "Uncertain", "Gama", "known"), Args{"confidence_score": 0})).
		Want(t, "status", "success", "thought_number_processed", 1, "current_total_thoughts", 5, "next_thought_needed", true,
			"active_branches", "[]", "total_history_length", 1, "warnings", "").At("sessionId")
	warning := c.Data("better_thinking", thought(2, "Done.", assess("alfa", "known"), final)).At("warnings").String()
	WantText(t, warning, "Beta (uncertain)")
	WantNoText(t, warning, "lfa", "Gama")
	c.Data("getsession", Args{"key": id}).Want(t, "content.thoughts.0.confidence_score", 0, "content.thoughts.0.knowledge_assessment.#", 3)
	WantText(t, c.Call("better_thinking", thought(3, "x", assess("Alfa", "maybe"))).String(), "known, unknown, uncertain")
}

func TestStrategiesMoveWarnAndCompute(t *testing.T) {
	c := newWorld(t).connect("--toolsets", "all")
	number := 0
	think := func(strategy string, more ...Args) Value {
		number++
		return c.Data("think-strategies", thought(number, "step", append(more, Args{"strategy": strategy})...))
	}
	think("base_sequential").Want(t, "strategy", "linear", "currentState", "problem_reception", "sessionSaved", true,
		"availableActions.start_planning.nextState", "initial_thought_planning")
	think("linear", Args{"currentStage": "solution_finalization"}).Want(t, "currentState", "initial_thought_planning", "warnings.#", 1)
	think("linear", Args{"currentStage": "no such stage"}).Want(t, "currentState", "thought_generation", "warnings.#", 1)
	think("linear", Args{"currentStage": "thought_generation"}).Want(t, "currentState", "thought_generation", "warnings", "")
	think("linear").Want(t, "nextStages", `["continuation_decision","thought_revision"]`)
	think("linear", Args{"isRevision": true, "revisesThought": 2}).Want(t, "currentState", "thought_revision")

	answers := func(pairs ...string) Args {
		return Args{"pathAnswers": []Args{{"pathId": pairs[0], "answer": pairs[1]}, {"pathId": pairs[2], "answer": pairs[3]}}}
	}
	think("self_consistency", answers("a", "-4", "b", "4")).Want(t, "currentState", "problem_reception", "majorityAnswer", "", "tiedAnswers", `["-4","4"]`)
	think("self_consistency", answers("c", " 4. ", "b", "4")).Want(t, "majorityAnswer", "4.", "votes", 2, "paths", 3, "warnings", "")

	approaches := []Args{{"id": "x", "description": "fast", "promise": 9}, {"id": "y", "description": "safe", "promise": 5}}
	think("tree_of_thoughts", Args{"approaches": approaches}).Want(t, "bestBranch.id", "x", "bestBranch.basis", "promise", "majorityAnswer", "")
	think("tree_of_thoughts", Args{"approachId": "X", "evaluationScore": 0}).Want(t, "bestBranch.id", "x", "warnings", "")
	think("tree_of_thoughts", Args{"evaluationScore": 10}).Want(t, "bestBranch.score", 0, "warnings.#", 1)
	think("tree_of_thoughts", Args{"approachId": "y"})
	think("tree_of_thoughts", Args{"evaluationScore": 7}, final).Want(t, "bestBranch.id", "y", "bestBranch.score", 7, "currentState", "final_response")

	WantText(t, c.Call("think-strategies", thought(1, "x", Args{"strategy": "guess"})).String(), "step_back")
	WantText(t, c.Request("resources/read", Args{"uri": "think-strategies://documentation"}).At("result.contents.0.text").String(), "rewoo", "[subQuestion]")
	config := c.Request("resources/read", Args{"uri": "think-strategies://strategy-config"}).Want(t, "result.contents.0.mimeType", "application/json")
	Parse(t, config.At("result.contents.0.text").String()).Want(t, "stageTransitions.react.evaluation_checkpoint", `["solution_formulation","action_planning"]`)
}
