package main

import (
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// replica is another machine, with a data folder of its own.
func (w *world) replica(db *Postgres) *world {
	return w.with("DADOSBR_DATABASE_URL="+db.URL, "DADOSBR_HOME="+filepath.Join(w.t.TempDir(), "data"))
}

func (s service) serving(client Remote) Remote {
	client.URL = s.URL
	return client
}

func TestReplicasLoseNoAcknowledgedThought(t *testing.T) {
	t.Parallel()
	w, db := newWorld(t, tokens, "DADOSBR_HTTP_RATE=0"), NewPostgres(t)
	replicas := []service{w.replica(db).serveHTTP(), w.replica(db).serveHTTP()}
	client := replicas[0].as(anaToken).Initialized()
	id := client.Data("sequentialthinking", thought(1, "1")).At("sessionId")
	acknowledged, sent := []string{"1"}, 1
	think := func(replica service, more ...Args) bool {
		sent++
		reply := replica.serving(client).Call("sequentialthinking", thought(sent, fmt.Sprint(sent), more...))
		if reply.At("ok").String() != "true" {
			return false
		}
		reply.Want(t, "data.sessionId", id)
		acknowledged = append(acknowledged, fmt.Sprint(sent))
		return true
	}
	for i := range 10 {
		WantEqual(t, think(replicas[i%2]), true)
	}

	// Each blow falls while thoughts are being sent.
	for _, blow := range []func(){replicas[0].kill, db.Crash} {
		var landed atomic.Bool
		var sending sync.WaitGroup
		sending.Go(func() {
			for i := 0; !landed.Load(); i++ {
				think(replicas[i%2])
			}
		})
		blow()
		landed.Store(true)
		sending.Wait()
	}
	client.Session = ""
	WantEqual(t, []any{think(replicas[1], Args{"sessionId": id}), replicas[1].Do("GET", "/healthz", "").Status}, []any{false, 503})
	replicas[1].serving(client).Call("listsessions", Args{}).Want(t, "code", "unavailable")
	refused := fmt.Sprint(sent)

	db.Start()
	replicas[0] = w.replica(db).serveHTTP()
	for i := range 6 {
		WantEqual(t, think(replicas[i%2], Args{"sessionId": id}), true)
	}
	admin := w.replica(db)
	admin.json(0, "sessions", "verify", "--user", "ana")
	var stored []string
	for _, text := range admin.json(0, "sessions", "show", id.String(), "--user", "ana").At("data.content.thoughts.*.thought").Items() {
		stored = append(stored, text.String())
	}
	WantEqual(t, slices.Contains(stored, refused), false)
	WantEqual(t, slices.DeleteFunc(stored, func(text string) bool { return !slices.Contains(acknowledged, text) }), acknowledged)
}

func TestReplicasShareWhatTheyAsk(t *testing.T) {
	t.Parallel()
	w, db := vettingWorld(t, "DADOSBR_OPENCEP_RATE=4/h", "DADOSBR_CEP_PROVIDERS=opencep", "MCP_API_TIMEOUT=60000"), NewPostgres(t)
	a, b := w.replica(db).serveHTTP(), w.replica(db).serveHTTP()
	other := meanwhile(func() Value { return b.Data("cnpj_intelligence", Args{"cnpj": Bakery}) })
	evidence := a.Data("cnpj_intelligence", Args{"cnpj": Bakery}).Want(t, "complete", true).At("evidence").String()
	(<-other).Want(t, "complete", true)
	WantEqual(t, len(w.Requests(MTE)), 1)
	WantText(t, b.Post("resources/read", Args{"uri": "evidence://" + evidence}).Body, bakery.RazaoSocial)

	w.Route("api.opencnpj.org/", everybody(brazil.Ativa))
	a.Data("cnpj_screen", Args{"cnpjs": numbered(1), "list": "l"})
	WantNoText(t, b.Data("cnpj_screen", Args{"cnpjs": numbered(1), "list": "l"}).At("warnings").String(), "primeira triagem")
	WantEqual(t, len(w.Requests("api.opencnpj.org/"+string(numbered(1)))), 1)

	w.Route("opencep.com/", Reply(404, `{"error":true}`))
	for i := range 8 {
		[]service{a, b}[i%2].Call("cep_lookup", Args{"cep": fmt.Sprint("0100100", i)})
	}
	WantEqual(t, len(w.Requests("opencep.com/")), 3)

	started, _, ended := w.held()
	client := a.Initialized()
	call := meanwhile(func() Value { return client.Call("cnpj_lookup", Args{"cnpj": numbered(2)}) })
	<-started
	b.serving(client).Post("notifications/cancelled", Args{"requestId": 1})
	<-ended
	WantEqual(t, (<-call).String(), "")
}

func TestADeadReplicaHoldsNoDownloadUp(t *testing.T) {
	t.Parallel()
	w, db := vettingWorld(t), NewPostgres(t)
	asked := make(chan bool, 9)
	w.Route(MTE, func(rw http.ResponseWriter, r *http.Request) { asked <- true; Hang(rw, r) })
	doomed := w.replica(db).connect()
	doomed.Begin("cnpj_intelligence", Args{"cnpj": Bakery})
	<-asked
	doomed.Kill()
	w.CleanGovernment()
	w.replica(db).vet(Bakery).Want(t, "complete", true)
}

func TestLookupsGoOnWhileTheDatabaseIsSilent(t *testing.T) {
	t.Parallel()
	silent := Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer silent.Close()
	c := vettingWorld(t, "DADOSBR_DATABASE_URL=postgres://user:11222333@"+silent.Addr().String()+"/db").connect()
	c.Data("cnpj_lookup", Args{"cnpj": Bakery}).Want(t, "cnpj", Bakery, "evidence", "")
	c.Call("sequentialthinking", thought(1, "a")).Want(t, "code", "unavailable")
	WantText(t, checkOf(c.Data("cnpj_intelligence", Args{"cnpj": Bakery}), "ceis").Want(t, "status", "not_checked").At("reason").String(), "armazenamento")
}

func TestCopyingAStoreIntoPostgres(t *testing.T) {
	t.Parallel()
	w, db := vettingWorld(t), NewPostgres(t)
	shared := w.with("DADOSBR_DATABASE_URL=" + db.URL)
	WantText(t, w.text(2, "store", "copy")+shared.text(2, "store", "copy"), "DADOSBR_DATABASE_URL", "no store to copy")
	c := w.connect()
	evidence := c.Data("cnpj_intelligence", Args{"cnpj": Bakery}).At("evidence")
	id := c.Data("sequentialthinking", thought(1, "ação", Args{"evidence": evidence})).At("sessionId").String()
	w.screen(listOf(t, Bakery))

	shared.json(0, "store", "copy", "--user", "ana").Want(t, "data.rows.sessions", 1, "data.rows.thoughts", 1, "data.rows.suppliers", 1, "data.rows.lists", len(catalog.Defaults())-1)
	c.Data("sequentialthinking", thought(2, "fim", final))
	shared.json(0, "store", "copy", "--user", "ana").Want(t, "data.rows.thoughts", 1, "data.warnings", "")

	there := w.replica(db).with("DADOSBR_OFFLINE=true")
	there.json(0, "sessions", "show", id, "--user", "ana").Want(t, "data", w.json(0, "sessions", "show", id).At("data"))
	there.json(0, "sessions", "verify", "--user", "ana")
	there.screen(listOf(t, Bakery), "--user", "ana").Want(t, "complete", true, "rows.0.new", "")
	WantText(t, shared.text(0, "store", "erase", "--all"), "The data folder has a store of its own, which was left")
	there.json(0, "screenings", "list", "--user", "ana").Want(t, "data.lists.0.runs", 2)
	WantText(t, there.connect("--user", "ana").Request("resources/read", Args{"uri": "evidence://" + evidence.String()}).String(), bakery.RazaoSocial)

	db.Crash()
	said := there.text(1, "sessions", "list") + there.text(1, "doctor") + there.text(1, "serve", "--transport", "http")
	WantText(t, said, "the database cannot be used")
	WantNoText(t, said, "invented-password")
}

func TestAnUpdateOnOneReplicaAlwaysDownloadsAndReachesTheOthers(t *testing.T) {
	t.Parallel()
	w, db := vettingWorld(t, "DADOSBR_CGU_RATE=0"), NewPostgres(t)
	other := w.replica(db).connect()
	other.Data("cnpj_intelligence", Args{"cnpj": Bakery}).Want(t, "flags", "[]")
	w.Publish("ceis", Sanctions("ceis", bakerySanction))
	w.replica(db).json(0, "lists", "update", "ceis").Want(t, "data.lists.0.rows", 2)
	other.Data("cnpj_intelligence", Args{"cnpj": Bakery}).Want(t, "flags.*.rule", `["debarred"]`)
}
