package screening

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
)

const (
	// headerRows is how far down a header is looked for, and sampleRows how far CNPJs are.
	headerRows = 50
	sampleRows = 2000
)

// column is a column of a sheet that may hold the CNPJs.
type column struct {
	table *sheet.Table
	index int
	// header is the index of the header in the table's rows, or -1. first is the index of the first supplier.
	header, first int
	// valid counts the sampled cells that hold a CNPJ. identifiers also counts those that only look like a CNPJ or a CPF.
	valid, identifiers int
}

func (c column) title() string {
	if c.header < 0 {
		return ""
	}
	return shown(c.table.Rows[c.header].Cell(c.index).Text)
}

func (c column) String() string {
	name := "column " + sheet.Letter(c.index)
	if c.title() != "" {
		name += fmt.Sprintf(" (%q)", c.title())
	}
	if c.table.Name != "" {
		name += fmt.Sprintf(" of sheet %q", c.table.Name)
	}
	return name
}

// identifierLike matches a CNPJ or a CPF, however damaged.
var identifierLike = regexp.MustCompile(`^\W*(\d[.,]\d+[Ee]\+?\d\d|(\d\W{0,2}){9,}|\w\w\.\w{3}\.\w{3}/\w{4}-?\w*)\W*$`)

// mentionsCNPJ reports whether text has the word CNPJ, as a heading does, and no number after it.
func mentionsCNPJ(text string) bool {
	return len(text) < 200 && strings.Contains(brazil.Squeeze(text), "CNPJ") && len(brazil.Digits(text)) < 8
}

// survey counts what a column holds, and finds its header.
func survey(table *sheet.Table, index int) column {
	c := column{table: table, index: index, header: -1}
	var identifierRows []int
	for i, row := range table.Rows[:min(len(table.Rows), sampleRows)] {
		text := row.Cell(index).Text
		if len(text) < cpfLength-2 || len(text) > 60 || len(brazil.Digits(text)) < 2 {
			continue
		}
		if provesCNPJ(newEntry(0, text)) {
			c.valid++
		} else if !identifierLike.MatchString(text) {
			continue
		}
		identifierRows = append(identifierRows, i)
	}
	c.identifiers = len(identifierRows)
	// Where the column has fewer than two identifiers, the search for its header ends at headerRows.
	identifierRows = append(identifierRows, headerRows, headerRows)
	c.header, c.first = findHeader(table.Rows, index, identifierRows[0], identifierRows[1])
	return c
}

// provesCNPJ reports whether an entry is evidence that its column holds CNPJs. A short number that had
// to be padded with zeros is not, because one in a hundred of those passes the check by chance.
func provesCNPJ(e entry) bool {
	return e.CNPJ != "" && (!e.Repaired || len(strings.TrimLeft(string(e.CNPJ), "0")) > 10)
}

func width(rows []sheet.Row) (widest int) {
	for _, row := range rows {
		widest = max(widest, len(row.Cells))
	}
	return widest
}

// findColumn returns the column that the user named, or else the only one that holds CNPJs.
// It also returns the other columns that hold CNPJs.
func findColumn(tables []sheet.Table, sheetName, columnName string) (picked column, others []column, err error) {
	all, err := surveyAll(tables, sheetName)
	if err != nil {
		return column{}, nil, err
	}
	found := cnpjColumns(filter(all, func(c column) bool { return !isOurs(c.title()) }))
	wanted := found
	if columnName != "" {
		wanted = named(all, columnName)
		if len(wanted) == 0 {
			return column{}, nil, invalid("there is no column %q; give its heading, its letter or its number", columnName)
		}
		if len(wanted) > 1 {
			wanted = cnpjColumns(wanted)
		}
	}
	if visible := filter(wanted, func(c column) bool { return !c.table.Hidden }); len(visible) > 0 {
		wanted = visible
	}
	picked, err = choose(wanted)
	others = filter(found, func(c column) bool { return c.table != picked.table || c.index != picked.index })
	return picked, others, err
}

