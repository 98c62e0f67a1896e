package main

import (
	"os"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/drawing"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/mcp/server"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/sessions"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/thinking"
)

func (a *app) selectedTools() ([]server.Tool, error) {
	tools, err := server.Select(a.tools(), a.config.Toolsets)
	if err != nil {
		return nil, badSetting("DADOSBR_TOOLSETS (--toolsets)", err)
	}
	for i, tool := range tools {
		tools[i].Tool.Description = texts.Join(" ", tool.Tool.Description, a.notice)
	}
	return tools, nil
}

// tools puts every tool in its toolset. Those that read sessions are ordered with those
// that write them, so that they see the thoughts sent before.
func (a *app) tools() []server.Tool {
	think := a.thinkingTools()
	reports := a.reports()
	graph := drawing.App{Evidence: a.evidence.Get}
	return []server.Tool{
		{Toolset: "core", ServerTool: a.companies.Tool()},
		{Toolset: "core", ServerTool: a.addresses.Tool()},
		{Toolset: "core", ServerTool: a.web.Tool()},
		{Toolset: "core", ServerTool: think.Sequential, Ordered: true},
		{Toolset: "core", ServerTool: a.library.ListTool(), Ordered: true},
		{Toolset: "core", ServerTool: a.library.GetTool(), Ordered: true},
		{Toolset: "investigate", ServerTool: a.vetter.DossierTool()},
		{Toolset: "investigate", ServerTool: a.vetter.RecordsTool()},
		{Toolset: "investigate", ServerTool: graph.Attach(a.linker.LinksTool()), Resources: []mcpserver.ServerResource{graph.Resource()}},
		{Toolset: "investigate", ServerTool: a.finder.FindTool()},
		{Toolset: "investigate", ServerTool: a.screener.Tool()},
		{Toolset: "investigate", ServerTool: a.auditor.Tool(reports.WriteAudit)},
		{Toolset: "investigate", ServerTool: a.vetter.PersonTool()},
		{Toolset: "investigate", ServerTool: a.reviews.Tool(), Ordered: true},
		{Toolset: "investigate", ServerTool: reports.Tool(), Ordered: true, Templates: []mcpserver.ServerResourceTemplate{reports.Template()}},
		{Toolset: "thinking", ServerTool: think.QA, Ordered: true},
		{Toolset: "thinking", ServerTool: think.Better, Ordered: true},
		{Toolset: "thinking", ServerTool: think.Strategies, Ordered: true, Resources: think.StrategyResources},
		{Toolset: "thinking", ServerTool: a.library.StatusTool(), Ordered: true},
	}
}

func (a *app) thinkingTools() thinking.Tools {
	options := thinking.Options{MaxHistory: a.config.MaxHistory, Color: bool(terminal.PaletteFor(os.Stderr, os.Getenv))}
	if !a.config.QuietThoughts && !a.config.JSONLogs {
		options.Log = a.stderr
	}
	services := thinking.Services{Store: a.store, Shared: a.store.Shared(), Guide: a.guide.Advise, Unfinished: a.store.UnfinishedSessions}
	if archive := a.library.Archive; archive != nil {
		services.Store, services.File = sessions.Resumable{Store: a.store, Library: a.library}, archive.File
	}
	return thinking.NewTools(options, services)
}
