package datasets

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestAFileCutAnywhereInsideARowIsRefused(t *testing.T) {
	text := Windows1252(ceisOf(3))
	lastRow := strings.LastIndex(strings.TrimSpace(text), "\n") + 1
	m := newMachine(t)
	lists, ceis := m.lists(), catalog.Find("ceis")
	for length := lastRow + 1; length < len(strings.TrimSpace(text)); length++ {
		content := io.NewSectionReader(strings.NewReader(text), 0, int64(length))
		if _, err := lists.read(t.Context(), ceis, []source.File{{Content: content, Encoding: ceis.Bulk.Encoding}}, true); err == nil {
			t.Errorf("a file that ends in %q was accepted", text[lastRow:length])
		}
	}
}

func TestAnImportThatEndsInsideADateLeavesTheStoredList(t *testing.T) {
	m := newMachine(t)
	const whole = "ID;Empregador;CNPJ/CPF;Inclusão no Cadastro de Empregadores\n1;FAZENDA;11.222.333/0001-81;06/10/2025"
	Must(m.importFile("20260630.csv", whole))(t)
	_, err := m.importFile("20260630.csv", strings.TrimSuffix(whole, "5"))
	WantError(t, err, casefile.InvalidInput, "row 2", "cut short")
	WantEqual(t, recordsOf(t, m.open("forced_labour"), Bakery)[0].Start, "2025-10-06")
}

func TestAShiftedRowStillNamesItsPartyAsProbable(t *testing.T) {
	lines := strings.SplitAfter(ceisOf(3), "\n")
	cells := strings.Split(lines[1], ";")
	for place := range cells {
		for name, shifted := range map[string][]string{"added": slices.Insert(slices.Clone(cells), place, `""`), "lost": slices.Delete(slices.Clone(cells), place, place+1)} {
			if name == "lost" && (place == 2 || place == len(cells)-1) {
				continue // The first of these is the document itself, and the second has the line end.
			}
			m := newMachine(t)
			WantEqual(t, m.update(lines[0]+strings.Join(shifted, ";")+lines[2]+lines[3], false), nil)
			Parse(t, JSON(recordsOf(t, m.open("ceis"), company(1)))).Want(t, "*.certainty", `["probable"]`, "0.end", "", "0.start", "")
		}
	}
}

func TestAListSavedAsAWorkbookReadsLikeItsCSV(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{
		{"CEIS de junho"},
		{"TIPO DE PESSOA", "CPF OU CNPJ DO SANCIONADO", "NOME DO SANCIONADO", "CATEGORIA DA SANÇÃO", "ÓRGÃO SANCIONADOR", "DATA INÍCIO SANÇÃO", "DATA FINAL SANÇÃO"},
		{"J", 456789000190, "PÃO LTDA", "Suspensão", "Prefeitura", time.Date(2020, 2, 15, 0, 0, 0, 0, time.UTC)},
	} {
		WantEqual(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row), nil)
	}
	m := newMachine(t)
	Must(m.importFile("20260630_CEIS.xlsx", Must(book.WriteToBuffer())(t).String()))(t)
	WantEqual(t, recordsOf(t, m.open("ceis"), "00456789000190"), []casefile.Record{{
		CNPJ: "00456789000190", Name: "PÃO LTDA", Type: "Suspensão", Start: "2020-02-15", Authority: "Prefeitura",
	}})
}

func TestOneBadFileKeepsTheOthersFromBeingImported(t *testing.T) {
	m := newMachine(t)
	mislabelled := strings.ReplaceAll(ceisOf(2), `"CEIS";`, `"CEAF";`)
	_, err := m.lists().Import(t.Context(), []string{WriteFile(t, "a.csv", CEPIM(Bakery)), WriteFile(t, "b.csv", mislabelled)}, false)
	WantError(t, err, casefile.InvalidInput, "b.csv", `"CEAF"`)
	Parse(t, JSON(Must(m.lists().Status(t.Context()))(t))).Want(t, "lists.2.list", "cepim", "lists.2.status", "missing")
}

func TestAFileOverTheLimitIsRefusedUnread(t *testing.T) {
	path := WriteFile(t, "huge.csv", "")
	WantEqual(t, os.Truncate(path, maxFileBytes+1), nil)
	_, err := newMachine(t).lists().Import(t.Context(), []string{path}, false)
	WantError(t, err, casefile.TooLarge, "4 GiB")
}

func FuzzList(f *testing.F) {
	for _, seed := range []string{
		Sanctions("ceis", Sanction{Document: "52998224725", Name: "ANA INVENTADA", Start: "01/01/2020", End: "01/01/2030"}), Windows1252(Sanctions("cnep")),
		CEPIM(Bakery), Leniency(Bakery), Employers(Bakery, "01/01/2020 a 01/01/2021, 01/01/2024"), Issuers(Bakery, "ATIVO", "FASE OPERACIONAL"),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		opened, err := openText(strings.NewReader(content), nil, catalog.Lists())
		if err != nil {
			return
		}
		matchable := 0
		_, err = opened.read(func(party string, r casefile.Record) error {
			matchable++
			if strings.ContainsAny(party, "\t\n") || (r.CNPJ != "" && r.CNPJ.Root() != party) || strings.Contains(r.Document, "52998224725") {
				t.Errorf("%+v is filed under %q", r, party)
			}
			return nil
		})
		if err == nil && matchable == 0 {
			t.Error("a list without rows was accepted, and would clear everybody")
		}
	})
}

func TestAStrayQuoteCannotSwallowRowsUnseen(t *testing.T) {
	for _, cells := range [][2]string{{"INVENTADA", "INVENTADA"}, {"Responsável", "INVENTADA"}, {"Responsável", "CEIS"}} {
		lines := strings.SplitAfter(strings.ReplaceAll(ceisOf(40), `"`, ""), "\n")
		lines[5] = strings.Replace(lines[5], cells[0], `"`+cells[0], 1)
		lines[6] = strings.Replace(lines[6], cells[1], cells[1]+`"`, 1)
		_, err := newMachine(t).importFile("ceis.csv", strings.Join(lines, ""))
		WantText(t, fmt.Sprint(err), "row 6", "stray quote")
	}
	for _, item := range []string{"; item", ";" + Bakery} {
		remark := "Veja:\n" + Bakery + strings.Repeat(item, 30)
		Must(newMachine(t).importFile("ceis.csv", strings.Replace(ceisOf(40), "Responsável", remark, 1)))(t)
	}
}

func TestAPersonIsFoundUnderEitherOfARowsNames(t *testing.T) {
	for _, name := range []string{"", "ANA I."} {
		text := strings.Replace(Sanctions("ceis", Sanction{Document: "98712345600", Name: name, Start: "01/01/2020"}), "123/2024", "ANA INVENTADA", 1)
		m := newMachine(t)
		WantEqual(t, m.update(strings.Replace(text, "NÚMERO DO PROCESSO", "NOME INFORMADO PELO ÓRGÃO SANCIONADOR", 1), false), nil)
		WantEqual(t, len(Must(m.open("ceis").Records(t.Context(), "123456ANAINVENTADA"))(t)), 1)
	}
}
