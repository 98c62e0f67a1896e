package sheet

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
)

func wantSame[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func wantNoError(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func pageOf(header []string, rows ...[]Cell) Page {
	return Page{Name: "Fornecedores", Header: header, Count: len(rows), Rows: slices.Values(rows)}
}

func TestWriteCSVAsBrazilianExcelOpensIt(t *testing.T) {
	var out bytes.Buffer
	page := pageOf([]string{"CNPJ", "=Razão"}, []Cell{{Text: "00456789000190"}, {Text: "Pão; Mel"}, {Text: "-1.5", Kind: Amount}})
	wantNoError(t, WriteCSV(&out, page))
	wantSame(t, out.String(), "\ufeffCNPJ;'=Razão\r\n"+`"=""00456789000190""";"Pão; Mel";-1,5`+"\r\n")
}

func TestCSVTextIsNeverRunOrRounded(t *testing.T) {
	for _, text := range []string{"=1+1", "+55 11", "-A1", "@SUM(A1)", " \t=1", "\u00a0=1", "＝1", "-1+1"} {
		wantSame(t, Cell{Text: text}.field(), "'"+text)
	}
	for _, text := range []string{"007", "11222333000181", "11222333000E10"} {
		wantSame(t, Cell{Text: text}.field(), `="`+text+`"`)
	}
	for _, text := range []string{"", " ", "0", "12345", "-1.234,50", "11.222.333/0001-81", "Ótica = Visão"} {
		wantSame(t, Cell{Text: text}.field(), text)
	}
}

func TestShown(t *testing.T) {
	for shown, cell := range map[string]Cell{
		"1.5":                 {Text: "1.5"},
		"1,5":                 {Text: "1.5", Kind: Number},
		"7%":                  {Text: "0.07", Kind: Percent},
		"01/02/2024":          {Text: "45323", Kind: Day},
		"01/02/2024 12:00:00": {Text: "45323.5", Kind: Moment},
	} {
		wantSame(t, cell.Shown(), shown)
	}
}

func TestAWrittenWorkbookReadsBack(t *testing.T) {
	cells := []Cell{
		{Text: "00456789000190"}, {}, {Text: "=1+1"}, {Text: "12", Kind: Number}, {Text: "1234.5", Kind: Amount},
		{Text: "0.07", Kind: Percent}, {Text: "45323", Kind: Day}, {Text: "45323.5", Kind: Moment},
	}
	notes := pageOf(nil, []Cell{{Text: "Observação"}})
	notes.Name = "Notas"
	var out bytes.Buffer
	wantNoError(t, WriteXLSX(&out, pageOf([]string{"CNPJ"}, cells), notes))
	tables, err := Parse(t.Context(), out.Bytes())
	wantNoError(t, err)
	wantSame(t, tables, []Table{
		{Name: "Fornecedores", Rows: []Row{{1, []Cell{{Text: "CNPJ"}}}, {2, cells}}},
		{Name: "Notas", Rows: []Row{{1, []Cell{{Text: "Observação"}}}}},
	})
}

func TestAWrittenWorkbookIsStyledAndHasNoFormula(t *testing.T) {
	page := pageOf([]string{"CNPJ", "Nota"}, []Cell{{Text: "=1+1"}, {Text: "Baixada", Tone: Red}})
	page.Widths = []float64{20, 40}
	var out bytes.Buffer
	wantNoError(t, WriteXLSX(&out, page))
	file, err := excelize.OpenReader(&out)
	wantNoError(t, err)
	defer file.Close()

	formula, formulaErr := file.GetCellFormula(page.Name, "A2")
	panes, panesErr := file.GetPanes(page.Name)
	width, widthErr := file.GetColWidth(page.Name, "B")
	wantNoError(t, formulaErr, panesErr, widthErr)
	wantSame(t, formula, "")
	wantSame(t, panes.Freeze && panes.YSplit == 1, true)
	wantSame(t, width, 40)
	wantSame(t, file.GetDefinedName()[0].RefersTo, "'Fornecedores'!$A$1:$B$2")

	styleOf := func(cell string) *excelize.Style {
		id, idErr := file.GetCellStyle(page.Name, cell)
		style, styleErr := file.GetStyle(id)
		wantNoError(t, idErr, styleErr)
		return style
	}
	wantSame(t, styleOf("A1").Font.Bold, true)
	wantSame(t, styleOf("A2").CustomNumFmt, new("@"))
	wantSame(t, styleOf("B2").Fill.Color, []string{"FFC7CE"})
	wantSame(t, styleOf("B2").Alignment.WrapText, true)
}

// smallDisk takes a few bytes and then fails.
type smallDisk struct{}

func (smallDisk) Write(p []byte) (int, error) {
	if len(p) > len("\ufeff") {
		return 0, io.ErrShortWrite
	}
	return len(p), nil
}

func TestAFailedWriteIsReported(t *testing.T) {
	page := pageOf([]string{"CNPJ"}, []Cell{{Text: "a"}})
	wantSame(t, errors.Is(WriteCSV(smallDisk{}, page), io.ErrShortWrite), true)
	wantSame(t, errors.Is(WriteXLSX(smallDisk{}, page), io.ErrShortWrite), true)
}

func TestARowIsAsHighAsItsWrappedText(t *testing.T) {
	var content bytes.Buffer
	long := strings.Repeat("palavra ", 10)
	rows := [][]Cell{{{Text: long}}, {{Text: long, Tone: Red}}}
	wantSame(t, WriteXLSX(&content, Page{Name: "A", Widths: []float64{20}, Rows: slices.Values(rows)}), nil)
	book, err := excelize.OpenReader(&content)
	wantSame(t, err, nil)
	plain, _ := book.GetRowHeight("A", 1)
	wrapped, _ := book.GetRowHeight("A", 2)
	wantSame(t, []float64{plain, wrapped}, []float64{15, 75})
}
