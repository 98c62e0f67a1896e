package screening

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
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
			return sheet.WriteCSV(w, j.Input.page(report))
		}
		return sheet.WriteXLSX(w, j.Input.page(report), summaryPage(report))
	})
}

// ourColumn is one that the output adds to the user's.
type ourColumn struct {
	title string
	width float64
	cell  func(Row) sheet.Cell
}

func text(value string) sheet.Cell { return sheet.Cell{Text: value} }

func toned(value string, tone sheet.Tone) sheet.Cell {
	if value == "" {
		return sheet.Cell{}
	}
	return sheet.Cell{Text: value, Tone: tone}
}

var ourColumns = []ourColumn{
	{"Resultado da triagem", 26, func(r Row) sheet.Cell { return toned(r.Outcome()) }},
	{"Alertas da triagem", 60, func(r Row) sheet.Cell { return toned(r.DescribeFlags(), r.flagTone()) }},
	{"Mudanças desde a última triagem", 48, func(r Row) sheet.Cell { return toned(DescribeChanges(r.Changes), sheet.Yellow) }},
	{"Observações da triagem", 48, func(r Row) sheet.Cell { return text(r.Remarks()) }},
	{"CNPJ verificado", 20, func(r Row) sheet.Cell { return text(r.CNPJ.Formatted()) }},
	{"Razão social na Receita", 40, func(r Row) sheet.Cell { return text(r.RazaoSocial) }},
	{"Situação na Receita", 21, func(r Row) sheet.Cell { return text(r.SituacaoCadastral) }},
	{"Grupo por sócio em comum", 34, func(r Row) sheet.Cell { return text(texts.Prefixed(fmt.Sprintf("Grupo %d: ", r.Group), r.shared)) }},
	{"Fonte e data do cadastro", 26, func(r Row) sheet.Cell { return text(texts.Join(", ", r.Source, brazil.Date(r.DataDate).Formatted())) }},
	{"Mudanças de triagem anterior", 40, func(r Row) sheet.Cell { return text(r.earlier) }},
	{"Detalhes dos alertas", 100, func(r Row) sheet.Cell { return text(r.details()) }},
}

// isOurs holds for a column of an earlier output, which is written anew when that file is screened.
func isOurs(title string) bool {
	return slices.ContainsFunc(ourColumns, func(c ourColumn) bool { return c.title == title })
}

func (in *input) page(report *Report) sheet.Page {
	page := sheet.Page{Name: "Fornecedores", Count: len(report.Rows)}
	var kept []int
	for index := range max(width(in.rows), len(in.header.Cells)) {
		title := in.header.Cell(index).Shown()
		if isOurs(title) {
			continue
		}
		widest := utf8.RuneCountInString(title) + 2
		for _, row := range in.rows[:min(len(in.rows), 200)] {
			widest = max(widest, utf8.RuneCountInString(row.Cell(index).Shown()))
		}
		kept = append(kept, index)
		page.Header = append(page.Header, cmp.Or(title, "Coluna "+sheet.Letter(index)))
		page.Widths = append(page.Widths, float64(min(max(widest, 10)+3, 42)))
	}
	for _, c := range ourColumns {
		page.Header, page.Widths = append(page.Header, c.title), append(page.Widths, c.width)
	}
	page.Rows = func(yield func([]sheet.Cell) bool) {
		var cells []sheet.Cell
		for i, row := range report.Rows {
			cells = cells[:0]
			for _, index := range kept {
				cells = append(cells, in.rows[i].Cell(index))
			}
			for _, c := range ourColumns {
				cells = append(cells, c.cell(row))
			}
			if !yield(cells) {
				return
			}
		}
	}
	return page
}
