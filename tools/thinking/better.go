package thinking

import (
	"context"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

type betterArguments struct {
	coreArguments
	casefile.Assessment
}

type betterReply struct {
	Status               string   `json:"status"`
	ThoughtNumber        int      `json:"thought_number_processed"`
	TotalThoughts        int      `json:"current_total_thoughts"`
	NextThoughtNeeded    bool     `json:"next_thought_needed"`
	Branches             []string `json:"active_branches"`
	ThoughtHistoryLength int      `json:"total_history_length"`
	trailer
}

func (e *engine) betterTool() server.ServerTool {
	spec := e.spec("better_thinking", "Think with stated confidence",
		"Reason one step a call, showing your working: name the concepts and rival hypotheses in play and how each result was reached. "+
			"Give your confidence, and assess what you know of each entity before making claims about it. The final thought warns of "+
			"entities that are still unknown or uncertain.")
	return toolkit.New(spec, func(ctx context.Context, a betterArguments) (betterReply, error) {
		r, err := e.thinkAs(ctx, spec.Name, a.coreArguments, casefile.Details{Assessment: a.Assessment})
		return betterReply{"success", r.ThoughtNumber, r.TotalThoughts, r.NextThoughtNeeded, r.Branches, r.ThoughtHistoryLength, r.trailer}, err
	})
}
