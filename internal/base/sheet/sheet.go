// Package sheet reads spreadsheets as people save them, and writes ones that open safely.
package sheet

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// The limits of a spreadsheet.
const (
	MaxBytes = 50 << 20
	MaxRows  = 200_000
	// maxCells bounds memory. It is 40 columns of the longest sheet.
	maxCells = 8_000_000
	// spareRows are allowed past MaxRows, for titles and a header.
	spareRows  = 100
	maxColumns = 16_000
)

// ErrTooManyRows is a sheet past MaxRows.
var ErrTooManyRows = casefile.Errorf(casefile.TooLarge, "the list is over the limit of 200,000 rows; split it")

var errTooManyCells = casefile.Errorf(casefile.TooLarge,
	"the spreadsheet is over the limit of 8 million cells or 16,000 columns; remove some columns")

// Table is one sheet, without its blank rows.
type Table struct {
	// Name is empty for a text file.
	Name   string
	Hidden bool
	Rows   []Row
	// ByCommas is set for a text file whose lines were split at their commas.
	ByCommas bool
}

// Row is a line of a sheet, without the blank cells at its end. Number counts from 1, as the spreadsheet shows it.
type Row struct {
	Number int
	Cells  []Cell
}

// Cell is text, or a number written with a decimal point that Kind says how to show.
type Cell struct {
	Text string
	Kind Kind
	Tone Tone
}

// Kind is what a cell holds.
type Kind uint8

// The kinds of Cell. A Day or a Moment counts days, as Excel does.
const (
	Text Kind = iota
	Number
	Amount
	Percent
	Day
	Moment
)

// Tone is how a cell stands out in a workbook.
type Tone uint8

// The tones of a Cell.
const (
	Plain Tone = iota
	Heading
	Red
	Yellow
	Green
	Grey
	Blue
)

// Cell returns the cell in a column, which is blank past the row's end.
func (r Row) Cell(column int) Cell {
	if column < 0 || column >= len(r.Cells) {
		return Cell{}
	}
	return r.Cells[column]
}

// Column returns the cells of one column.
func Column(rows []Row, column int) []Cell {
	cells := make([]Cell, len(rows))
	for i, row := range rows {
		cells[i] = row.Cell(column)
	}
	return cells
}

// Blank reports whether the cell shows nothing.
func (c Cell) Blank() bool { return strings.TrimSpace(c.Text) == "" }

// Letter returns a column's name: A for 0.
func Letter(column int) string {
	name, _ := excelize.ColumnNumberToName(column + 1) // Parse refuses a sheet so wide that a column has no name.
	return name
}

// Extension returns a file's extension, in lower case.
func Extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

const saveAs = "open it in Excel or LibreOffice, choose Save As, and pick .xlsx or .csv"

// Parse returns the sheets of a file, whose format it knows by the content and not the name.
func Parse(ctx context.Context, content []byte) ([]Table, error) {
	switch {
	case bytes.HasPrefix(content, []byte("PK\x03\x04")):
		return parseWorkbook(ctx, content)
	case bytes.HasPrefix(content, []byte("\xD0\xCF\x11\xE0")):
		return nil, invalid("this is an old .xls file, or a workbook with a password; " + saveAs + ", without a password")
	}
	table, err := parseText(content)
	return []Table{table}, err
}

func invalid(message string) error { return casefile.Errorf(casefile.InvalidInput, "%s", message) }

// collector builds tables within the limits. The cells of all of a file's tables count together.
type collector struct{ cells int }

func (c *collector) add(table *Table, number int, cells []Cell) error {
	for len(cells) > 0 && cells[len(cells)-1].Blank() {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 0 {
		return nil
	}
	table.Rows = append(table.Rows, Row{Number: number, Cells: append([]Cell(nil), cells...)})
	c.cells += len(cells)
	switch {
	case len(table.Rows) > MaxRows+spareRows:
		return ErrTooManyRows
	case c.cells > maxCells || len(cells) > maxColumns:
		return errTooManyCells
	}
	return nil
}
