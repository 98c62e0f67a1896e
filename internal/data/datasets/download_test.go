package datasets

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestARefusalIsToldFromAnOutageAndEndsTheAsking(t *testing.T) {
	for name, test := range map[string]struct {
		reply    http.HandlerFunc
		code     string
		requests int
	}{
		"a captcha":      {Reply(405, "", "X-Amzn-Waf-Action", "captcha"), "refused", 1},
		"a challenge":    {Reply(202, "", "X-Amzn-Waf-Action", "challenge"), "refused", 2},
		"a page for 403": {Reply(403, "<html>Request blocked</html>"), "refused", 1},
		"an outage":      {Reply(503, ""), "unavailable", 9},
		"no files":       {Reply(403, "<Error><Code>AccessDenied</Code></Error>"), "unavailable", 24},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.Route(CGU, test.reply)
			lists := m.lists()
			for _, id := range []string{"ceis", "ceis", "cnep"} {
				list := lists.Open(t.Context(), id)
				WantEqual(t, gapCodes(list), test.code)
				WantText(t, list.Gaps[0].Text, "https://portaldatransparencia.gov.br/download-de-dados/"+id, "lists import")
			}
			WantEqual(t, len(m.Requests("")), test.requests)
		})
	}
}

func TestA202ForTodayDoesNotEndTheWalkBack(t *testing.T) {
	m := newMachine(t)
	m.Route(ceisFiles+"20260630", Reply(202, ""))
	m.Route(ceisFiles+"20260629", Reply(404, ""))
	m.Route(ceisFiles+"20260628", OK(Windows1252(ceisOf(2))))
	list := m.open("ceis")
	WantEqual(t, []any{gapCodes(list), list.Edition.DataDate}, []any{"", brazil.Date("2026-06-28")})
}

func TestADownloadThatBreaksOffStartsAnew(t *testing.T) {
	m := newMachine(t)
	long, short := Windows1252(ceisOf(50)), Windows1252(ceisOf(3))
	m.Route(ceisFiles, InTurn(Reply(200, long, "Content-Length", "999999"), OK(short)))
	edition := m.open("ceis").Edition
	WantEqual(t, []any{edition.Rows, edition.SHA256}, []any{3, fmt.Sprintf("%x", sha256.Sum256([]byte(short)))})
	WantEqual(t, Must(filepath.Glob(filepath.Join(m.home, "download*")))(t), nil)
}

func TestADownloadIsReadOnlyInItsDeclaredForm(t *testing.T) {
	for _, content := range []string{ceisOf(2), Windows1252(strings.ReplaceAll(ceisOf(2), `";"`, `","`))} {
		m := newMachine(t)
		m.Route(ceisFiles, OK(content))
		WantEqual(t, gapCodes(m.open("ceis")), "unreadable")
		WantEqual(t, Must(m.importFile("ceis.csv", content))(t).Lists[0].Rows, 2)
	}
}

func TestCallersShareOneDownloadAndKeepTheEditionThatTheyOpened(t *testing.T) {
	m := newMachine(t)
	m.Publish("ceis", ceisOf(300))
	lists := m.lists()
	opened := make([]*List, 20)
	var callers sync.WaitGroup
	for i := range opened {
		callers.Go(func() { opened[i] = lists.Open(t.Context(), "ceis") })
	}
	callers.Wait()
	WantEqual(t, len(m.Requests("")), 1)

	WantEqual(t, m.update(ceisOf(2), true), nil)
	for _, list := range opened {
		WantEqual(t, len(recordsOf(t, list, company(299))), 1)
	}
	WantEqual(t, len(recordsOf(t, lists.Open(t.Context(), "ceis"), company(299))), 0)
}

func TestASupplementaryListThatStallsHoldsUpOnlyItsFirstCallers(t *testing.T) {
	m := newMachine(t)
	lists := m.lists()
	stalled := &attempt{started: time.Now().Add(-5 * time.Minute), done: make(chan struct{})}
	lists.updaters["ofac"].latest = stalled
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	WantEqual(t, []any{gapCodes(lists.Open(ctx, "ofac")), ctx.Err()}, []any{"loading", nil})

	stalled.err, stalled.took = errors.New("silence"), time.Minute
	close(stalled.done)
	m.Route(OFAC, OK(SDNRow(1, "PADARIA", "", "")))
	WantEqual(t, lists.Open(ctx, "ofac").Searchable(), false)
	stalled.took = time.Second
	WantEqual(t, lists.Open(ctx, "ofac").Searchable(), true)
}
