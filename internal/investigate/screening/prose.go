package screening

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/pasted"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/bidders"
)

// maxInProse is the most companies that running text may name. A longer list belongs in a column.
const maxInProse = 1000

// proseIn returns a file's text if it is running text, such as minutes, and nothing if it is a list.
// tables are the file as a list, and are empty if it cannot be read as one.
func proseIn(request Request, content []byte, tables []sheet.Table) string {
	mayBeProse := request.File == textfile.Stdin || slices.Contains([]string{".txt", ".md"}, sheet.Extension(request.File))
	isWorkbook := len(tables) > 0 && tables[0].Name != ""
	if !mayBeProse || isWorkbook || request.Column != "" || len(content) > bidders.MaxTextBytes {
		return ""
	}
	text := string(textfile.Decode(content))
	numbers := len(pasted.Read(text))
	if numbers == 0 || (len(tables) > 0 && 2*listedIn(tables[0]) >= numbers) {
		return ""
	}
	return text
}

// listedIn counts the CNPJs that stand as a list has them: in a cell of their own, or with a label on a line of their own.
func listedIn(table sheet.Table) (count int) {
	// These steps rewrite rows, which the reading of a list needs as they came.
	rows := splitOffNames(oneCNPJPerRow(slices.Clone(table.Rows)))
	for _, row := range rows {
		for _, cell := range row.Cells {
			isBare := len(brazil.Squeeze(cell.Text)) <= len("00000000000000")
			if (isBare || len(row.Cells) == 1) && (newEntry(0, cell.Text).CNPJ != "" || cnpjShaped(cell.Text)) {
				count++
			}
		}
	}
	return count
}

// readProse gives a job a row for each company and each mistyped number in its text, and the buyer that the text names.
func (s *Service) readProse(ctx context.Context, j *job) error {
	reading, err := bidders.Read(ctx, j.Input.prose, bidders.Options{Lookup: s.KeptLookup, Buyer: j.Terms.Buyer, Most: maxInProse})
	if err != nil {
		return err
	}
	var numbers []string
	for _, number := range reading.Numbers {
		numbers = append(numbers, cmp.Or(number.CNPJ.Formatted(), number.Text))
	}
	digest := j.Input.SHA256
	j.Input, err = listInput(numbers)
	if err != nil {
		return err
	}
	j.Input.SHA256, j.Input.Pasted = digest, true
	j.Input.Warn(reading.Warnings...)
	j.Terms.Buyer = reading.Buyer.CNPJ
	return nil
}