func surveyAll(tables []sheet.Table, sheetName string) (all []column, err error) {
	var names []string
	for i := range tables {
		names = append(names, strconv.Quote(tables[i].Name))
		if sheetName != "" && tables[i].Name != "" && brazil.Fold(tables[i].Name) != brazil.Fold(sheetName) {
			continue
		}
		for index := range width(tables[i].Rows[:min(len(tables[i].Rows), sampleRows)]) {
			all = append(all, survey(&tables[i], index))
		}
	}
	switch {
	case len(all) > 0:
		return all, nil
	case sheetName != "":
		return nil, invalid("there is no sheet %q with any rows; the workbook has %s", sheetName, strings.Join(names, ", "))
	}
	return nil, invalid("the file is empty")
}

// named returns the columns that have name as their heading, or else as their letter or number.
func named(all []column, name string) []column {
	heading := brazil.Squeeze(name)
	byHeading := filter(all, func(c column) bool {
		topRows := c.table.Rows[:min(len(c.table.Rows), max(c.first, 5))]
		return heading != "" && slices.ContainsFunc(topRows, func(row sheet.Row) bool {
			return brazil.Squeeze(row.Cell(c.index).Text) == heading
		})
	})
	if len(byHeading) > 0 {
		return byHeading
	}
	return filter(all, func(c column) bool {
		return strings.EqualFold(sheet.Letter(c.index), name) || strconv.Itoa(c.index+1) == name
	})
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// cnpjColumns returns the columns that hold CNPJs. A column without a valid one can
// qualify by its heading, so that its damaged numbers are reported row by row.
func cnpjColumns(all []column) []column {
	sound := filter(all, func(c column) bool { return c.valid > 0 && (c.valid*5 >= c.identifiers || mentionsCNPJ(c.title())) })
	damaged := filter(all, func(c column) bool { return c.valid == 0 && c.identifiers > 0 && mentionsCNPJ(c.title()) })
	found := filter(slices.Concat(sound, damaged), func(c column) bool {
		return !slices.ContainsFunc(sound, func(other column) bool { return other.supersedes(c) })
	})
	if len(found) == 0 {
		found = filter(all, func(c column) bool { return mentionsCNPJ(c.title()) })
	}
	if len(found) == 0 && len(all) == 1 {
		found = filter(all, func(c column) bool { return c.identifiers > 0 })
	}
	return found
}

// supersedes reports whether the other column has no company of its own, because
// its only CNPJ is in a title or because its CNPJs repeat this column's.
func (c column) supersedes(other column) bool {
	if c.table != other.table || c.index == other.index || other.valid == 0 {
		return false
	}
	repeats := false
	for _, row := range c.table.Rows[c.first:] {
		theirs := newEntry(0, row.Cell(other.index).Text).CNPJ
		if theirs == "" {
			continue
		}
		if theirs != newEntry(0, row.Cell(c.index).Text).CNPJ {
			return false
		}
		repeats = true
	}
	if !repeats {
		return c.valid > 0 && other.valid == 1
	}
	// Of two columns with the same CNPJs, the fuller one wins, and then the one on the left.
	return cmp.Or(c.valid-other.valid, other.index-c.index) > 0
}

// choose returns the only column in found, or an error that says how to pick one.
func choose(found []column) (column, error) {
	switch len(found) {
	case 0:
		return column{}, invalid("no column holds CNPJs or has CNPJ as its heading; name it with --column (in the tool, column)")
	case 1:
		return found[0], nil
	}
	var names []string
	for _, c := range found[:min(len(found), 6)] {
		names = append(names, c.String())
	}
	option := "--column (in the tool, column)"
	if found[0].table != found[len(found)-1].table {
		option = "--sheet, and --column if need be (in the tool, sheet and column)"
	}
	return column{}, invalid("more than one column holds CNPJs: %s; choose with %s", strings.Join(names, " and "), option)
}
