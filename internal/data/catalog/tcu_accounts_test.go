package catalog_test

import (
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestTheTCUsAccountsAreAskedForWholeAndKeepOddRows(t *testing.T) {
	s := newInstallation(t)
	s.Route(Accounts, OK(JSON([]Args{
		Ruling("11.222.333/0002-62", "PADARIA", "10/12/0202", ""), Ruling("", "SEM DOCUMENTO", "01/01/2020", ""), Ruling("987.123.456-00", "ANA INVENTADA", "30/04/2026", ""),
	})))
	list := Must(s.update("tcu_accounts"))(t)
	WantEqual(t, list.Gaps, nil)
	WantEqual(t, s.Requests(Accounts)[0].Body, "{}")
	recordsOf(t, list, "11222333").Want(t, "0.date", "", "0.certainty", "", "0.process", "900.001/2020-1")
	recordsOf(t, list, ana).Want(t, "0.date", "2026-04-30", "0.document", "***123456**")
	WantNoText(t, Stored(t, s.home), "987.123.456-00", "98712345600")
}

func TestARulingWeighsForEightYears(t *testing.T) {
	weigh := catalog.Find("tcu_accounts").Flag.Weigh
	for date, want := range map[brazil.Date]string{"2018-06-01": "medium", "2018-05-31": "note", "": "note"} {
		WantEqual(t, weigh(casefile.Record{Date: date}, "2026-06-01"), want)
	}
}

func TestTheCertificatesFirewallDoesNotKeepTheListsFromLoading(t *testing.T) {
	i := inquire(t, "tcu", OK("<html>Requisição rejeitada</html>"))
	client := unpacedClient(i.Mirror)
	i.asker = new(i.live.Connect(source.Services{Client: client}))
	WantEqual(t, codes(i.ask().Gaps), []casefile.GapCode{casefile.GapRefused})

	i.Route(Accounts, OK(JSON([]Args{Ruling(Bakery, "PADARIA", "01/01/2020", "")})))
	home := t.TempDir()
	lists := datasets.New(datasets.Options{Lists: catalog.Lists(), Client: client, Store: newStore(t, home), Home: home, Now: time.Now})
	WantEqual(t, lists.Refresh(t.Context(), "tcu_accounts"), nil)
}

func TestRecordedAccounts(t *testing.T) {
	list := imported(t, "tcu_accounts", "tcu/contas_irregulares.json")
	recordsOf(t, list, "01785999").Want(t, "0.date", "2010-12-10", "0.text", "Acórdão 1386/2010-PL")
	recordsOf(t, list, "717273GILSONIMAGINARIOPAZ").Want(t, "#", 1)
	recordsOf(t, imported(t, "tcu_accounts", "tcu/contas_irregulares.csv"), "03463763").Want(t,
		"*.date", `["2024-01-26","2022-10-22"]`, "0.process", "016.537/2007-6", "0.certainty", "")
}
