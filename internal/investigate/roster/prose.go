package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/pasted"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/bidders"
)

// plainText returns the text of a file that may be running text, and nothing for any other.
// tables are the file as a list, and are empty if it cannot be read as one.
func plainText(options Options, content []byte, tables []sheet.Table) string {
	mayBeProse := options.File == textfile.Stdin || slices.Contains([]string{".txt", ".md"}, sheet.Extension(options.File))
	isWorkbook := len(tables) > 0 && tables[0].Name != ""
	if !mayBeProse || isWorkbook || options.Column+options.DateColumn+options.ValueColumn != "" || len(content) > bidders.MaxTextBytes {
		return ""
	}
	return string(textfile.Decode(content))
}

const (
	// headingRows is how far down a list's heading may stand, below its title.
	headingRows = 20
	// headingWords is the most that one cell of a heading has.
	headingWords = 4
)

// isList reports whether a table has a heading for its CNPJs, or has them as a list does. numbers counts all those in its text.
// A list accounts for each of its rows, and running text only for its numbers, so a doubt goes to the list.
func isList(table sheet.Table, text string, numbers int) bool {
	isHeaded := hasPlainHeading(table.Rows)
	wrapped := wrappedLabel().FindAllStringIndex(text, numbers)
	if len(wrapped) == numbers && !isHeaded {
		return false
	}
	firstLineWraps := len(wrapped) > 0 && wrapped[0][0] < strings.Index(text, "\n")
	startsWithHeading := hasHeading(table.Rows, 1) && !firstLineWraps
	// A list's notes can look like clauses too, so these signs outweigh those below.
	if startsWithHeading || fullestColumn(table.Rows) >= max(numbers, 2) || isGrid(table) {
		return true
	}
	hasClauses := table.ByCommas && len(clause().FindAllStringIndex(text, numbers)) == numbers
	if (len(wrapped) > 0 || hasClauses) && !isHeaded {
		return false
	}
	return hasHeading(table.Rows, headingRows) || hasRowsOfAList(table, numbers)
}

// isGrid holds for an export, whose rows all have the same three or more cells. The commas of running text do not count.
func isGrid(table sheet.Table) bool {
	const least = 3
	if table.ByCommas || len(table.Rows) < 2 || len(table.Rows[0].Cells) < least {
		return false
	}
	return !slices.ContainsFunc(table.Rows, func(row sheet.Row) bool { return len(row.Cells) != len(table.Rows[0].Cells) })
}

// hasRowsOfAList reports whether a table with no heading has its CNPJs as a list does.
func hasRowsOfAList(table sheet.Table, numbers int) bool {
	// These steps rewrite rows, which the reading of a list needs as they came.
	rows := splitOffNames(oneCNPJPerRow(slices.Clone(table.Rows)))
	bareCells, plainRows, rowsWithOne := 0, 0, 0
	for _, row := range rows {
		bare, labelled := countCNPJCells(row)
		bareCells += bare
		if bare+labelled == 1 {
			rowsWithOne++
		}
		// In running text too, commas can set off a labelled CNPJ.
		if bare > 0 || (labelled > 0 && len(row.Cells) == 1) {
			plainRows++
		}
	}
	oneInEachRow := rowsWithOne == len(rows) && rowsWithOne >= numbers
	return bareCells >= numbers || 3*plainRows >= 2*len(rows) || oneInEachRow
}

var (
	// wrappedLabel is a clause that ends its line with the word "CNPJ", and whose number starts the next line.
	wrappedLabel = pattern(`(,\s+[^,;\n]*|\bno\s+)CNPJ[^,;\d\n]{0,15}\n\d\d\.\d`)
	// clause is how a sentence goes on after a comma.
	clause = pattern(`,\s+\p{Ll}`)
)

// hasPlainHeading looks for a heading that a sentence would not leave: a row of short cells, in which "CNPJ" stands over
// a column with a number. That cell may not be the row's last, as it is where a line of running text ends with the word.
func hasPlainHeading(rows []sheet.Row) bool {
	for _, row := range rows[:min(len(rows), headingRows)] {
		if slices.ContainsFunc(row.Cells, isNoHeading) {
			continue
		}
		for column := range len(row.Cells) - 1 {
			hasNumber := func(other sheet.Row) bool { return isBareNumber(other.Cell(column).Text) }
			if headsColumn(row, column) && slices.ContainsFunc(rows, hasNumber) {
				return true
			}
		}
	}
	return false
}

func isNoHeading(cell sheet.Cell) bool {
	return len(strings.Fields(cell.Text)) > headingWords || len(brazil.Digits(cell.Text)) > len("2026")
}

