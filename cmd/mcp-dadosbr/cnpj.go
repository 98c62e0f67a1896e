package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/cnpj"
)

func (a *app) cnpjCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "cnpj CNPJ",
		Short:   "Look up a company's record",
		Example: "  mcp-dadosbr cnpj 33.000.167/0001-01",
		Args:    cobra.MinimumNArgs(1),
		RunE: answering(a, func(ctx context.Context, args []string) (cnpj.Result, error) {
			return a.companies.Lookup(ctx, strings.Join(args, " "))
		}, func(page *terminal.Page, result cnpj.Result) {
			showCompany(page, result.Company)
			showOrigin(page, result.Provenance, result.Notes)
		}),
	}
}

func showCompany(page *terminal.Page, c brazil.Company) {
	page.Heading("%s", c.RazaoSocial)
	page.Field("CNPJ", texts.Join(", ", c.CNPJ.Formatted(), c.MatrizFilial))
	page.Field("Trade name", c.NomeFantasia)
	page.Field("Status", texts.Join(" since ", cmp.Or(c.SituacaoCadastral, "unknown"), string(c.DataSituacaoCadastral)), codedText(c.MotivoSituacaoCadastral))
	page.Field("Special situation", texts.Join(" since ", c.SituacaoEspecial, string(c.DataSituacaoEspecial)))
	page.Field("Opened", string(c.DataInicioAtividade))
	page.Field("Legal nature", codedText(c.NaturezaJuridica))
	page.Field("Size", c.Porte)
	page.Field("Capital", c.CapitalSocial.Formatted())
	page.Field("Simples", yesOrNo(c.OpcaoSimples))
	page.Field("MEI", yesOrNo(c.OpcaoMEI))
	page.Field("Address", c.Endereco.String())
	page.Field("Phones", strings.Join(c.Telefones, ", "))
	page.Field("E-mail", c.Email)
	page.Field("Main activity", codedText(c.CNAEPrincipal))
	others := make([]string, len(c.CNAEsSecundarios))
	for i, activity := range c.CNAEsSecundarios {
		others[i] = codedText(activity)
	}
	page.Field("Other activities", others...)

	if len(c.QSA) > 0 {
		page.Heading("Partners and officers")
	}
	rows := make([][]string, len(c.QSA))
	for i, p := range c.QSA {
		rows[i] = []string{p.Nome, brazil.CNPJ(p.Documento).Formatted(), p.Qualificacao, string(p.DataEntrada)}
		if p.Representante.Nome != "" {
			rows[i] = append(rows[i], "represented by "+p.Representante.Nome)
		}
	}
	page.Table(rows)
}

func codedText(entry brazil.Coded) string { return texts.Join(" ", entry.Codigo, entry.Descricao) }

func yesOrNo(value *bool) string {
	switch {
	case value == nil:
		return ""
	case *value:
		return "yes"
	}
	return "no"
}
