package reviews

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// The headings of the columns through which decisions come back from a screening's output. Users keep those files, so these never change.
const (
	DecisionHeading = "Decisão da revisão"
	NoteHeading     = "Justificativa da revisão"
	UntilHeading    = "Revisão válida até"
	FlagsHeading    = "Códigos dos alertas"
)

const (
	// headingRows is how far down the headings are looked for, since users add titles.
	headingRows = 50
	// maxOutputBytes is above a spreadsheet's limit, because an output is several times the size of its input.
	maxOutputBytes = 500 << 20
)

// written is a decision on one flag, as a row of a sheet has it.
type written struct {
	store.FlagReview
	// place names the row, for errors.
	place string
}

// filledRow is a row in which the user wrote something in the columns for reviews.
type filledRow struct {
	// Request has the row's whole cell of ids as its Flag.
	Request
	place string
}

// readFilledRows returns the filled rows of every sheet that has the columns for reviews, and whether any has them.
func readFilledRows(ctx context.Context, path string) (filled []filledRow, hasColumns bool, err error) {
	content, err := textfile.Read(path, maxOutputBytes)
	if err != nil {
		return nil, false, err
	}
	tables, err := sheet.Parse(ctx, content)
	for _, table := range tables {
		header := slices.IndexFunc(table.Rows[:min(len(table.Rows), headingRows)], func(row sheet.Row) bool {
			return columnOf(row, DecisionHeading) >= 0
		})
		if header >= 0 {
			hasColumns = true
			filled = append(filled, filledRowsOf(table.Name, table.Rows[header], table.Rows[header+1:])...)
		}
	}
	return filled, hasColumns, err
}

// columnOf returns -1 for a column that the header lacks, whose cells are then blank.
func columnOf(header sheet.Row, heading string) int {
	return slices.IndexFunc(header.Cells, func(cell sheet.Cell) bool { return brazil.Squeeze(cell.Text) == brazil.Squeeze(heading) })
}

func filledRowsOf(name string, header sheet.Row, rows []sheet.Row) (filled []filledRow) {
	flags, decision := columnOf(header, FlagsHeading), columnOf(header, DecisionHeading)
	note, until := columnOf(header, NoteHeading), columnOf(header, UntilHeading)
	days, _ := sheet.Days(sheet.Column(rows, until))
	for i, row := range rows {
		if row.Cell(decision).Blank() && row.Cell(note).Blank() && row.Cell(until).Blank() {
			continue
		}
		request := Request{Flag: row.Cell(flags).Text, Decision: row.Cell(decision).Text, Note: row.Cell(note).Shown(), Until: string(days[i])}
		if days[i] == "" {
			request.Until = row.Cell(until).Shown()
		}
		place := fmt.Sprint("row ", row.Number)
		if name != "" {
			place += fmt.Sprintf(" of sheet %q", name)
		}
		filled = append(filled, filledRow{request, place})
	}
	return filled
}

// decisions returns the row's decision for each of its flags.
func (r filledRow) decisions() ([]written, error) {
	ids := strings.FieldsFunc(r.Flag, func(c rune) bool { return strings.ContainsRune(" \t\r\n,;|", c) })
	switch {
	case strings.TrimSpace(r.Decision) == "":
		return nil, invalid("%s has a note or a date, but nothing under %q", r.place, DecisionHeading)
	case len(ids) == 0:
		return nil, invalid("%s has a decision, but no flag under %q", r.place, FlagsHeading)
	}
	decisions := make([]written, len(ids))
	for i, id := range ids {
		request := r.Request
		request.Flag = id
		review, err := request.parse()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.place, err)
		}
		decisions[i] = written{review, r.place}
	}
	return decisions, nil
}

// decisionsIn returns one decision for each flag, and an error for each row that is wrong or that contradicts another.
func decisionsIn(rows []filledRow) (decisions []written, faults []error) {
	firsts := map[string]written{}
	for _, row := range rows {
		inRow, err := row.decisions()
		if err != nil {
			faults = append(faults, err)
		}
		for _, decision := range inRow {
			first, repeated := firsts[decision.Flag]
			switch {
			case !repeated:
				firsts[decision.Flag] = decision
				decisions = append(decisions, decision)
			case !sameDecision(first.FlagReview, decision.FlagReview):
				faults = append(faults, invalid("%s and %s say different things of the same flag, %s", first.place, decision.place, decision.Flag))
			}
		}
	}
	return decisions, faults
}

// refusal makes one error of the first faults, so that a file can be mended in one go.
func refusal(path string, faults []error) error {
	const shown = 10
	var causes []string
	for _, fault := range faults[:min(len(faults), shown)] {
		causes = append(causes, fault.Error())
	}
	if more := len(faults) - shown; more > 0 {
		causes = append(causes, fmt.Sprintf("and %d more", more))
	}
	return invalid("nothing was imported from %s:\n  %s", path, texts.Join("\n  ", causes...))
}
