package thinking

import (
	"cmp"
	"context"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

type strategiesArguments struct {
	coreArguments
	casefile.Reasoning
	SessionToken string `json:"sessionToken" desc:"Another name for sessionId."`
}

// strategyReport says where a session stands in its strategy and what can come next.
type strategyReport struct {
	Strategy string `json:"strategy"`
	// Prompts written for the original server know the stage under both names.
	CurrentState      string            `json:"currentState"`
	CurrentStage      string            `json:"currentStage"`
	StateDescription  string            `json:"stateDescription"`
	NextStages        []string          `json:"nextStages"`
	AvailableActions  map[string]action `json:"availableActions"`
	CanSwitchStrategy bool              `json:"canSwitchStrategy"`
	vote
	BestBranch *bestBranch `json:"bestBranch,omitempty"`
}

type action struct {
	Description    string   `json:"description"`
	RequiredInputs []string `json:"requiredInputs"`
	Hints          string   `json:"hints"`
	NextState      string   `json:"nextState,omitempty"`
	IsGlobal       bool     `json:"isGlobal,omitempty"`
}

type strategiesReply struct {
	strategyReport
	Progress
	SessionToken string `json:"sessionToken"`
	SessionSaved bool   `json:"sessionSaved"`
	trailer
}

func (e *engine) strategiesTool() server.ServerTool {
	spec := e.spec("think-strategies", "Think with a strategy",
		"Reason one step a call under one of nine strategies. Each thought moves one stage on, chosen by its arguments or currentStage, or else "+
			"by the default route, and the reply lists what can come next. You may finish at any stage. self_consistency counts the "+
			"votes and tree_of_thoughts names the best branch. The resource think-strategies://documentation describes them all.")
	return toolkit.New(spec, func(ctx context.Context, a strategiesArguments) (strategiesReply, error) {
		chosen, err := findStrategy(a.Strategy)
		if err != nil {
			return strategiesReply{}, err
		}
		a.Strategy, a.SessionID = chosen.name, cmp.Or(a.SessionID, a.SessionToken)
		r, err := e.thinkAs(ctx, spec.Name, a.coreArguments, casefile.Details{Reasoning: a.Reasoning})
		return strategiesReply{r.strategy, r.Progress, r.SessionID, r.saved, r.trailer}, err
	})
}

func (st *strategyState) report(notes *casefile.Notes) strategyReport {
	descriptions := stageDescriptions()
	actions := map[string]action{
		"switch_strategy": {
			Description: "Go on under another strategy, keeping the history.", RequiredInputs: []string{"strategy"},
			Hints: "Send the next thought with another strategy.", NextState: firstStage, IsGlobal: true,
		},
		"abandon_and_restart": {
			Description: "Start over in a new session.", RequiredInputs: []string{"thoughtNumber"},
			Hints: "Send thoughtNumber 1 without a sessionId.", NextState: firstStage, IsGlobal: true,
		},
	}
	for i, m := range st.strategy.movesFrom(st.stage) {
		hints := "Chosen by its inputs, or by currentStage."
		if i == 0 {
			hints = "The default: it is taken even without its inputs."
		}
		actions[m.action] = action{Description: descriptions[m.to], RequiredInputs: append([]string{}, m.inputs...), Hints: hints, NextState: m.to}
	}
	return strategyReport{
		Strategy: st.strategy.name, CurrentState: st.stage, CurrentStage: st.stage, StateDescription: descriptions[st.stage],
		NextStages: st.strategy.nextStages(st.stage), AvailableActions: actions, CanSwitchStrategy: true,
		vote: st.scores.countVotes(notes), BestBranch: st.scores.best(notes),
	}
}
