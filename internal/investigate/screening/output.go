package screening

import (
	"io"
	"os"
	"path/filepath"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
)

// checkOutput refuses a bad output file before any work is done.
func checkOutput(request Request) error {
	if request.Out == "" {
		return nil
	}
	if extension := sheet.Extension(request.Out); extension != ".xlsx" && extension != ".csv" {
		return invalid("the output must end in .xlsx or .csv, not %q", filepath.Base(request.Out))
	}
	if folder, err := os.Stat(filepath.Dir(request.Out)); err != nil || !folder.IsDir() {
		return invalid("%s cannot be written: there is no folder %s", request.Out, filepath.Dir(request.Out))
	}
	target, err := os.Stat(request.Out)
	if err != nil {
		return nil //nolint:nilerr // It is new.
	}
	if source, err := os.Stat(request.File); err == nil && os.SameFile(source, target) {
		return invalid("%s is the input, which is never overwritten; choose another name", request.Out)
	}
	if !target.Mode().IsRegular() {
		return invalid("%s is not a regular file", request.Out)
	}
	return nil
}

func (j *job) writeOutput(report *Report, replace bool) error {
	report.Out = j.Request.Out
	if report.Out == "" {
		return nil
	}
	publish := textfile.Create
	if replace {
		publish = textfile.Write
	}
	return publish(report.Out, func(w io.Writer) error {
		if sheet.Extension(report.Out) == ".csv" {
			return sheet.WriteCSV(w, suppliersPage(j.Input, report))
		}
		attention := report.Attention()
		pages := []sheet.Page{suppliersPage(j.Input, report), summaryPage(report, attention)}
		if report.Alerts != (Alerts{}) {
			pages = append(pages, reviewPage(attention))
		}
		return sheet.WriteXLSX(w, pages...)
	})
}
