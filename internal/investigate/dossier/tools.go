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
)

// DossierTool returns cnpj_intelligence.
func (v *Vetter) DossierTool() server.ServerTool {
	others := slices.DeleteFunc(catalog.All(), func(s *source.Source) bool { return s.Default })
	checks := "Only these are run. default (also when left out) is " + enumerate(catalog.Defaults()) + "; all adds " + enumerate(others) + "."
	return toolkit.New(toolkit.Spec{
		Name: "cnpj_intelligence", Title: "Vet a company", Outside: true,
		Description: "Due diligence on a Brazilian company in one call: its record, the federal sanction lists, the TCU certificate and red flags, " +
			"each with its evidence. A check that is not_checked says nothing: when complete is false, tell the user what gaps says is missing. " +
			"A flag is a reason to ask, not a verdict, and a probable one may be a namesake.",
		Arguments: map[string]toolkit.Argument{"checks": {Description: checks}},
	}, func(ctx context.Context, request Request) (casefile.Dossier, error) {
		dossier, err := v.Vet(ctx, request)
		return Brief(dossier), err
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
		Description: "Get all the records of one cnpj_intelligence check, such as sanctions or public contracts, a page at a time. It raises no flags.",
		Arguments:   map[string]toolkit.Argument{"check": {Enum: source.IDs(catalog.All())}},
	}, v.Records)
}
