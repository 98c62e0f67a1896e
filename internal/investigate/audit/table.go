package audit

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
)

// column is one of a sheet that has a line for each T.
type column[T any] struct {
	title string
	width float64
	cell  func(T) sheet.Cell
}

func table[T any](name string, items []T, columns []column[T]) sheet.Page {
	page := sheet.Page{Name: name, Count: len(items)}
	for _, c := range columns {
		page.Header, page.Widths = append(page.Header, c.title), append(page.Widths, c.width)
	}
	page.Rows = func(yield func([]sheet.Cell) bool) {
		cells := make([]sheet.Cell, len(columns))
		for _, item := range items {
			for i, c := range columns {
				cells[i] = c.cell(item)
			}
			if !yield(cells) {
				return
			}
		}
	}
	return page
}

func text(value string) sheet.Cell { return sheet.Cell{Text: value} }
