package main

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/report"
)

// checkReportName refuses, before any work is done, a name whose program could not open a web page.
func checkReportName(path string) error {
	extension := strings.ToLower(filepath.Ext(path))
	if !slices.Contains([]string{".pdf", ".docx", ".odt", ".xlsx", ".ods", ".png"}, extension) {
		return nil
	}
	return casefile.Errorf(casefile.InvalidInput, "a report is a web page, not a %s file, so give it a name that ends in .html; "+
		"for a PDF, open that in a browser and print it with \"Save as PDF\"", extension)
}

// reports is made when it is needed, since the demo sets its notice after the services are wired.
func (a *app) reports() *report.Service {
	return &report.Service{
		Cases: a.cases, Sessions: a.library, Vetter: a.vetter, Auditor: a.auditor, Reviews: a.reviews, Folder: filepath.Join(a.config.Home, "reports"),
		Redactor: a.redactor, Version: buildVersion(), Notice: a.notice, Now: time.Now,
	}
}

func (a *app) writeReport(ctx context.Context, path string, file cases.File) error {
	return a.writeFile(path, func(w io.Writer) error { return a.reports().Write(ctx, w, file) })
}

func showReportFile(page *terminal.Page, path string) {
	if path != "" {
		page.Heading("Relatório salvo em")
		page.Unbroken("  " + path)
	}
}
