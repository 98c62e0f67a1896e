package cnpj

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

type arguments struct {
	CNPJ   string `json:"cnpj" arg:"required" desc:"The CNPJ, with or without punctuation. It may have letters."`
	Cursor string `json:"cursor" desc:"A reply's nextCursor, for the rest of a very long partner list."`
}

type reply struct {
	Result
	NextCursor string `json:"nextCursor,omitempty"`
}

// surelyFitting partners, and twice as many activities, need no measuring: each field is bounded.
const surelyFitting = 8

// Tool returns cnpj_lookup.
func (s *Service) Tool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name:  "cnpj_lookup",
		Title: "Look up a company",
		Description: "Get a Brazilian company's Receita Federal record by CNPJ: name, status, activities, address, capital and partners, " +
			"with its source and date. It checks no sanctions. The code unavailable means that nothing is known, not that the company is absent.",
		Outside: true,
	}, s.handle)
}

func (s *Service) handle(ctx context.Context, args arguments) (reply, error) {
	result, err := s.Lookup(ctx, args.CNPJ)
	if err != nil {
		return reply{}, err
	}
	if args.Cursor == "" && len(result.QSA) <= surelyFitting && len(result.CNAEsSecundarios) <= 2*surelyFitting {
		return reply{Result: result}, nil
	}
	partners := result.QSA
	result.QSA = nil
	page := reply{Result: result}
	page.QSA, page.NextCursor, err = toolkit.Page(partners, args.Cursor, toolkit.MaxReplyBytes-2000-toolkit.Size(result))
	if len(page.QSA) < len(partners) {
		page.Warn(fmt.Sprintf("qsa holds %d of %d partners; nextCursor leads to the following ones.", len(page.QSA), len(partners)))
	}
	return page, err
}
