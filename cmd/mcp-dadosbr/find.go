package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/companyfind"
)

func (a *app) findCommand() *cobra.Command {
	var request companyfind.FindRequest
	command := &cobra.Command{
		Use:     "find [NAME]",
		Short:   "Find a company by its name or, with the local registry, by a partner",
		Example: "  mcp-dadosbr find padaria exemplo --uf SP\n  mcp-dadosbr find --partner \"Ana Inventada\" --partner-document '***123456**'",
		RunE: answering(a, func(ctx context.Context, words []string) (companyfind.Found, error) {
			request.Name = strings.Join(words, " ")
			return a.finder.Find(ctx, request)
		}, func(page *terminal.Page, found companyfind.Found) {
			showFound(page, found)
			showOrigin(page, found.Provenance, found.Notes)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&request.Partner, "partner", "", "words of a partner's `name`")
	flags.StringVar(&request.PartnerDocument, "partner-document", "", "a partner's CNPJ, root or CPF")
	flags.StringVar(&request.UF, "uf", "", "the state, such as SP")
	flags.StringVar(&request.Municipio, "municipio", "", "the city's name")
	flags.StringVar(&request.CNAE, "cnae", "", "the main activity: 2, 4 or 7 digits")
	flags.StringVar(&request.Status, "status", "", "ATIVA, BAIXADA, INAPTA, SUSPENSA or NULA")
	flags.IntVar(&request.Limit, "limit", 20, "results a page, up to 100")
	flags.StringVar(&request.Cursor, "cursor", "", "go on from an earlier page")
	return command
}

var closeReasons = map[registry.Reason]string{
	registry.SimilarName: "close", registry.PartnersName: "close: a partner's name", registry.OwnersName: "close: the owner's name only",
}

func showFound(page *terminal.Page, found companyfind.Found) {
	page.Heading("%s", counted(found.Count, "result"))
	var rows [][]string
	for _, r := range found.Results {
		row := []string{r.CNPJ.Formatted(), texts.Join(" / ", r.RazaoSocial, r.NomeFantasia), r.SituacaoCadastral, texts.Join("/", r.Municipio, r.UF)}
		for _, partner := range r.QSA {
			row = append(row, texts.Join(" ", partner.Nome, partner.Documento))
		}
		if remark := texts.Join("; ", closeReasons[r.Reason], texts.Prefixed("found in ", strings.Join(r.FoundIn, ", "))); remark != "" {
			row = append(row, "("+remark+")")
		}
		rows = append(rows, row)
	}
	page.Table(rows)
	if len(found.Unconfirmed) > 0 {
		page.Heading("Not confirmed")
	}
	for _, lead := range found.Unconfirmed {
		page.Field(lead.CNPJ.Formatted(), texts.Join("; ", lead.Name, "found in "+strings.Join(lead.FoundIn, ", "), lead.Why))
	}
	if found.NextCursor != "" {
		page.Line("There are more: add --cursor %s", found.NextCursor)
	}
}
