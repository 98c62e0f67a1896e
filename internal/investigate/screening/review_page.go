package screening

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

func decisionChoices() map[string][]string {
	return map[string][]string{reviews.DecisionHeading: reviews.Choices()}
}

// mostToReview is more than anybody reviews in a month.
const mostToReview = 1000

// rowFinding is a finding, and a row that has it.
type rowFinding struct {
	row *Row
	*Finding
}

// reviewPage has a line for each finding of each supplier, the new and the most serious first, so that each can get its own decision.
func reviewPage(attention []*Row) sheet.Page {
	var all []rowFinding
	listed := map[string]bool{}
	for _, row := range attention {
		for i := range row.Findings {
			if key := findingKey(row, &row.Findings[i]); !listed[key] {
				listed[key] = true
				all = append(all, rowFinding{row, &row.Findings[i]})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b rowFinding) int {
		return cmp.Or(cmp.Compare(a.novelty(), b.novelty()), rules.CompareSeverities(a.Severity, b.Severity))
	})
	shown := first(all, mostToReview)
	return sheet.Page{
		Name: "Revisão", Count: len(shown), Choices: decisionChoices(), Wrapped: true,
		// The first heading is one of ours, so that this sheet is not read when the workbook is screened in its turn.
		Header: []string{
			rowHeading, "Fornecedor", "Alerta", "O que consta", reviews.DecisionHeading, reviews.NoteHeading, reviews.UntilHeading, reviews.FlagsHeading,
		},
		Widths: []float64{17, 30, 30, 64, 21, 36, 20, 22},
		Rows: func(yield func([]sheet.Cell) bool) {
			for _, f := range shown {
				title := toned(texts.Join(": ", f.Novelty(), f.Title()), f.Tone())
				if !yield([]sheet.Cell{sheet.CountCell(f.row.Row), text(f.row.Who()), title, text(f.details()), {}, {}, {}, text(f.ID)}) {
					return
				}
			}
			if more := len(all) - len(shown); more > 0 {
				yield([]sheet.Cell{{}, {}, {}, text(fmt.Sprintf("Há mais %d alerta(s), que podem ser revisados na planilha Fornecedores.", more))})
			}
		},
	}
}
