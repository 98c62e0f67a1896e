package toolkit

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
)

// Progress is told that done of total steps have finished. Calls must not overlap.
type Progress func(done, total int, message string)

type progressKey struct{}

// WithProgress returns a context whose long calls report to progress.
func WithProgress(ctx context.Context, progress Progress) context.Context {
	return context.WithValue(ctx, progressKey{}, progress)
}

// ReportProgress tells the caller how far a long call has come, if it asked to know.
func ReportProgress(ctx context.Context, done, total int, message string) {
	if progress, ok := ctx.Value(progressKey{}).(Progress); ok {
		progress(done, total, message)
	}
}

func withProgressToken(ctx context.Context, request mcp.CallToolRequest) context.Context {
	notify := caller.From(ctx).Notify
	if notify == nil || request.Params.Meta == nil || request.Params.Meta.ProgressToken == nil {
		return ctx
	}
	return WithProgress(ctx, func(done, total int, message string) {
		notify("notifications/progress", map[string]any{
			"progressToken": request.Params.Meta.ProgressToken, "progress": done, "total": total, "message": message,
		})
	})
}
