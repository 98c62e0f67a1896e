package catalog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func totalsOf(t *testing.T, list *datasets.List, root string) string {
	totals := catalog.Find(catalog.TaxDebt).Totals(Must(list.Records(t.Context(), root))(t))
	return fmt.Sprint(totals.Owed, " ", totals.Regular, " ", totals.CoDebtor)
}

var bakeryDebt = Debt{CNPJ: Bakery, Role: "PRINCIPAL", Number: "1", Situation: "Em cobrança", Amount: "100.50"}

func TestTheNewestWholeQuarterIsDownloadedOnceAndReplacesTheLast(t *testing.T) {
	s, today := newInstallation(t), brazil.DateOf(time.Now())
	older := s.PublishDebts(today.AddDays(-92), bakeryDebt)
	newer := s.PublishDebts(today, Debt{CNPJ: Bakery, Role: "PRINCIPAL", Number: "2", Situation: "Garantia", Amount: "7"})
	s.Route(PGFN, OK(Index(strings.TrimPrefix(older, PGFN), "outros/", strings.TrimPrefix(newer, PGFN))))
	whole := Index("Dados_abertos_FGTS.zip", "Dados_abertos_Nao_Previdenciario.zip", "Dados_abertos_Previdenciario.zip")

	s.Route(newer, OK(Index("Dados_abertos_FGTS.zip", "Dados_abertos_Nao_Previdenciario.zip")))
	list := Must(s.update(catalog.TaxDebt))(t)
	WantEqual(t, totalsOf(t, list, "11222333"), "100.50 0.00 0.00")

	s.Route(newer, OK(whole))
	for range 2 {
		list = Must(s.update(catalog.TaxDebt))(t)
	}
	WantEqual(t, []any{totalsOf(t, list, "11222333"), len(list.Gaps), len(s.Requests(newer + "Dados"))}, []any{"0.00 7.00 0.00", 0, 3})
	WantEqual(t, list.Edition.DataDate.AddDays(1)[len("2006-01-"):], "01")
	WantNoText(t, Stored(t, s.home), "ANA INVENTADA", "DEVEDORA INVENTADA")
}

func TestOneSystemAloneAnswersWithAGapThatNamesTheOthers(t *testing.T) {
	s := newInstallation(t)
	Must(s.Import(t.Context(), []string{WriteFile(t, "fgts.csv", Debts("FGTS", bakeryDebt))}, false))(t)
	list := s.Open(t.Context(), catalog.TaxDebt)
	WantEqual(t, []any{totalsOf(t, list, "11222333"), codes(list.Gaps)}, []any{"100.50 0.00 0.00", []casefile.GapCode{casefile.GapMissingData}})
	WantText(t, list.Gaps[0].Text, "só: FGTS", "Faltam: SIDA, PREV")
}

func TestRecordedDebtsAddUpToTheirTotals(t *testing.T) {
	list := imported(t, catalog.TaxDebt, "pgfn/SIDA_2020.csv", "pgfn/PREV_2020.csv", "pgfn/FGTS_2020.csv")
	rows := strings.Split(strings.TrimSpace(string(Must(os.ReadFile(RecordedPath(t, "risk", "pgfn/totals.tsv")))(t))), "\n")[1:]
	WantEqual(t, []int{len(rows), list.Edition.Rows, list.Edition.Matchable}, []int{10, 51, 51})
	for _, row := range rows {
		cells := strings.Fields(row)
		WantEqual(t, cells[0]+" "+totalsOf(t, list, cells[0]), cells[0]+" "+strings.Join(cells[2:], " "))
	}
}

func TestTheRecordedListingLeadsToItsThreeZips(t *testing.T) {
	s := newInstallation(t)
	folder := s.PublishDebts(brazil.DateOf(time.Now()), bakeryDebt)
	s.Route(folder, OK(Recorded(t, "risk", "pgfn/listing_2025_trimestre_04.html")))
	WantEqual(t, Must(s.update(catalog.TaxDebt))(t).Gaps, nil)
}

