package catalog_test

import (
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// exportedOn returns the embargoes as a file that was made on that day.
func exportedOn(day brazil.Date, rows ...string) string {
	return strings.ReplaceAll(Embargoes(rows...), string(brazil.DateOf(time.Now())), string(day))
}

func TestAnEmbargosPeriod(t *testing.T) {
	for cells, want := range map[string]string{
		"2020-03-15 15:10:00;N;;":                     `[["2020-03-15"],[null]]`,
		"2925-09-25 15:10:00;N;;":                     `[[null],[null]]`,
		"1667-01-01 00:00:00;N;;":                     `[[null],[null]]`,
		"2020-03-15 15:10:00;S;;":                     `[[],[]]`,
		"2020-03-15 15:10:00;N;S;2022-11-14 19:01:49": `[["2020-03-15"],["2022-11-13"]]`,
		"2020-03-15 15:10:00;N;;2022-11-14 19:01:49":  `[["2020-03-15"],["2022-11-13"]]`,
		"2020-03-15 15:10:00;N;S;":                    `[[null],["2026-09-22"]]`,
		"2020-03-15 15:10:00;N;S;2019-01-01 00:00:00": `[[null],["2018-12-31"]]`,
	} {
		list, _ := published(t, "embargoes", strings.TrimPrefix(exportedOn("2026-09-23", "11.222.333/0001-81;PADARIA;"+cells), "\ufeff"))
		records := recordsOf(t, list, "11222333")
		WantEqual(t, cells+JSON([]Value{records.At("*.start"), records.At("*.end")}), cells+want)
	}
}

func TestEmbargoesOfNobodyAndHugeOutlinesAreReadButNoFreeTextIsKept(t *testing.T) {
	rows := []string{";;2020-01-01;N;;", ";;2020-01-01;N;;"}
	for range 10 {
		rows = append(rows, "98712345600;ANA INVENTADA;2020-01-01;N;;")
	}
	s := newInstallation(t)
	s.Route(IBAMA, OK(strings.Replace(Embargoes(rows...), "Sítio", strings.Repeat("-47.1 -15.2,", 200_000), 1)))
	list := Must(s.update("embargoes"))(t)
	WantEqual(t, list.Gaps, nil)
	recordsOf(t, list, ana).Want(t, "#", 10, "0.type", "Termo de embargo T3", "0.text", "Vila Exemplo/SP, hectares: 71,9994")
	WantNoText(t, Stored(t, s.home), "FULANO PRIVADO", "98712345600")
}

func TestAnEmbargoOfOverTenYearsWeighsLess(t *testing.T) {
	for start, want := range map[brazil.Date]string{"2016-06-01": "high", "2016-05-31": "medium", "": "high"} {
		WantEqual(t, catalog.Find("embargoes").Flag.Weigh(casefile.Record{Start: start}, "2026-06-01"), want)
	}
}

func TestRecordedEmbargoes(t *testing.T) {
	list := imported(t, "embargoes", "ibama/termo_de_embargo_invented_parties.csv")
	recordsOf(t, list, "11222333").Want(t, "*.start", `[null,"2026-09-21"]`, "*.end", "[null,null]", "1.type", "Termo de embargo 7727TQTC")
	recordsOf(t, list, "00456789").Want(t, "*.end", `["2012-11-13"]`)
	recordsOf(t, list, "111222JOANAINVENTADADESOUZA").Want(t, "0.start", "2006-07-26")

	// Its publisher blanked every party, so it could clear anybody.
	_, err := newInstallation(t).Import(t.Context(), []string{RecordedPath(t, "risk", "ibama/termo_de_embargo.csv")}, false)
	WantError(t, err, casefile.InvalidInput, "cannot be matched")
}

func TestEmbargoesWithUnreadableDatesAreRefusedAndGoodOnesAreDatedByTheirRows(t *testing.T) {
	file := func(date string) []string {
		row := Bakery + ";PADARIA;" + date + ";N;;"
		return []string{WriteFile(t, "embargos.csv", exportedOn("2026-09-23", row, row))}
	}
	s := newInstallation(t)
	_, err := s.Import(t.Context(), file("3/15/2020 15:10"), false)
	WantError(t, err, casefile.InvalidInput, "unreadable dates")
	Must(s.Import(t.Context(), file("15/03/2020 15:10"), false))(t)
	s.Route("", Reply(405, ""))
	WantEqual(t, s.Open(t.Context(), "embargoes").AsOf, "2026-09-23")
}

func TestAFrozenFileOfEmbargoesClearsNobodyHoweverLatelyItCame(t *testing.T) {
	const row = Bakery + ";PADARIA;2020-01-01;N;;"
	frozen := exportedOn("2024-05-01", row, row, row)
	for _, text := range []string{frozen, strings.Replace(frozen, "2024-05-01", "2099-01-01", 1)} {
		list, _ := published(t, "embargoes", strings.TrimPrefix(text, "\ufeff"))
		WantEqual(t, []any{list.AsOf, codes(list.Gaps)}, []any{brazil.Date("2024-05-01"), []casefile.GapCode{casefile.GapOldData}})
	}
}
