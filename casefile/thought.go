package casefile

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/pasted"
)

// Thought is one step of reasoning, with every field that any thinking tool takes.
// Its JSON is a stored format that hashes are computed over: a new field must be
// omitted when empty, and no field may move or change its name.
type Thought struct {
	Thought           string   `json:"thought"`
	ThoughtNumber     int      `json:"thoughtNumber"`
	TotalThoughts     int      `json:"totalThoughts"`
	NextThoughtNeeded bool     `json:"nextThoughtNeeded"`
	IsRevision        bool     `json:"isRevision,omitempty"`
	RevisesThought    int      `json:"revisesThought,omitempty"`
	BranchFromThought int      `json:"branchFromThought,omitempty"`
	BranchID          string   `json:"branchId,omitempty"`
	NeedsMoreThoughts bool     `json:"needsMoreThoughts,omitempty"`
	Evidence          []string `json:"evidence,omitempty"`

	Details
	// Terms are those that this thought set for its session.
	Terms

	// Tool is the tool that took the thought, or the format it was imported from.
	Tool      string    `json:"tool,omitempty"`
	SessionID string    `json:"sessionId,omitempty"`
	StoredAt  time.Time `json:"storedAt,omitzero"`
	// Hash covers this thought and, through the one before it, all that came earlier.
	Hash string `json:"hash,omitempty"`
}

// Details are the fields that only some thinking tools take.
type Details struct {
	Verification
	Assessment
	Reasoning
	// Query is the question that an imported session was about.
	Query string `json:"query,omitempty"`
}

// Verification is what sequentialthinking_qa adds to a thought.
type Verification struct {
	AvailableTools []string `json:"available_mcp_tools,omitzero" arg:"required" desc:"Names of the MCP tools that can be used."`
	Target         string   `json:"verification_target,omitempty" desc:"What is being verified, such as code, a configuration or a package version."`
	CurrentStep    *Step    `json:"current_step,omitempty" desc:"The step recommended now."`
	PreviousSteps  []Step   `json:"previous_steps,omitempty" desc:"Steps already recommended."`
	RemainingSteps []string `json:"remaining_steps,omitempty" desc:"Steps still to come, in a few words each."`
}

// Step is one step of a verification, with the tools that suit it.
type Step struct {
	Description        string           `json:"step_description" arg:"required" desc:"What needs to be done."`
	ExpectedOutcome    string           `json:"expected_outcome" arg:"required" desc:"What the step should show."`
	RecommendedTools   []Recommendation `json:"recommended_tools" arg:"required"`
	NextStepConditions []string         `json:"next_step_conditions,omitempty" desc:"What must hold before the next step."`
}

// Recommendation is a tool suggested for a Step.
type Recommendation struct {
	ToolName        string          `json:"tool_name" arg:"required"`
	Confidence      float64         `json:"confidence" arg:"required,min=0,max=1" desc:"How well the tool fits."`
	Rationale       string          `json:"rationale" arg:"required" desc:"Why it helps."`
	Priority        float64         `json:"priority" arg:"required" desc:"Order of use, 1 first."`
	SuggestedInputs json.RawMessage `json:"suggested_inputs,omitempty" desc:"Arguments for the tool."`
	Alternatives    []string        `json:"alternatives,omitempty" desc:"Other tools that would do."`
}

// Assessment is what better_thinking adds to a thought.
type Assessment struct {
	ConfidenceScore *float64    `json:"confidence_score,omitempty" arg:"min=0,max=1" desc:"Confidence in this thought."`
	Knowledge       []Knowledge `json:"knowledge_assessment,omitempty" desc:"What you know of each entity, stated before making claims about it."`
}

// Knowledge is how well an entity is known: "known", "unknown" or "uncertain".
type Knowledge struct {
	Entity string `json:"entity" arg:"required"`
	Status string `json:"status" arg:"required,enum=known|unknown|uncertain"`
}

