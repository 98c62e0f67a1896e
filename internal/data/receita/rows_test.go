package receita

import (
	"archive/zip"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestRows(t *testing.T) {
	for name, test := range map[string]struct {
		text       string
		want       []string
		unreadable int
	}{
		"quotes, marks and breaks": {"\"1\";\"A \"\"B\"\";\nC\"\r\n\"2\";\"\"", []string{"1|A \"B\";\nC", "2|"}, 0},
		"Latin-1 and NUL":          {"\"1\";\"S\xc3\x00O\"\n", []string{"1|S\xc3O"}, 0},
		"a lost quote":             {"\"1\";\"A\n\"2\";\"B\"\n", []string{"2|B"}, 1},
		"too many fields":          {"\"1\";\"A\"\n\"2\";\"B\";\"C\"\n\"3\";\"D\"\n", []string{"1|A", "3|D"}, 1},
		"a row that is refused":    {"\"bad\";\"A\"\n\"2\";\"B\"\n", []string{"2|B"}, 1},
		"blanks and an end mark":   {"\"1\";\"A\"\n\n  \r\n\x1a", []string{"1|A"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			unreadable := Rows(Countries, []byte(test.text), func(fields []string) bool {
				if fields[0] == "bad" {
					return false
				}
				got = append(got, strings.Join(fields, "|"))
				return true
			})
			WantEqual(t, got, test.want)
			WantEqual(t, len(unreadable), test.unreadable)
		})
	}
}

func partOf(t *testing.T, text string) Part {
	t.Helper()
	archive := Must(zip.OpenReader(WriteFile(t, "Paises.zip", zipped(t, "K.CSV", text))))(t)
	t.Cleanup(func() { _ = archive.Close() })
	return Part{Name: "Paises.zip", Table: Countries, archive: archive}
}

func TestChunksAreCutBetweenRows(t *testing.T) {
	// Most line breaks are inside a field, and are followed by a quote as the start of a row is.
	row := `"1";"A` + strings.Repeat("\n\"\"B", 50) + "\"\n"
	count := 2*chunkBytes/len(row) + 10
	chunks, rows := 0, 0
	err := partOf(t, strings.Repeat(row, count)).Chunks(func(chunk []byte) error {
		chunks++
		unreadable := Rows(Countries, chunk, func([]string) bool {
			rows++
			return true
		})
		WantEqual(t, len(unreadable), 0)
		return nil
	})
	WantEqual(t, err, nil)
	WantEqual(t, []int{chunks, rows}, []int{3, count})
}

func TestAMegabyteWithoutARowIsDamage(t *testing.T) {
	err := partOf(t, strings.Repeat("x", chunkBytes+1)).Chunks(func([]byte) error { return nil })
	WantError(t, err, casefile.InvalidInput, "Paises.zip is damaged", "without a row")
}
