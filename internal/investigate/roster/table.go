package roster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

// readTables finds the suppliers' column among a file's sheets, and makes an entry of each of its rows.
func (r *Roster) readTables(tables []sheet.Table, options Options) error {
	if len(tables) == 1 && tables[0].Name == "" && options.Column == "" {
		tables[0].Rows = splitOffNames(oneCNPJPerRow(tables[0].Rows))
	}
	c, others, err := findColumn(tables, options)
	if err != nil {
		return err
	}
	r.Rows = c.table.Rows[c.first:]
	if c.header >= 0 {
		r.Header = c.table.Rows[c.header]
	}
	switch {
	case len(r.Rows) == 0:
		return invalid("%s has no rows below its heading", c)
	case len(r.Rows) > sheet.MaxRows:
		return sheet.ErrTooManyRows
	}
	r.Layout = Layout{Sheet: c.table.Name, Column: sheet.Letter(c.index), HeaderRow: r.Header.Number}
	r.Entries = make([]Entry, len(r.Rows))
	for i, row := range r.Rows {
		r.Entries[i] = readCell(row.Number, row.Cell(c.index).Text)
	}
	beside := filter(c.neighbours(), func(other column) bool { return !slices.Contains(options.OwnHeadings, other.title()) })
	r.addPeopleApart(c, beside)
	r.setAside(c, options.OwnHeadings)
	r.markRepeatedKeys()
	r.addNamesBeside()
	if err := r.addNames(beside, options.NameColumn); err != nil {
		return err
	}
	if err := r.addTerms(beside, options); err != nil {
		return err
	}
	r.warnOfReading(c, others)
	return nil
}

// addPeopleApart finds the people in a sheet that has one column for CNPJs and another for CPFs. A column
// that has a CPF beside any company is of somebody else, such as its representative.
func (r *Roster) addPeopleApart(c column, beside []column) {
	i := slices.IndexFunc(beside, func(other column) bool {
		besideCompany := func(row sheet.Row) bool { return hasNumber(row.Cell(c.index)) && hasNumber(row.Cell(other.index)) }
		return strings.Contains(brazil.Squeeze(other.title()), "CPF") && !slices.ContainsFunc(r.Rows, besideCompany)
	})
	if i < 0 {
		return
	}
	r.Layout.CPFColumn = sheet.Letter(beside[i].index)
	for place, row := range r.Rows {
		if cell := row.Cell(beside[i].index); hasNumber(cell) {
			r.Entries[place] = readCell(row.Number, cell.Text)
		}
	}
}

// hasNumber does not hold for a placeholder, such as a dash, or one digit over and over.
func hasNumber(cell sheet.Cell) bool {
	digits := brazil.Digits(cell.Text)
	return digits != "" && strings.Trim(digits, digits[:1]) != ""
}

// warnOfReading says what of the file was not taken for suppliers, and may be.
func (r *Roster) warnOfReading(c column, others []column) {
	for _, other := range others {
		name := texts.Join(" da planilha ", sheet.Letter(other.index), other.table.Name)
		r.Warn(fmt.Sprintf("A coluna %s também tem CNPJs, que não foram verificados.", name))
	}
	if c.header >= 0 && !isSureHeader(c.table.Rows[c.header:], c.index) {
		r.Warn(fmt.Sprintf("A linha %d foi lida como cabeçalho; se for um fornecedor, ele não foi verificado.", r.Header.Number))
	}
	if c.header < 0 && c.first > 0 {
		r.Warn(fmt.Sprintf("Não há cabeçalho, e o que está acima da linha %d foi lido como título.", r.Rows[0].Number))
	}
	r.warnOfHiddenCNPJs(c)
}

// warnOfHiddenCNPJs warns of CNPJs that will not be screened, because they are above the header or inside a cell of several lines.
func (r *Roster) warnOfHiddenCNPJs(c column) {
	const mostWarnings = 5
	for i, row := range c.table.Rows {
		var own brazil.CNPJ
		if i >= c.first {
			own = r.Entries[i-c.first].CNPJ
		}
		above := i < c.first && readNumber(row.Cell(c.index).Text).CNPJ != ""
		inside := slices.ContainsFunc(row.Cells, func(cell sheet.Cell) bool {
			_, below, _ := strings.Cut(cell.Text, "\n")
			return slices.ContainsFunc(brazil.FindCNPJs(below), func(cnpj brazil.CNPJ) bool { return cnpj != own })
		})
		if above {
			r.Warn(fmt.Sprintf("A linha %d tem um CNPJ, mas fica acima do cabeçalho e foi lida como título.", row.Number))
		} else if inside && len(r.Warnings) < mostWarnings {
			r.Warn(fmt.Sprintf("Na linha %d, uma célula de várias linhas tem um CNPJ que não foi verificado; "+
				"pode haver aspas sobrando no arquivo.", row.Number))
		}
	}
}
