package delimited_test

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/delimited"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func read(text io.Reader) (rows []delimited.Row, err error) {
	for row, err := range (delimited.Format{Separator: ';', MaxRowBytes: 1 << 20}).Rows(text) {
		if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

func TestRows(t *testing.T) {
	type row = delimited.Row
	for text, want := range map[string][]row{
		"a;b\r\n\r\nc; d":           {{Number: 1, Fields: []string{"a", "b"}}, {Number: 3, Fields: []string{"c", "d"}, Unterminated: true, OpenEnded: true}},
		"\"a\n\nb\";c\nd\n":         {{Number: 1, Fields: []string{"a\n\nb", "c"}}, {Number: 2, Fields: []string{"d"}}},
		"\"a;b\nc;d\n":              {{Number: 1, Fields: []string{`"a`, "b"}, Irregular: true}, {Number: 2, Fields: []string{"c", "d"}}},
		"5\" a;1\n6\" b;2\n":        {{Number: 1, Fields: []string{`5" a`, "1"}, Irregular: true}, {Number: 2, Fields: []string{`6" b`, "2"}, Irregular: true}},
		`"a";"BAR "DO; PORTO"";"c"`: {{Number: 1, Fields: []string{"a", `BAR "DO; PORTO"`, "c"}, Irregular: true, Unterminated: true, OpenEnded: true}},
		`a;"b"`:                     {{Number: 1, Fields: []string{"a", "b"}, Unterminated: true}},
		`"Sol" Ltda;1;"x"` + "\n":   {{Number: 1, Fields: []string{`"Sol" Ltda`, "1", "x"}, Irregular: true}},
	} {
		WantEqual(t, Must(read(strings.NewReader(text)))(t), want)
	}
}

func TestValidCSVReadsBackAsWritten(t *testing.T) {
	Check(t, func(r *rapid.T) {
		field := rapid.StringOf(rapid.RuneFrom([]rune("aé ;\"\n")))
		written := rapid.SliceOf(rapid.SliceOfN(field, 2, 4)).Draw(r, "rows")
		var text strings.Builder
		writer := csv.NewWriter(&text)
		writer.Comma = ';'
		WantEqual(t, writer.WriteAll(written), nil)

		got := [][]string{}
		for _, row := range Must(read(strings.NewReader(text.String())))(t) {
			got = append(got, row.Fields)
		}
		if JSON(got) != JSON(append([][]string{}, written...)) {
			r.Fatalf("%q was read as %q", written, got)
		}
	})
}

func TestAFailedReadOrAnEndlessLineIsAnErrorAndNoRow(t *testing.T) {
	broken := errors.New("the disk failed")
	rows, err := read(io.MultiReader(strings.NewReader("a;b\nc;"), iotest.ErrReader(broken)))
	WantEqual(t, []any{len(rows), errors.Is(err, broken)}, []any{1, true})

	_, err = read(strings.NewReader(strings.Repeat("x", 2<<20)))
	WantText(t, err.Error(), "over 1 MiB")
}
