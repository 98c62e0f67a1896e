package thinking

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// strategyResources are written from the strategies' own table.
func strategyResources() []server.ServerResource {
	return []server.ServerResource{
		resource("documentation", "How to use think-strategies, and the stages of each strategy.", "text/plain", documentation),
		resource("strategy-config", "The stages, transitions and parameters of each strategy.", "application/json", strategyConfig),
	}
}

func resource(name, description, mimeType string, text func() string) server.ServerResource {
	uri := "think-strategies://" + name
	return server.ServerResource{
		Resource: mcp.NewResource(uri, name, mcp.WithResourceDescription(description), mcp.WithMIMEType(mimeType)),
		Handler: func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: mimeType, Text: text()}}, nil
		},
	}
}

func documentation() string {
	var text strings.Builder
	text.WriteString(`think-strategies

The first thought is in problem_reception, and each later one moves one stage on. Where there is a
choice, the arguments in brackets select a move; without them the first one listed is taken.
currentStage selects a move by its stage, or stays in the same stage. A thought with
nextThoughtNeeded false is accepted anywhere and ends in final_response.
`)
	for _, s := range strategies() {
		fmt.Fprintf(&text, "\n%s: %s\n", s.name, s.summary)
		if len(s.parameters) > 0 {
			fmt.Fprintf(&text, "  Arguments: %s\n", strings.Join(s.parameters, ", "))
		}
		for _, m := range s.moves {
			fmt.Fprintf(&text, "  %s -> %s", m.from, m.to)
			if len(m.inputs) > 0 {
				fmt.Fprintf(&text, " [%s]", strings.Join(m.inputs, " and "))
			}
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func strategyConfig() string {
	config := struct {
		Stages       map[string][]string            `json:"strategyStages"`
		Descriptions map[string]string              `json:"stageDescriptions"`
		Transitions  map[string]map[string][]string `json:"stageTransitions"`
		Parameters   map[string][]string            `json:"strategyParameters"`
		Prompts      map[string]string              `json:"promptTemplates"`
	}{map[string][]string{}, stageDescriptions(), map[string]map[string][]string{}, map[string][]string{}, map[string]string{}}
	for _, s := range strategies() {
		config.Stages[s.name] = s.stages()
		config.Parameters[s.name] = append([]string{}, s.parameters...)
		config.Prompts[s.name] = s.summary + " The problem: {problem}"
		config.Transitions[s.name] = map[string][]string{}
		for _, stage := range s.stages() {
			config.Transitions[s.name][stage] = s.nextStages(stage)
		}
	}
	encoded, _ := json.Marshal(config) // Maps of strings always encode.
	return string(encoded)
}
