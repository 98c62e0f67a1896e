package roster

import (
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
)

// This file gives rows and columns to a plain list, which has none.

func cnpjShaped(word string) bool {
	return len(word) < 30 && len(brazil.Squeeze(word)) == 14 && len(brazil.Digits(word)) >= 2
}

// oneCNPJPerRow reads lines of nothing but CNPJs as one list, unless they form two columns.
func oneCNPJPerRow(rows []sheet.Row) []sheet.Row {
	var list []sheet.Row
	for _, row := range rows {
		for _, cell := range row.Cells {
			for word := range strings.FieldsSeq(cell.Text) {
				if !cnpjShaped(word) {
					return rows
				}
				list = append(list, sheet.Row{Number: len(list) + 1, Cells: []sheet.Cell{{Text: word}}})
			}
		}
	}
	twoColumns := len(rows) > 1 && len(list) == 2*len(rows) && width(rows) == 2
	if len(list) == len(rows) || twoColumns {
		return rows
	}
	return list
}

// splitOffNames makes two cells of each line of a plain list that has a CNPJ and then a name.
func splitOffNames(rows []sheet.Row) []sheet.Row {
	if width(rows) > 1 {
		return rows
	}
	for i, row := range rows {
		number, rest, _ := strings.Cut(strings.TrimSpace(row.Cells[0].Text), " ")
		name := strings.TrimLeft(rest, " -–:")
		if name != "" && cnpjShaped(number) && len(brazil.FindCNPJs(name)) == 0 {
			rows[i].Cells = []sheet.Cell{{Text: number}, {Text: name}}
		}
	}
	return rows
}
