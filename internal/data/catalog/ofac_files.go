package catalog

import (
	"bufio"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/delimited"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// OFAC's files have no header, and are told apart by the number of their fields.
const (
	sdnFields      = 12
	aliasFields    = 5
	commentsFields = 2

	// Remarks are cut at this length, and go on in the file of comments.
	sdnRemarksLength = 1000
	// maxSDNEntries is many times the list's size. The list is read whole.
	maxSDNEntries = 500_000
)

type sdnEntry struct {
	number, name, programmes, remarks string
	individual                        bool
}

type sdnList struct {
	entries []sdnEntry
	// comments has the ends of long remarks, by the number of their entry.
	comments map[string]string
	damaged  int
}

// sdnStart is an entry's number and the separator after it, which a spreadsheet may have changed.
var sdnStart = regexp.MustCompile(`^\s*"?\d+"?([,;\t])`)

func isSDNFile(name string, start []byte) bool {
	return sdnStart.Match(start) && (strings.Contains(string(start), "-0-") || strings.Contains(strings.ToUpper(name), "SDN_COMMENTS"))
}

func parseSDN(files []source.File) (*sdnList, error) {
	list := &sdnList{comments: map[string]string{}}
	for _, file := range files {
		for document, err := range file.Documents() {
			if err == nil {
				err = list.read(document)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	if len(list.entries) == 0 {
		return nil, errors.New("it is not OFAC's SDN.CSV, or has no rows")
	}
	return list, nil
}

func (l *sdnList) read(document source.Document) error {
	text := bufio.NewReader(document)
	start, _ := text.Peek(100) // A failure to read shows again below.
	separator := sdnStart.FindSubmatch(start)
	if separator == nil {
		return errors.New("it is empty, a web page or some other file, and not OFAC's list")
	}
	width := 0
	for row, err := range (delimited.Format{Separator: rune(separator[1][0]), MaxRowBytes: 1 << 20}).Rows(text) {
		if err != nil {
			return err
		}
		if width == 0 {
			width = len(row.Fields)
		}
		switch number := strings.TrimSpace(row.Fields[0]); {
		case strings.Trim(strings.Join(row.Fields, ""), "\x1a ") == "":
			// The last line is a lone Ctrl-Z.
		case row.Unterminated && (len(row.Fields) != width || row.Irregular):
			return fmt.Errorf("it ends inside row %d, so it is cut short", row.Number)
		case len(l.entries)+len(l.comments) > maxSDNEntries:
			return fmt.Errorf("it has over %d rows", maxSDNEntries)
		case len(row.Fields) != width || number == "" || brazil.Digits(number) != number:
			l.damaged++
		default:
			l.add(number, row.Fields)
		}
	}
	if width != sdnFields && width != aliasFields && width != commentsFields {
		return fmt.Errorf("its rows have %d fields, and not the %d of OFAC's list", width, sdnFields)
	}
	return nil
}

// add passes over the file of aliases, since a name alone is never matched.
func (l *sdnList) add(number string, fields []string) {
	switch len(fields) {
	case commentsFields:
		l.comments[number] += fields[1]
	case sdnFields:
		programmes := strings.TrimPrefix(strings.TrimSpace(fields[3]), "-0-")
		individual := strings.TrimSpace(fields[2]) == "individual"
		l.entries = append(l.entries, sdnEntry{number: number, name: fields[1], individual: individual, programmes: programmes, remarks: fields[11]})
	}
}

// cutRemarks counts the entries whose remarks may go on in the file of comments.
func (l *sdnList) cutRemarks() (count int) {
	for _, entry := range l.entries {
		// A cut just after a space can leave a remark a little short of the limit.
		if len(entry.remarks) >= sdnRemarksLength-2 {
			count++
		}
	}
	return count
}
