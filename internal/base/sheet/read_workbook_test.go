package sheet

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const firstSheet = "Sheet1"

func savedWorkbook(t *testing.T, fill func(*excelize.File)) []byte {
	t.Helper()
	file := excelize.NewFile()
	defer file.Close()
	fill(file)
	content, err := file.WriteToBuffer()
	wantNoError(t, err)
	return content.Bytes()
}

func parsedWorkbook(t *testing.T, fill func(*excelize.File)) []Table {
	t.Helper()
	tables, err := Parse(t.Context(), savedWorkbook(t, fill))
	wantNoError(t, err)
	return tables
}

func setFormatted(t *testing.T, file *excelize.File, value any, format string) {
	t.Helper()
	style, err := file.NewStyle(&excelize.Style{CustomNumFmt: &format})
	wantNoError(t, err, file.SetCellValue(firstSheet, "A1", value), file.SetCellStyle(firstSheet, "A1", "A1", style))
}

func TestWorkbookCellsKeepEveryDigit(t *testing.T) {
	for name, c := range map[string]struct {
		value  any
		format string
		want   Cell
	}{
		"a CNPJ as a number":       {11222333000181, "General", Cell{Text: "11222333000181"}},
		"a CNPJ with an exponent":  {11222333000181, "0.00E+00", Cell{Text: "11222333000181"}},
		"a CNPJ shown as money":    {11222333000181, "#,##0.00", Cell{Text: "11222333000181"}},
		"a CNPJ padded by a mask":  {456789000190, "00000000000000", Cell{Text: "00456789000190"}},
		"a CNPJ with the letter E": {"11222333000E10", "@", Cell{Text: "11222333000E10"}},
		"text of many digits":      {"12345678901234567890", "@", Cell{Text: "12345678901234567890"}},
		"a small number":           {42, "General", Cell{Text: "42", Kind: Number}},
		"an amount":                {1234.567, `"R$" #,##0.00`, Cell{Text: "1234.567", Kind: Amount}},
		"a percentage":             {0.125, "0%", Cell{Text: "0.125", Kind: Percent}},
		"a day":                    {45323, "yyyy-mm-dd", Cell{Text: "45323", Kind: Day}},
	} {
		t.Run(name, func(t *testing.T) {
			tables := parsedWorkbook(t, func(file *excelize.File) { setFormatted(t, file, c.value, c.format) })
			wantSame(t, tables[0].Rows, []Row{{1, []Cell{c.want}}})
		})
	}
}

func TestWorkbookWithTheMacintoshCalendar(t *testing.T) {
	tables := parsedWorkbook(t, func(file *excelize.File) {
		wantNoError(t, file.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}))
		setFormatted(t, file, 43861, "dd/mm/yyyy")
	})
	wantSame(t, tables[0].Rows[0].Cell(0).Shown(), "01/02/2024")
}

func TestWorkbookSheetsAndRowNumbers(t *testing.T) {
	tables := parsedWorkbook(t, func(file *excelize.File) {
		_, err := file.NewSheet("Antiga")
		wantNoError(t, err, file.SetSheetVisible("Antiga", false))
		wantNoError(t, file.SetSheetRow(firstSheet, "A2", &[]any{" "}), file.SetSheetRow(firstSheet, "B4", &[]any{7, " "}))
	})
	wantSame(t, tables, []Table{
		{Name: firstSheet, Rows: []Row{{4, []Cell{{}, {Text: "7", Kind: Number}}}}},
		{Name: "Antiga", Hidden: true},
	})
}

func TestWorkbookLosesNoRowToAnUncalculatedFormula(t *testing.T) {
	rows := parsedWorkbook(t, func(file *excelize.File) {
		wantNoError(t, file.SetCellFormula(firstSheet, "A1", `"00456789000190"`), file.SetCellFormula(firstSheet, "A2", "B2&C2"))
	})[0].Rows
	if len(rows) != 2 || rows[0].Cell(0).Text != "00456789000190" || !strings.Contains(rows[1].Cell(0).Text, "fórmula sem valor") {
		t.Errorf("got %v", rows)
	}
}

// zipOfWorkbook returns a zip of two members: an empty workbookName, and name with the content.
func zipOfWorkbook(t *testing.T, workbookName, name, content string) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	_, workbookErr := archive.Create(workbookName)
	member, err := archive.Create(name)
	wantNoError(t, workbookErr, err)
	_, err = io.WriteString(member, content)
	wantNoError(t, err, archive.Close())
	return out.Bytes()
}

func TestWorkbooksThatAreRefused(t *testing.T) {
	whole := savedWorkbook(t, func(*excelize.File) {})
	withSheet := func(xml string) []byte { return zipOfWorkbook(t, "xl/workbook.xml", "xl/worksheets/sheet1.xml", xml) }
	for name, c := range map[string]struct {
		content []byte
		code    casefile.Code
		says    string
	}{
		"a cut file":       {whole[:len(whole)/2], casefile.InvalidInput, "damaged"},
		"an old .xls":      {[]byte("\xD0\xCF\x11\xE0"), casefile.InvalidInput, "old .xls"},
		"an .ods":          {zipOfWorkbook(t, "content.xml", "mimetype", ""), casefile.InvalidInput, ".ods"},
		"too much padding": {withSheet(strings.Repeat(" ", inMemory+1)), casefile.TooLarge, "unpacks"},
		"too many rows":    {withSheet(strings.Repeat("<row><c><v>1</v></c></row>", MaxRows+spareRows+1)), casefile.TooLarge, "rows"},
		"too many columns": {withSheet("<x:row>" + strings.Repeat("<x:c/>", excelColumns+1)), casefile.TooLarge, "columns"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Parse(t.Context(), c.content)
			if casefile.CodeOf(err) != c.code || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v, want %s with %q", err, c.code, c.says)
			}
		})
	}
}

func TestACancelledReadIsNotADamagedWorkbook(t *testing.T) {
	content := savedWorkbook(t, func(file *excelize.File) { setFormatted(t, file, 1, "General") })
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Parse(ctx, content); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
