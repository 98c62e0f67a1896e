package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
)

func (a *app) personCommand() *cobra.Command {
	var request dossier.PersonRequest
	command := &cobra.Command{
		Use:     "person NAME DOCUMENT",
		Short:   "Find a person on the lists and, with the registry, their companies",
		Long:    "Find a person by their whole name and their CPF, whole or masked. Every match is only probable, and may be a namesake.",
		Example: "  mcp-dadosbr person \"Ana Inventada\" '***123456**'",
		Args:    cobra.MinimumNArgs(1),
		RunE: answering(a, func(ctx context.Context, words []string) (dossier.Person, error) {
			// The name may have been typed without quotes, so the document is told by its digits.
			var name, document []string
			for _, word := range words {
				if strings.ContainsAny(word, "0123456789*") {
					document = append(document, word)
				} else {
					name = append(name, word)
				}
			}
			request.Name, request.Document = strings.Join(name, " "), strings.Join(document, " ")
			return a.vetter.LookUpPerson(ctx, request)
		}, showPerson),
	}
	command.Flags().StringVar(&request.Date, "date", "", "the `day` that matters, as YYYY-MM-DD or DD/MM/YYYY (default today)")
	return command
}

func showPerson(page *terminal.Page, person dossier.Person) {
	page.Heading("%s  %s", person.Person.Name, person.Person.Document)
	page.Field("Data de referência", person.Date.Formatted())
	page.Heading("Alertas")
	showFlags(page, person.Flags, person.Complete)

	var rows [][]string
	for _, company := range person.Companies {
		tie := texts.Join(" ", company.DescribeRelation(), company.Describe(), company.Standing.Note())
		for _, stay := range company.OtherStays {
			tie += "; também " + stay.Describe()
		}
		rows = append(rows, []string{company.CNPJ.Formatted(), company.RazaoSocial, company.SituacaoCadastral, tie})
	}
	if len(rows) > 0 {
		page.Heading("Empresas")
		page.Table(rows)
	}
	page.Heading("Verificações")
	for _, check := range person.Checks {
		showCheck(page, check)
	}
	page.Heading("Não coberto")
	page.Line("  %s.", strings.Join(person.NotCovered, ". "))
	showNotices(page, person.Warnings)
}
