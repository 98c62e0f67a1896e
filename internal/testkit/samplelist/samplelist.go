// Package samplelist writes an invented file for any list of the catalogue, from its declared
// layout alone, so that the tests need no change when a list is added.
package samplelist

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// Write returns a list with one row for each document, all under one name. Every other cell holds a date.
func Write(layout *source.Bulk, name string, documents ...string) string {
	lines := [][]string{append([]string{layout.Document, layout.Name}, layout.Columns...)}
	dates := slices.Repeat([]string{"01/02/2020"}, len(layout.Columns))
	for _, document := range documents {
		lines = append(lines, append([]string{document, name}, dates...))
	}
	var text strings.Builder
	for _, cells := range lines {
		text.WriteString(`"` + strings.Join(cells, `"`+string(layout.Separator)+`"`) + "\"\r\n")
	}
	return text.String()
}

// ServeTheRest gives each list that the mirror does not serve yet a file that names only a bystander.
func ServeTheRest(t testing.TB, mirror *testkit.Mirror) {
	t.Helper()
	for _, list := range catalog.Lists() {
		target := strings.TrimPrefix(list.Bulk.URL, "https://")
		if mirror.Serves(target) {
			continue
		}
		text := Write(list.Bulk, "TERCEIRA INVENTADA LTDA", string(brazil.UsualHeadOffice(testkit.Bystander)))
		mirror.Route(target, testkit.OK(testkit.Must(list.Bulk.Encoding.NewEncoder().String(text))(t)))
	}
}
