// Package server offers the chosen tools over MCP.
package server

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/redact"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

// Tool is a tool with its place in the server.
type Tool struct {
	mcpserver.ServerTool
	Toolset string
	// Ordered calls run one at a time, in the order they arrived. Others run side by side.
	Ordered bool
	// Resources and Templates are offered whenever the tool is.
	Resources []mcpserver.ServerResource
	Templates []mcpserver.ServerResourceTemplate
}

// Options configures a Server.
type Options struct {
	Version      string
	Instructions string
	Tools        []Tool
	Templates    []mcpserver.ServerResourceTemplate
	Prompts      []mcpserver.ServerPrompt
	// Redactor is applied to every message, in both directions.
	Redactor redact.Redactor
	Logger   *slog.Logger
	// Observe, when set, is told of each tool call. code is empty when it succeeded.
	Observe func(ctx context.Context, tool string, code casefile.Code, took time.Duration)
}

// Server answers MCP messages.
type Server struct {
	options Options
	mcp     *mcpserver.MCPServer
	tools   map[string]Tool
}

// New returns a Server of the given tools.
func New(options Options) *Server {
	s := &Server{options: options, tools: map[string]Tool{}}
	s.mcp = mcpserver.NewMCPServer("mcp-dadosbr", options.Version,
		mcpserver.WithInstructions(options.Instructions),
		mcpserver.WithToolCapabilities(false),
		mcpserver.WithResourceCapabilities(false, false),
		mcpserver.WithPromptCapabilities(false),
		mcpserver.WithExtensions(map[string]any{"io.modelcontextprotocol/ui": map[string]any{"mimeTypes": []string{toolkit.AppMIMEType}}}),
	)
	s.mcp.AddResourceTemplates(options.Templates...)
	s.mcp.AddPrompts(options.Prompts...)
	for _, tool := range options.Tools {
		tool.Handler = s.withOffered(tool.Handler)
		if options.Observe != nil {
			tool.ServerTool = observed(tool.ServerTool, options.Observe)
		}
		s.tools[tool.Tool.Name] = tool
		s.mcp.AddTools(tool.ServerTool)
		s.mcp.AddResources(tool.Resources...)
		s.mcp.AddResourceTemplates(tool.Templates...)
	}
	return s
}

// withOffered lets a tool know which others are on, so that its advice names only those.
func (s *Server) withOffered(handle mcpserver.ToolHandlerFunc) mcpserver.ToolHandlerFunc {
	offered := func(tool string) bool {
		_, on := s.tools[tool]
		return on
	}
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return handle(toolkit.WithOffered(ctx, offered), request)
	}
}

// Select returns the tools that choices name, each a toolset, a tool or "all".
func Select(tools []Tool, choices []string) ([]Tool, error) {
	known := []string{"all"}
	for _, tool := range tools {
		if !slices.Contains(known, tool.Toolset) {
			known = append(known, tool.Toolset)
		}
	}
	var selected []Tool
	for _, tool := range tools {
		known = append(known, tool.Tool.Name)
		if slices.Contains(choices, "all") || slices.Contains(choices, tool.Toolset) || slices.Contains(choices, tool.Tool.Name) {
			selected = append(selected, tool)
		}
	}
	for _, choice := range choices {
		if !slices.Contains(known, choice) {
			return nil, fmt.Errorf("%q is neither a toolset nor a tool; choose from %s", choice, strings.Join(known, ", "))
		}
	}
	return selected, nil
}

// Call answers one tool call within the process, through the same path as a client's, and
// returns the reply's envelope. ctx carries the connection.
func (s *Server) Call(ctx context.Context, tool string, arguments any) ([]byte, error) {
	request, err := json.Marshal(map[string]any{
		"jsonrpc": mcp.JSONRPC_VERSION,
		"id":      1,
		"method":  mcp.MethodToolsCall,
		"params":  mcp.CallToolParams{Name: tool, Arguments: arguments},
	})
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(s.mcp.HandleMessage(ctx, request))
	if err != nil {
		return nil, err
	}
	var response struct {
		Result struct{ StructuredContent json.RawMessage }
	}
	if json.Unmarshal(encoded, &response) != nil || response.Result.StructuredContent == nil {
		return nil, fmt.Errorf("%s answered %s", tool, encoded)
	}
	return response.Result.StructuredContent, nil
}

// heading holds the few fields of a message that decide where and when it runs.
type heading struct {
	ID     json.RawMessage `json:"id"`
	Method mcp.MCPMethod   `json:"method"`
	Params struct {
		Name      string          `json:"name"`
		RequestID json.RawMessage `json:"requestId"`
		Meta      struct {
			Version string `json:"io.modelcontextprotocol/protocolVersion"`
		} `json:"_meta"`
	} `json:"params"`
}

// handle passes a message to mcp-go, and turns a panic into an error for that message alone.
func (s *Server) handle(ctx context.Context, head heading, message []byte) mcp.JSONRPCMessage {
	answer, err := flight.Guard(func() (mcp.JSONRPCMessage, error) { return s.mcp.HandleMessage(ctx, message), nil })
	if err != nil {
		return s.failed(ctx, head, err)
	}
	return answer
}

func (s *Server) failed(ctx context.Context, head heading, err error) mcp.JSONRPCMessage {
	s.options.Logger.ErrorContext(ctx, "a call failed", "method", head.Method, "error", err)
	var id mcp.RequestId
	_ = json.Unmarshal(head.ID, &id) // An id that cannot be read is left out.
	return mcp.NewJSONRPCError(id, mcp.INTERNAL_ERROR, err.Error(), json.RawMessage(toolkit.Envelope(nil, err)))
}

// observed wraps a tool so that observe is told how each of its calls ended.
func observed(tool mcpserver.ServerTool, observe func(context.Context, string, casefile.Code, time.Duration)) mcpserver.ServerTool {
	handle := tool.Handler
	tool.Handler = func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		started := time.Now()
		result, err := handle(ctx, request)
		var failure struct{ Code casefile.Code }
		if envelope, ok := result.StructuredContent.(json.RawMessage); ok && result.IsError {
			_ = json.Unmarshal(envelope, &failure) // The envelope is valid JSON, because toolkit wrote it.
		}
		observe(ctx, tool.Tool.Name, failure.Code, time.Since(started))
		return result, err
	}
	return tool
}
