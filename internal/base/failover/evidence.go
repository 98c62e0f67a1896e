package failover

import (
	"context"
	"errors"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

func (c *Chain[Q, V]) subject(question Q) brazil.CNPJ {
	if c.Subject == nil {
		return ""
	}
	return c.Subject(question)
}

// Keep stores a result as evidence and gives it the id.
func (c *Chain[Q, V]) Keep(ctx context.Context, question Q, result *Result[V]) {
	if c.Keeper == nil {
		return
	}
	evidence := casefile.Evidence{
		Kind: c.Kind, Subject: c.subject(question), Source: result.Source, URL: result.URL, SHA256: result.SHA256,
		FetchedAt: result.FetchedAt, DataDate: result.DataDate,
	}
	var answer any = result.Value
	if c.Exhibit != nil {
		answer, evidence.Mentions = c.Exhibit(question, result.Value)
	}
	result.Evidence = c.Keeper.Keep(ctx, evidence, answer)
	if result.Evidence == "" {
		result.Warnings = append(result.Warnings, "Nothing was saved: the store cannot be written, so this answer has no evidence id.")
	}
}

// keepFailure records that a question about a company failed, and that the providers turn any
// question away, so that an investigation does not suggest either again.
func (c *Chain[Q, V]) keepFailure(ctx context.Context, question Q, failure error) {
	if c.Keeper == nil || ctx.Err() != nil {
		return
	}
	now := time.Now().UTC()
	if subject := c.subject(question); subject != "" {
		c.Keeper.Keep(ctx, casefile.Evidence{Kind: c.Kind + casefile.FailureSuffix, Subject: subject, FetchedAt: now}, failure.Error())
	}
	if errors.As(failure, new(*blockedError)) {
		c.Keeper.Keep(ctx, casefile.Evidence{Kind: c.Kind + casefile.BlockedSuffix, FetchedAt: now}, "")
	}
}
