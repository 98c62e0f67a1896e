package main

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/screening"
)

func (a *app) screenCommand() *cobra.Command {
	var request screening.Request
	command := &cobra.Command{
		Use:   "screen FILE|FOLDER|-",
		Short: "Screen a spreadsheet of suppliers or a folder of invoices, and say what is new since its last run",
		Long: "Screen the CNPJs in an .xlsx, .csv, .tsv or .txt file, or the suppliers in a folder or a .zip of NF-e and NFS-e.\n" +
			"It prints the rows that need attention, the new ones first, and says which could not be checked. It exits 0\n" +
			"whatever it finds. A run that was stopped resumes when the command is given again.\n" +
			"A .txt file, or - for standard input, may also be running text, such as a tender's minutes.",
		Example: "  mcp-dadosbr screen fornecedores.xlsx --out triagem.xlsx\n" +
			"  mcp-dadosbr screen contratos.csv --date-column Assinatura --value-column Valor\n" +
			"  mcp-dadosbr screen notas-2026-12.zip --list notas",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			request.File = args[0]
			collectLessOften()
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
	flags.StringVar(&request.DateColumn, "date-column", "", "the `heading`, letter or number of the column with each row's own day")
	flags.StringVar(&request.ValueColumn, "value-column", "", "the `heading`, letter or number of the column with each row's own value")
	flags.StringVar(&request.Sheet, "sheet", "", "the workbook's `sheet`")
	flags.StringVar(&request.Date, "date", "", "the `day` that matters, as YYYY-MM-DD or DD/MM/YYYY (default today)")
	flags.StringVar(&request.ContractValue, "contract-value", "", "the contract's `amount` in reais, to compare with each company's capital and size")
	flags.StringVar(&request.Buyer, "buyer", "", "the contracting public body's `CNPJ`, to tell whether a debarment binds it")
	flags.StringSliceVar(&request.Checks, "checks", nil, "slow checks of investigate to add to the lists, such as tcu")
	return command
}

// collectLessOften saves a fifth of a long list's time, for as long as there is memory to spare.
func collectLessOften() {
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), 350<<20))
}