func TestLooseFilesAreImportedWithACautionAndAnUpdateGetsTheWholeQuarter(t *testing.T) {
	s, today := newInstallation(t), brazil.DateOf(time.Now())
	s.PublishDebts(today, bakeryDebt)
	month := Must(s.update(catalog.TaxDebt))(t).Edition.DataDate[:len("2006-01")]
	var loose []string
	for _, system := range []string{"SIDA", "PREV", "FGTS"} {
		loose = append(loose, WriteFile(t, "arquivo_lai_"+system+"_1_"+brazil.Digits(string(month))+".csv", Debts(system)))
	}
	abandoned := filepath.Join(s.home, "mcp-dadosbr-tax_debt-00.part")
	WantEqual(t, os.WriteFile(abandoned, nil, 0o600), nil)
	WantText(t, JSON(Must(s.Import(t.Context(), loose, true))(t).Warnings), "Import the three zips")
	_, err := os.Stat(abandoned)
	WantEqual(t, os.IsNotExist(err), true)
	WantEqual(t, totalsOf(t, Must(s.update(catalog.TaxDebt))(t), "11222333"), "100.50 0.00 0.00")
}

func TestTwoEditionsOfDebtsAreNeverAddedUp(t *testing.T) {
	s := newInstallation(t)
	for i, situation := range []string{"Em cobrança", "Garantia", ""} {
		debts := slices.Repeat([]Debt{{CNPJ: stranger, Role: "PRINCIPAL", Number: "1", Situation: "Garantia", Amount: "1"}}, 9-3*i)
		if situation != "" {
			debts = append(debts, Debt{CNPJ: Bakery, Role: "PRINCIPAL", Number: "1", Situation: situation, Amount: "7"})
		}
		Must(s.Import(t.Context(), []string{WriteFile(t, "sida.csv", Debts("SIDA", debts...))}, false))(t)
	}
	WantEqual(t, totalsOf(t, s.Open(t.Context(), catalog.TaxDebt), "11222333"), "0.00 7.00 0.00")
}

func TestADoubtfulEditionsDebtInOneSystemDoesNotHideAFullerOnesInAnother(t *testing.T) {
	s := newInstallation(t)
	fuller := append(slices.Repeat([]Debt{{CNPJ: stranger, Role: "PRINCIPAL", Number: "1", Situation: "Garantia", Amount: "1"}}, 9), bakeryDebt)
	Must(s.Import(t.Context(), []string{WriteFile(t, "sida.csv", Debts("SIDA", fuller...))}, false))(t)
	Must(s.Import(t.Context(), []string{WriteFile(t, "fgts.csv", Debts("FGTS", bakeryDebt))}, false))(t)
	WantEqual(t, totalsOf(t, s.Open(t.Context(), catalog.TaxDebt), "11222333"), "201.00 0.00 0.00")
}

func TestADoubtfulEditionsSmallDebtDoesNotHideAFullerOnesLargeDebt(t *testing.T) {
	s := newInstallation(t)
	fuller := append(slices.Repeat([]Debt{{CNPJ: stranger, Role: "PRINCIPAL", Number: "1", Situation: "Garantia", Amount: "1"}}, 9), bakeryDebt)
	small := Debt{CNPJ: Bakery, Role: "PRINCIPAL", Number: "2", Situation: "Em cobrança", Amount: "5"}
	for _, debts := range [][]Debt{fuller, {small}} {
		Must(s.Import(t.Context(), []string{WriteFile(t, "sida.csv", Debts("SIDA", debts...))}, false))(t)
	}
	WantEqual(t, totalsOf(t, s.Open(t.Context(), catalog.TaxDebt), "11222333"), "100.50 0.00 0.00")
}

