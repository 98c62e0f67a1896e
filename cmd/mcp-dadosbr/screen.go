package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/screening"
)

func (a *app) screenCommand() *cobra.Command {
	var request screening.Request
	command := &cobra.Command{
		Use:   "screen FILE|-",
		Short: "Screen a spreadsheet of suppliers, and say what changed since its last run",
		Long: "Screen the CNPJs in an .xlsx, .csv, .tsv or .txt file. It exits 0 whatever it finds, and says which rows\n" +
			"could not be checked. A run that was stopped resumes when the command is given again.\n" +
			"A .txt file, or - for standard input, may also be running text, such as a tender's minutes.",
		Example: "  mcp-dadosbr screen fornecedores.xlsx --out triagem.xlsx",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			request.File = args[0]
			// Collecting less often saves a fifth of the time, for as long as there is memory to spare.
			debug.SetGCPercent(300)
			debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), 350<<20))
			bar := terminal.NewBar(os.Stderr, "Screening", false)
			defer bar.Close()
			ctx := toolkit.WithProgress(command.Context(), func(done, total int, _ string) { bar.Set(int64(done), int64(total)) })
			return a.screener.Screen(ctx, request, func(report screening.Report) error {
				bar.Close()
				return printReply(a, report, showScreening)
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&request.Out, "out", "", "also write your columns and ours to this .xlsx or .csv `file`")
	flags.StringVar(&request.List, "list", "", "the `name` under which runs are compared (default the file's name)")
	flags.StringVar(&request.Column, "column", "", "the `heading`, letter or number of the CNPJ column")
	flags.StringVar(&request.NameColumn, "name-column", "", "the `heading`, letter or number of the column of suppliers' names")
	flags.StringVar(&request.Sheet, "sheet", "", "the workbook's `sheet`")
	flags.StringVar(&request.Date, "date", "", "the `day` that matters, as YYYY-MM-DD or DD/MM/YYYY (default today)")
	flags.StringVar(&request.ContractValue, "contract-value", "", "the contract's `amount` in reais, to compare with each company's capital and size")
	flags.StringVar(&request.Buyer, "buyer", "", "the contracting public body's `CNPJ`, to tell whether a debarment binds it")
	flags.StringSliceVar(&request.Checks, "checks", nil, "slow checks of investigate to add to the lists, such as tcu")
	return command
}

// showScreening is in Portuguese, like all that is written for analysts. The summary comes last, where it stays in view.
func showScreening(page *terminal.Page, report screening.Report) {
	colors := map[sheet.Tone]terminal.Color{sheet.Red: terminal.Red, sheet.Yellow: terminal.Yellow, sheet.Grey: terminal.Yellow}
	for _, row := range report.Rows {
		outcome, tone := row.Outcome()
		number := row.CNPJ.Formatted()
		if number == "" {
			number = row.Input
		}
		page.Colored(colors[tone], "%s", texts.Join("  ", fmt.Sprintf("Linha %d", row.Row), number, row.RazaoSocial, "["+outcome+"]"))
		page.Field("Alertas", row.DescribeFlags())
		page.Field("Mudanças", strings.Split(screening.DescribeChanges(row.Changes), " | ")...)
		if row.Group > 0 {
			page.Field(fmt.Sprint("Grupo ", row.Group), row.Shared())
		}
		page.Field("Observações", row.Remarks())
	}
	for _, section := range report.Summary() {
		page.Heading("%s", section.Title)
		rows := make([][]string, len(section.Lines))
		for i := range section.Lines {
			rows[i] = section.Lines[i][:]
		}
		page.Table(rows)
	}
	page.Heading("Não coberto")
	page.Line("  %s.", strings.Join(report.NotCovered, ". "))
	showNotices(page, report.Warnings)
	showReportFile(page, report.Out)
}
