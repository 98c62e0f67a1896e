package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// crowdedWorld has 2,000 contracts all through 2025 and 600 more on one day of it, and shuffles them for each page.
func crowdedWorld(t *testing.T) *auditWorld {
	w := newAuditWorld(t)
	w.pncp.Shuffle = rand.New(rand.NewPCG(1, 2)).Shuffle
	for i := range 2000 {
		w.sign(cityHall, bakery, brazil.Date("2025-01-01").AddDays(i%365), 10)
	}
	for range 600 {
		w.sign(cityHall, bakery, "2025-06-02", 10)
	}
	return w
}

// before lets a handler answer in PNCP's place whenever choose returns one.
func (w *auditWorld) before(choose func(*http.Request) http.HandlerFunc) {
	var mu sync.Mutex
	sound := Answering(w.pncp.Answer)
	w.Route(PNCP, func(rw http.ResponseWriter, r *http.Request) {
		mu.Lock()
		handler := choose(r)
		mu.Unlock()
		if handler == nil {
			handler = sound
		}
		handler(rw, r)
	})
}

func TestEveryContractIsReadFromAPNCPThatMisbehaves(t *testing.T) {
	t.Parallel()
	w, random, asked := crowdedWorld(t), rand.New(rand.NewPCG(3, 4)), 0
	faults := []http.HandlerFunc{
		Reply(500, "Erro no banco de dados.", "Content-Type", "application/json"), Reply(404, "{}"), Reply(422, `{"message":"?"}`), Drop,
		OK(`{"data":[],"totalRegistros":9,"totalPaginas":1}`), OK(`{"data":[{"numeroCon`),
	}
	w.before(func(*http.Request) http.HandlerFunc {
		switch asked++; {
		case asked == 3:
			return Throttling()
		case random.IntN(3) == 0:
			return faults[asked%len(faults)]
		}
		return nil
	})
	w.audit(cityHall.CNPJ).Want(t, "contracts", `{"expected":2600,"read":2600}`, "totals.audited", 2600, "complete", true)
	for _, request := range w.Requests(PNCPContracts) {
		if q := request.Query; q.Get("pagina") != "1" && q.Get("dataInicial") != q.Get("dataFinal") {
			t.Errorf("several days were paged through: %v", q)
		}
	}
}

func TestWhatPNCPWithholdsIsCounted(t *testing.T) {
	t.Parallel()
	w := crowdedWorld(t)
	w.pncp.Shuffle = nil
	w.before(func(r *http.Request) http.HandlerFunc {
		if r.URL.Query().Get("pagina") == "2" {
			r.URL.RawQuery = strings.Replace(r.URL.RawQuery, "pagina=2", "pagina=1", 1)
		}
		return nil
	})
	// The day has 606 contracts, of which only the first page can be had.
	audited := w.audit(cityHall.CNPJ).Want(t, "contracts", `{"expected":2600,"read":2494}`, "complete", false, "gaps.*.code", `["inconclusive"]`)
	WantText(t, audited.At("gaps.0.text").String(), "2494 de 2600", "faltam 106")
}

func TestAPNCPThatIsDownNeverMeansNoContracts(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		handler    http.HandlerFunc
		code, says string
	}{
		"an outage":   {Reply(503, ""), "unavailable", "fora do ar"},
		"a wrong 404": {Reply(404, `{"message":"x"}`), "unavailable", "sobrecarregada"},
		"a refusal":   {OK("<html><title>Request Rejected</title></html>"), "unavailable", "refused"},
		"no rows":     {OK(`{"data":[],"totalRegistros":0}`), "unavailable", "unreadable"},
		"throttling":  {Reply(429, "<html>", "Retry-After", "3600"), "rate_limited", "limitando"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newAuditWorld(t)
			w.Route(PNCP, c.handler)
			for _, buyer := range []string{string(cityHall.CNPJ), "Vila Exemplo/SP"} {
				WantText(t, w.json(1, "audit", buyer).Want(t, "code", c.code).At("error").String(), "not even whether there are any", c.says)
			}
		})
	}
}

