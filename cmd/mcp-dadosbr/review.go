package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
)

const byUsage = "the `name` of who decided (default your login)"

func (a *app) reviewCommand() *cobra.Command {
	var request reviews.Request
	var by string
	command := &cobra.Command{
		Use:   "review ID",
		Short: "Record your decision on a red flag",
		Long: "Record that a flag is accepted or is a false match, or open it again. A reviewed flag is still shown, with its\n" +
			"review. It opens again when the review expires, and a new fact is a new flag.",
		Example: "  mcp-dadosbr review fl_0123456789abcdef --decision false_match --note \"Homônimo; CPF conferido\" --until 2027-06-30",
		Args:    cobra.ExactArgs(1),
		RunE: answering(a, func(ctx context.Context, args []string) (reviews.Recorded, error) {
			request.Flag = args[0]
			request.Note = string(a.redactor.Bytes([]byte(request.Note)))
			return a.reviews.Record(ctx, request, by)
		}, func(page *terminal.Page, recorded reviews.Recorded) { showReview(page, recorded.Entry) }),
	}
	flags := command.Flags()
	flags.StringVar(&request.Decision, "decision", "", "the `decision`: accepted, false_match or open")
	flags.StringVar(&request.Note, "note", "", "the `reason` for it")
	flags.StringVar(&request.Until, "until", "", "its last `day`, as YYYY-MM-DD or DD/MM/YYYY (default no end)")
	flags.StringVar(&by, "by", "", byUsage)
	for _, required := range []string{"decision", "note"} {
		_ = command.MarkFlagRequired(required) // It fails only for a flag that does not exist.
	}
	command.AddCommand(a.reviewListCommand(), a.reviewImportCommand())
	return command
}

type reviewList struct {
	Reviews []reviews.Entry `json:"reviews"`
}

func (a *app) reviewListCommand() *cobra.Command {
	list := func(ctx context.Context, ids []string) (reviewList, error) {
		entries, err := a.reviews.List(ctx)
		if err != nil || len(ids) == 0 {
			return reviewList{entries}, err
		}
		entries = slices.DeleteFunc(entries, func(entry reviews.Entry) bool { return !strings.EqualFold(entry.Flag, ids[0]) })
		if len(entries) == 0 {
			return reviewList{}, casefile.Errorf(casefile.NotFound, "that flag has no review")
		}
		return reviewList{entries}, nil
	}
	return &cobra.Command{
		Use:   "list [ID]",
		Short: "Show each reviewed flag, or one, with its history",
		Args:  cobra.MaximumNArgs(1),
		RunE: answering(a, list, func(page *terminal.Page, all reviewList) {
			for _, entry := range all.Reviews {
				showReview(page, entry)
			}
			if len(all.Reviews) == 0 {
				page.Line("Nenhum alerta foi revisado.")
			}
		}),
	}
}

func (a *app) reviewImportCommand() *cobra.Command {
	var by string
	command := &cobra.Command{
		Use:   "import FILE",
		Short: "Record the decisions that you wrote into a screening's output",
		Long:  "Record the decisions in a file that `screen --out` wrote, all of them or none. Importing a file twice adds nothing.",
		Args:  cobra.ExactArgs(1),
		RunE: answering(a, func(ctx context.Context, args []string) (reviews.Imported, error) {
			return a.reviews.Import(ctx, args[0], by)
		}, func(page *terminal.Page, imported reviews.Imported) {
			for _, review := range imported.Reviews {
				showReview(page, reviews.Entry{FlagReview: review})
			}
			page.Heading("%d revisão(ões) registrada(s); %d já constava(m).", len(imported.Reviews), imported.Unchanged)
			page.Warnings(imported.Warnings)
		}),
	}
	command.Flags().StringVar(&by, "by", "", byUsage)
	return command
}

func showReview(page *terminal.Page, entry reviews.Entry) {
	page.Heading("%s  %s", entry.Flag, dossier.Label(entry.Rule))
	party := texts.Join("  ", entry.Party.Name, entry.Party.CNPJ.Formatted()+entry.Party.Document)
	page.Field("Sobre", party, texts.Prefixed("na verificação de ", entry.Company.Formatted()))
	label := "Decisão"
	if entry.Expired {
		label = "VENCIDA"
	}
	page.Field(label, reviews.DescribeReview(entry.Review))
	for _, earlier := range entry.History {
		page.Field("Antes", reviews.DescribeReview(earlier))
	}
}