func TestAFullerEditionsSumIsDatedAndItsDamagedRowIsKept(t *testing.T) {
	debt := func(cnpj brazil.CNPJ, number, amount string) Debt {
		return Debt{CNPJ: cnpj, Role: "PRINCIPAL", Number: number, Situation: "Em cobrança", Amount: amount}
	}
	others := slices.Repeat([]Debt{debt(stranger, "1", "1")}, 30)
	recordsAfterCut := func(older []Debt, newer Debt) []casefile.Record {
		s := newInstallation(t)
		for _, debts := range [][]Debt{slices.Concat(others, older), {newer}} {
			Must(s.Import(t.Context(), []string{WriteFile(t, "sida.csv", Debts("SIDA", debts...))}, false))(t)
		}
		return Must(s.Open(t.Context(), catalog.TaxDebt).Records(t.Context(), "11222333"))(t)
	}
	large := debt(Bakery, "1", "5000")
	sums := recordsAfterCut([]Debt{large, debt(Bakery, "2", "10")}, large)
	WantEqual(t, strings.HasPrefix(sums[0].Text, "O valor é o da edição de "), true)
	WantEqual(t, len(recordsAfterCut([]Debt{debt(Bakery, "1", "muito")}, debt(stranger, "1", "1"))), 1)
}

func TestUnderADoubtfulEditionNoOverdueDebtIsHiddenAndNoneCountsTwice(t *testing.T) {
	const overdue, secured = "Em cobrança", "Garantia"
	own := func(number, situation, amount string) Debt {
		return Debt{CNPJ: Bakery, Role: "PRINCIPAL", Number: number, Situation: situation, Amount: amount}
	}
	shared := func(number, situation, amount string) Debt {
		return Debt{CNPJ: Bakery, Role: "CORRESPONSAVEL", Number: number, Situation: situation, Amount: amount}
	}
	others := slices.Repeat([]Debt{{CNPJ: stranger, Role: "PRINCIPAL", Number: "1", Situation: secured, Amount: "1"}}, 9)
	for want, editions := range map[string][2][]Debt{
		"300.00 0.00 0.00":    {{own("1", secured, "1000")}, {own("2", overdue, "300")}},
		"300.00 0.00 1000.00": {{shared("1", overdue, "1000")}, {own("2", overdue, "300")}},
		"500.00 0.00 0.00":    {{own("1", overdue, "500")}, {own("2", secured, "600")}},
		"0.00 900.00 0.00":    {{own("1", secured, "900")}, {own("2", "Benefício Fiscal", "600")}},
		"400.00 0.00 0.00":    {{own("1", secured, "900")}, {own("1", overdue, "400")}},
		"0.00 510.00 0.00":    {{own("1", overdue, "500"), own("2", secured, "10")}, {own("1", secured, "500"), own("2", secured, "10")}},
		"0.00 0.00 505.00":    {{shared("3", overdue, "500"), shared("4", secured, "5")}, {shared("3", secured, "500"), shared("4", secured, "5")}},
		"70.00 0.00 70.00":    {{own("1", overdue, "70"), shared("1", overdue, "70")}, {shared("1", overdue, "70")}},
	} {
		s := newInstallation(t)
		for _, debts := range [][]Debt{slices.Concat(others, editions[0]), editions[1]} {
			Must(s.Import(t.Context(), []string{WriteFile(t, "sida.csv", Debts("SIDA", debts...))}, false))(t)
		}
		WantEqual(t, totalsOf(t, s.Open(t.Context(), catalog.TaxDebt), "11222333"), want)
	}
}

func TestAnOlderQuarterReplacesAnImportOnlyIfThatIsNamedByADay(t *testing.T) {
	today := brazil.DateOf(time.Now())
	lastMonth := brazil.Digits(string(today.AddDays(-31)))[:len("200601")]
	for stamp, want := range map[string]string{lastMonth: "100.50 0.00 0.00", lastMonth + "15": "0.00 0.00 0.00"} {
		s := newInstallation(t)
		s.PublishDebts(today.AddDays(-230))
		Must(s.Import(t.Context(), []string{WriteFile(t, "SIDA_"+stamp+".csv", Debts("SIDA", bakeryDebt))}, false))(t)
		if _, err := s.update(catalog.TaxDebt); stamp == lastMonth {
			WantError(t, err, casefile.Unavailable, "older than the stored one", "--force")
		}
		WantEqual(t, totalsOf(t, s.Open(t.Context(), catalog.TaxDebt), "11222333"), want)
	}
}
