package screening

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/sheet"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/roster"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// wantSoundReading reads a file, and checks that its output has every row and no formula but our own.
func wantSoundReading(t *testing.T, content []byte) {
	file := filepath.Join(t.TempDir(), "lista.csv")
	testkit.WantEqual(t, os.WriteFile(file, content, 0o600), nil)
	in, err := roster.FromFile(t.Context(), roster.Options{File: file})
	if casefile.CodeOf(err) == casefile.Internal {
		t.Fatal(err)
	} else if err != nil {
		return
	}
	report := Report{}
	for _, e := range in.Entries {
		if e.CNPJ.Valid() == (e.Problem != "") {
			t.Errorf("%+v is both valid and not, or neither", e)
		}
		if e.Aside == "" {
			report.Rows = append(report.Rows, Row{Status: Invalid})
		}
	}
	var out bytes.Buffer
	testkit.WantEqual(t, sheet.WriteCSV(&out, suppliersPage(in, &report)), nil)
	written := testkit.Must(sheet.Parse(t.Context(), bytes.ReplaceAll(append([]byte("sep=;\n"), out.Bytes()[3:]...), []byte{0}, nil)))(t)[0].Rows
	testkit.WantEqual(t, len(written), len(in.Entries)+1)
	for _, row := range written {
		if slices.ContainsFunc(row.Cells, func(c sheet.Cell) bool { return strings.HasPrefix(c.Text, "=") || strings.HasPrefix(c.Text, "@") }) {
			t.Errorf("a formula in %+v", row)
		}
	}
}

func FuzzTextFile(f *testing.F) {
	f.Add("sep=;\r\nTítulo\r\nCNPJ;Razão Social\r\n11.222.333/0001-81;\"=A;\nB\"\r\n=\"00456789000190\";\"C\r\n4,50002E+13;@\r\n")
	f.Add("11222333000181 - Padaria\n456789000190\n")
	f.Add("\xff\xfe1\x001\x002\x002\x002\x003\x003\x003\x000\x000\x000\x001\x008\x001\x00\t\x00")
	f.Fuzz(func(t *testing.T, content string) { wantSoundReading(t, []byte(content)) })
}

func FuzzWorkbook(f *testing.F) {
	const rows = `<row r="1"><c r="A1" t="s"><v>0</v></c></row><row r="3"><c r="A3"><v>1.1222333000181E+13</v></c><c s="1"><v>46000.5</v></c><c t="b"><v>1</v></c><c><f>"007"</f></c></row>`
	seed := testkit.Must(sheet.Parse(f.Context(), workbookOf(rows, "dd/mm/yyyy")))(f)[0].Rows[1].Cells
	testkit.WantEqual(f, seed[:2], []sheet.Cell{{Text: testkit.Bakery}, {Text: "46000.5", Kind: sheet.Moment}})
	f.Add(rows, "dd/mm/yyyy;0.0%")
	f.Fuzz(func(t *testing.T, rows, format string) { wantSoundReading(t, workbookOf(rows, format)) })
}

func workbookOf(rows, format string) []byte {
	const spreadsheetML = `xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	return []byte(testkit.Zip(
		"_rels/.rels", `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/_rels/workbook.xml.rels", `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"><Relationship Id="a" Target="worksheets/sheet1.xml"/></Relationships>`,
		"xl/workbook.xml", `<workbook `+spreadsheetML+` xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>`,
		"xl/sharedStrings.xml", `<sst `+spreadsheetML+`><si><t>CNPJ</t></si></sst>`,
		"xl/styles.xml", `<styleSheet `+spreadsheetML+`><numFmts><numFmt numFmtId="164" formatCode="`+format+`"/></numFmts><cellXfs><xf/><xf numFmtId="164"/></cellXfs></styleSheet>`,
		"xl/worksheets/sheet1.xml", `<worksheet `+spreadsheetML+`><sheetData>`+rows+`</sheetData></worksheet>`,
	))
}
