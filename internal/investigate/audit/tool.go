package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

const (
	// workLimit leaves the rest of a tool's time for the rules, the output and the pages.
	workLimit = 33 * time.Second
	// reportLimit ends the lookups for a report's picture, which the report can do without.
	reportLimit = 40 * time.Second
	// A cursor is the evidence id of a page that is ready, or else that of a suspended job.
	jobPrefix = "job_"
)

// ReportWriter writes an audit as a web page.
type ReportWriter func(ctx context.Context, w io.Writer, result *Result) error

// Tool returns buyer_audit.
func (s *Service) Tool(writeReport ReportWriter) server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "buyer_audit", Title: "Audit a public buyer", Outside: true, Writes: true,
		Description: "Vet the suppliers in a town's or public body's PNCP contracts on each signing day, and look for linked suppliers and split purchases. " +
			"While pending, follow nextCursor. Show the user the buyers and the gaps.",
	}, func(ctx context.Context, request Request) (Audit, error) { return s.handle(ctx, request, writeReport) })
}

func (s *Service) handle(ctx context.Context, request Request, writeReport ReportWriter) (Audit, error) {
	if request.Cursor != "" && !strings.HasPrefix(request.Cursor, jobPrefix) {
		return s.storedPage(ctx, request.Cursor)
	}
	j, err := s.jobFor(ctx, request)
	if err != nil {
		return Audit{}, err
	}
	started := time.Now()
	working, stop := context.WithTimeout(ctx, cmp.Or(s.Stretch, workLimit))
	defer stop()
	done, err := s.advance(working, j)
	if errors.Is(ctx.Err(), context.Canceled) {
		return Audit{}, ctx.Err()
	}
	ctx = context.WithoutCancel(ctx)
	switch {
	case err != nil:
		s.keepFailure(ctx, j, err)
		return Audit{}, err
	case !done:
		return s.suspend(ctx, j)
	}
	result := s.conclude(ctx, j)
	if result.Out = j.Out; j.Out != "" {
		err = textfile.Create(j.Out, func(w io.Writer) error {
			if sheet.Extension(j.Out) == ".html" {
				drawing, stop := context.WithDeadline(ctx, started.Add(reportLimit))
				defer stop()
				return writeReport(drawing, w, result)
			}
			return result.WriteSheets(w, j.Out)
		})
	}
	if err != nil {
		return Audit{}, err
	}
	return s.paged(ctx, result.brief())
}

func (s *Service) jobFor(ctx context.Context, request Request) (j *job, err error) {
	if request.Cursor == "" {
		request.Out = textfile.Absolute(request.Out)
		j, err = s.newJob(request)
	} else {
		j, err = s.resume(ctx, request.Cursor)
	}
	if err != nil || j.Out == "" {
		return j, err
	}
	if caller.From(ctx).Remote {
		return nil, invalid("out works only over stdio, since this server's files are not yours")
	}
	if err := textfile.CheckNew(j.Out); err != nil {
		return nil, err
	}
	return j, textfile.CheckTarget(j.Out, ".xlsx", ".csv", ".html")
}

// jobKey is the same for all of a job's cursors, since a copy from each stretch would push PNCP's saved replies out of the store.
func jobKey(ctx context.Context, cursor string) string {
	name, _, _ := strings.Cut(cursor, ".")
	return "audit:" + name + ":" + caller.From(ctx).Owner
}

func (s *Service) resume(ctx context.Context, cursor string) (*job, error) {
	j := &job{}
	if found, err := s.Store.Parked(ctx, jobKey(ctx, cursor), j); err != nil || !found {
		return nil, cmp.Or(err, toolkit.ErrBadCursor)
	}
	return j, nil
}

// suspend stores a job, and returns a reply that says how far it has come.
func (s *Service) suspend(ctx context.Context, j *job) (Audit, error) {
	reply := s.opening(j)
	// A client may take a cursor that repeats for a loop, so each one has a number.
	j.Stretches++
	reply.Pending, reply.NextCursor = true, fmt.Sprint(j.Name, ".", j.Stretches)
	stage := fmt.Sprintf("O PNCP ainda está sendo lido; contratos até aqui: %d.", reply.Contracts.Read)
	if j.IsGathered {
		stage = fmt.Sprintf("Falta verificar %d de %d fornecedores.", j.unvetted(), len(j.Vetted))
	} else {
		// It will be made anew, and its total may grow.
		j.Gathered, reply.Contracts.Expected = nil, nil
	}
	reply.Headline = "A auditoria não terminou, e os alertas só vêm no fim; continue com nextCursor. " + stage
	reply.Gaps = []casefile.Gap{{Code: casefile.GapLoading, Check: checkContracts, Text: reply.Headline}}
	reply.shortenBuyers()
	return reply, s.Store.Park(ctx, jobKey(ctx, reply.NextCursor), j)
}

// keepFailure lets a case know that its buyer's audit was tried.
func (s *Service) keepFailure(ctx context.Context, j *job, failure error) {
	if len(j.Target.CNPJs) > 0 {
		tried := casefile.Evidence{Kind: casefile.KindAudit + casefile.FailureSuffix, Subject: j.Target.CNPJs[0], FetchedAt: s.Now().UTC()}
		s.Keeper.Keep(ctx, tried, failure.Error())
	}
}
