package gov

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/textfile"
)

// headerWithin is how many stray lines may come before the header.
const headerWithin = 50

// table is a list's text after its header.
type table struct {
	list       List
	separator  rune
	columns    map[string]int
	width      int
	headerLine int
	body       []byte
}

func openTable(content []byte) (table, error) {
	rest := textfile.Decode(content)
	switch start := bytes.TrimSpace(rest); {
	case len(start) == 0:
		return table{}, errors.New("the file is empty")
	case start[0] == '<':
		return table{}, errors.New("it is a web page, not the list")
	}
	for number := 1; number <= headerWithin && len(rest) > 0; number++ {
		var line []byte
		line, rest, _ = bytes.Cut(rest, []byte("\n"))
		for _, separator := range ";,\t|" {
			cells := splitLine(string(line[:min(len(line), 1<<16)]), separator)
			t := table{separator: separator, columns: map[string]int{}, width: len(cells), headerLine: number, body: rest}
			for i, cell := range cells {
				t.columns[brazil.Fold(cell)] = i
			}
			if i := slices.IndexFunc(Lists(), t.fits); i >= 0 {
				t.list = Lists()[i]
				return t, nil
			}
		}
	}
	return table{}, errUnknownHeader
}

func (t table) has(column string) bool {
	_, ok := t.columns[column]
	return ok
}

func (t table) fits(list List) bool {
	return !slices.ContainsFunc(list.columns, func(column string) bool { return !t.has(column) }) && (list.unless == "" || !t.has(list.unless))
}

func newReader(text io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord = separator, -1
	return reader
}

// splitLine reads a line as CSV if it is CSV, and otherwise takes its quotes as plain text.
func splitLine(line string, separator rune) []string {
	if cells, err := newReader(strings.NewReader(line), separator).Read(); err == nil {
		return cells
	}
	if between := `"` + string(separator) + `"`; strings.HasPrefix(line, `"`) && strings.HasSuffix(line, `"`) && strings.Contains(line, between) {
		return strings.Split(line[1:len(line)-1], between)
	}
	return strings.Split(line, string(separator))
}

// each visits the rows. One that is not valid CSV is read again as a line of its own, so
// that a bare quote cannot swallow the rows after it.
func (t table) each(visit func(*row) error) error {
	rest, line := t.body, t.headerLine+1
	for reader, start := newReader(bytes.NewReader(rest), t.separator), 0; ; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		taken := rest[start:reader.InputOffset()]
		start += len(taken)
		if err != nil {
			rest = rest[start-len(taken):]
			taken, rest = firstLine(rest)
			cells = splitLine(strings.Trim(string(taken), "\n"), t.separator)
			if bytes.Count(taken, []byte(`"`))%2 == 1 && len(bytes.TrimSpace(rest)) == 0 && strings.HasPrefix(cells[0], `"`) {
				return fmt.Errorf("line %d is cut short", line)
			}
			reader, start = newReader(bytes.NewReader(rest), t.separator), 0
		}
		if err := t.visitCells(cells, visit); err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		line += bytes.Count(taken, []byte("\n"))
	}
}

// firstLine returns the first line that is not empty, with the line ends around it.
func firstLine(text []byte) (line, rest []byte) {
	blank := len(text) - len(bytes.TrimLeft(text, "\n"))
	end := bytes.IndexByte(text[blank:], '\n')
	if end < 0 {
		return text, nil
	}
	return text[:blank+end+1], text[blank+end+1:]
}

func (t table) visitCells(cells []string, visit func(*row) error) error {
	r := &row{table: &t, cells: cells}
	filled := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return strings.TrimSpace(cell) == "" }))
	switch document := r.cell(t.list.columns[0]); {
	case filled <= 2 && len(brazil.Digits(document)) < 7, brazil.Fold(document) == t.list.columns[0]: // A note, a total or the header again.
		return nil
	case len(cells) < t.width && len(cells) <= t.lastNeeded():
		return fmt.Errorf("it has %d of %d columns, so the file is cut short or damaged", len(cells), t.width)
	}
	return visit(r)
}

func (t table) lastNeeded() (last int) {
	for _, column := range t.list.columns {
		last = max(last, t.columns[column])
	}
	return last
}

// row is one line of a table.
type row struct {
	table *table
	cells []string
	// badDate is set once a cell that should hold a date held something else.
	badDate bool
}

// cell returns the first of the named columns that the table has.
func (r *row) cell(columns ...string) string {
	for _, column := range columns {
		if i, ok := r.table.columns[column]; ok && i < len(r.cells) {
			return strings.TrimSpace(r.cells[i])
		}
	}
	return ""
}

func (r *row) text(columns ...string) string { return text(r.cell(columns...)) }

func (r *row) date(column string) brazil.Date {
	date := brazil.ParseDate(r.cell(column))
	r.badDate = r.badDate || (date == "" && r.text(column) != "")
	return date
}

func (r *row) record() casefile.Record {
	name := r.text(r.table.list.columns[1])
	if len(r.cells) > r.table.width && strings.TrimSpace(strings.Join(r.cells[r.table.width:], "")) != "" {
		return casefile.Record{Name: name, Text: "A linha da lista está malformada; confira os detalhes na fonte.", Certainty: casefile.Probable}
	}
	record := r.table.list.read(r)
	if record.Name == "" {
		record.Name = name
	}
	if r.badDate {
		record.Certainty = casefile.Probable
	}
	return record
}
