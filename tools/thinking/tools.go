package thinking

import (
	"context"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terms"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

// Tools are the four dialects, which share their sessions.
type Tools struct {
	// Sequential is sequentialthinking, QA is sequentialthinking_qa, Better is
	// better_thinking and Strategies is think-strategies.
	Sequential, QA, Better, Strategies server.ServerTool
	StrategyResources                  []server.ServerResource
}

// NewTools returns the tools of one engine.
func NewTools(options Options, services Services) Tools {
	e := newEngine(options, services)
	return Tools{e.sequentialTool(), e.qaTool(), e.betterTool(), e.strategiesTool(), strategyResources()}
}

// spec describes a thinking tool. A thought writes only to the server's own journal, as a lookup does to its
// cache, so the tool is read-only unless sessions are also filed elsewhere. Clients refuse any other while planning.
func (e *engine) spec(name, title, description string) toolkit.Spec {
	description += " Send each reply's sessionId with the next thought."
	return toolkit.Spec{Name: name, Title: title, Description: description, Journals: true, Writes: e.File != nil, Outside: e.File != nil}
}

// coreArguments are those of every dialect.
type coreArguments struct {
	Thought           string   `json:"thought" arg:"required" desc:"This step of the reasoning."`
	ThoughtNumber     int      `json:"thoughtNumber" arg:"required,min=1" desc:"Its number. 1 starts a new session."`
	TotalThoughts     int      `json:"totalThoughts" arg:"required,min=1" desc:"How many you now expect; change it freely."`
	NextThoughtNeeded bool     `json:"nextThoughtNeeded" arg:"required" desc:"False only when you are done."`
	IsRevision        bool     `json:"isRevision" desc:"Whether it corrects an earlier thought."`
	RevisesThought    int      `json:"revisesThought" arg:"min=1" desc:"The thought it corrects."`
	BranchFromThought int      `json:"branchFromThought" arg:"min=1" desc:"The thought an alternative starts from."`
	BranchID          string   `json:"branchId" desc:"The name of that alternative."`
	NeedsMoreThoughts bool     `json:"needsMoreThoughts" desc:"Whether the plan turned out too short."`
	SessionID         string   `json:"sessionId" case:"keep" desc:"From the last reply, on every thought after the first. It also resumes an old session."`
	Evidence          []string `json:"evidence" desc:"Evidence or flag ids, from other tools' replies, that support it."`
	Date              string   `json:"date" desc:"The case's day (tender or signing), as YYYY-MM-DD. Give it once, like the next two."`
	ContractValue     string   `json:"contract_value" arg:"zeroAbsent" case:"keep" desc:"The contract's value in reais, such as 1500000.00."`
	Buyer             string   `json:"buyer" desc:"The contracting public body's CNPJ."`
}

func (e *engine) thinkAs(ctx context.Context, tool string, a coreArguments, details casefile.Details) (outcome, error) {
	given, err := terms.Parse(a.Date, a.ContractValue, a.Buyer)
	if err != nil {
		return outcome{}, err
	}
	return e.think(ctx, a.SessionID, casefile.Thought{
		Thought: a.Thought, ThoughtNumber: a.ThoughtNumber, TotalThoughts: a.TotalThoughts, NextThoughtNeeded: a.NextThoughtNeeded,
		IsRevision: a.IsRevision, RevisesThought: a.RevisesThought, BranchFromThought: a.BranchFromThought, BranchID: a.BranchID,
		NeedsMoreThoughts: a.NeedsMoreThoughts, Evidence: a.Evidence, Details: details, Terms: given, Tool: tool,
	})
}

type sequentialReply struct {
	Progress
	trailer
}

func (e *engine) sequentialTool() server.ServerTool {
	spec := e.spec("sequentialthinking", "Think step by step",
		"Reason through a problem or a company investigation, one thought a call. Revise a thought when evidence contradicts it, branch to try "+
			"an alternative, and change the total as you learn. Thoughts are saved. Once a thought names a CNPJ (minutes may be pasted), the reply's investigation says "+
			"what has been checked, what is open, and the next calls to make.")
	return toolkit.New(spec, func(ctx context.Context, a coreArguments) (sequentialReply, error) {
		result, err := e.thinkAs(ctx, spec.Name, a, casefile.Details{})
		return sequentialReply{result.Progress, result.trailer}, err
	})
}
