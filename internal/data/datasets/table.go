package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/delimited"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const (
	// In a file of more rows than this, a column that is blank throughout has been lost.
	neverBlankAbove = 100
)

var errNoRows = errors.New("it has no rows")

// table is the rows of a list's file, after its header.
type table struct {
	list *source.Source
	// published is set for a download, whose rows all have the header's width. A spreadsheet may
	// add or drop blank cells at the end of a row.
	published bool
	columns   map[string]int
	// width is that of the header, and neededWidth reaches the last column that the list must have.
	width, neededWidth int
	headerLine         int
	separator          rune
	rows               iter.Seq2[delimited.Row, error]
}

// tally is what a table's rows have shown so far.
type tally struct {
	rows, unmatchable, doubtful, skipped, companies int
	// blank are the list's NeverBlank columns that no row has filled.
	blank []string
	// exported counts the rows by the day that they give for the file, in a list whose rows tell it.
	exported map[brazil.Date]int
}

// exportDay is the day that most rows give, so that one odd row cannot date the file.
func (t *tally) exportDay() (day brazil.Date) {
	for _, candidate := range slices.Sorted(maps.Keys(t.exported)) {
		if candidate != "" && (day == "" || t.exported[candidate] > t.exported[day]) {
			day = candidate
		}
	}
	return day
}

// read hands each row that names a party to add, and counts them all. It fails
// for a file that shows signs of damage, which it may learn only at the end.
func (t *table) read(add func(party string, record casefile.Record) error) (tally, error) {
	seen := tally{blank: slices.Clone(t.list.Bulk.NeverBlank), exported: map[brazil.Date]int{}}
	for line, err := range t.rows {
		if err != nil {
			return seen, err
		}
		row := &source.Row{Columns: t.columns, Cells: line.Fields}
		if t.isRemark(row, line) {
			continue
		}
		party, record, err := t.readRow(row, line)
		if err != nil {
			return seen, fmt.Errorf("row %d: %w", t.headerLine+line.Number, err)
		}
		if column := t.list.Bulk.Exported; column != "" && !t.shifted(row, party) {
			seen.exported[brazil.ParseDate(row.Cell(column))]++
		}
		if skip := t.list.Bulk.Skip; skip != nil && !t.shifted(row, party) && skip(row) {
			seen.rows++
			seen.skipped++
			continue
		}
		seen.count(row, party, record)
		if party == "" {
			party = source.IdentifyDamaged(&record, row.Cell(t.list.Bulk.Document), row.Cell(t.list.Bulk.PersonType))
		}
		if party == "" {
			continue
		}
		if err := add(party, record); err != nil {
			return seen, err
		}
		// A person is matched by name, so a second spelling is a second chance.
		record.Name = row.Text(t.list.Bulk.OtherName)
		if other := brazil.PersonKey(record.Document, record.Name); other != "" && other != party {
			if err := add(other, record); err != nil {
				return seen, err
			}
		}
	}
	return seen, seen.verdict(t.list)
}

func (t *tally) count(row *source.Row, party string, record casefile.Record) {
	t.rows++
	if record.CNPJ != "" {
		t.companies++
	}
	if party == "" {
		t.unmatchable++
	} else if record.Certainty != "" {
		t.doubtful++
	}
	t.blank = slices.DeleteFunc(t.blank, func(column string) bool { return row.Text(column) != "" })
}

func (t *tally) verdict(list *source.Source) error {
	layout := list.Bulk
	// A file is refused when most of the rows that should have a Brazilian document have none.
	mostUnmatchable := overPercent(t.unmatchable, t.rows, layout.UndocumentedPercent+(100-layout.UndocumentedPercent)/2)
	switch {
	case t.rows == 0:
		return errNoRows
	case t.unmatchable == t.rows, mostUnmatchable:
		return fmt.Errorf("%d of its %d rows cannot be matched, as they have no whole CNPJ or CPF"+source.UseTheOriginal, t.unmatchable, t.rows)
	case overPercent(t.doubtful, t.rows, tolerancePercent):
		return fmt.Errorf("%d of its %d rows have unreadable dates, mistyped CNPJs or stray separators"+source.UseTheOriginal, t.doubtful, t.rows)
	case t.skipped == t.rows && t.rows > neverBlankAbove:
		return fmt.Errorf("none of its %d rows stands, so its columns must have changed", t.rows)
	case list.About == source.People && t.companies == t.rows:
		return fmt.Errorf("it names only companies, so it is not %s", list.ID)
	case len(t.blank) > 0 && t.rows > neverBlankAbove:
		return fmt.Errorf("its column %s is blank in all %d rows"+source.UseTheOriginal, t.blank[0], t.rows)
	}
	return nil
}

