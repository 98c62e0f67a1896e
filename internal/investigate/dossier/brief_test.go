package dossier

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestBriefFitsAReplyAndSaysWhereTheRestIs(t *testing.T) {
	long := casefile.Record{Text: strings.Repeat("x", 2000)}
	whole := casefile.Dossier{Company: casefile.CompanyRecord{Company: brazil.Company{QSA: make([]brazil.Partner, 30)}}}
	for range 12 {
		whole.Checks = append(whole.Checks, casefile.Check{Status: casefile.Found, Records: slices.Repeat([]casefile.Record{long}, 9)})
	}
	brief := Brief(t.Context(), whole)
	Parse(t, JSON(brief)).Want(t, "company.qsa.#", partnersShown, "checks.0.records.#", 1, "checks.11.nextCursor", "0.1", "warnings.#", 2)
	WantEqual(t, []any{toolkit.Size(brief) < toolkit.MaxReplyBytes, len(whole.Checks[0].Records)}, []any{true, 9})
}
