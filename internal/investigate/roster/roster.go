// Package roster reads the list that is to be screened, as people have it: a spreadsheet, a plain
// list, running text or a folder of invoices. It accounts for every row, and guesses no number.
package roster

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"sync"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/pasted"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/invoices"
)

// Roster is a list to screen. It is stored as JSON between two calls of the tool, and then holds no whole CPF.
type Roster struct {
	Entries []Entry `json:"entries"`
	// Layout has every column that may hold names, until the records show which do.
	Layout Layout `json:"layout"`
	// Trust says, for each place in an entry's Names, how surely it is the supplier's name.
	Trust  []trust `json:"trust,omitempty"`
	SHA256 string  `json:"sha256,omitempty"`
	// Invoices is set when they came from invoices' files.
	Invoices *InvoiceTally `json:"invoices,omitempty"`
	casefile.Notes

	// Header and Rows are the user's own cells, a row for each entry. They are only ever copied to the output.
	Header sheet.Row   `json:"-"`
	Rows   []sheet.Row `json:"-"`
	// Prose is running text whose companies have yet to be told from its buyer. See FromNumbers.
	Prose string `json:"-"`
}

// Layout says how a file was read, so that a wrong reading shows. Columns are named by their letters.
type Layout struct {
	Sheet     string `json:"sheet,omitempty"`
	Column    string `json:"column"`
	HeaderRow int    `json:"headerRow,omitempty"`
	// NameColumns are those that were compared with the official names.
	NameColumns []string `json:"nameColumns,omitempty"`
	// CPFColumn has the people, in a sheet that keeps them apart from the companies.
	CPFColumn   string `json:"cpfColumn,omitempty"`
	DateColumn  string `json:"dateColumn,omitempty"`
	ValueColumn string `json:"valueColumn,omitempty"`
	// Suggested has columns that were not asked for, and that seem to have each row's day and value.
	Suggested Suggested `json:"suggested,omitzero"`
}

// Entry is a row of the list before it is screened.
type Entry struct {
	Row      int         `json:"row"`
	Input    string      `json:"input"`
	CNPJ     brazil.CNPJ `json:"cnpj,omitempty"`
	Repaired bool        `json:"repaired,omitempty"`
	// Problem says why it has no CNPJ.
	Problem string `json:"problem,omitempty"`
	// Person marks a CPF. Document has its public digits, unless those are hidden or cannot be trusted.
	Person   bool   `json:"person,omitempty"`
	Document string `json:"document,omitempty"`
	// Names has the cell of each column that may hold the supplier's name.
	Names []string `json:"names,omitempty"`

	// Day and Value are the row's own. Where only the month is known, Day is its first and MonthOnly is set.
	Day       brazil.Date  `json:"day,omitempty"`
	MonthOnly bool         `json:"monthOnly,omitempty"`
	Value     brazil.Money `json:"value,omitempty"`
	// Gaps say that the row's day or value could not be read.
	Gaps    []casefile.Gap `json:"gaps,omitempty"`
	Invoice *Invoice       `json:"invoice,omitempty"`
	// Aside is set for a row that is no supplier's, and says what it is. Problem then explains it.
	Aside string `json:"aside,omitempty"`

	// beside is the rest of a cell that has more than the number.
	beside string
	// amongText is set when the number was found among other text.
	amongText bool
}

// Values of Entry.Aside, besides the kinds of invoices.Item.
const (
	Total  = "total"
	Header = "header"
)

// Options say what to read. A column is named by its heading, its letter or its number.
type Options struct {
	File, Sheet                                 string
	Column, NameColumn, DateColumn, ValueColumn string
	// Terms stand in for a row's blank day or value.
	Terms casefile.Terms
	// OwnHeadings are those that a screening's output adds. Such a column is never read, nor a sheet that starts with one.
	OwnHeadings []string
}

// NamesColumns reports whether the user named any column.
func (o Options) NamesColumns() bool { return o.Column+o.NameColumn+o.DateColumn+o.ValueColumn != "" }

// FromList returns a roster with a row for each of the cells.
func FromList(cells []string) (*Roster, error) {
	if len(cells) > sheet.MaxRows {
		return nil, sheet.ErrTooManyRows
	}
	r := &Roster{}
	for i, cell := range cells {
		r.Entries = append(r.Entries, readCell(i+1, cell))
		r.Rows = append(r.Rows, sheet.Row{Cells: []sheet.Cell{{Text: cell}}})
	}
	r.markRepeatedKeys()
	r.addNamesBeside()
	return r, nil
}

// FromFile reads a file, standard input or a folder. For running text it sets only Prose.
func FromFile(ctx context.Context, options Options) (*Roster, error) {
	if invoices.Holds(options.File) {
		return fromInvoices(ctx, options)
	}
	content, err := textfile.ReadArgument(options.File, sheet.MaxBytes)
	if err != nil {
		return nil, err
	}
	r := &Roster{SHA256: fmt.Sprintf("%x", sha256.Sum256(content))}
	tables, err := sheet.Parse(ctx, content)
	text := plainText(options, content, tables)
	numbers := pasted.Read(text)
	if len(numbers) > 0 && (len(tables) == 0 || !isList(tables[0], text, len(numbers))) {
		r.Prose = text
		return r, nil
	}
	if err == nil {
		err = r.readTables(tables, options)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", options.File, err)
	}
	if r.missesAll(numbers) {
		return &Roster{SHA256: r.SHA256, Prose: text}, nil
	}
	r.warnOfUnlisted(numbers)
	return r, nil
}

// RestoreRows gives a stored roster its rows again, and reports whether it could. Those of a spreadsheet need the file.
func (r *Roster) RestoreRows() bool {
	switch {
	case r.Invoices != nil:
		r.addInvoiceRows()
	case r.Layout.Column != "":
		return false
	default:
		for _, e := range r.Entries {
			r.Rows = append(r.Rows, sheet.Row{Cells: []sheet.Cell{{Text: e.Input}}})
		}
	}
	return true
}

func invalid(format string, args ...any) error {
	return casefile.Errorf(casefile.InvalidInput, format, args...)
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// pattern compiles on first use, since this package's many would otherwise slow down every start of the server.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
