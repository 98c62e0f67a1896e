package sheet

import (
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

func cellsOf(texts string) (cells []Cell) {
	for text := range strings.SplitSeq(texts, "|") {
		cells = append(cells, Cell{Text: text})
	}
	return cells
}

func joined[T ~string](values []T) string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return strings.Join(texts, "|")
}

func TestADayInEveryForm(t *testing.T) {
	cells := cellsOf("02/03/2026|2/3/26|02/03/2026 10.30.00|02/03/26 - 10.30.15|2026-03-02-10.30.15.000000|02.03.2026|02-03-2026 14:30|2026-03-02|2026-03-02T23:59:00-03:00|2026/3/2|20260302|46083|46083,5|" +
		"2 de março de 2026|02-mar-26|segunda-feira, 2 de março de 2026|March 2, 2026| 02/03/2026\u00a0")
	days, order := Days(append(cells, DayCell("2026-03-02")))
	wantSame(t, order, DayFirst)
	for i, day := range days {
		if day != "2026-03-02" {
			t.Errorf("cell %d was read as %q", i, day)
		}
	}
}

func TestWhatIsNoDay(t *testing.T) {
	days, _ := Days(append(cellsOf("|a definir|31/02/2026|01/01/1900|31/12/9999|00/00/0000|2026|03/2026|123456|1.500,00|"+
		"01/11/2026 - 30/11/2026|01/nov/2026 a 30/11|01.06.2026 - 30.11.2026|01-06-2026 30-11-2026|01.06.26 – 30.11.26|01.06.2026 à 30.11|01.06.2026 - 30.11|01-jun-26 - 30-nov-26|01-jun-2026 - 30-nov-2026|2026-06-01/2026-11-30"), AmountCell("46083.00")))
	wantSame(t, joined(days), "||||||||||||||||||||")
}

func TestTheMonthComesFirstOnlyIfTheColumnShowsIt(t *testing.T) {
	for column, want := range map[string]string{
		"03/02/2026|12/25/2026|1/31/26":    "2026-03-02|2026-12-25|2026-01-31",
		"01/12/2026|05/12/2026|12/13/2026": "||",
		"1/6/26|12/25/26|1/31/26|25/12/26": "|||2026-12-25",
		"03/02/2026|12/25/2026|25/12/2026": "2026-02-03||2026-12-25",
	} {
		days, _ := Days(cellsOf(column))
		wantSame(t, joined(days), want)
	}
}

func TestAmounts(t *testing.T) {
	for column, want := range map[string]string{
		"R$ 1.500,50|1500,5|1.234.567|R$\u00a015": "1500.50|1500.50|1234567.00|15.00",
		"1,500.50|1500.5|1,234,567":               "1500.50|1500.50|1234567.00",
		"1.500|1,500|20":                          "||20.00",
		"1.500|2,50":                              "1500.00|2.50",
		"1,500|2.50":                              "1500.00|2.50",
		"R$ 1.500":                                "1500.00",
		"-5,00|(5,00)|a combinar||10%|US$ 5|1.2.3|11222333000181": "|||||||",
	} {
		wantSame(t, joined(Amounts(cellsOf(column))), want)
	}
}

func FuzzDaysAndAmounts(f *testing.F) {
	f.Add("02/03/2026|12/25/26|2 de março de 2026|46083|R$ 1.500,50|1,5E+3|1.500")
	f.Fuzz(func(t *testing.T, column string) {
		days, _ := Days(cellsOf(column))
		for _, day := range days {
			again, _ := Days([]Cell{DayCell(day)})
			wantSame(t, []brazil.Date{again[0], brazil.ParseDate(string(day))}, []brazil.Date{day, day})
		}
		for _, amount := range Amounts(cellsOf(column)) {
			wantSame(t, brazil.ParseMoney(string(amount)), amount)
		}
	})
}
