package sheet

import (
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/delimited"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
)

const (
	// separators are in order of preference: a comma is the likeliest to be part of a value.
	separators = "\t;|,"
	// noSeparator reads each line as one cell.
	noSeparator = '\x1f'
	sampleBytes = 64 << 10
)

var (
	separatorLine = regexp.MustCompile(`^"?(?i:sep)=([^"\n])"?[;,\t]*\n`)
	// A comma in a list of numbers such as 4,50002E+13 separates nothing.
	decimalLine = regexp.MustCompile(`(?m)^ *(\d,\d+[Ee]\+\d+|\d+,0+) *$`)
	markup      = regexp.MustCompile(`^\s*(?i:<(\?xml|!doctype|html|table|meta|head|style)|MIME-Version:|%PDF)`)
)

func parseText(content []byte) (Table, error) {
	text := string(textfile.Decode(content))
	if markup.MatchString(text[:min(len(text), 1024)]) {
		return Table{}, invalid("this is a web page, XML or PDF, as some systems export under the name .xls; " + saveAs)
	}
	if strings.ContainsRune(text, 0) {
		return Table{}, invalid("this is not a spreadsheet or a text file; " + saveAs)
	}
	separator, skipped := sniff(text), 0
	if declared := separatorLine.FindStringSubmatch(text[:min(len(text), 1024)]); declared != nil {
		if named, _ := utf8.DecodeRuneInString(declared[1]); named != utf8.RuneError {
			separator, text, skipped = named, text[len(declared[0]):], 1
		}
	}
	for line := range strings.Lines(text) {
		if strings.Count(line, string(separator)) > 2*maxColumns {
			return Table{}, errTooManyCells
		}
	}

	table := Table{ByCommas: separator == ','}
	var limits collector
	var cells []Cell
	for r := range records(text, separator) {
		cells = cells[:0]
		for _, field := range r.Fields {
			cells = append(cells, Cell{Text: unwrapped(field)})
		}
		if err := limits.add(&table, r.Number+skipped, cells); err != nil {
			return Table{}, err
		}
	}
	return table, nil
}

// unwrapped reads ="0012", with which programs keep a spreadsheet from dropping zeros.
func unwrapped(field string) string {
	if inner, ok := strings.CutPrefix(field, `="`); ok && strings.HasSuffix(inner, `"`) && strings.Count(inner, `"`) == 1 {
		return inner[:len(inner)-1]
	}
	return field
}

// sniff returns the separator that gives the most rows of one width.
func sniff(text string) rune {
	sample := decimalLine.ReplaceAllString(text[:min(len(text), sampleBytes)], "")
	best, bestScore := noSeparator, 0
	for _, separator := range separators {
		scores := map[int]int{}
		for r := range records(sample, separator) {
			width := len(r.Fields)
			scores[width] += 2
			if r.Irregular {
				scores[width]--
			}
			if width > 1 && scores[width] > bestScore {
				best, bestScore = separator, scores[width]
			}
		}
	}
	return best
}

// records yields the rows of a text that is already in memory, where reading cannot fail.
func records(text string, separator rune) iter.Seq[delimited.Row] {
	return func(yield func(delimited.Row) bool) {
		format := delimited.Format{Separator: separator, MaxRowBytes: len(text) + 1}
		for row, err := range format.Rows(strings.NewReader(text)) {
			if err != nil || !yield(row) {
				return
			}
		}
	}
}
