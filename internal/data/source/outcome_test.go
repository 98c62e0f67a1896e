package source_test

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestAnOutcomeWithAGapIsNeverNone(t *testing.T) {
	records, gaps := []casefile.Record{{Name: "INVENTADA"}}, []casefile.Gap{{Code: casefile.GapOldData, Text: "Velha."}}
	for _, test := range []struct {
		outcome source.Outcome
		want    []any
	}{
		{source.Outcome{}, []any{"status", "none", "count", 0, "records", "[]"}},
		{source.Outcome{Records: records, Total: 7}, []any{"status", "found", "count", 7, "partial", ""}},
		{source.Outcome{NotApplicable: "Sem e-mail."}, []any{"status", "not_applicable", "count", ""}},
		{source.Outcome{Gaps: gaps}, []any{"status", "not_checked", "reason", "Velha.", "count", ""}},
		{source.Outcome{Gaps: gaps, NotApplicable: "Sem e-mail."}, []any{"status", "not_checked"}},
		{source.Outcome{Gaps: gaps, Records: records, Limit: "Só uma página."}, []any{"status", "found", "partial", true, "reason", "Velha. Só uma página."}},
	} {
		Parse(t, JSON(test.outcome.Check("ceis"))).Want(t, test.want...)
	}
}
