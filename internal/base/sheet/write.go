package sheet

import (
	"encoding/csv"
	"io"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

// Page is a sheet to write.
type Page struct {
	Name   string
	Widths []float64
	// Header, if there is one, is frozen and gets a filter. Count is the number of rows that the filter covers.
	Header []string
	Count  int
	Rows   iter.Seq[[]Cell]
	// Choices has, by heading, the values that a workbook offers in a column for the user to fill in.
	Choices map[string][]string
	// Wrapped pages break long text into lines, as red, yellow and blue cells always do.
	Wrapped bool
}

// WriteCSV writes a page as Brazilian Excel opens it: UTF-8 with a mark, and semicolons.
func WriteCSV(w io.Writer, page Page) error {
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.Comma, out.UseCRLF = ';', true
	var fields []string
	for _, title := range page.Header {
		fields = append(fields, keptAsText(title))
	}
	_ = out.Write(fields) // The call of out.Error below reports any failure.
	for cells := range page.Rows {
		fields = fields[:0]
		for _, cell := range cells {
			fields = append(fields, cell.field())
		}
		_ = out.Write(fields)
	}
	out.Flush()
	return out.Error()
}

var (
	// fragileDigits matches digits that a spreadsheet would strip of zeros, round, or read as an exponent.
	fragileDigits  = regexp.MustCompile(`^(0\d+|\d{12,}|\d+[Ee]\d+)$`)
	negativeNumber = regexp.MustCompile(`^-\d[\d.,]*$`)
)

// keptAsText escapes a CSV field that a spreadsheet would otherwise read as a number or run as a formula.
func keptAsText(text string) string {
	start := strings.TrimLeft(text, " \t\r\n\u00a0\ufeff")
	first, _ := utf8.DecodeRuneInString(start)
	switch {
	case first >= '0' && first <= '9' && len(text) < 250 && fragileDigits.MatchString(text):
		return `="` + text + `"`
	case strings.ContainsRune("=+-@＝＋－＠", first) && !negativeNumber.MatchString(text):
		return "'" + text
	}
	return text
}

func (c Cell) field() string {
	if c.Kind == Text {
		return keptAsText(c.Text)
	}
	return c.Shown()
}

// Shown returns the cell as a Brazilian spreadsheet shows it.
func (c Cell) Shown() string {
	if c.Kind == Text {
		return c.Text
	}
	value, _ := strconv.ParseFloat(c.Text, 64) // Every kind but Text holds a number.
	text := c.Text
	when, err := excelize.ExcelDateToTime(value, false)
	switch {
	case c.Kind == Day && err == nil:
		return when.Format("02/01/2006")
	case c.Kind == Moment && err == nil:
		return when.Format("02/01/2006 15:04:05")
	case c.Kind == Percent:
		text = strconv.FormatFloat(value*100, 'g', 12, 64) + "%"
	}
	return strings.Replace(text, ".", ",", 1)
}
