package source

import (
	"cmp"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Bulk is a list that is downloaded whole and matched locally. Most are one table, as CSV or
// JSON, plain or zipped. Its columns are named as brazil.Fold spells their headings.
type Bulk struct {
	URL string
	// DateInURL is set when each file is at URL followed by its date: YYYYMMDD or, for a cadence by month, YYYYMM.
	DateInURL bool
	// PostBody, when set, is the JSON that the publisher wants posted to URL.
	PostBody string
	// Page is where a person gets the file with a browser, if that is not URL.
	Page    string
	Cadence Cadence
	// Large lists are downloaded only once the user asks for them, and are among the defaults from then on.
	Large bool
	// ResumesLater is set for zips that may wait on disk for a later run to finish their download.
	// It does not suit a file with a column of whole CPFs.
	ResumesLater bool

	// Encoding, and Separator or JSON, are those of the published file. A download is never read otherwise.
	Encoding  encoding.Encoding
	Separator rune
	JSON      bool
	// LongRows is set for a table whose rows may run to megabytes.
	LongRows bool

	// Custom, when set, reads the list in place of the columns below.
	Custom *Custom
	// ByName is set for a list that has no documents. Its keys are those of match.OrganisationKey.
	ByName bool

	// Document is the column of the CNPJ or CPF, and Name that of the party's name.
	Document, Name string
	// OtherName, when set, is a column that may spell a person's name in another way.
	OtherName string
	// Columns are the others that the header must have.
	Columns []string
	// Aliases has, by its heading in another export of the list, the name of a column.
	Aliases map[string]string
	// Without, when set, is part of a heading that only another list of the same layout has.
	Without string
	// PersonType, when set, is a column that says F for a person and J for a company.
	PersonType string
	// Exported, when set, is a column that has the day on which the file was made.
	Exported string
	// Label, when set, is a column in which each row says which list it is from.
	Label Label
	// NeverBlank are the columns that a long file must fill at least once.
	NeverBlank []string
	// UndocumentedPercent is the share of rows that may have no Brazilian document, in a list
	// that is known to have many.
	UndocumentedPercent int

	// Skip, when set, holds for a row that is no record, such as an acquittal.
	Skip func(*Row) bool
	// Read returns a row's record. The caller fills in whose it is.
	Read func(*Row) casefile.Record

	// SecondSource, when set, is a third party's copy, for a dossier that cannot have the list.
	SecondSource *Live
}

// DownloadPage is where a person can get the file with a browser.
func (b *Bulk) DownloadPage() string { return cmp.Or(b.Page, strings.TrimSuffix(b.URL, "/")) }

// DatedByPublisher holds for a list whose every file tells the day of its data, in its name or its rows.
func (b *Bulk) DatedByPublisher() bool { return b.DateInURL || b.Cadence.ByMonth || b.Exported != "" }

// Label is a column, and the value that it has in every row of a list.
type Label struct{ Column, Value string }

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
