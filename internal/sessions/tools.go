package sessions

import (
	"context"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

// ListTool returns listsessions.
func (l *Library) ListTool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "listsessions", Title: "List thinking sessions", Outside: l.Archive != nil,
		Description: "List or search the saved thinking sessions, newest first. A company's name or CNPJ finds its cases.",
	}, l.List)
}

// GetTool returns getsession.
func (l *Library) GetTool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "getsession", Title: "Read a thinking session", Outside: l.Archive != nil,
		Description: "Read a saved thinking session's thoughts, a page at a time, and where its case stands now. To go on with it, pass its sessionId to a thinking tool.",
	}, l.Get)
}

type statusArguments struct {
	Check bool `json:"check" desc:"Accepted for older prompts; the status is always checked."`
}

type statusReply struct {
	RecallStatus Status `json:"recallStatus"`
	casefile.Notes
}

// StatusTool returns recallstatus.
func (l *Library) StatusTool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "recallstatus", Title: "Check session storage", Outside: l.Archive != nil,
		Description: "Say where thinking sessions are stored, whether the optional on-chain copy works, and how many writes are waiting.",
	}, func(ctx context.Context, _ statusArguments) (statusReply, error) {
		return statusReply{RecallStatus: l.Status(ctx)}, nil
	})
}
