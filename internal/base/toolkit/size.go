package toolkit

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/safejson"
)

// Marshal returns compact JSON that leaves <, > and & as they are.
func Marshal(value any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}

// Printable is Marshal for what leaves the program, where a terminal may show it.
func Printable(value any) ([]byte, error) {
	encoded, err := Marshal(value)
	return safejson.Escape(encoded), err
}

// Size returns how many bytes value takes in a reply.
func Size(value any) int {
	encoded, _ := Printable(value) // A value that cannot be encoded fails later, in Envelope.
	return len(encoded)
}

// Fit returns the longest start of items that takes at most budget bytes.
func Fit[T any](items []T, budget int) []T {
	for i, item := range items {
		budget -= Size(item) + len(",")
		if budget < 0 {
			return items[:i]
		}
	}
	return items
}

// Offset reads a cursor that counts the items already returned.
func Offset(cursor string) (int, error) {
	if cursor == "" {
		return 0, nil
	}
	offset, err := strconv.Atoi(cursor)
	if err != nil || offset < 0 {
		return 0, ErrBadCursor
	}
	return offset, nil
}

// ErrBadCursor is a cursor that no reply handed out.
var ErrBadCursor = casefile.Errorf(casefile.InvalidInput,
	"cursor is not a nextCursor of this call; leave it out to start from the first page")

// Page returns the items from cursor on that fit in budget bytes, at least one, and the
// cursor of the next page if there is one.
func Page[T any](items []T, cursor string, budget int) (page []T, next string, err error) {
	offset, err := Offset(cursor)
	if err != nil || offset > len(items) {
		return nil, "", ErrBadCursor
	}
	rest := items[offset:]
	page = Fit(rest, budget)
	if len(page) == 0 && len(rest) > 0 {
		page = rest[:1]
	}
	if len(page) < len(rest) {
		next = strconv.Itoa(offset + len(page))
	}
	return page, next, nil
}

// Offsets reads a cursor of two counts, such as "3.120", of which the second may be left out.
func Offsets(cursor string) (outer, inner int, err error) {
	outerText, innerText, _ := strings.Cut(cursor, ".")
	outer, err = Offset(outerText)
	if err != nil {
		return 0, 0, err
	}
	inner, err = Offset(innerText)
	return outer, inner, err
}
