// Package samplelist writes an invented file for any list of the catalogue, a table from
// its declared layout alone, so that the tests need no change when one is added.
package samplelist

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// Write returns a list with one row for each document, all under one name. A list by name has
// the documents as names instead.
func Write(list *source.Source, name string, documents ...string) string {
	layout := list.Bulk
	switch {
	case layout.Custom != nil:
		return writeCustom(list.ID, name, documents)
	case layout.JSON:
		objects := []map[string]string{}
		for _, document := range documents {
			object := map[string]string{layout.Document: document, layout.Name: name}
			for _, column := range layout.Columns {
				object[column] = anyCell
			}
			objects = append(objects, object)
		}
		return testkit.JSON(objects)
	}
	lines := [][]string{append([]string{layout.Document, layout.Name}, layout.Columns...)}
	cells := slices.Repeat([]string{anyCell}, len(layout.Columns))
	if place := slices.Index(layout.Columns, layout.Exported); place >= 0 {
		cells[place] = string(brazil.DateOf(time.Now()))
	}
	for _, document := range documents {
		lines = append(lines, append([]string{document, name}, cells...))
	}
	var text strings.Builder
	for _, cells := range lines {
		text.WriteString(`"` + strings.Join(cells, `"`+string(layout.Separator)+`"`) + "\"\r\n")
	}
	return text.String()
}

// anyCell suits every column, whether it wants a date or text.
const anyCell = "01/02/2020"

// writeCustom needs a case for each list that has a reader of its own.
func writeCustom(id, name string, documents []string) (text string) {
	var names []string
	var debts []testkit.Debt
	for i, document := range documents {
		text += testkit.SDNRow(i+1, name, "", "Tax ID No. "+document+" (Brazil).")
		names = append(names, "EMPRESA "+document)
		debts = append(debts, testkit.Debt{CNPJ: brazil.CNPJ(brazil.Squeeze(document)), Role: "PRINCIPAL", Number: "1", Situation: "Garantia", Amount: "1.00"})
	}
	return map[string]string{"ofac": text, "un": testkit.UNList(names...), catalog.TaxDebt: testkit.Debts("SIDA", debts...)}[id]
}

// ServeTheRest gives each list that is not large, and that the mirror does not serve yet, a file that names only bystanders.
func ServeTheRest(t testing.TB, mirror *testkit.Mirror) {
	t.Helper()
	for _, list := range catalog.Lists() {
		target := strings.TrimPrefix(list.Bulk.URL, "https://")
		if mirror.Serves(target) || list.Large() {
			continue
		}
		text := Write(list, "TERCEIRA INVENTADA", string(brazil.UsualHeadOffice(testkit.Bystander)), "90011121378")
		mirror.Route(target, testkit.OK(testkit.Must(list.Bulk.Encoding.NewEncoder().String(text))(t)))
	}
}
