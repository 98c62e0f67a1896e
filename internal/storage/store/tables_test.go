package store

import (
	"slices"
	"testing"
)

// A table that is not listed would be neither checked for damage nor kept by a repair.
func TestEveryTableIsListed(t *testing.T) {
	db, err := openMemory(nil)
	if err != nil {
		t.Fatal(err)
	}
	defer db.close()
	present, err := all(t.Context(), db.writer, single[string], "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")
	if listed := slices.Sorted(slices.Values(tables)); err != nil || !slices.Equal(present, listed) {
		t.Errorf("the schema has %v, and tables has %v (%v)", present, listed, err)
	}
}
