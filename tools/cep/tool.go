package cep

import (
	"context"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

type arguments struct {
	CEP        string `json:"cep" desc:"The postal code, such as 01001-000."`
	UF         string `json:"uf" desc:"To search by street: the state, such as SP."`
	Municipio  string `json:"municipio" desc:"To search by street: the city."`
	Logradouro string `json:"logradouro" desc:"To search by street: its name or part of it, without the number."`
}

// reply is a Result or Matches, whichever the arguments asked for.
type reply struct {
	brazil.Address
	Count   *int             `json:"count,omitempty"`
	Results []brazil.Address `json:"results,omitzero"`
	casefile.Provenance
	casefile.Notes
}

// Tool returns cep_lookup.
func (s *Service) Tool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name:        "cep_lookup",
		Title:       "Look up an address",
		Description: "Get the address of a Brazilian postal code from cep, or the postal codes of a street from uf, municipio and logradouro.",
		Outside:     true,
	}, s.handle)
}

func (s *Service) handle(ctx context.Context, args arguments) (reply, error) {
	if args.CEP != "" {
		result, err := s.Lookup(ctx, args.CEP)
		if args.UF+args.Municipio+args.Logradouro != "" {
			result.Warn("cep was given, so uf, municipio and logradouro were ignored.")
		}
		return reply{Address: result.Address, Provenance: result.Provenance, Notes: result.Notes}, err
	}
	if args.UF == "" || args.Municipio == "" || args.Logradouro == "" {
		return reply{}, casefile.Errorf(casefile.InvalidInput, "give cep, or all three of uf, municipio and logradouro")
	}
	matches, err := s.Search(ctx, args.UF, args.Municipio, args.Logradouro)
	return reply{Count: &matches.Count, Results: matches.Results, Provenance: matches.Provenance, Notes: matches.Notes}, err
}
