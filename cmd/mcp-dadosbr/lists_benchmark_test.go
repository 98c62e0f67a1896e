package main

import (
	"archive/zip"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// writeLargeCEIS writes a zip with one debarment for each of the first numbered companies.
func writeLargeCEIS(b *testing.B, rows int) (path string) {
	path = filepath.Join(b.TempDir(), "CEIS.zip")
	file := Must(os.Create(path))(b)
	archive := zip.NewWriter(file)
	member := Must(archive.Create("CEIS.csv"))(b)
	model := bakerySanction
	model.End, model.Basis = "01/01/2090", "LEI 14133 - ART. 156, IV"
	lines := strings.SplitAfter(Windows1252(Sanctions("ceis", model)), "\n")
	Must(io.WriteString(member, lines[0]))(b)
	for i := range rows {
		Must(io.WriteString(member, strings.Replace(lines[1], Bakery, string(numbered(i)), 1)))(b)
	}
	WantEqual(b, archive.Close(), nil)
	WantEqual(b, file.Close(), nil)
	return path
}

// BenchmarkLargeList loads a CEIS of 2 million rows, and then searches it. Use -benchtime 1x.
func BenchmarkLargeList(b *testing.B) {
	const rows = 2_000_000
	path := writeLargeCEIS(b, rows)
	for _, command := range [][]string{{"lists", "update", "ceis"}, {"lists", "import", path}} {
		b.Run(command[1], func(b *testing.B) {
			for b.Loop() {
				w := vettingWorld(b, "DADOSBR_OPENCNPJ_RATE=0")
				w.Route(CGU+"ceis/", func(rw http.ResponseWriter, r *http.Request) { http.ServeFile(rw, r, path) })
				w.Route("api.opencnpj.org/", everybody(brazil.Ativa))
				started := time.Now()
				b.ReportMetric(watch(b, w.command(command...), func() {}), "MiB")
				b.ReportMetric(time.Since(started).Seconds(), "s")
				w.json(0, "lists", "status").Want(b, "data.lists.0.rows", JSON(rows))

				s := startRaw(b, w)
				var times []time.Duration
				for i := 0; i < rows; i += rows / 500 {
					times = append(times, s.call(b, "cnpj_records", Args{"cnpj": numbered(i), "check": "ceis"}, `"status":"found"`))
				}
				b.ReportMetric(micros(median(times))/1000, "search-ms")
			}
		})
	}
}
