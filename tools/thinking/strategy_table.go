package thinking

// The stages at which every strategy starts and ends.
const (
	firstStage = "problem_reception"
	lastStage  = "final_response"
)

// strategy is a way of reasoning: a graph of stages, and the arguments that belong to it.
type strategy struct {
	name       string
	alias      string
	summary    string
	parameters []string
	// Of the moves from one stage the first is the default, and defaults lead to the end.
	moves []move
}

// move leads from one stage to the next. A thought that has all of inputs selects it.
type move struct {
	from, action, to string
	inputs           []string
}

func via(from, action, to string, inputs ...string) move { return move{from, action, to, inputs} }

// failedVerification is the one input that depends on an argument's value.
const failedVerification = "verificationResult=false"

func strategies() []strategy {
	return []strategy{{
		name: "linear", alias: "base_sequential", summary: "Think in sequence, revising and branching, until a hypothesis holds.",
		parameters: []string{"hypothesis", "verificationResult", "verificationReasoning", "needsMoreThoughts", "isRevision", "revisesThought", "branchFromThought", "branchId"},
		moves: []move{
			via(firstStage, "start_planning", "initial_thought_planning"),
			via("initial_thought_planning", "begin_thinking", "thought_generation"),
			via("thought_generation", "evaluate_thought", "thought_evaluation"),
			via("thought_evaluation", "continue_thinking", "continuation_decision"),
			via("thought_evaluation", "revise_thought", "thought_revision", "isRevision", "revisesThought"),
			via("thought_revision", "continue_thinking", "continuation_decision"),
			via("continuation_decision", "form_hypothesis", "hypothesis_generation", "hypothesis"),
			via("continuation_decision", "create_branch", "branch_creation", "branchFromThought", "branchId"),
			via("continuation_decision", "adjust_thoughts", "thought_adjustment", "needsMoreThoughts"),
			via("thought_adjustment", "begin_thinking", "thought_generation"),
			via("branch_creation", "begin_thinking", "thought_generation"),
			via("hypothesis_generation", "verify_hypothesis", "hypothesis_verification"),
			via("hypothesis_verification", "finalize_solution", "solution_finalization"),
			via("hypothesis_verification", "continue_thinking", "continuation_decision", failedVerification),
			via("solution_finalization", "respond", lastStage),
		},
	}, {
		name: "chain_of_thought", summary: "Split the problem into steps and work through them in order.",
		moves: []move{
			via(firstStage, "decompose", "step_decomposition"),
			via("step_decomposition", "start_reasoning", "sequential_reasoning"),
			via("sequential_reasoning", "formulate_solution", "solution_formulation"),
			via("solution_formulation", "verify_answer", "answer_verification"),
			via("answer_verification", "respond", lastStage),
		},
	}, {
		name: "react", summary: "Alternate between reasoning, acting and observing.",
		parameters: []string{"action", "observation"},
		moves: []move{
			via(firstStage, "analyze", "initial_reasoning"),
			via("initial_reasoning", "plan_action", "action_planning"),
			via("action_planning", "execute", "action_execution", "action"),
			via("action_execution", "observe", "observation_reception", "observation"),
			via("observation_reception", "update_reasoning", "reasoning_update"),
			via("reasoning_update", "evaluate", "evaluation_checkpoint"),
			via("evaluation_checkpoint", "formulate_solution", "solution_formulation"),
			via("evaluation_checkpoint", "plan_another_action", "action_planning", "action"),
			via("solution_formulation", "respond", lastStage),
		},
	}, {
		name: "rewoo", summary: "Plan every tool call first, run them all, then solve from the evidence.",
		parameters: []string{"planningPhase", "toolCalls"},
		moves: []move{
			via(firstStage, "start_planning", "planning_phase"),
			via("planning_phase", "specify_tools", "tool_call_specification", "planningPhase"),
			via("tool_call_specification", "execute_tools", "working_phase", "toolCalls"),
			via("working_phase", "collect_evidence", "evidence_collection"),
			via("evidence_collection", "solve", "solving_phase"),
			via("solving_phase", "respond", lastStage),
		},
	}, {
		name: "scratchpad", summary: "Calculate in small steps, writing down the working values.",
		parameters: []string{"stateVariables"},
		moves: []move{
			via(firstStage, "initialize", "scratchpad_initialization"),
			via("scratchpad_initialization", "start_calculations", "iterative_calculation", "stateVariables"),
			via("iterative_calculation", "update_state", "state_tracking", "stateVariables"),
			via("state_tracking", "decide", "continuation_decision"),
			via("continuation_decision", "extract_result", "result_extraction"),
			via("continuation_decision", "continue_calculation", "iterative_calculation", "stateVariables"),
			via("result_extraction", "respond", lastStage),
		},
	}, {
		name: "self_ask", summary: "Ask and answer smaller questions until the large one is settled.",
		parameters: []string{"subQuestion", "subQuestionAnswer", "subQuestionNumber"},
		moves: []move{
			via(firstStage, "decompose", "problem_decomposition"),
			via("problem_decomposition", "formulate_subquestion", "sub_question_formulation"),
			via("sub_question_formulation", "answer_subquestion", "sub_question_answering", "subQuestion"),
			via("sub_question_answering", "integrate_answer", "answer_integration"),
			via("answer_integration", "check_completion", "completion_check"),
			via("completion_check", "complete", "solution_formulation"),
			via("completion_check", "formulate_next", "sub_question_formulation", "subQuestion"),
			via("solution_formulation", "respond", lastStage),
		},
	}, {
		name: "self_consistency", summary: "Solve the problem along independent paths and take the commonest answer.",
		parameters: []string{"reasoningPathId", "pathAnswers"},
		moves: []move{
			via(firstStage, "sample_paths", "multiple_path_sampling"),
			via("multiple_path_sampling", "execute_path", "reasoning_path_execution", "reasoningPathId"),
			via("reasoning_path_execution", "collect_answers", "answer_collection", "pathAnswers"),
			via("answer_collection", "analyze_consistency", "consistency_analysis"),
			via("consistency_analysis", "select_majority", "majority_selection"),
			via("majority_selection", "respond", lastStage),
		},
	}, {
		name: "step_back", summary: "Find the general principle first, then apply it to the case.",
		parameters: []string{"generalPrinciple"},
		moves: []move{
			via(firstStage, "abstract", "abstraction"),
			via("abstraction", "identify_principles", "principle_identification"),
			via("principle_identification", "select_approach", "approach_selection", "generalPrinciple"),
			via("approach_selection", "apply", "specific_application"),
			via("specific_application", "solve", "step_by_step_solution"),
			via("step_by_step_solution", "verify_solution", "solution_verification"),
			via("solution_verification", "respond", lastStage),
		},
	}, {
		name: "tree_of_thoughts", summary: "Develop several approaches, score them, and follow the best.",
		parameters: []string{"approaches", "approachId", "evaluationScore"},
		moves: []move{
			via(firstStage, "explore_approaches", "approach_exploration"),
			via("approach_exploration", "create_branches", "branch_creation"),
			via("branch_creation", "develop_branch", "branch_development", "approaches"),
			via("branch_development", "evaluate_branches", "branch_evaluation"),
			via("branch_evaluation", "select_branch", "branch_selection", "evaluationScore"),
			via("branch_selection", "decide", "continuation_decision"),
			via("continuation_decision", "formulate_solution", "solution_formulation"),
			via("continuation_decision", "create_branches", "branch_creation", "approaches"),
			via("continuation_decision", "continue_branch", "branch_development", "approachId"),
			via("solution_formulation", "justify_path", "path_justification"),
			via("path_justification", "respond", lastStage),
		},
	}}
}