// isRemark holds for a note, a total, a blank row or the header again.
func (t *table) isRemark(row *source.Row, line delimited.Row) bool {
	// The start of a row that was cut looks like a note.
	if line.Unterminated && len(row.Cells) < t.width && (t.published || line.Irregular) {
		return false
	}
	filled := 0
	for _, cell := range row.Cells {
		if strings.TrimSpace(cell) != "" {
			filled++
		}
	}
	document := row.Cell(t.list.Bulk.Document)
	return (filled <= 2 && len(brazil.Digits(document)) < 7) || brazil.Fold(document) == t.list.Bulk.Document
}

// readRow returns a row's record, and the key of its party, which is "" if it can match nobody.
func (t *table) readRow(row *source.Row, line delimited.Row) (party string, record casefile.Record, err error) {
	layout := t.list.Bulk
	record = layout.Read(row)
	if source.Reversed(casefile.Period{Start: record.Start, End: record.End}) && t.list.Holds == source.Sanctions {
		row.Doubtful = true
	}
	if len(row.Cells) < t.neededWidth || (line.Unterminated && t.endsInside(row, line, record)) {
		return "", record, fmt.Errorf("it has %d of %d columns or ends inside one, so the file is cut short or damaged", len(row.Cells), t.width)
	}
	if t.swallowsRows(row) {
		return "", record, errors.New("a stray quote in it swallows the rows below" + source.UseTheOriginal)
	}
	if record.Name == "" {
		record.Name = cmp.Or(row.Text(layout.Name), row.Text(layout.OtherName))
	}
	if row.Doubtful {
		record.Certainty = casefile.Probable
	}
	party, err = source.Identify(&record, row.Cell(layout.Document), row.Cell(layout.PersonType))
	if err != nil {
		return "", record, err
	}

	if t.shifted(row, party) {
		party, record = t.salvage(row)
		return party, record, nil
	}
	if label := row.Text(layout.Label.Column); label != "" && brazil.Fold(label) != layout.Label.Value {
		return "", record, fmt.Errorf("its column %s says %q, so it is not %s", layout.Label.Column, brazil.Shorten(label, 40), layout.Label.Value)
	}
	return party, record, nil
}

// swallowsRows holds for a row in which a stray quote has joined several lines. Either a later line
// has a document in its place, or the cells do not add up.
func (t *table) swallowsRows(row *source.Row) bool {
	overflows := strings.Join(row.Cells[min(t.width, len(row.Cells)):], "") != ""
	place := t.columns[t.list.Bulk.Document]
	for _, cell := range row.Cells {
		_, laterLines, several := strings.Cut(cell, "\n")
		if several && overflows {
			return true
		}
		for line := range strings.Lines(laterLines) {
			fields := strings.Split(line, string(t.separator))
			// A note may well list documents side by side, which no row does.
			if len(fields) > max(place, 1) && isDocument(fields[place]) && (place == 0 || !isDocument(fields[place-1])) {
				return true
			}
		}
	}
	return false
}

func isDocument(cell string) bool {
	return len(cell) >= len("52998224725") && brazil.Document(cell) != ""
}

// endsInside reports whether a last row, which has no line end, lacks a part of itself.
func (t *table) endsInside(row *source.Row, line delimited.Row, record casefile.Record) bool {
	last := row.Cells[len(row.Cells)-1]
	switch {
	case len(row.Cells) < t.width:
		return true
	case !line.OpenEnded:
		return false
	case row.Doubtful, line.Irregular && strings.HasPrefix(last, `"`):
		return true
	}
	// A user's file often lacks its last line end. In a download that is suspect: the cut may have
	// left the last cell blank or, where that cell holds the dates, left only a period that ended.
	return t.published && (last == "" || (t.neededWidth == t.width && record.End != ""))
}

// shifted holds for a row whose cells are not under their headings, as after a stray or lost separator.
func (t *table) shifted(row *source.Row, party string) bool {
	if len(row.Cells) == t.width {
		return false
	}
	surplus := strings.TrimSpace(strings.Join(row.Cells[min(t.width, len(row.Cells)):], ""))
	return t.published || surplus != "" || row.Doubtful || party == ""
}

// salvage finds whose a shifted row is, so that the party is not cleared. It trusts no other cell.
func (t *table) salvage(row *source.Row) (party string, record casefile.Record) {
	layout := t.list.Bulk
	cell := func(column string, shift int) string {
		if i := t.columns[column] + shift; i >= 0 && i < len(row.Cells) {
			return strings.TrimSpace(row.Cells[i])
		}
		return ""
	}
	// The fault lies before the document or after it, so the document has moved by all of it or not at all.
	for _, shift := range []int{0, len(row.Cells) - t.width} {
		record = casefile.Record{Name: source.Text(cell(layout.Name, shift))}
		party, _ = source.Identify(&record, cell(layout.Document, shift), "")
		if party != "" {
			break
		}
	}
	record.Text = "A linha da lista está malformada; confira os detalhes na fonte."
	record.Certainty = casefile.Probable
	return party, record
}
