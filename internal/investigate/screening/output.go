package screening

import (
	"io"
	"os"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
)

// checkOutput refuses a bad output file before any work is done.
func checkOutput(request Request) error {
	if request.Out == "" {
		return nil
	}
	source, sourceErr := os.Stat(request.File)
	if target, err := os.Stat(request.Out); err == nil && sourceErr == nil && os.SameFile(source, target) {
		return invalid("%s is the input, which is never overwritten; choose another name", request.Out)
	}
	return textfile.CheckTarget(request.Out, ".xlsx", ".csv")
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
