package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/safejson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/sessions"
)

type export struct {
	Count  int    `json:"count"`
	Format string `json:"format"`
	// File is where the export went; without one it is in Content.
	File    string `json:"file,omitempty"`
	Content string `json:"content,omitempty"`
	// LeftOut counts the altered sessions, with which the others could not have been imported.
	LeftOut int `json:"leftOut,omitempty"`
	casefile.Notes
}

func (a *app) sessionsExport() *cobra.Command {
	var format, out string
	command := &cobra.Command{
		Use:     "export SESSION...",
		Short:   "Write sessions as JSONL, as Markdown or as a bundle with their evidence, or one as an HTML report",
		Example: "  mcp-dadosbr sessions export --all --out backup.jsonl",
		RunE: func(command *cobra.Command, args []string) error {
			result, err := a.exportSessions(command.Context(), args, format, out)
			for _, warning := range result.Warnings {
				a.logger.Warn(warning)
			}
			if err == nil && (out != "" || a.json) {
				err = printReply(a, result, showExport)
			}
			// A scheduled backup that lacks a session must not pass for a whole one.
			if err == nil && result.LeftOut > 0 {
				return errReported
			}
			return err
		},
	}
	namedOrAll(command)
	command.Flags().StringVar(&format, "format", "", "jsonl, bundle, markdown or html; by default as --out ends, or jsonl")
	command.Flags().StringVarP(&out, "out", "o", "", "the `file` to write, instead of standard output")
	return command
}

func showExport(page *terminal.Page, result export) {
	page.Line("%s written to %s.", counted(result.Count, "session"), result.File)
	if result.LeftOut > 0 {
		page.Line("%s left out, as altered. `sessions verify` names them.", counted(result.LeftOut, "session"))
	}
}

func (a *app) exportSessions(ctx context.Context, names []string, format, out string) (export, error) {
	format = strings.ToLower(cmp.Or(format, strings.TrimPrefix(filepath.Ext(out), "."), "jsonl"))
	writeOne := map[string]func(context.Context, io.Writer, casefile.Session) error{
		"jsonl": a.library.WriteJSONL, "markdown": a.library.WriteMarkdown, "md": a.library.WriteMarkdown, "html": a.reports().WriteSession,
		"bundle": a.library.WriteBundle,
	}[format]
	if format == "pdf" {
		return export{}, checkReportName("report.pdf")
	}
	if writeOne == nil {
		return export{}, casefile.Errorf(casefile.InvalidInput, "%q is not an export format; give --format jsonl, bundle, markdown or html", format)
	}
	selection, err := a.library.Select(ctx, names)
	if err != nil {
		return export{}, err
	}
	importable := format == "jsonl" || format == "bundle"
	selected, altered, err := a.worthExporting(ctx, &selection, importable)
	if err == nil && importable {
		err = checkBackup(out, len(selected), altered)
	}
	if err != nil {
		return export{Notes: selection.Notes}, err
	}
	if format == "html" && len(selected) != 1 {
		return export{}, casefile.Errorf(casefile.InvalidInput, "a report is of one session; name it")
	}
	if format == "html" || format == "bundle" {
		if err := a.warnOfMissingEvidence(ctx, &selection.Notes, selected); err != nil {
			return export{}, err
		}
	}
	write := func(w io.Writer) error {
		for _, session := range selected {
			if err := writeOne(ctx, w, session); err != nil {
				return err
			}
		}
		return nil
	}

	result := export{Count: len(selected), LeftOut: len(selection.Sessions) - len(selected), Format: format, File: out, Notes: selection.Notes}
	switch {
	case out != "":
		err = a.writeFile(out, write)
	case a.json:
		var content strings.Builder
		err = write(&content)
		result.Content = content.String()
	case importable:
		// A file is not escaped, so that it has the very bytes that were hashed.
		err = write(safejson.Writer(a.stdout()))
	default:
		err = write(a.stdout())
	}
	return result, err
}

// worthExporting warns of each altered session. An import refuses a file that has one, so it does not share a file with others.
func (a *app) worthExporting(ctx context.Context, selection *sessions.Selection, importable bool) (kept []casefile.Session, altered int, err error) {
	for _, session := range selection.Sessions {
		problem, err := a.library.Alteration(ctx, session)
		switch {
		case err != nil:
			return nil, 0, err
		case problem == "":
			kept = append(kept, session)
		case importable && len(selection.Sessions) > 1:
			altered++
			selection.Warn("This session has been altered and was left out, so export it alone to keep its thoughts: " + problem + ".")
		default:
			altered++
			kept = append(kept, session)
			selection.Warn("This session has been altered, so do not rely on its export: " + problem + ".")
		}
	}
	return kept, altered, nil
}

func (a *app) warnOfMissingEvidence(ctx context.Context, notes *casefile.Notes, exported []casefile.Session) error {
	for _, session := range exported {
		warning, err := a.library.LeftBehind(ctx, session)
		if err != nil {
			return err
		}
		if warning != "" {
			notes.Warn(session.Key + ": " + warning)
		}
	}
	return nil
}

// checkBackup keeps what a damaged or emptied store gives from replacing an earlier export.
func checkBackup(out string, kept, altered int) error {
	earlier, err := os.Stat(out)
	replaces := err == nil && earlier.Size() > 0
	switch {
	case kept == 0 && altered > 0:
		return casefile.Errorf(casefile.Internal, "every session has been altered, so nothing was written; export each alone")
	case replaces && altered > 0:
		return casefile.Errorf(casefile.Internal, "%s was left as it is, since it may hold whole copies of altered sessions; choose a new file", out)
	case replaces && kept == 0:
		return casefile.Errorf(casefile.NotFound, "there is no session to export, so %s was left as it is", out)
	}
	return nil
}
