package dossier

import (
	"context"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// DossierTool returns cnpj_intelligence.
func (v *Vetter) DossierTool() server.ServerTool {
	others := slices.DeleteFunc(catalog.All(), func(s *source.Source) bool { return s.Default || s.Large() })
	large := slices.DeleteFunc(catalog.All(), func(s *source.Source) bool { return !s.Large() })
	checks := "Only these are run. default (also when left out) is " + enumerate(catalog.Defaults()) + "; all adds " + enumerate(others) + ". " +
		"Naming " + enumerate(large) + " starts a large download, after which they are defaults."
	return toolkit.New(toolkit.Spec{
		Name: "cnpj_intelligence", Title: "Vet a company", Outside: true,
		Description: "Due diligence on a Brazilian company in one call: its record, its owners up to the people, sanction and risk lists, the TCU certificate and red flags, " +
			"each with its evidence. A check that is not_checked says nothing: when complete is false, tell the user what gaps says is missing. " +
			"A flag is a reason to ask, not a verdict, and a probable one may be a namesake.",
		Arguments: map[string]toolkit.Argument{"checks": {Description: checks}},
	}, func(ctx context.Context, request Request) (casefile.Dossier, error) {
		dossier, err := v.Vet(ctx, request)
		return Brief(ctx, dossier), err
	})
}

// enumerate words the ids of two or more sources as "a, b and c".
func enumerate(sources []*source.Source) string {
	ids := source.IDs(sources)
	last := len(ids) - 1
	return strings.Join(ids[:last], ", ") + " and " + ids[last]
}

// RecordsTool returns cnpj_records.
func (v *Vetter) RecordsTool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "cnpj_records", Title: "Page through one check", Outside: true,
		Description: "Get all the records of one cnpj_intelligence check, such as sanctions or public contracts, or all its owners, a page at a time. It raises no flags.",
		Arguments:   map[string]toolkit.Argument{"check": {Enum: append(source.IDs(catalog.All()), rules.FactOwners)}},
	}, v.Records)
}

// PersonTool returns person_lookup.
func (v *Vetter) PersonTool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "person_lookup", Title: "Look up a person", Outside: true,
		Description: "Find a person on the sanction and risk lists and, with the local registry, their companies. It needs the whole name and the CPF, " +
			"as a partner's entry gives them. Every match is only probable, and may be a namesake.",
	}, func(ctx context.Context, request PersonRequest) (Person, error) {
		person, err := v.LookUpPerson(ctx, request)
		if err != nil {
			return person, err
		}
		return briefPerson(person, request.Cursor)
	})
}
