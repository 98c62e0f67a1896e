package main

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/leads"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/report"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/vetting"
)

func (a *app) investigateCommand() *cobra.Command {
	var request vetting.Request
	var reportFile string
	command := &cobra.Command{
		Use:     "investigate CNPJ",
		Short:   "Vet a company: its record, the sanction lists and red flags",
		Long:    "Vet a company. It exits 0 whatever it finds; a dossier with checks that could not run says that it is incomplete.",
		Example: "  mcp-dadosbr investigate 33.000.167/0001-01 --checks all --report dossie.html",
		Args:    cobra.MinimumNArgs(1),
		RunE: answering(a, func(ctx context.Context, args []string) (casefile.Dossier, error) {
			request.CNPJ = strings.Join(args, " ")
			dossier, err := a.vetter.Vet(ctx, request)
			if err != nil || reportFile == "" {
				return dossier, err
			}
			file, err := a.guide.DossierFile(ctx, dossier)
			if err != nil {
				return dossier, err
			}
			return dossier, a.writeFile(reportFile, func(w io.Writer) error { return a.writeReport(w, file) })
		}, func(page *terminal.Page, dossier casefile.Dossier) {
			showDossier(page, dossier)
			showReportFile(page, reportFile)
		}),
	}
	flags := command.Flags()
	flags.StringSliceVar(&request.Checks, "checks", nil, "run only these: default, all, or any of "+strings.Join(vetting.AllChecks(), ", "))
	flags.StringVar(&request.Date, "date", "", "the `day` that matters, as YYYY-MM-DD or DD/MM/YYYY (default today)")
	flags.StringVar(&request.ContractValue, "contract-value", "", "the contract's `amount` in reais, to compare with the share capital")
	flags.StringVar(&reportFile, "report", "", "also write an HTML report to this `file`")
	return command
}

func (a *app) writeReport(w io.Writer, file leads.File) error {
	return report.Write(w, report.Page{File: file, Version: buildVersion(), GeneratedAt: time.Now(), Notice: a.notice})
}

// showDossier is in Portuguese, like all that is written for analysts.
func showDossier(page *terminal.Page, dossier casefile.Dossier) {
	company := dossier.Company
	page.Heading("%s", joined("  ", company.RazaoSocial, company.CNPJ.Formatted()))
	page.Field("Situação", company.SituacaoCadastral)
	page.Field("Fonte do cadastro", joined(", dados de ", company.Source, brazil.Date(company.DataDate).Formatted()))
	page.Field("Data de referência", dossier.Date.Formatted())

	page.Heading("Alertas")
	showFlags(page, dossier)

	page.Heading("Verificações")
	for _, check := range vetting.Brief(dossier).Checks {
		showCheck(page, check)
	}
	page.Heading("Não coberto")
	page.Line("  %s.", strings.Join(dossier.NotCovered, ". "))
	showNotices(page, dossier.Warnings)
}

func showFlags(page *terminal.Page, dossier casefile.Dossier) {
	for _, flag := range dossier.Flags {
		color := map[string]terminal.Color{casefile.High: terminal.Red, casefile.Medium: terminal.Yellow}[flag.Severity]
		page.Colored(color, "  [%s] %s (%s, %s)", vetting.Label(flag.Severity), vetting.Label(flag.Rule), flag.Rule, vetting.Label(flag.Certainty))
		page.Line("    %s", flag.Text)
	}
	if len(dossier.Flags) == 0 && dossier.Complete {
		page.Line("  Nenhum, nas verificações abaixo.")
	} else if !dossier.Complete {
		page.Colored(terminal.Yellow, "  INCOMPLETO: pode haver alertas no que não foi verificado.")
	}
}

func showNotices(page *terminal.Page, warnings []string) {
	if len(warnings) > 0 {
		page.Heading("Avisos")
	}
	for _, warning := range warnings {
		page.Colored(terminal.Yellow, "  %s", warning)
	}
}

func showReportFile(page *terminal.Page, path string) {
	if path != "" {
		page.Heading("Relatório salvo em")
		page.Unbroken("  " + path)
	}
}

func showCheck(page *terminal.Page, check casefile.Check) {
	status := vetting.Label(check.Status)
	if check.Open() {
		status = strings.ToUpper(status)
	}
	page.Field(status, joined(", dados de ", vetting.Title(check.Check), brazil.Date(check.DataDate).Formatted()), check.Reason)
	for _, record := range check.Records {
		page.Field("", "- "+vetting.DescribeRecord(record))
	}
	if check.NextCursor != "" && check.Count != nil {
		page.Field("", "- Há mais registros; use --json ou --report.")
	}
	if check.Open() {
		page.Unbroken(strings.Repeat(" ", 22) + check.ManualURL)
	}
}
