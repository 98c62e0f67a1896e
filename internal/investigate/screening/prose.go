package screening

import (
	"cmp"
	"context"
	"slices"
	"strings"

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
	if numbers == 0 || (len(tables) > 0 && isList(tables[0], numbers)) {
		return ""
	}
	return text
}

// isList reports whether a table has a heading for its CNPJs, or has them as a list does. numbers counts all those in its text.
// A list accounts for each of its rows, and running text only for its numbers, so a doubt goes to the list.
func isList(table sheet.Table, numbers int) bool {
	// These steps rewrite rows, which the reading of a list needs as they came.
	rows := splitOffNames(oneCNPJPerRow(slices.Clone(table.Rows)))
	bareCells, plainRows, rowsWithCNPJ := 0, 0, 0
	for _, row := range rows {
		bare, labelled := 0, 0
		for _, cell := range row.Cells {
			isCNPJ := newEntry(0, cell.Text).CNPJ != "" || cnpjShaped(cell.Text)
			switch {
			case isCNPJ && len(brazil.Squeeze(cell.Text)) <= len("00000000000000"):
				bare++
			case isCNPJ:
				labelled++
			case rowsWithCNPJ == 0 && headsCNPJs(cell.Text):
				return true
			}
		}
		bareCells += bare
		rowsWithCNPJ += min(bare+labelled, 1)
		// In running text too, commas can set off a labelled CNPJ.
		if bare > 0 || (labelled > 0 && len(row.Cells) == 1) {
			plainRows++
		}
	}
	return bareCells >= numbers || 3*plainRows >= 2*len(rows) || rowsWithCNPJ == len(rows)
}

// headsCNPJs holds for a cell such as "CNPJ" or "CPF/CNPJ do fornecedor", and not for a label that ends its line.
func headsCNPJs(cell string) bool {
	words := strings.Fields(brazil.Fold(cell))
	isLabel := strings.HasSuffix(strings.TrimSpace(cell), ":") || slices.Contains(words, "SOB") || slices.Contains(words, "INSCRITA")
	return len(words) <= 4 && slices.Contains(words, "CNPJ") && brazil.Digits(cell) == "" && !isLabel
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
	// Such a number is reported in every tool, although a list's row would get its leading zeros back.
	for i, number := range reading.Numbers {
		if e := &j.Input.Entries[i]; number.CNPJ == "" && e.CNPJ != "" {
			e.Problem = "Faltam dígitos. Se são só os zeros à esquerda, é " + e.CNPJ.Formatted() + "; compare com o documento original."
			e.CNPJ, e.Repaired = "", false
		}
	}
	if j.Request.File != "" {
		j.Input.Warn("O arquivo foi lido como texto corrido, e não como lista: quem aparece nele sem CNPJ não foi verificado, nem contado.")
	}
	j.Input.Warn(reading.Warnings...)
	j.Terms.Buyer = reading.Buyer.CNPJ
	return nil
}