// Reasoning is what think-strategies adds to a thought.
type Reasoning struct {
	Strategy              string          `json:"strategy,omitempty" arg:"required" desc:"linear, chain_of_thought, react, rewoo, scratchpad, self_ask, self_consistency, step_back or tree_of_thoughts."`
	CurrentStage          string          `json:"currentStage,omitempty" desc:"The stage this thought is in: one of the last reply's nextStages, or the same stage again. Leave it out to move on."`
	Hypothesis            string          `json:"hypothesis,omitempty" desc:"linear: a candidate solution."`
	VerificationResult    *bool           `json:"verificationResult,omitempty" desc:"Whether the hypothesis or answer held."`
	VerificationReasoning string          `json:"verificationReasoning,omitempty" desc:"Why it held or failed."`
	Action                string          `json:"action,omitempty" desc:"react: the action to take."`
	Observation           string          `json:"observation,omitempty" desc:"react: what the action showed."`
	PlanningPhase         *bool           `json:"planningPhase,omitempty" desc:"rewoo: whether this thought is still planning."`
	ToolCalls             []ToolCall      `json:"toolCalls,omitempty" desc:"rewoo: the calls that the plan needs."`
	StateVariables        json.RawMessage `json:"stateVariables,omitempty" desc:"scratchpad: the working values."`
	SubQuestion           string          `json:"subQuestion,omitempty" desc:"self_ask: a smaller question."`
	SubQuestionAnswer     string          `json:"subQuestionAnswer,omitempty" desc:"self_ask: its answer."`
	SubQuestionNumber     int             `json:"subQuestionNumber,omitempty" arg:"min=1,zeroAbsent" desc:"self_ask: its number."`
	ReasoningPathID       string          `json:"reasoningPathId,omitempty" desc:"self_consistency: the path being followed."`
	PathAnswers           []PathAnswer    `json:"pathAnswers,omitempty" desc:"self_consistency: each path's answer. The reply counts the votes."`
	GeneralPrinciple      string          `json:"generalPrinciple,omitempty" desc:"step_back: the principle behind the problem."`
	ApproachID            string          `json:"approachId,omitempty" desc:"tree_of_thoughts: the approach being developed or scored."`
	Approaches            []Approach      `json:"approaches,omitempty" desc:"tree_of_thoughts: the approaches to compare."`
	EvaluationScore       *float64        `json:"evaluationScore,omitempty" arg:"min=0,max=10" desc:"tree_of_thoughts: the score of approachId. The reply names the best branch."`
	FinalAnswer           string          `json:"finalAnswer,omitempty" desc:"The answer, on the final thought."`
}

// ToolCall is a call planned under the rewoo strategy.
type ToolCall struct {
	Tool  string `json:"tool" arg:"required"`
	Input string `json:"input" arg:"required"`
}

// PathAnswer is one reasoning path's answer under the self_consistency strategy.
type PathAnswer struct {
	PathID string `json:"pathId" arg:"required"`
	Answer string `json:"answer" arg:"required"`
}

// Approach is one branch under the tree_of_thoughts strategy.
type Approach struct {
	ID          string   `json:"id" arg:"required"`
	Description string   `json:"description" arg:"required"`
	Promise     *float64 `json:"promise,omitempty" arg:"min=0,max=10" desc:"A first estimate of its worth."`
}

// Revises reports whether the thought reconsiders an earlier one.
func (t Thought) Revises() bool { return t.IsRevision || t.RevisesThought > 0 }

// Branch returns the id of the branch that the thought is recorded in, which takes both
// BranchFromThought and BranchID, or "".
func (t Thought) Branch() string {
	if t.BranchFromThought > 0 {
		return t.BranchID
	}
	return ""
}

// CNPJs returns the companies that the thought names, in its text or its details.
func (t Thought) CNPJs() []brazil.CNPJ { return pasted.Read(t.FullText()).CNPJs() }

// FullText returns the thought's text followed by its details, to be searched.
func (t Thought) FullText() string {
	if reflect.ValueOf(t.Details).IsZero() {
		return t.Thought
	}
	details, _ := json.Marshal(t.Details) // Details that cannot be encoded name nobody.
	return t.Thought + " " + strings.NewReplacer(`\n`, "\n", `\r`, "\n", `\t`, " ").Replace(string(details))
}
