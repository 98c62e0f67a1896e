package screening

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/pasted"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

// Layout says how a file was read, so that a wrong reading shows.
type Layout struct {
	Sheet     string `json:"sheet,omitempty"`
	Column    string `json:"column"`
	HeaderRow int    `json:"headerRow,omitempty"`
	// NameColumns are those that were compared with the official names.
	NameColumns []string `json:"nameColumns,omitempty"`
}

// input is a list to screen.
type input struct {
	Entries []entry `json:"entries"`
	// Layout has every column that may hold names, until the records show which do.
	Layout Layout `json:"layout"`
	// Trust says, for each of those columns, how surely it holds names.
	Trust  []trust `json:"trust,omitempty"`
	SHA256 string  `json:"sha256,omitempty"`
	// Pasted is set when the entries were found in running text, and so have no columns.
	Pasted bool `json:"pasted,omitempty"`
	casefile.Notes

	// header and rows are the user's own cells, which are only ever copied to the output.
	header sheet.Row
	rows   []sheet.Row
	// prose is running text that has yet to be read.
	prose string
}

func listInput(cnpjs []string) (*input, error) {
	if len(cnpjs) > sheet.MaxRows {
		return nil, sheet.ErrTooManyRows
	}
	in := &input{}
	for i, cnpj := range cnpjs {
		in.Entries = append(in.Entries, newEntry(i+1, cnpj))
		in.rows = append(in.rows, sheet.Row{Cells: []sheet.Cell{{Text: cnpj}}})
	}
	return in, nil
}

func fileInput(ctx context.Context, request Request) (*input, error) {
	content, err := textfile.ReadArgument(request.File, sheet.MaxBytes)
	if err != nil {
		return nil, err
	}
	in := &input{SHA256: fmt.Sprintf("%x", sha256.Sum256(content))}
	tables, err := sheet.Parse(ctx, content)
	text := plainText(request, content, tables)
	numbers := pasted.Read(text)
	if len(numbers) > 0 && (len(tables) == 0 || !isList(tables[0], text, len(numbers))) {
		in.prose = text
		return in, nil
	}
	if err == nil {
		err = in.read(tables, request)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.File, err)
	}
	if in.missesAll(numbers) {
		return &input{SHA256: in.SHA256, prose: text}, nil
	}
	in.warnOfUnlisted(numbers)
	return in, nil
}

func (in *input) read(tables []sheet.Table, request Request) error {
	if len(tables) == 1 && tables[0].Name == "" && request.Column == "" {
		tables[0].Rows = splitOffNames(oneCNPJPerRow(tables[0].Rows))
	}
	c, others, err := findColumn(tables, request.Sheet, request.Column)
	if err != nil {
		return err
	}
	in.rows = c.table.Rows[c.first:]
	if c.header >= 0 {
		in.header = c.table.Rows[c.header]
	}
	switch {
	case len(in.rows) == 0:
		return invalid("%s has no rows below its heading", c)
	case len(in.rows) > sheet.MaxRows:
		return sheet.ErrTooManyRows
	}
	in.Layout = Layout{Sheet: c.table.Name, Column: sheet.Letter(c.index), HeaderRow: in.header.Number}
	names, err := in.nameColumns(c, request.NameColumn)
	if err != nil {
		return err
	}
	in.Entries = make([]entry, len(in.rows))
	for i, row := range in.rows {
		in.Entries[i] = newEntry(row.Number, row.Cell(c.index).Text)
		for _, index := range names {
			in.Entries[i].Names = append(in.Entries[i].Names, shown(row.Cell(index).Text))
		}
	}
	for _, other := range others {
		name := texts.Join(" da planilha ", sheet.Letter(other.index), other.table.Name)
		in.Warn(fmt.Sprintf("A coluna %s também tem CNPJs, que não foram verificados.", name))
	}
	if c.header >= 0 && !isHeading(in.header.Cell(c.index)) {
		in.Warn(fmt.Sprintf("A linha %d foi lida como cabeçalho; se for um fornecedor, ele não foi verificado.", in.header.Number))
	}
	if c.header < 0 && c.first > 0 {
		in.Warn(fmt.Sprintf("Não há cabeçalho, e o que está acima da linha %d foi lido como título.", in.rows[0].Number))
	}
	in.warnOfHiddenCNPJs(c)
	return nil
}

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

// warnOfHiddenCNPJs warns of CNPJs that will not be screened, because they are above the header or inside a cell of several lines.
func (in *input) warnOfHiddenCNPJs(c column) {
	for i, row := range c.table.Rows {
		above := i < c.first && newEntry(0, row.Cell(c.index).Text).CNPJ != ""
		inside := slices.ContainsFunc(row.Cells, func(cell sheet.Cell) bool {
			_, below, _ := strings.Cut(cell.Text, "\n")
			return len(brazil.FindCNPJs(below)) > 0
		})
		if above {
			in.Warn(fmt.Sprintf("A linha %d tem um CNPJ, mas fica acima do cabeçalho e foi lida como título.", row.Number))
		} else if inside && len(in.Warnings) < 5 {
			in.Warn(fmt.Sprintf("Na linha %d, uma célula de várias linhas tem um CNPJ que não foi verificado; "+
				"pode haver aspas sobrando no arquivo.", row.Number))
		}
	}
}