func TestAYearThatFailsLeavesTheTotalUnknown(t *testing.T) {
	t.Parallel()
	w := newAuditWorld(t)
	w.sign(cityHall, bakery, "2025-06-01", 100)
	w.before(func(r *http.Request) http.HandlerFunc {
		if r.URL.Query().Get("dataInicial") == "20260101" || strings.Contains(r.URL.Path, "contratacoes") {
			return Reply(503, "")
		}
		return nil
	})
	out := filepath.Join(t.TempDir(), "contratos.csv")
	audited := w.audit(cityHall.CNPJ, "--out", out).Want(t, "contracts", `{"read":1}`, "waivers", `{"read":0}`, "gaps.*.check", `["contracts","waivers"]`)
	WantText(t, audited.At("headline").String()+audited.At("gaps.0.text").String(), "DESCONHECIDO", "01/01/2026")
	lines := strings.Split(contentOf(t, out), "\r\n")
	WantText(t, lines[1], "INCOMPLETA", "sem que se saiba o total")
	WantText(t, lines[3], bakery.RazaoSocial)
}

func TestABuyerWithNoContractsIsNotClean(t *testing.T) {
	t.Parallel()
	newAuditWorld(t).audit(cityHall.CNPJ).Want(t, "contracts", `{"expected":0,"read":0}`, "complete", false, "gaps.*.code", `["missing_data"]`)
}

// repeated returns the addresses that PNCP was asked for more than once, but for the pages of a single day, which are reread on purpose.
func (w *auditWorld) repeated() (addresses []string) {
	seen := map[string]bool{}
	for _, request := range w.Requests(PNCP) {
		address := request.Target + "?" + request.Query.Encode()
		if seen[address] && request.Query.Get("dataInicial") != request.Query.Get("dataFinal") {
			addresses = append(addresses, address)
		}
		seen[address] = true
	}
	return addresses
}

func TestAKilledAuditAsksForNothingTwice(t *testing.T) {
	t.Parallel()
	w, asked, stuck := crowdedWorld(t), 0, make(chan bool, 1)
	w.before(func(*http.Request) http.HandlerFunc {
		if asked++; asked != 6 {
			return nil
		}
		stuck <- true
		return Hang
	})
	killed := w.command(slices.Concat([]string{"audit", string(cityHall.CNPJ)}, in2025)...)
	WantEqual(t, killed.Start(), nil)
	<-stuck
	_, _ = killed.Process.Kill(), killed.Wait()
	w.audit(cityHall.CNPJ).Want(t, "contracts.read", 2600, "complete", true)
	WantEqual(t, len(w.repeated()), 1)

	before := len(w.Requests(PNCP))
	w.audit(cityHall.CNPJ).Want(t, "contracts.read", 2600)
	WantEqual(t, len(w.Requests(PNCP)), before)
}

func TestACancelledAuditStopsAndIsResumed(t *testing.T) {
	t.Parallel()
	w, asked, started, ended := crowdedWorld(t), 0, make(chan bool, 1), make(chan bool, 1)
	w.before(func(*http.Request) http.HandlerFunc {
		if asked++; asked != 4 {
			return nil
		}
		return func(rw http.ResponseWriter, r *http.Request) { started <- true; Hang(rw, r); ended <- true }
	})
	c, arguments := w.connect(), Args{"buyer": cityHall.CNPJ, "from": "2025-01-01"}
	call := c.Begin("buyer_audit", arguments)
	<-started
	c.Write(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, call))
	<-ended
	c.Data("buyer_audit", arguments).Want(t, "contracts.read", 2600)
	WantEqual(t, len(w.repeated()), 1)
}

func TestASlowAuditGoesOnFromItsCursor(t *testing.T) {
	t.Parallel()
	for _, slow := range []string{PNCPPurchases, "api.opencnpj.org/" + string(numbered(30))} {
		t.Run(slow, func(t *testing.T) {
			t.Parallel()
			w := plantedWorld(t)
			// The owner is in the cache, so that no supplier's climb has to wait out the pause.
			w.json(0, "cnpj", string(numbered(50)))
			want := w.with("DADOSBR_HOME="+t.TempDir()).connect().Data("buyer_audit", Args{"buyer": cityHall.CNPJ, "from": "2025-01-01"})
			var waited atomic.Bool
			sound := w.Handler(slow)
			w.Route(slow, func(rw http.ResponseWriter, r *http.Request) {
				if waited.Swap(true) {
					sound(rw, r)
				} else {
					Reply(429, "", "Retry-After", "80")(rw, r)
				}
			})
			pending := w.connect().Data("buyer_audit", Args{"buyer": cityHall.CNPJ, "from": "2025-01-01"}).Want(t,
				"pending", true, "complete", false, "gaps.0.code", "loading", "contracts.read", 23)
			asked := len(w.Requests(PNCPContracts))
			w.connect().Data("buyer_audit", Args{"cursor": pending.At("nextCursor")}).Want(t, "complete", true, "flags", want.At("flags"))
			WantEqual(t, len(w.Requests(PNCPContracts)), asked)
		})
	}
}
