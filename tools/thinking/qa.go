package thinking

import (
	"context"
	"slices"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

type qaArguments struct {
	coreArguments `case:"snake"`
	casefile.Verification
}

type qaReply struct {
	ThoughtNumber        int      `json:"thought_number"`
	TotalThoughts        int      `json:"total_thoughts"`
	NextThoughtNeeded    bool     `json:"next_thought_needed"`
	Branches             []string `json:"branches"`
	ThoughtHistoryLength int      `json:"thought_history_length"`
	casefile.Verification
	trailer
}

func (e *engine) qaTool() server.ServerTool {
	spec := e.spec("sequentialthinking_qa", "Plan a verification",
		"Plan a QA or verification task one step a call. For each step, say what it should show and recommend tools, each with a confidence, "+
			"a rationale, a priority and alternatives. The reply's previous_steps, which ends in this step, is ready for the next call.")
	return toolkit.New(spec, func(ctx context.Context, a qaArguments) (qaReply, error) {
		r, err := e.thinkAs(ctx, spec.Name, a.coreArguments, casefile.Details{Verification: a.Verification})
		reply := qaReply{r.ThoughtNumber, r.TotalThoughts, r.NextThoughtNeeded, r.Branches, r.ThoughtHistoryLength, a.Verification, r.trailer}
		if a.CurrentStep != nil {
			reply.PreviousSteps = append(slices.Clip(a.PreviousSteps), *a.CurrentStep)
		}
		reply.trim(ctx)
		return reply, err
	})
}

// trim drops the oldest steps, and at worst the whole echo, to fit a client's limit.
func (r *qaReply) trim(ctx context.Context) {
	for toolkit.Size(r) > toolkit.MaxReplyBytes-2000 && r.AvailableTools != nil {
		r.Warn("Some of the steps sent are too long to repeat here; all were saved" + toolkit.IfOffered(ctx, "getsession", ", and getsession returns them") + ".")
		if len(r.PreviousSteps) == 0 {
			r.Verification = casefile.Verification{}
		} else {
			r.PreviousSteps = r.PreviousSteps[1+len(r.PreviousSteps)/10:]
		}
	}
}
