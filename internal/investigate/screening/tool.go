package screening

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

const (
	// workLimit leaves the rest of a tool's time for storing the job and the pages, less perRow for each row.
	workLimit = 35 * time.Second
	perRow    = 100 * time.Microsecond
)

// Tool returns cnpj_screen.
func (s *Service) Tool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "cnpj_screen", Title: "Screen a list of suppliers", Outside: true, Writes: true,
		Description: "Vet many companies at once, such as bidders or suppliers, against their records, their owners and the sanction lists, " +
			"and say what is new since that list's last run. Tell the headline first. " +
			"rows holds only those that need attention, news first; follow nextCursor to the end. An invalid, not_checked or partial row is not clean.",
	}, s.handle)
}

func (s *Service) handle(ctx context.Context, request Request) (Report, error) {
	started := time.Now()
	if strings.HasPrefix(request.Cursor, pagePrefix) {
		return s.storedPage(ctx, request.Cursor)
	}
	j, err := s.jobFor(ctx, request)
	if err != nil {
		return Report{}, err
	}
	// The work always gets a few seconds, so that every call makes progress.
	limit := max(workLimit-time.Since(started)-time.Duration(len(j.Input.Entries))*perRow, 3*time.Second)
	working, stop := context.WithTimeout(ctx, limit)
	defer stop()
	if err := s.advance(working, j); err != nil {
		return Report{}, err
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return Report{}, ctx.Err()
	}

	ctx = context.WithoutCancel(ctx)
	report, shown, err := s.report(ctx, j)
	if err != nil {
		return Report{}, err
	}
	if report.Pending == 0 {
		err = j.writeOutput(&report, false)
	}
	j.dropReported(&report)
	if report.Pending > 0 {
		report.NextCursor, err = s.suspend(ctx, j)
	}
	if err != nil {
		return Report{}, err
	}
	page, err := s.paged(ctx, report, j.Input.SHA256)
	if err == nil && report.Pending == 0 && s.finish(ctx, j, shown) != nil {
		page.Warn(notSaved)
	}
	return page, err
}

// dropReported leaves in a report the rows that no earlier reply covered.
func (j *job) dropReported(report *Report) {
	// More records can show that a column holds names after all, or that it does not.
	if j.Reported > 0 && !slices.Equal(j.NameColumns, report.Layout.NameColumns) {
		report.Warn("Com mais cadastros lidos, mudou a coluna de nomes conferida; por isso as linhas anteriores vêm de novo, e valem estas.")
		j.Reported = 0
	}
	unreported := report.Rows[j.Reported:]
	j.Reported, j.NameColumns = len(report.Rows), report.Layout.NameColumns
	report.Rows = unreported
}

func (s *Service) jobFor(ctx context.Context, request Request) (j *job, err error) {
	if request.Cursor != "" {
		return s.resume(ctx, request.Cursor)
	}
	if request.File+request.Out != "" && caller.From(ctx).Remote {
		return nil, errRemoteFiles
	}
	request.File, request.Out = textfile.Absolute(request.File), textfile.Absolute(request.Out)
	if err := textfile.CheckNew(request.Out); err != nil {
		return nil, err
	}
	if request.File != "" {
		if err := checkReadable(request.File); err != nil {
			return nil, err
		}
	}
	return s.newJob(ctx, request)
}

var errRemoteFiles = invalid("file and out work only over stdio, since this server's files are not yours; send the numbers in cnpjs")

// checkReadable keeps a model from reading other files than lists, by name or through a link. Of a folder, only invoices are read.
func checkReadable(path string) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	target, err := filepath.EvalSymlinks(path)
	if !slices.Contains(listExtensions, sheet.Extension(path)) || (err == nil && !slices.Contains(listExtensions, sheet.Extension(target))) {
		return invalid("%s is not a spreadsheet; this tool reads only .xlsx, .csv, .tsv and .txt, and invoices in a folder, a .zip or an .xml", path)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return invalid("%s is not a regular file", path)
	}
	return nil
}
