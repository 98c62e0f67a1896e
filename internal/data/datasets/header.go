package datasets

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/delimited"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const (
	// The header is looked for in this many lines, and bytes, since stray ones may come before it.
	headerWithinLines = 50
	headerWithinBytes = 64 << 10

	maxRowBytes     = 1 << 20
	maxLongRowBytes = 32 << 20
	// spreadsheetSeparators are those with which a user's file may have been saved.
	spreadsheetSeparators = ";,\t|"
)

// unknownHeader is a file that is none of these lists.
type unknownHeader []*source.Source

func (lists unknownHeader) Error() string {
	return "its header is not that of any list (" + strings.Join(source.IDs(lists), ", ") + "); if it is one, a column is missing or its accents are " +
		"garbled, so use the file as it was downloaded, or save it as CSV UTF-8"
}

// openText finds a text's header, and tells by it which list the text is. published is the list
// that a download must be, in its declared form, and is nil for a user's file.
func openText(decoded io.Reader, published *source.Source, lists []*source.Source) (*table, error) {
	text := bufio.NewReaderSize(decoded, headerWithinBytes)
	start, err := text.Peek(headerWithinBytes)
	trimmed := bytes.TrimSpace(start)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(trimmed) == 0:
		return nil, errors.New("the file is empty")
	case trimmed[0] == '<':
		return nil, errors.New("it is a web page, not the list")
	}

	isJSON, separators := trimmed[0] == '[' || trimmed[0] == '{', spreadsheetSeparators
	if published != nil {
		isJSON, separators = published.Bulk.JSON, string(published.Bulk.Separator)
	}
	var t *table
	if isJSON {
		t, err = openJSON(text, lists)
	} else {
		t, err = openDelimited(text, start, separators, lists)
	}
	switch {
	case err != nil:
		return nil, err
	case published != nil && t.list != published:
		return nil, fmt.Errorf("it sent %s instead", t.list.ID)
	}
	t.published = published != nil
	return t, nil
}

// openDelimited finds the header in start, which has been peeked at in text.
func openDelimited(text *bufio.Reader, start []byte, separators string, lists []*source.Source) (*table, error) {
	t, format, length := findHeader(start, separators, lists)
	if t == nil {
		return nil, unknownHeader(lists)
	}
	if t.list.Bulk.LongRows {
		format.MaxRowBytes = maxLongRowBytes
	}
	_, _ = text.Discard(length) // These bytes have been peeked at, so they are there.
	t.rows = format.Rows(text)
	return t, nil
}

// findHeader returns the table that a header begins, its format, and the bytes up to the header's end.
func findHeader(start []byte, separators string, lists []*source.Source) (t *table, format delimited.Format, length int) {
	number := 0
	for line := range bytes.Lines(start) {
		number++
		length += len(line)
		if number > headerWithinLines {
			break
		}
		for _, separator := range separators {
			format = delimited.Format{Separator: separator, MaxRowBytes: maxRowBytes}
			for row, err := range format.Rows(bytes.NewReader(line)) {
				if t = tableUnder(row.Fields, lists); t != nil && err == nil {
					t.headerLine, t.separator = number, separator
					return t, format, length
				}
			}
		}
	}
	return nil, format, 0
}

// openSheets is openText for the first sheet of a workbook that has a list's header.
func openSheets(sheets []sheet.Table, lists []*source.Source) (*table, error) {
	for _, page := range sheets {
		for i, row := range page.Rows[:min(len(page.Rows), headerWithinLines)] {
			if t := tableUnder(shownCells(row, 0), lists); t != nil {
				t.rows = sheetRows(page.Rows[i+1:], t.width)
				return t, nil
			}
		}
	}
	return nil, unknownHeader(lists)
}

func sheetRows(rows []sheet.Row, width int) iter.Seq2[delimited.Row, error] {
	return func(yield func(delimited.Row, error) bool) {
		for _, row := range rows {
			if !yield(delimited.Row{Number: row.Number, Fields: shownCells(row, width)}, nil) {
				return
			}
		}
	}
}

// shownCells returns at least width cells, since a sheet leaves out the blank ones at a row's end.
func shownCells(row sheet.Row, width int) []string {
	cells := make([]string, max(width, len(row.Cells)))
	for i, cell := range row.Cells {
		cells[i] = cell.Shown()
	}
	return cells
}

// tableUnder returns the table of the list that has these headings, or nil if none does.
func tableUnder(headings []string, lists []*source.Source) *table {
	folded := make([]string, len(headings))
	for i, heading := range headings {
		folded[i] = brazil.Fold(heading)
	}
	for _, list := range lists {
		if t := tableOf(list, folded); t != nil {
			return t
		}
	}
	return nil
}

func tableOf(list *source.Source, headings []string) *table {
	layout := list.Bulk
	if layout.Custom != nil {
		return nil
	}
	t := &table{list: list, columns: map[string]int{}, width: len(headings)}
	for i, heading := range headings {
		if layout.Without != "" && strings.Contains(heading, layout.Without) {
			return nil
		}
		// A column without a heading must not answer for the optional ones that a layout leaves unset.
		if heading != "" {
			t.columns[cmp.Or(layout.Aliases[heading], heading)] = i
		}
	}
	for _, column := range append([]string{layout.Document, layout.Name}, layout.Columns...) {
		i, has := t.columns[column]
		if !has {
			return nil
		}
		t.neededWidth = max(t.neededWidth, i+1)
	}
	return t
}
