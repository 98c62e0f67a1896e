package datasets

import (
	"fmt"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestOldDataWarnsAndThenIsAGap(t *testing.T) {
	weekly := *catalog.Find("cvm")
	layout := *weekly.Bulk
	layout.Cadence, weekly.Bulk = source.Weekly(), &layout
	for _, test := range []struct {
		list        *source.Source
		days        int
		warns, asks bool
		gaps        string
	}{
		{catalog.Find("ceis"), 0, false, false, ""},
		{catalog.Find("ceis"), 1, true, true, ""},
		{catalog.Find("ceis"), 30, true, true, ""},
		{catalog.Find("ceis"), 31, true, true, "old_data"},
		{catalog.Find("forced_labour"), 400, true, true, "old_data"},
		{&weekly, 6, false, false, ""},
		{&weekly, 15, true, true, ""},
		{&weekly, 31, true, true, "old_data"},
	} {
		t.Run(fmt.Sprint(test.list.ID, test.days), func(t *testing.T) {
			m := newMachine(t)
			m.CleanGovernment()
			m.lists(test.list).Open(t.Context(), test.list.ID)
			for _, route := range []string{ceisFiles, MTE, CVM} {
				m.Route(route, Reply(405, ""))
			}
			m.pass(test.days)
			list := m.lists(test.list).Open(t.Context(), test.list.ID)
			WantEqual(t, []any{list.Searchable(), list.Warning != "", len(m.Requests("")) > 1, gapCodes(list)}, []any{true, test.warns, test.asks, test.gaps})
		})
	}
}

func TestADailyListIsAsOldAsItsFileHoweverLatelyItCame(t *testing.T) {
	for name, want := range map[string][]any{"20260623": {false, ""}, "20260622": {true, ""}, "20260530": {true, "old_data"}} {
		m := newMachine(t)
		m.Route(ceisFiles, OK(Zip(name+"_CEIS.csv", Windows1252(ceisOf(2)))))
		list := m.open("ceis")
		WantEqual(t, []any{list.Warning != "", gapCodes(list)}, want)
	}
}

func TestAFileThatStandsForMonthsIsCurrentWhileDownloadsConfirmIt(t *testing.T) {
	m := newMachine(t)
	serve := func(modified string) {
		m.Route(MTE, Reply(200, Windows1252(Employers(Bakery, "01/01/2024")), "Last-Modified", modified))
	}
	// The day of a download that came without a date is no reason to refuse one that has its true date.
	serve("")
	WantEqual(t, m.open("forced_labour").Edition.DataDate, m.today())
	m.pass(1)
	serve("Wed, 09 Apr 2025 15:00:00 GMT")
	list := m.open("forced_labour")
	WantEqual(t, []any{list.Origin().DataDate, list.AsOf, list.Warning, gapCodes(list)}, []any{"2025-04-09", m.today(), "", ""})
	WantEqual(t, Must(m.lists().Status(t.Context()))(t).Lists[3].Status, "current")

	serve("Mon, 07 Oct 2024 15:00:00 GMT")
	_, err := m.lists().Update(t.Context(), []string{"forced_labour"}, false, unwatched)
	WantError(t, err, casefile.Unavailable, "older than the stored one")
}

func TestListsStoredUnderAFastClockAreRefreshed(t *testing.T) {
	m := newMachine(t)
	m.CleanGovernment()
	m.pass(365)
	m.open("ceis")
	m.pass(-365)

	m.Route(ceisFiles, Reply(405, ""))
	WantEqual(t, gapCodes(m.open("ceis")), "old_data")
	m.Publish("ceis", ceisOf(2))
	list := m.open("ceis")
	WantEqual(t, []any{gapCodes(list), list.AsOf, len(recordsOf(t, list, company(1)))}, []any{"", m.today(), 1})
}

func TestAnOldImportIsRefreshedAtOnce(t *testing.T) {
	m := newMachine(t)
	Must(m.importFile("20250101.csv", ceisOf(2)))(t)
	m.Publish("ceis", ceisOf(3))
	WantEqual(t, m.open("ceis").AsOf, m.today())
}
