package datasets

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestAShrinkingListKeepsReportingWhoeverTheFullerOneHad(t *testing.T) {
	m := newMachine(t)
	WantEqual(t, m.update(ceisOf(1000), false), nil)
	for _, rows := range []int{600, 330, 180, 100} {
		m.pass(1)
		WantEqual(t, m.update(ceisOf(rows), false), nil)
		list := m.open("ceis")
		WantEqual(t, gapCodes(list), "doubtful_edition")
		Parse(t, JSON(recordsOf(t, list, company(999)))).Want(t, "*.certainty", `["probable"]`)
		Parse(t, JSON(recordsOf(t, list, company(1)))).Want(t, "*.certainty", `[null]`)
	}

	WantEqual(t, m.update(ceisOf(100), false), nil)
	WantEqual(t, gapCodes(m.open("ceis")), "doubtful_edition")
	m.pass(1)
	confirmed := m.open("ceis")
	WantEqual(t, []any{gapCodes(confirmed), len(recordsOf(t, confirmed, company(999)))}, []any{"", 0})
}

func TestFivePercentIsTheMostThatAListMayLose(t *testing.T) {
	for _, test := range []struct {
		sizes     []int
		daysApart int
		gaps      string
	}{
		{[]int{200, 190}, 1, ""},
		{[]int{200, 189}, 1, "doubtful_edition"},
		{[]int{200, 194, 188}, 1, "doubtful_edition"},
		{[]int{200, 194, 188}, 31, ""},
		{[]int{200, 150}, 40, "doubtful_edition"},
		{[]int{200, 150, 199}, 0, ""},
		{[]int{200, 120, 150}, 1, "doubtful_edition"},
	} {
		t.Run(fmt.Sprint(test), func(t *testing.T) {
			m := newMachine(t)
			for _, rows := range test.sizes {
				m.pass(test.daysApart)
				WantEqual(t, m.update(ceisOf(rows), false), nil)
			}
			WantEqual(t, gapCodes(m.open("ceis")), test.gaps)
		})
	}
}

func TestAHalvedListFailsTheUpdateUntilItIsForcedOrConfirmed(t *testing.T) {
	for name, settle := range map[string]func(*machine) error{
		"forced":    func(m *machine) error { return m.update(ceisOf(40), true) },
		"confirmed": func(m *machine) error { m.pass(1); return m.update(ceisOf(41), false) },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			WantEqual(t, m.update(ceisOf(200), false), nil)
			WantError(t, m.update(ceisOf(40), false), casefile.Unavailable, "40 rows against 200", "--force")
			WantEqual(t, len(recordsOf(t, m.open("ceis"), company(199))), 1)
			WantEqual(t, settle(m), nil)
			WantEqual(t, []any{gapCodes(m.open("ceis")), len(recordsOf(t, m.open("ceis"), company(199)))}, []any{"", 0})
		})
	}
}

func TestImportingTheSameShortFileAgainConfirmsNothing(t *testing.T) {
	m := newMachine(t)
	Must(m.importFile("20260628.csv", ceisOf(200)))(t)
	for _, test := range []struct {
		name     string
		doubtful bool
	}{{"20260629.csv", true}, {"20260629.csv", true}, {"20260630.csv", false}} {
		m.pass(1)
		WantEqual(t, Must(m.importFile(test.name, ceisOf(150)))(t).Lists[0].Doubtful, test.doubtful)
	}
}

func TestRowsThatCanMatchNobodyAreCounted(t *testing.T) {
	spoiled := func(rows int, spoil func(brazil.CNPJ) string) string {
		text := ceisOf(200)
		for number := 1; number <= rows; number++ {
			text = strings.Replace(text, string(company(number)), spoil(company(number)), 1)
		}
		return text
	}
	for name, spoil := range map[string]func(brazil.CNPJ) string{
		"decimals": func(cnpj brazil.CNPJ) string { return string(cnpj) + ".0" },
		"roots":    brazil.CNPJ.Root,
		"blank":    func(brazil.CNPJ) string { return "" },
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			WantError(t, m.update(spoiled(199, spoil), false), casefile.Unavailable, "of its 200 rows cannot be matched")
			WantEqual(t, m.update(spoiled(30, spoil), false), nil)
			WantEqual(t, gapCodes(m.open("ceis")), "doubtful_edition")
			WantEqual(t, m.update(spoiled(4, spoil), false), nil)
			WantEqual(t, gapCodes(m.open("ceis")), "")
			WantEqual(t, Must(m.lists().Status(t.Context()))(t).Lists[0].Unmatchable, 4)

			WantEqual(t, m.update(spoiled(30, spoil), false), nil)
			WantEqual(t, len(recordsOf(t, m.open("ceis"), company(20))), 1)
		})
	}
}

func TestDownloadingTheSameDaysShortFileAgainConfirmsNothing(t *testing.T) {
	m := newMachine(t)
	WantEqual(t, m.update(ceisOf(100), false), nil)
	m.pass(1)
	WantEqual(t, m.update(ceisOf(60), false), nil)
	m.pass(1)
	m.Route(ceisFiles+brazil.Digits(string(m.today())), Reply(404, ""))
	list := m.open("ceis")
	WantEqual(t, []any{list.Stale, gapCodes(list), len(recordsOf(t, list, company(99)))}, []any{false, "doubtful_edition", 1})

	// That evening's file does, although another download came earlier in the day.
	m.Route(ceisFiles+brazil.Digits(string(m.today())), OK(Windows1252(ceisOf(60))))
	WantEqual(t, m.update("", false), nil)
	WantEqual(t, gapCodes(m.open("ceis")), "")
}

func TestAnOlderFileDoesNotReplaceANewerList(t *testing.T) {
	m := newMachine(t)
	WantEqual(t, m.update(ceisOf(100), false), nil)
	inventory := Must(m.importFile("20260625_CEIS.csv", ceisOf(99)))(t)
	WantText(t, inventory.Warnings[0], "stays in use", "--force")
	WantEqual(t, len(recordsOf(t, m.open("ceis"), company(99))), 1)
}
