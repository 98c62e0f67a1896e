package testkit

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite" // The data folder's databases are read through this driver.

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
)

const (
	sqliteMagic = "SQLite format 3\x00"
	zstdMagic   = "\x28\xb5\x2f\xfd"
)

// Stored returns all that can be read in a folder and the folders below it: the bytes of each
// file, and each value in its databases, unpacked. A search of the bytes alone would miss
// evidence, the cache, the lists and the registry, which are compressed.
func Stored(t testing.TB, folder string) string {
	t.Helper()
	var all strings.Builder
	var databases []string
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		all.Write(content)
		if bytes.HasPrefix(content, []byte(sqliteMagic)) {
			databases = append(databases, path)
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	for _, path := range databases {
		all.WriteString(valuesIn(t, path))
	}
	return all.String()
}

func valuesIn(t testing.TB, path string) string {
	t.Helper()
	db := Must(sql.Open("sqlite", path+"?_pragma=busy_timeout(5000)"))(t)
	defer db.Close()
	var text strings.Builder
	for _, table := range selected(t, db, "SELECT name FROM sqlite_schema WHERE type = 'table'") {
		for _, value := range selected(t, db, fmt.Sprintf("SELECT * FROM %q", table)) {
			if bytes.HasPrefix(value, []byte(zstdMagic)) {
				value = Must(packed.Unpack(value))(t)
			}
			text.Write(value)
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// selected returns every value of every row of a query.
func selected(t testing.TB, db *sql.DB, query string) (values [][]byte) {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	width := len(Must(rows.Columns())(t))
	for rows.Next() {
		row := make([][]byte, width)
		places := make([]any, width)
		for i := range row {
			places[i] = &row[i]
		}
		if err := rows.Scan(places...); err != nil {
			t.Fatal(err)
		}
		values = append(values, row...)
	}
	return Must(values, rows.Err())(t)
}

// NumberFrom returns the number that a query gives.
func NumberFrom(t testing.TB, db *sql.DB, query string) (count int) {
	t.Helper()
	if err := db.QueryRowContext(t.Context(), query).Scan(&count); err != nil {
		t.Fatal(err)
	}
	return count
}

// Until returns once a condition holds, which another process is to bring about.
func Until(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}