// stageDescriptions say what a thought in each stage should do.
func stageDescriptions() map[string]string {
	return map[string]string{
		firstStage: "State the problem and what would count as an answer.",
		lastStage:  "Give the answer, with nextThoughtNeeded false.",

		"continuation_decision": "Decide whether more work is needed, and of which kind.",
		"solution_formulation":  "Put the solution together.",
		"branch_creation":       "Open an alternative line of reasoning.",

		"initial_thought_planning": "Plan the thoughts to come.",
		"thought_generation":       "Take the next step of the reasoning.",
		"thought_evaluation":       "Judge whether the last step is sound.",
		"thought_revision":         "Correct an earlier thought.",
		"thought_adjustment":       "Change the plan and the number of thoughts.",
		"hypothesis_generation":    "Propose a solution.",
		"hypothesis_verification":  "Test the proposal against the reasoning so far.",
		"solution_finalization":    "Settle on the solution that held.",

		"step_decomposition":   "Split the problem into ordered steps.",
		"sequential_reasoning": "Work through the steps, one after another.",
		"answer_verification":  "Check the answer against the problem.",

		"initial_reasoning":     "Work out what is known and what is missing.",
		"action_planning":       "Choose the action that would tell the most.",
		"action_execution":      "Carry the action out.",
		"observation_reception": "Note what the action showed.",
		"reasoning_update":      "Revise your view in the light of the observation.",
		"evaluation_checkpoint": "Decide whether you can answer or must act again.",

		"planning_phase":          "Plan the whole solution before using any tool.",
		"tool_call_specification": "List each tool call with its input.",
		"working_phase":           "Run the planned calls.",
		"evidence_collection":     "Gather what the calls returned.",
		"solving_phase":           "Solve the problem from that evidence.",

		"scratchpad_initialization": "Write down the starting values.",
		"iterative_calculation":     "Do one step of the calculation.",
		"state_tracking":            "Write down the values as they now stand.",
		"result_extraction":         "Read the result from the values.",

		"problem_decomposition":    "Find the smaller questions inside the problem.",
		"sub_question_formulation": "Ask the next smaller question.",
		"sub_question_answering":   "Answer it.",
		"answer_integration":       "Fit that answer in with the others.",
		"completion_check":         "Decide whether another question is needed.",

		"multiple_path_sampling":   "Choose independent ways to solve the problem.",
		"reasoning_path_execution": "Follow a path to its answer.",
		"answer_collection":        "List the answer of each path.",
		"consistency_analysis":     "See where the paths agree and why they differ.",
		"majority_selection":       "Take the answer that most paths reached.",

		"abstraction":              "Restate the problem in general terms.",
		"principle_identification": "Name the principle that governs it.",
		"approach_selection":       "Choose the method that follows from the principle.",
		"specific_application":     "Fit the method to this case.",
		"step_by_step_solution":    "Work the case through.",
		"solution_verification":    "Check the result against the principle.",

		"approach_exploration": "List the approaches worth trying.",
		"branch_development":   "Take one approach further.",
		"branch_evaluation":    "Score the approaches from 0 to 10.",
		"branch_selection":     "Choose the best approach so far.",
		"path_justification":   "Explain why this approach beat the others.",
	}
}
