// Package delimited streams the rows of CSV as real files have it, with stray quotes and all.
//
// A row that is not valid CSV is read as one line on its own. The lenient mode of encoding/csv
// would instead let a quote that is never closed swallow all the rows below it.
package delimited

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
)

// Row is one record. Blank lines are not rows.
type Row struct {
	// Number is the one that a spreadsheet shows: it counts blank lines, and a row of several lines once.
	Number int
	Fields []string
	// Irregular marks a line with stray quotes.
	Irregular bool
	// Unterminated marks a last row with no line end after it, which may have been cut.
	Unterminated bool
	// OpenEnded marks such a row when not even a closing quote shows that its last field is whole.
	OpenEnded bool
}

// Format says how a text is delimited.
type Format struct {
	Separator rune
	// MaxRowBytes bounds the memory that one row takes.
	MaxRowBytes int
}

// Rows yields the rows of UTF-8 text. It ends after yielding an error.
func (f Format) Rows(text io.Reader) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		r := &reader{format: f, lines: bufio.NewScanner(text), scratch: bufio.NewReader(nil)}
		r.lines.Buffer(nil, f.MaxRowBytes)
		r.lines.Split(scanWholeLines)
		for number := 1; ; number++ {
			line, ok := r.nextLine()
			if !ok {
				break
			}
			if strings.TrimRight(line, "\r\n") == "" {
				continue
			}
			row := r.rowFrom(line)
			row.Number = number
			// A line that a failed read left unfinished is not a row.
			if row.Unterminated && r.lines.Err() != nil {
				break
			}
			if !yield(row, nil) {
				return
			}
		}
		if err := r.lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Row{}, fmt.Errorf("it has a line of over %d MiB", f.MaxRowBytes>>20))
		} else if err != nil {
			yield(Row{}, err)
		}
	}
}

// scanWholeLines is bufio.ScanLines, but leaves each line its line end.
func scanWholeLines(data []byte, atEOF bool) (int, []byte, error) {
	length, _, err := bufio.ScanLines(data, atEOF)
	if length == 0 {
		return 0, nil, err
	}
	return length, data[:length], err
}

type reader struct {
	format Format
	lines  *bufio.Scanner
	// unread are the lines that were read ahead for a quote that did not close.
	unread []string
	// scratch spares encoding/csv a new buffer for each row.
	scratch *bufio.Reader
}

func (r *reader) nextLine() (string, bool) {
	if len(r.unread) > 0 {
		line := r.unread[0]
		r.unread = r.unread[1:]
		return line, true
	}
	if !r.lines.Scan() {
		return "", false
	}
	return r.lines.Text(), true
}

func (r *reader) rowFrom(first string) Row {
	lines := r.untilQuotesClose(first)
	text := strings.Join(lines, "")
	if fields, err := r.parse(text); err == nil {
		unterminated := !strings.HasSuffix(text, "\n")
		return Row{Fields: fields, Unterminated: unterminated, OpenEnded: unterminated && !strings.HasSuffix(text, `"`)}
	}
	if len(lines) > 1 {
		r.unread = append(lines[1:], r.unread...)
	}
	fields := splitIrregular(strings.TrimRight(first, "\r\n"), string(r.format.Separator))
	unterminated := !strings.HasSuffix(first, "\n")
	return Row{Fields: fields, Irregular: true, Unterminated: unterminated, OpenEnded: unterminated}
}

// untilQuotesClose returns the lines of one row. Valid CSV has an even number of quotes in a row.
func (r *reader) untilQuotesClose(first string) []string {
	lines := []string{first}
	quotes, size := strings.Count(first, `"`), len(first)
	for quotes%2 == 1 && size < r.format.MaxRowBytes {
		line, ok := r.nextLine()
		if !ok {
			break
		}
		lines = append(lines, line)
		quotes += strings.Count(line, `"`)
		size += len(line)
	}
	return lines
}

func (r *reader) parse(text string) ([]string, error) {
	r.scratch.Reset(strings.NewReader(text))
	parser := csv.NewReader(r.scratch)
	parser.Comma = r.format.Separator
	// With a tab or a space as the separator, trimming would swallow empty fields.
	parser.TrimLeadingSpace = strings.ContainsRune(",;|", r.format.Separator)
	return parser.Read()
}

// splitIrregular takes a field as quoted only if it closes right before a separator.
func splitIrregular(line, separator string) (fields []string) {
	for line += separator; line != ""; {
		field, rest, _ := strings.Cut(line, separator)
		if opened, ok := strings.CutPrefix(line, `"`); ok {
			quoted, after, closed := strings.Cut(opened, `"`+separator)
			// In `"Sol" Ltda;1;"x"` the first field ends at its separator, although a quote closes later.
			endsEarly := strings.Count(field, `"`)%2 == 0 && strings.Contains(quoted, separator+`"`)
			if closed && !endsEarly {
				field, rest = strings.ReplaceAll(quoted, `""`, `"`), after
			}
		}
		fields = append(fields, field)
		line = rest
	}
	return fields
}
