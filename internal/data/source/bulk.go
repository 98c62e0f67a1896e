package source

import (
	"strings"
	"time"

	"golang.org/x/text/encoding"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Bulk is a list that is downloaded whole, as CSV or as a zip that holds it, and matched locally.
// Its columns are named as brazil.Fold spells their headings.
type Bulk struct {
	URL string
	// DayInURL is set when each day's file is at URL followed by YYYYMMDD. Such a list is as old
	// as its file. Any other is as old as its last download, however long the file has stood.
	DayInURL bool
	Cadence  Cadence

	// Encoding and Separator are those of the published file. A download is never read otherwise.
	Encoding  encoding.Encoding
	Separator rune

	// Document is the column of the CNPJ or CPF, and Name that of the party's name.
	Document, Name string
	// OtherName, when set, is a column that may spell a person's name in another way.
	OtherName string
	// Columns are the others that the header must have.
	Columns []string
	// Without, when set, is a column that only another list of the same layout has.
	Without string
	// PersonType, when set, is a column that says F for a person and J for a company.
	PersonType string
	// Label, when set, is a column in which each row says which list it is from.
	Label Label
	// NeverBlank are the columns that a long file must fill at least once.
	NeverBlank []string
	// ForeignPercent is the share of rows that may be about parties with no Brazilian document,
	// in a list that is known to have many.
	ForeignPercent int

	// Read returns a row's record. The caller fills in whose it is.
	Read func(*Row) casefile.Record

	// SecondSource, when set, is a third party's copy, for a dossier that cannot have the list.
	SecondSource *Live
}

// DownloadPage is where a person can get the file with a browser.
func (b *Bulk) DownloadPage() string { return strings.TrimSuffix(b.URL, "/") }

// Label is a column, and the value that it has in every row of a list.
type Label struct{ Column, Value string }

// Cadence says how soon a list goes out of date.
type Cadence struct {
	Name string
	// RefreshAfter is how long a download is used before the next is tried.
	RefreshAfter time.Duration
	// Data older than WarnAfterDays gets a warning, and data older than GapAfterDays is a gap.
	WarnAfterDays, GapAfterDays int
}

// Daily is the cadence of a list that may change on any day.
func Daily() Cadence {
	return Cadence{Name: "daily", RefreshAfter: 24 * time.Hour, WarnAfterDays: 7, GapAfterDays: 30}
}

// Weekly is the cadence of a list that changes slowly, or costs much to download.
func Weekly() Cadence {
	return Cadence{Name: "weekly", RefreshAfter: 7 * 24 * time.Hour, WarnAfterDays: 14, GapAfterDays: 30}
}

// Row is one row of a list, whose cells are read by the name of their column.
type Row struct {
	// Columns has the place of each column among the Cells.
	Columns map[string]int
	Cells   []string
	// Doubtful is set once a cell has held something else than it should.
	Doubtful bool
}

// Cell returns the raw cell in the first of the named columns that the file has.
func (r *Row) Cell(columns ...string) string {
	for _, column := range columns {
		if i, ok := r.Columns[column]; ok && i < len(r.Cells) {
			return strings.TrimSpace(r.Cells[i])
		}
	}
	return ""
}

// Text is Cell for free text, which is cleaned and has its CPFs masked.
func (r *Row) Text(columns ...string) string { return Text(r.Cell(columns...)) }

// Date returns the day in a column. A cell that holds something else makes the row doubtful.
func (r *Row) Date(column string) brazil.Date {
	date := brazil.ParseDate(r.Cell(column))
	if date == "" && r.Text(column) != "" {
		r.Doubtful = true
	}
	return date
}
