package datasets

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/delimited"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// A list in JSON is an array of flat objects, either bare or as the member "value" of an OData
// reply. It is read as a table whose headings are the objects' keys.

var (
	errBadJSON = errors.New("its JSON is damaged or cut short, or is an error message")
	errOnePage = errors.New("it is only one page of the list")
)

// jsonRows streams the objects of such an array.
type jsonRows struct {
	decoder *json.Decoder
	// budget is renewed for each object, so that none can take much memory.
	budget  *io.LimitedReader
	wrapped bool
}

func openJSON(text io.Reader, lists []*source.Source) (*table, error) {
	r := &jsonRows{budget: &io.LimitedReader{R: text, N: maxRowBytes}}
	r.decoder = json.NewDecoder(r.budget)
	r.decoder.UseNumber()
	if err := r.enterArray(); err != nil {
		return nil, err
	}
	if !r.decoder.More() {
		return nil, errNoRows
	}
	first, err := r.next()
	if err != nil {
		return nil, err
	}
	t := tableUnder(slices.Sorted(maps.Keys(first)), lists)
	if t == nil {
		return nil, unknownHeader(lists)
	}
	t.rows = func(yield func(delimited.Row, error) bool) {
		object, number := first, 1
		for yield(delimited.Row{Number: number, Fields: t.cellsOf(object)}, nil) {
			if !r.decoder.More() {
				if err := r.leaveArray(); err != nil {
					yield(delimited.Row{}, err)
				}
				return
			}
			number++
			if object, err = r.next(); err != nil {
				yield(delimited.Row{}, err)
				return
			}
		}
	}
	return t, nil
}

func (r *jsonRows) enterArray() error {
	token, err := r.decoder.Token()
	if token == json.Delim('{') {
		r.wrapped = true
		if err := r.skipMembersUntil("value"); err != nil {
			return err
		}
		token, err = r.decoder.Token()
	}
	if err != nil || token != json.Delim('[') {
		return errBadJSON
	}
	return nil
}

// skipMembersUntil stops after that key, or after the end of the object.
func (r *jsonRows) skipMembersUntil(wanted string) error {
	for {
		token, err := r.decoder.Token()
		key, isKey := token.(string)
		switch {
		case err != nil:
			return errBadJSON
		case !isKey, key == wanted:
			return nil
		case strings.HasSuffix(key, "nextLink"):
			return errOnePage
		case r.decoder.Decode(new(json.RawMessage)) != nil:
			return errBadJSON
		}
	}
}

func (r *jsonRows) next() (object map[string]any, err error) {
	r.budget.N = maxRowBytes
	if r.decoder.Decode(&object) != nil {
		return nil, errBadJSON
	}
	return object, nil
}

// leaveArray reads to the end, because only that shows that nothing was cut.
func (r *jsonRows) leaveArray() error {
	if _, err := r.decoder.Token(); err != nil {
		return errBadJSON
	}
	if r.wrapped {
		if err := r.skipMembersUntil(""); err != nil {
			return err
		}
	}
	if _, err := r.decoder.Token(); !errors.Is(err, io.EOF) {
		return errBadJSON
	}
	return nil
}

// cellsOf gives a column to each key as it first appears, since an object may leave out what it lacks.
func (t *table) cellsOf(object map[string]any) []string {
	cells := make([]string, t.width)
	for key, value := range object {
		if value == nil {
			continue
		}
		column := brazil.Fold(key)
		if _, known := t.columns[column]; !known && column != "" && t.width < maxJSONColumns {
			t.columns[column] = t.width
			t.width++
			cells = append(cells, "")
		}
		if i, known := t.columns[column]; known {
			cells[i] = fmt.Sprint(value)
		}
	}
	return cells
}

const maxJSONColumns = 200
