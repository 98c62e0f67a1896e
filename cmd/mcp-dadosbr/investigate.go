package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
)

func (a *app) investigateCommand() *cobra.Command {
	var request dossier.Request
	var reportFile string
	command := &cobra.Command{
		Use:     "investigate CNPJ",
		Short:   "Vet a company: its record, its owners, the sanction and risk lists, and red flags",
		Long:    "Vet a company. It exits 0 whatever it finds; a dossier with checks that could not run says that it is incomplete.",
		Example: "  mcp-dadosbr investigate 33.000.167/0001-01 --checks all --report dossie.html",
		Args:    cobra.MinimumNArgs(1),
		PreRunE: func(*cobra.Command, []string) error { return checkReportName(reportFile) },
		RunE: answering(a, func(ctx context.Context, args []string) (casefile.Dossier, error) {
			request.CNPJ = strings.Join(args, " ")
			vetted, err := a.vetter.Vet(ctx, request)
			if err != nil || reportFile == "" {
				return vetted, err
			}
			file, err := a.cases.DossierFile(ctx, vetted)
			if err != nil {
				return vetted, err
			}
			return vetted, a.writeReport(ctx, reportFile, file)
		}, func(page *terminal.Page, vetted casefile.Dossier) {
			showDossier(page, vetted)
			showReportFile(page, reportFile)
		}),
	}
	flags := command.Flags()
	flags.StringSliceVar(&request.Checks, "checks", nil, "run only these: default, all, or any of "+strings.Join(source.IDs(catalog.All()), ", "))
	flags.StringVar(&request.Date, "date", "", "the `day` that matters, as YYYY-MM-DD or DD/MM/YYYY (default today)")
	flags.StringVar(&request.ContractValue, "contract-value", "", "the contract's `amount` in reais, to compare with the company's capital and size")
	flags.StringVar(&request.Buyer, "buyer", "", "the contracting public body's `CNPJ`, to tell whether a debarment binds it")
	flags.StringVar(&reportFile, "report", "", "also write an HTML report to this `file`")
	return command
}

// showDossier is in Portuguese, like all that is written for analysts.
func showDossier(page *terminal.Page, vetted casefile.Dossier) {
	company := vetted.Company
	page.Heading("%s", texts.Join("  ", company.RazaoSocial, company.CNPJ.Formatted()))
	page.Field("Situação", company.SituacaoCadastral)
	page.Field("Fonte do cadastro", texts.Join(", dados de ", company.Source, brazil.Date(company.DataDate).Formatted()))
	page.Field("Data de referência", vetted.Date.Formatted())
	page.Field("Valor do contrato", vetted.ContractValue.Formatted())
	page.Field("Comprador", texts.Join("  ", vetted.Buyer.Name, vetted.Buyer.CNPJ.Formatted()))

	page.Heading("Alertas")
	showFlags(page, vetted.Flags, vetted.Complete)
	showOwners(page, vetted)

	page.Heading("Verificações")
	for _, check := range dossier.BriefChecks(vetted) {
		showCheck(page, check)
	}
	page.Heading("Não coberto")
	page.Line("  %s.", strings.Join(vetted.NotCovered, ". "))
	showNotices(page, vetted.Warnings)
}

func showFlags(page *terminal.Page, flags []casefile.Flag, complete bool) {
	for _, flag := range flags {
		page.Colored(colorOf(flag), "  [%s] %s (%s, %s)", dossier.Label(flag.Severity), dossier.Label(flag.Rule), flag.Rule, dossier.Label(flag.Certainty))
		page.Line("    %s", flag.Text)
		page.Line("    %s", texts.Join("  ", flag.ID, reviews.Describe(flag.Reviewed)))
	}
	if !complete {
		page.Colored(terminal.Yellow, "  INCOMPLETO: pode haver alertas no que não foi verificado.")
	} else if len(flags) == 0 {
		page.Line("  Nenhum, nas verificações abaixo.")
	}
}

func colorOf(flag casefile.Flag) terminal.Color {
	if flag.Review != nil {
		return terminal.Blue
	}
	return map[string]terminal.Color{casefile.High: terminal.Red, casefile.Medium: terminal.Yellow}[flag.Severity]
}

const ownersPrinted = 40

func showOwners(page *terminal.Page, vetted casefile.Dossier) {
	branches := dossier.Outline(vetted, ownersPrinted)
	if len(branches) > 0 {
		page.Heading("Sócios e administradores")
	}
	for _, branch := range branches {
		line := strings.Repeat("  ", branch.Level) + texts.Join(", ", branch.Name, branch.CNPJ.Formatted()+branch.Document, branch.Role, branch.When())
		if branch.Flag == nil {
			page.Line("%s", line)
		} else {
			page.Colored(colorOf(*branch.Flag), "%s [%s]", line, dossier.Label(branch.Flag.Rule))
		}
	}
	if more := len(vetted.Owners) - len(branches); more > 0 {
		page.Line("  Há mais %d, também verificados; use --json ou --report.", more)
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

func showCheck(page *terminal.Page, check casefile.Check) {
	status := dossier.CheckResult(check)
	if check.Open() {
		status = strings.ToUpper(status)
	}
	page.Field(status, texts.Join(", dados de ", dossier.Title(check.Check), brazil.Date(check.DataDate).Formatted()), check.Reason, dossier.DescribeTotals(check))
	for _, record := range check.Records {
		page.Field("", "- "+dossier.DescribeRecord(record))
	}
	if check.NextCursor != "" && check.Count != nil {
		page.Field("", "- Há mais registros; use --json ou --report.")
	}
	if check.Open() && check.ManualURL != "" {
		page.Unbroken(strings.Repeat(" ", 22) + check.ManualURL)
	}
}
