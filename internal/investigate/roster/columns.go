package roster

import (
	"cmp"
	"fmt"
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
	// valid counts the sampled cells that hold a CNPJ and nothing else. identifiers also counts those that only look like a CNPJ or a CPF.
	valid, identifiers int
	// people counts the cells with a CPF, and wrapped those with a CNPJ among other text or in an access key.
	people, wrapped int
	// filled counts the sampled cells that are not blank, and companies the different CNPJs in them.
	filled, companies int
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
var identifierLike = pattern(`^\W*(\d[.,]\d+[Ee]\+?\d\d|(\d\W{0,2}){9,}|\w\w\.\w{3}\.\w{3}/\w{4}-?\w*)\W*$`)

// mentionsCNPJ reports whether text has the word CNPJ, as a heading does, and no number after it.
func mentionsCNPJ(text string) bool {
	return len(text) < 200 && strings.Contains(brazil.Squeeze(text), "CNPJ") && len(brazil.Digits(text)) < 8
}

// survey counts what a column holds, and finds its header.
func survey(table *sheet.Table, index int) column {
	c := column{table: table, index: index, header: -1}
	var plainRows, wrappedRows []int
	companies := map[brazil.CNPJ]bool{}
	for i, row := range table.Rows[:min(len(table.Rows), sampleRows)] {
		cell := row.Cell(index)
		if !cell.Blank() {
			c.filled++
		}
		if len(cell.Text) < cpfLength-2 || len(brazil.Digits(cell.Text)) < 2 || cell.Kind == sheet.Moment {
			continue
		}
		e := readCell(0, cell.Text)
		isWrapped := e.amongText || e.Invoice != nil
		switch {
		case provesCNPJ(e) && isWrapped:
			c.wrapped++
		case provesCNPJ(e):
			c.valid++
		case provesCPF(e, cell.Text):
			c.people++
		case isWrapped || len(cell.Text) > 60 || !identifierLike().MatchString(cell.Text):
			continue
		}
		if provesCNPJ(e) {
			companies[e.CNPJ] = true
		}
		// Above a table of several columns, a row of one cell is a title, which may well name the buyer.
		if !isWrapped {
			plainRows = append(plainRows, i)
		} else if filled(row) > 1 || len(table.Rows[len(table.Rows)/2].Cells) == 1 {
			wrappedRows = append(wrappedRows, i)
		}
	}
	c.identifiers, c.companies = len(plainRows), len(companies)
	identifierRows := plainRows
	if len(wrappedRows) >= len(plainRows) {
		identifierRows = slices.Sorted(slices.Values(slices.Concat(plainRows, wrappedRows)))
	}
	// Where the column has fewer than two identifiers, the search for its header ends at headerRows.
	identifierRows = append(identifierRows, headerRows, headerRows)
	c.header, c.first = findHeader(table.Rows, index, identifierRows[0], identifierRows[1])
	return c
}

// provesCPF is provesCNPJ for a person. An amount that passes a CPF's check by chance is no evidence.
func provesCPF(e Entry, cell string) bool {
	return e.Person && (e.amongText || !strings.Contains(cell, ","))
}

// neighbours returns the other columns of the column's table.
func (c column) neighbours() (others []column) {
	for index := range width(c.table.Rows[:min(len(c.table.Rows), sampleRows)]) {
		if index != c.index {
			others = append(others, column{table: c.table, index: index, header: c.header, first: c.first})
		}
	}
	return others
}

// provesCNPJ reports whether an entry is evidence that its column holds CNPJs. A short number that had
// to be padded with zeros is not, because one in a hundred of those passes the check by chance.
func provesCNPJ(e Entry) bool {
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
func findColumn(tables []sheet.Table, options Options) (picked column, others []column, err error) {
	isOurs := func(heading string) bool { return slices.Contains(options.OwnHeadings, heading) }
	if len(tables) > 1 {
		tables = filter(tables, func(table sheet.Table) bool { return len(table.Rows) == 0 || !isOurs(table.Rows[0].Cell(0).Text) })
	}
	all, err := surveyAll(tables, options.Sheet)
	if err != nil {
		return column{}, nil, err
	}
	theirs := filter(all, func(c column) bool { return !isOurs(c.title()) && !isOurs(c.table.Rows[0].Cell(c.index).Text) })
	found := cnpjColumns(theirs)
	wanted := likeliest(found)
	if options.Column != "" {
		wanted = named(all, options.Column)
		if len(wanted) == 0 {
			return column{}, nil, invalid("there is no column %q; give its heading, its letter or its number", options.Column)
		}
		if len(wanted) > 1 {
			wanted = likeliest(cnpjColumns(wanted))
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

// isPlain holds for a column of CNPJs that stand alone in their cells.
func (c column) isPlain() bool {
	return c.valid > 0 && (c.valid*5 >= c.identifiers || mentionsCNPJ(c.title()))
}

// isMixed holds for a column most of whose cells have a CNPJ or a CPF in some form, which a column of notes seldom does.
func (c column) isMixed() bool {
	return c.companies > 0 && 2*(c.valid+c.wrapped+c.people) >= c.filled-c.first
}

// cnpjColumns returns the columns that hold CNPJs. A column without a valid one can qualify by its heading, so that
// its damaged numbers are reported row by row. Where there is none, it returns those that hold people's CPFs.
func cnpjColumns(all []column) []column {
	sound := filter(all, func(c column) bool { return c.isPlain() || c.isMixed() || (c.wrapped > 0 && mentionsCNPJ(c.title())) })
	damaged := filter(all, func(c column) bool { return c.companies == 0 && c.identifiers > 0 && mentionsCNPJ(c.title()) })
	found := filter(slices.Concat(sound, damaged), func(c column) bool {
		return !slices.ContainsFunc(sound, func(other column) bool { return other.supersedes(c) })
	})
	lastResorts := []func(column) bool{
		func(c column) bool { return mentionsCNPJ(c.title()) },
		column.isOfPeople,
		func(c column) bool { return len(all) == 1 && c.identifiers+c.wrapped > 0 },
	}
	for _, qualifies := range lastResorts {
		if len(found) == 0 {
			found = filter(all, qualifies)
		}
	}
	// The buyer's own CNPJ may be the only one in a list of people.
	if len(found) > 0 && !slices.ContainsFunc(found, func(c column) bool { return !c.isBuyers() }) {
		found = append(found, filter(all, column.isOfPeople)...)
	}
	return found
}

func (c column) isOfPeople() bool {
	return c.companies == 0 && c.people > 0 && 2*c.people >= c.filled-c.first
}

var buyerHeading = pattern(`ORGAO|UNIDADEGESTORA|^(CNPJ)?(D[AO])?UG$|CONTRATANTE|COMPRADOR|TOMADOR|DESTINATARIO|PREFEITURA`)

func (c column) isBuyers() bool { return buyerHeading().MatchString(brazil.Squeeze(c.title())) }

// likeliest returns those of several columns of CNPJs that may be the suppliers'. The buyer's gives way to any other. A mixed one
// gives way to a plain one, unless that repeats a single company, as a buyer's does under any heading.
func likeliest(found []column) []column {
	if others := filter(found, func(c column) bool { return !c.isBuyers() }); len(others) > 0 {
		found = others
	}
	hasSeveral := func(c column) bool { return c.isPlain() && (c.companies > 1 || c.valid == 1) }
	if slices.ContainsFunc(found, hasSeveral) {
		return filter(found, func(c column) bool { return c.isPlain() || c.companies == 0 })
	}
	return found
}

// supersedes reports whether the other column has no company of its own, because
// its only CNPJ is in a title or because its CNPJs repeat this column's.
func (c column) supersedes(other column) bool {
	if c.table != other.table || c.index == other.index || other.valid+other.wrapped == 0 {
		return false
	}
	repeats := false
	for _, row := range c.table.Rows[c.first:] {
		theirs := readCell(0, row.Cell(other.index).Text).CNPJ
		if theirs == "" {
			continue
		}
		if theirs != readCell(0, row.Cell(c.index).Text).CNPJ {
			return false
		}
		repeats = true
	}
	if !repeats {
		return c.companies > 0 && other.valid+other.wrapped == 1 && other.people == 0
	}
	// Of two columns with the same CNPJs, the fuller one wins, and then the one on the left.
	return cmp.Or(c.valid-other.valid, c.wrapped-other.wrapped, other.index-c.index) > 0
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
