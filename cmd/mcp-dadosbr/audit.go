package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/audit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
)

func (a *app) auditCommand() *cobra.Command {
	var request audit.Request
	var reportFile string
	command := &cobra.Command{
		Use:   "audit TOWN/UF|CNPJ...|PURCHASE",
		Short: "Vet the suppliers of a town or a public body, from its contracts on PNCP",
		Long: "Read a buyer's contracts from PNCP, vet each supplier on each signing day, and look for linked suppliers and split\n" +
			"purchases. It takes a town, public bodies' CNPJs, or one purchase's id or address. PNCP allows a request every few\n" +
			"seconds, so a town takes minutes. An audit that was stopped resumes when the command is given again.",
		Example: "  mcp-dadosbr audit Vitória/ES --from 2026-01-01 --report auditoria.html --out auditoria.xlsx",
		Args:    cobra.MinimumNArgs(1),
		PreRunE: func(command *cobra.Command, _ []string) error {
			return a.checkAuditFiles(command.Context(), request.Out, reportFile)
		},
		RunE: answering(a, func(ctx context.Context, args []string) (audit.Audit, error) {
			request.Buyer = strings.Join(args, " ")
			result, err := a.runAudit(ctx, request)
			if err != nil {
				return audit.Audit{}, err
			}
			if result.Out = request.Out; request.Out != "" {
				err = a.writeFile(request.Out, func(w io.Writer) error { return result.WriteSheets(w, request.Out) })
			}
			if err == nil && reportFile != "" {
				err = a.writeFile(reportFile, func(w io.Writer) error { return a.reports().WriteAudit(ctx, w, result) })
			}
			return result.Audit, err
		}, func(page *terminal.Page, audited audit.Audit) {
			showAudit(page, audited)
			showReportFile(page, audited.Out)
			showReportFile(page, reportFile)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&request.From, "from", "", "the first signing `day`, as YYYY-MM-DD or DD/MM/YYYY (default a year before --to)")
	flags.StringVar(&request.To, "to", "", "the last signing `day` (default today)")
	flags.StringVar(&request.Out, "out", "", "also write the contracts and the findings to this .xlsx `file`, or the contracts to a .csv")
	flags.StringVar(&reportFile, "report", "", "also write an HTML report to this `file`")
	return command
}

// checkAuditFiles comes first, because an audit can take an hour.
func (a *app) checkAuditFiles(ctx context.Context, out, reportFile string) error {
	if reportFile != "" {
		if err := cmp.Or(checkReportName(reportFile), textfile.CheckTarget(reportFile)); err != nil {
			return err
		}
	}
	if out == "" {
		return nil
	}
	return cmp.Or(textfile.CheckTarget(out, ".xlsx", ".csv"), a.reviews.CheckReplaceable(ctx, out))
}

// runAudit shows a line now and then while PNCP is read, whose size is unknown, and then a bar.
func (a *app) runAudit(ctx context.Context, request audit.Request) (*audit.Result, error) {
	const every = 3 * time.Second
	collectLessOften()
	bar := terminal.NewBar(os.Stderr, "Vetting suppliers", false)
	defer bar.Close()
	told := time.Now()
	return a.auditor.Run(toolkit.WithProgress(ctx, func(done, total int, message string) {
		if total > 0 {
			bar.Set(int64(done), int64(total))
		} else if time.Since(told) >= every {
			told = time.Now()
			_, _ = fmt.Fprintln(a.stderr, message)
		}
	}), request)
}

// What the terminal shows of an audit's long lists.
const auditFlagsShown, auditGapsShown = 50, 20

// showAudit is in Portuguese, like all that is written for analysts. The headline comes first, and again last, where it stays in view.
func showAudit(page *terminal.Page, audited audit.Audit) {
	page.Colored(terminal.Bold, "%s. %s", audited.Title(), audited.Headline)
	page.Heading("Compradores")
	for _, b := range audited.Buyers {
		page.Field(b.CNPJ.Formatted(), b.Describe())
	}
	if len(audited.Flags) > 0 {
		page.Heading("Alertas")
	}
	for _, flag := range audited.Flags[:min(len(audited.Flags), auditFlagsShown)] {
		page.Colored(colorOf(flag.Flag), "%s", texts.Join(": ", audit.FlagTitle(&flag), procurement.Names(flag.Suppliers)))
		page.Field("O que consta", flag.Text, reviews.Describe(flag.Reviewed))
		page.Field("Pode ser", flag.InnocentCause)
		page.Field("No PNCP", texts.Join(", ", fmt.Sprintf("%d contrato(s) ou compra(s)", flag.ContractCount), flag.Value.Formatted()), flag.URL)
		page.Field("Código", flag.ID)
	}
	if more := len(audited.Flags) - auditFlagsShown; more > 0 {
		page.Line("Há mais %d alerta(s); --out e --json trazem todos.", more)
	}
	showAuditFigures(page, audited)
	showNotices(page, audited.Warnings)
	page.Heading("Em resumo")
	page.Line("  %s", audited.Headline)
}

func showAuditFigures(page *terminal.Page, audited audit.Audit) {
	if len(audited.Largest) > 0 {
		page.Heading("Maiores grupos de donos")
	}
	for _, share := range audited.Largest {
		whose := fmt.Sprintf("%d%%, %s", share.Percent, procurement.Names(share.Suppliers))
		page.Field(share.Value.Formatted(), texts.Join("; ", whose, share.Caveat()))
	}
	page.Heading("Números")
	showPairs(page, audited.Summary())
	if len(audited.Gaps) > 0 {
		page.Heading("Lacunas")
	}
	for _, gap := range audited.Gaps[:min(len(audited.Gaps), auditGapsShown)] {
		page.Colored(terminal.Yellow, "  %s", audit.DescribeGap(gap))
	}
	if more := len(audited.Gaps) - auditGapsShown; more > 0 {
		page.Line("  Há mais %d lacuna(s); --out e --json trazem todas.", more)
	}
	page.Heading("Não coberto")
	page.Line("  %s.", strings.Join(audited.NotCovered, ". "))
}
