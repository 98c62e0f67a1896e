package sheet

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"github.com/xuri/excelize/v2"
)

// WriteXLSX writes the pages as a workbook. No cell of it is a formula.
func WriteXLSX(w io.Writer, pages ...Page) error {
	file := excelize.NewFile()
	defer file.Close()
	file.SetZipWriter(newZipWriter)
	book := bookWriter{file: file, styles: map[cellStyle]int{}}
	if err := file.SetSheetName(file.GetSheetName(0), pages[0].Name); err != nil {
		return err
	}
	for _, page := range pages {
		if err := book.add(page); err != nil {
			return err
		}
	}
	return file.Write(w)
}

// newZipWriter compresses with klauspost's deflate, which is faster than the standard library's.
func newZipWriter(w io.Writer) excelize.ZipWriter {
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.DefaultCompression)
	})
	return archive
}

type bookWriter struct {
	file   *excelize.File
	styles map[cellStyle]int
}

type cellStyle struct {
	kind    Kind
	tone    Tone
	wrapped bool
}

func (b bookWriter) add(page Page) error {
	_, err := b.file.NewSheet(page.Name)
	if err == nil && page.Header != nil {
		err = b.file.AutoFilter(page.Name, fmt.Sprintf("A1:%s%d", Letter(len(page.Header)-1), page.Count+1), nil)
	}
	if err == nil {
		err = b.offerChoices(page)
	}
	if err != nil {
		return err
	}
	stream, err := b.file.NewStreamWriter(page.Name)
	if err != nil {
		return err
	}
	for i, width := range page.Widths {
		err = errors.Join(err, stream.SetColWidth(i+1, i+1, width))
	}
	row := 1
	if page.Header != nil {
		header := make([]Cell, len(page.Header))
		for i, title := range page.Header {
			header[i] = Cell{Text: title, Tone: Heading}
		}
		frozen := &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
		err = errors.Join(err, stream.SetPanes(frozen))
		err = errors.Join(err, b.row(stream, row, header, Page{}))
		row++
	}
	for cells := range page.Rows {
		err = errors.Join(err, b.row(stream, row, cells, page))
		if err != nil {
			break
		}
		row++
	}
	return errors.Join(err, stream.Flush())
}

// offerChoices gives a list to pick from to the cells of each column that has choices.
func (b bookWriter) offerChoices(page Page) error {
	for column, title := range page.Header {
		if page.Choices[title] == nil || page.Count == 0 {
			continue
		}
		list := excelize.NewDataValidation(true)
		list.SetSqref(fmt.Sprintf("%s2:%[1]s%d", Letter(column), page.Count+1))
		if err := errors.Join(list.SetDropList(page.Choices[title]), b.file.AddDataValidation(page.Name, list)); err != nil {
			return err
		}
	}
	return nil
}

func (b bookWriter) row(stream *excelize.StreamWriter, row int, cells []Cell, page Page) error {
	values := make([]any, len(cells))
	lines := 1
	for i, cell := range cells {
		if cell == (Cell{}) {
			continue
		}
		wrapped := page.Wrapped || cell.Tone == Red || cell.Tone == Yellow || cell.Tone == Blue
		if wrapped && i < len(page.Widths) {
			lines = max(lines, linesOf(cell.Text, page.Widths[i]))
		}
		style, err := b.style(cellStyle{kind: cell.Kind, tone: cell.Tone, wrapped: wrapped})
		if err != nil {
			return err
		}
		value := excelize.Cell{StyleID: style, Value: cell.Text}
		if cell.Kind != Text {
			value.Value, _ = strconv.ParseFloat(cell.Text, 64) // Every kind but Text holds a number.
		}
		values[i] = value
	}
	var options excelize.RowOpts
	// LibreOffice does not fit a row to its text when it opens a file, and would show only the first line.
	if lines > 1 {
		options.Height = min(float64(lines)*lineHeight, excelize.MaxRowHeight)
	}
	return stream.SetRow("A"+strconv.Itoa(row), values, options)
}

// lineHeight is in points.
const lineHeight = 15

// linesOf estimates how many lines a text takes in a column. It leaves room for capitals, and for words that move down whole.
func linesOf(text string, width float64) int {
	const filled = 0.9
	return int(math.Ceil(float64(utf8.RuneCountInString(text)) / (width * filled)))
}

var numberFormats = [...]string{
	Text:    "@", // With this format, editing a cell does not turn it into a formula.
	Number:  "General",
	Amount:  "#,##0.00",
	Percent: "0.00%",
	Day:     "dd/mm/yyyy",
	Moment:  "dd/mm/yyyy hh:mm",
}

var toneColours = [...]struct{ fill, font string }{
	Heading: {"1F3864", "FFFFFF"},
	Red:     {"FFC7CE", "9C0006"},
	Yellow:  {"FFEB9C", "7F5200"},
	Green:   {"C6EFCE", "006100"},
	Grey:    {"D9D9D9", "000000"},
	Blue:    {"DDEBF7", "1F3864"},
}

// style returns the workbook's id for a style, which it adds on first use.
func (b bookWriter) style(wanted cellStyle) (int, error) {
	if id, ok := b.styles[wanted]; ok {
		return id, nil
	}
	format := numberFormats[wanted.kind]
	style := &excelize.Style{CustomNumFmt: &format, Alignment: &excelize.Alignment{Vertical: "top", WrapText: wanted.wrapped}}
	if wanted.wrapped {
		style.Alignment.Horizontal = "left"
	}
	if wanted.tone != Plain {
		colours := toneColours[wanted.tone]
		style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colours.fill}}
		style.Font = &excelize.Font{Family: "Calibri", Size: 11, Color: colours.font, Bold: wanted.tone == Heading}
	}
	id, err := b.file.NewStyle(style)
	b.styles[wanted] = id
	return id, err
}
