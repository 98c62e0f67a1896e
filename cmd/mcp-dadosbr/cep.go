package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/cep"
)

func (a *app) cepCommand() *cobra.Command {
	var uf, municipio, logradouro string
	byCode := answering(a, func(ctx context.Context, args []string) (cep.Result, error) {
		return a.addresses.Lookup(ctx, strings.Join(args, " "))
	}, showAddress)
	byStreet := answering(a, func(ctx context.Context, _ []string) (cep.Matches, error) {
		return a.addresses.Search(ctx, uf, municipio, logradouro)
	}, showMatches)

	command := &cobra.Command{
		Use:     "cep CEP",
		Short:   "Look up an address by postal code, or postal codes by street",
		Example: "  mcp-dadosbr cep 01001-000\n  mcp-dadosbr cep --uf SP --municipio \"São Paulo\" --logradouro \"Praça da Sé\"",
		Args: func(_ *cobra.Command, args []string) error {
			if (len(args) > 0) == (uf+municipio+logradouro != "") {
				return errors.New("give either a CEP, or --uf, --municipio and --logradouro")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return byCode(command, args)
			}
			return byStreet(command, args)
		},
	}
	command.Flags().StringVar(&uf, "uf", "", "the state, such as SP")
	command.Flags().StringVar(&municipio, "municipio", "", "the city")
	command.Flags().StringVar(&logradouro, "logradouro", "", "the street's name, or part of it")
	command.MarkFlagsRequiredTogether("uf", "municipio", "logradouro")
	return command
}

func showAddress(page *terminal.Page, result cep.Result) {
	page.Heading("CEP %s", result.CEP.Formatted())
	page.Field("Street", texts.Join(", ", result.Logradouro, result.Complemento))
	page.Field("District", result.Bairro)
	page.Field("City", result.Municipio+"/"+result.UF)
	page.Field("IBGE code", result.IBGE)
	showOrigin(page, result.Provenance, result.Notes)
}

func showMatches(page *terminal.Page, matches cep.Matches) {
	page.Heading("%s", counted(matches.Count, "result"))
	rows := make([][]string, len(matches.Results))
	for i, address := range matches.Results {
		rows[i] = []string{address.CEP.Formatted(), texts.Join(", ", address.Logradouro, address.Complemento), address.Bairro, address.Municipio}
	}
	page.Table(rows)
	showOrigin(page, matches.Provenance, matches.Notes)
}
