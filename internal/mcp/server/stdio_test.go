package server_test

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/mcp/server"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestAPanicCostsOneCall(t *testing.T) {
	wrapped := toolkit.New(toolkit.Spec{Name: "wrapped"}, func(context.Context, struct{}) (casefile.Notes, error) { panic("boom") })
	bare := mcpserver.ServerTool{
		Tool:    mcp.NewTool("bare"),
		Handler: func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) { panic("boom") },
	}
	s := server.New(server.Options{
		Logger: slog.New(slog.DiscardHandler),
		Tools:  []server.Tool{{ServerTool: wrapped, Ordered: true}, {ServerTool: bare, Ordered: true}},
	})

	var input, output strings.Builder
	for id, name := range []string{"bare", "wrapped"} {
		input.WriteString(JSON(Args{"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": Args{"name": name}}) + "\n")
	}
	if err := s.ServeStdio(t.Context(), strings.NewReader(input.String()), &output); err != nil {
		t.Fatal(err)
	}
	first, second, _ := strings.Cut(output.String(), "\n")
	Parse(t, first).Want(t, "id", 0, "error.code", mcp.INTERNAL_ERROR)
	Parse(t, second).Want(t, "result.isError", true, "result.structuredContent.code", "internal")
}
