package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/audit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/companyfind"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/screening"
)

const demoNotice = "DEMO: every company, person and sanction here is invented. Todos os dados são fictícios."

type demoResult struct {
	Notice string     `json:"notice"`
	Calls  []demoCall `json:"calls"`
	Report string     `json:"report"`
	// AuditReport is that of the town that buys.
	AuditReport string `json:"auditReport"`
}

type demoCall struct {
	Tool      string          `json:"tool"`
	Arguments any             `json:"arguments"`
	Data      json.RawMessage `json:"data"`
}

func (a *app) demoCommand() *cobra.Command {
	var serve bool
	var reportFile string
	command := &cobra.Command{
		Use:   "demo",
		Short: "Run an investigation on invented data, with no network and no set-up",
		Args:  cobra.NoArgs,
		// The user's own settings and data folder are left alone.
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return a.startDemo(command) },
		RunE: func(command *cobra.Command, args []string) error {
			if serve {
				a.notice += fmt.Sprintf(" Try the bidders %v, or the town %s.", sample.Bidders(), sample.Town)
				return a.serve(command, args)
			}
			if err := checkReportName(reportFile); err != nil {
				return err
			}
			return answering(a, func(ctx context.Context, _ []string) (demoResult, error) { return a.runDemo(ctx, reportFile) }, showDemo)(command, args)
		},
	}
	command.Flags().BoolVar(&serve, "serve", false, "offer the invented data to an MCP client instead")
	command.Flags().StringVar(&reportFile, "report", "", "write the report to this `file` instead of a temporary one, and the town's audit beside it")
	return command
}

// startDemo loads the invented releases and lists, through the real importers, into a temporary data folder.
func (a *app) startDemo(command *cobra.Command) (err error) {
	a.started, a.notice = true, demoNotice
	if a.scratch, err = os.MkdirTemp("", "mcp-dadosbr-demo-"); err != nil {
		return err
	}
	toolsets, _ := command.Flags().GetString("toolsets")
	settings := map[string]string{"DADOSBR_HOME": a.scratch, "DADOSBR_OFFLINE": "true", "DISABLE_THOUGHT_LOGGING": "true", "DADOSBR_TOOLSETS": toolsets}
	if err := a.configure(settings, nil, ""); err != nil {
		return err
	}
	today, quiet := brazil.DateOf(time.Now()), func(int64, int64) {}
	a.auditor.PNCP = pncp.NewOver(sample.TownsPurchases(today), a.cache)
	listFiles, err := sample.WriteStory(a.scratch, today)
	if err != nil {
		return err
	}
	if _, err := a.registry.Import(command.Context(), a.scratch, false, quiet); err != nil {
		return err
	}
	if err := sample.WriteEarlierMonth(a.scratch, today); err != nil {
		return err
	}
	if _, err := a.registry.AddMonth(command.Context(), a.scratch, quiet); err != nil {
		return err
	}
	_, err = a.lists.Import(command.Context(), listFiles, false)
	return err
}

func (a *app) runDemo(ctx context.Context, reportFile string) (demoResult, error) {
	// Searching the web is the one step that invented data cannot stand in for.
	a.config.Toolsets = []string{"investigate", "cnpj_lookup", "sequentialthinking"}
	mcp, err := a.newServer()
	if err != nil {
		return demoResult{}, err
	}
	ctx = caller.With(ctx, &caller.Connection{Owner: caller.Local})
	client := &demoClient{server: mcp}
	sessionID, err := client.investigate(ctx)
	if err != nil {
		return demoResult{}, err
	}
	session, err := a.library.Find(ctx, sessionID)
	if err != nil {
		return demoResult{}, err
	}
	if reportFile == "" {
		folder, err := os.MkdirTemp("", "mcp-dadosbr-report-")
		if reportFile = filepath.Join(folder, "demo.html"); err != nil {
			return demoResult{}, err
		}
	}
	if err := a.writeFile(reportFile, func(w io.Writer) error { return a.reports().WriteSession(ctx, w, session) }); err != nil {
		return demoResult{}, err
	}
	auditFile := strings.TrimSuffix(reportFile, filepath.Ext(reportFile)) + "-auditoria.html"
	err = a.auditTheTown(ctx, client, auditFile)
	return demoResult{Notice: demoNotice, Calls: client.calls, Report: reportFile, AuditReport: auditFile}, err
}

// auditTheTown writes the report itself, since the tool replaces no file and the demo may be run again.
func (a *app) auditTheTown(ctx context.Context, client *demoClient, reportFile string) error {
	var audited audit.Audit
	if err := client.call(ctx, "buyer_audit", map[string]string{"buyer": sample.Town}, &audited); err != nil {
		return err
	}
	result, err := a.auditor.Run(ctx, audit.Request{Buyer: sample.Town})
	if err != nil {
		return err
	}
	return a.writeFile(reportFile, func(w io.Writer) error { return a.reports().WriteAudit(ctx, w, result) })
}

func showDemo(page *terminal.Page, result demoResult) {
	page.Colored(terminal.Yellow, "%s", result.Notice)
	for _, call := range result.Calls {
		var screened screening.Report
		var graph linkgraph.Graph
		var found companyfind.Found
		var audited audit.Audit
		if thought, ok := call.Arguments.(casefile.Thought); ok {
			if thought.ThoughtNumber == 1 || !thought.NextThoughtNeeded {
				page.Thought(thought)
			}
			continue
		}
		arguments, _ := json.Marshal(call.Arguments) // It has been encoded once already.
		page.Colored(terminal.Blue, "> %s %s", call.Tool, arguments)
		switch {
		case call.Tool == "cnpj_screen" && json.Unmarshal(call.Data, &screened) == nil:
			for _, row := range screened.Rows {
				page.Heading("%s", row.RazaoSocial)
				showFlags(page, flagsOf(row), !row.Partial)
			}
		case call.Tool == "cnpj_links" && json.Unmarshal(call.Data, &graph) == nil:
			showGraph(page, graph)
		case call.Tool == "company_find" && json.Unmarshal(call.Data, &found) == nil:
			showFound(page, found)
		case call.Tool == "buyer_audit" && json.Unmarshal(call.Data, &audited) == nil:
			page.Colored(terminal.Bold, "%s", audited.Headline)
			for _, flag := range audited.Flags {
				page.Line("  %s", texts.Join(": ", audit.FlagTitle(&flag), procurement.Names(flag.Suppliers)))
			}
		}
	}
	page.Line("The TCU's certificate needs the network, so the demo shows it as not checked, and never as clean.")
	page.Colored(terminal.Yellow, "%s", result.Notice)
	page.Unbroken("Report: " + result.Report)
	page.Unbroken("The town's audit: " + result.AuditReport)
}

func flagsOf(row screening.Row) (flags []casefile.Flag) {
	for _, finding := range row.Findings {
		flags = append(flags, casefile.Flag{Rule: finding.Rule, Severity: finding.Severity, Certainty: finding.Certainty, Text: finding.Text, ID: finding.ID})
	}
	return flags
}
