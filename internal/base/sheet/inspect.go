package sheet

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const (
	maxUnpacked = 500 << 20
	// maxRatio bounds how many times its size a workbook may unpack to. Real ones stay under 30.
	maxRatio = 100
	// inMemory is how large a sheet may be before excelize keeps it in a temporary file,
	// and how large all other parts may be together.
	inMemory = 32 << 20
	// formulasUpTo bounds the workbooks whose formulas are read, which loads a whole sheet.
	formulasUpTo = 4 << 20
	// excelColumns is the most cells that a real row has, blank ones included.
	excelColumns = 16_384
)

var (
	errUnpacksTooLarge = casefile.Errorf(casefile.TooLarge,
		"the workbook unpacks to over the limit of 500 MiB, or to far more than a real one of its size; save the sheet as .csv")
	errSheetTooLong = casefile.Errorf(casefile.TooLarge,
		"one of the workbook's sheets is over the limit of 200,000 rows; save the suppliers' sheet alone, or split it")
)

// formulas describes the formulas of a workbook.
type formulas struct {
	// uncalculated is set when one was saved without its value, as scripts save them.
	uncalculated bool
	// readable is set when the workbook is small enough for their text to be read.
	readable bool
}

// inspect refuses a workbook that is past the limits, before excelize opens it. The zip's directory shows
// a zip bomb, since no member can unpack to more than it declares. Counting the tags of a sheet shows
// its size, ten times as fast as reading it would.
func inspect(content []byte) (formulas, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return formulas{}, damaged(err)
	}
	var unpacked, otherParts uint64
	var sheets []*zip.File
	isWorkbook := false
	for _, member := range archive.File {
		size := min(member.UncompressedSize64, maxUnpacked+1) // The cap keeps the sums from overflowing.
		unpacked += size
		name := strings.ToLower(strings.ReplaceAll(member.Name, `\`, "/"))
		if strings.HasPrefix(name, "xl/workbook") && strings.HasSuffix(name, ".xml") {
			isWorkbook = true
		}
		if strings.HasPrefix(name, "xl/worksheets/sheet") {
			sheets = append(sheets, member)
		} else if name != "xl/sharedstrings.xml" && !strings.HasPrefix(name, "xl/media/") {
			otherParts += size
		}
	}
	overRatio := unpacked > inMemory && unpacked > maxRatio*uint64(len(content))
	if unpacked > maxUnpacked || otherParts > inMemory || overRatio {
		return formulas{}, errUnpacksTooLarge
	}
	if !isWorkbook {
		return formulas{}, invalid("this is an .ods, .xlsb or zip file and not an .xlsx workbook; " + saveAs)
	}
	var tags tagCount
	for _, member := range sheets {
		if err := tags.add(member); err != nil {
			return formulas{}, err
		}
	}
	return formulas{uncalculated: tags.uncalculated > 0, readable: unpacked <= formulasUpTo}, nil
}

// tagCount counts the values, and the formulas without one, in all of a workbook's sheets.
type tagCount struct {
	values       int
	uncalculated int
}

// add counts the tags of one sheet, and fails as soon as they pass a limit.
func (t *tagCount) add(member *zip.File) error {
	file, err := member.Open()
	if err != nil {
		return damaged(err)
	}
	defer file.Close()
	reader := bufio.NewReaderSize(file, 64<<10)
	var filledRows, cellsInRow int
	var rowFilled, formulaLacksValue, resultIsText bool
	for {
		// Each slice has one tag without its opening bracket, and the text up to the next tag.
		tag, err := reader.ReadSlice('<')
		name, selfClosing := openingTag(tag)
		switch string(name) {
		case "row":
			cellsInRow, rowFilled = 0, false
		case "c":
			cellsInRow++
			formulaLacksValue = false
			resultIsText = bytes.Contains(tag, []byte(`t="str"`))
		case "f":
			t.uncalculated++
			formulaLacksValue = true
		case "v", "is":
			// A value is empty when another tag follows at once, except that an inline string has its text in that tag.
			empty := (string(name) == "v" || selfClosing) && bytes.HasSuffix(tag, []byte("><"))
			// An empty value is a real result of a formula that gives text.
			if formulaLacksValue && (resultIsText || !empty) {
				t.uncalculated--
				formulaLacksValue = false
			}
			if empty {
				break
			}
			t.values++
			if !rowFilled {
				filledRows++
				rowFilled = true
			}
		}
		switch {
		case filledRows > MaxRows+spareRows:
			return errSheetTooLong
		case t.values > maxCells || cellsInRow > excelColumns:
			return errTooManyCells
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return damaged(err)
		}
	}
}

// openingTag returns the name of a tag without its namespace, and whether the tag is just <name/>.
// A closing tag gives no name.
func openingTag(tag []byte) (name []byte, selfClosing bool) {
	end := bytes.IndexAny(tag, " >")
	if end < 0 || tag[0] == '/' {
		return nil, false
	}
	name = tag[:end]
	name = name[bytes.IndexByte(name, ':')+1:]
	return bytes.CutSuffix(name, []byte("/"))
}