// fullestColumn returns the most cells with nothing but a number that any one column has.
func fullestColumn(rows []sheet.Row) (most int) {
	counts := map[int]int{}
	for _, row := range rows {
		for column, cell := range row.Cells {
			if isBareNumber(cell.Text) {
				counts[column]++
				most = max(most, counts[column])
			}
		}
	}
	return most
}

// isBareNumber reports whether a text is nothing but a CNPJ, which may be mistyped.
func isBareNumber(text string) bool {
	return len(strings.Fields(text)) == 1 && len(pasted.Read(text)) > 0
}

// countCNPJCells counts the cells that have nothing but a CNPJ, and those that have one after a label.
func countCNPJCells(row sheet.Row) (bare, labelled int) {
	for _, cell := range row.Cells {
		switch {
		case readNumber(cell.Text).CNPJ == "" && !cnpjShaped(cell.Text):
		case len(brazil.Squeeze(cell.Text)) <= len("00000000000000"):
			bare++
		default:
			labelled++
		}
	}
	return bare, labelled
}

// hasHeading looks in the top rows for a cell such as "CNPJ" or "CPF/CNPJ do fornecedor", above the first number in its column.
func hasHeading(rows []sheet.Row, topRows int) bool {
	rows = rows[:min(len(rows), sampleRows)]
	for column := range width(rows[:min(len(rows), topRows)]) {
		first := slices.IndexFunc(rows, func(row sheet.Row) bool { return len(pasted.Read(row.Cell(column).Text)) > 0 })
		if first > 0 && slices.ContainsFunc(rows[:min(first, topRows)], func(above sheet.Row) bool { return headsColumn(above, column) }) {
			return true
		}
	}
	return false
}

func headsColumn(row sheet.Row, column int) bool {
	cell := row.Cell(column)
	words := strings.Fields(foldedCell(cell))
	// In running text, a label can end one line and its number start the next.
	isLabel := column == 0 && endsAsLabel().MatchString(cell.Text)
	return len(words) <= headingWords && slices.Contains(words, "CNPJ") && !isLabel
}

var endsAsLabel = pattern(`(?i)(:|\bn\.?[º°o]?\.?|\bsob( o)?|\bno CNPJ(/MF)?)\s*$`)

// missesAll reports whether a list has no company although its text names some, as when spaces align a table.
// A list whose own numbers are mistyped, and no fewer than those, is still a list.
func (r *Roster) missesAll(numbers pasted.Numbers) bool {
	hasColumns := len(numbers) > 0 && width(r.Rows) > 1
	isListed := func(e Entry) bool { return e.CNPJ != "" && (hasColumns || !e.amongText) }
	if len(numbers) == 0 || slices.ContainsFunc(r.Entries, isListed) {
		return false
	}
	mistyped := filter(r.Entries, func(e Entry) bool { return isBareNumber(e.Input) })
	return len(numbers.CNPJs()) > len(mistyped)
}

// warnOfUnlisted warns of the CNPJs that a list's text has outside its column, such as in a sentence.
func (r *Roster) warnOfUnlisted(numbers pasted.Numbers) {
	listed := map[string]bool{}
	for _, e := range r.Entries {
		listed[string(e.CNPJ)] = true
		listed[e.Input] = true
		for _, written := range pasted.Read(e.Input).Unreadable() {
			listed[written] = true
		}
	}
	unlisted := filter(numbers, func(number pasted.Number) bool { return !listed[cmp.Or(string(number.CNPJ), number.Text)] })
	if len(unlisted) > 0 {
		example := cmp.Or(unlisted[0].CNPJ.Formatted(), unlisted[0].Text)
		r.Warn(fmt.Sprintf("O arquivo foi lido como lista, e cita %d CNPJ(s) fora dela, como %s, que não foram verificados.", len(unlisted), example))
	}
}

// FromNumbers returns a roster with a row for each company and each mistyped number of a running text.
func FromNumbers(numbers pasted.Numbers) (*Roster, error) {
	var cells []string
	for _, number := range numbers {
		cells = append(cells, cmp.Or(number.CNPJ.Formatted(), number.Text))
	}
	r, err := FromList(cells)
	if err != nil {
		return nil, err
	}
	// Such a number is reported in every tool, although a list's row would get its leading zeros mended.
	for i, number := range numbers {
		if e := &r.Entries[i]; number.CNPJ == "" && e.CNPJ != "" {
			e.Problem = "Faltam ou sobram dígitos. Se são só os zeros à esquerda, é " + e.CNPJ.Formatted() + "; compare com o documento original."
			e.CNPJ, e.Repaired = "", false
		}
	}
	return r, nil
}
