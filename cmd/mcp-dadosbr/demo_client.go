package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/mcp/server"
)

// demoClient stands in for a model: it asks one question, and then does what nextSteps say.
type demoClient struct {
	server   *server.Server
	calls    []demoCall
	thoughts int
}

type demoThought struct {
	SessionID     string
	Investigation casefile.Investigation
}

func (c *demoClient) call(ctx context.Context, tool string, arguments, into any) error {
	encoded, err := c.server.Call(ctx, tool, arguments)
	var envelope struct {
		Data  json.RawMessage
		Error string
	}
	if err = errors.Join(err, json.Unmarshal(encoded, &envelope)); err != nil || envelope.Error != "" {
		return errors.Join(err, errors.New(envelope.Error))
	}
	c.calls = append(c.calls, demoCall{Tool: tool, Arguments: arguments, Data: envelope.Data})
	return json.Unmarshal(envelope.Data, into)
}

func (c *demoClient) think(ctx context.Context, text string, more bool, evidence ...string) (reply demoThought, err error) {
	c.thoughts++
	err = c.call(ctx, "sequentialthinking", casefile.Thought{Thought: text, ThoughtNumber: c.thoughts, TotalThoughts: max(5, c.thoughts), NextThoughtNeeded: more, Evidence: evidence}, &reply)
	return reply, err
}

func (c *demoClient) investigate(ctx context.Context) (sessionID string, err error) {
	bidders := sample.Bidders()
	reply, err := c.think(ctx, fmt.Sprintf("Três empresas disputam a reforma de uma escola: %s, %s e %s. Podemos contratar alguma? São independentes?",
		bidders[0].Formatted(), bidders[1].Formatted(), bidders[2].Formatted()), true)
	const maxRounds = 12
	for round := 0; err == nil && round < maxRounds && len(reply.Investigation.NextSteps) > 0; round++ {
		var evidence []string
		for _, step := range reply.Investigation.NextSteps {
			var answer struct{ Evidence string }
			if err := c.call(ctx, step.Tool, step.Arguments, &answer); err != nil {
				return "", err
			}
			evidence = append(evidence, answer.Evidence)
		}
		reply, err = c.think(ctx, "Fiz as consultas sugeridas e guardo as evidências.", true, evidence...)
	}
	if err != nil {
		return "", err
	}
	conclusion := "Resumo do que as ferramentas devolveram:"
	for _, subject := range reply.Investigation.Subjects {
		conclusion += fmt.Sprintf("\n%s. Alertas: %s. Falta verificar: %s.", subject.RazaoSocial,
			cmp.Or(strings.Join(subject.Flags, ", "), "nenhum até aqui"), strings.Join(subject.Open, ", "))
	}
	reply, err = c.think(ctx, conclusion, false)
	return reply.SessionID, err
}
