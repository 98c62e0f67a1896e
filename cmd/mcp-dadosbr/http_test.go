package main

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const (
	anaToken = "ana-0123456789abcdef"
	biaToken = "bia-0123456789abcdef"
	tokens   = "DADOSBR_HTTP_TOKENS=ana:" + anaToken + ", bia:" + biaToken
)

// service is a server over HTTP.
type service struct {
	Remote
	process *exec.Cmd
	// log gives all that it logged, once it has ended.
	log chan string
}

var listening = regexp.MustCompile(`(http://[\d.:]+)/mcp`)

func (w *world) serveHTTP() service {
	w.t.Helper()
	s := service{Remote: Remote{T: w.t}, process: w.with("MCP_HTTP_PORT=0").command("serve", "--transport", "http"), log: make(chan string, 1)}
	stderr, writer, _ := os.Pipe()
	s.process.Stderr = writer
	if err := s.process.Start(); err != nil {
		w.t.Fatal(err)
	}
	_ = writer.Close()
	w.t.Cleanup(s.kill)
	address := make(chan string, 1)
	go func() {
		defer stderr.Close()
		var log strings.Builder
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			if found := listening.FindStringSubmatch(lines.Text()); found != nil {
				address <- found[1]
			}
			if log.Len() < 1<<20 {
				log.WriteString(lines.Text() + "\n")
			}
		}
		s.log <- log.String()
		close(address)
	}()
	url := <-address
	if url == "" {
		w.t.Fatal(<-s.log)
	}
	started := s
	started.URL = url
	return started
}

func (s service) kill() { _, _ = s.process.Process.Kill(), s.process.Wait() }

func (s service) as(token string) Remote { return Remote{T: s.T, URL: s.URL, Token: token} }

// held answers for the bakery once released, and tells when a request starts and ends.
func (w *world) held() (started, release, ended chan bool) {
	started, release, ended = make(chan bool, 9), make(chan bool, 9), make(chan bool, 9)
	w.Route("api.opencnpj.org/", func(rw http.ResponseWriter, r *http.Request) {
		started <- true
		select {
		case <-release:
			everybody("ATIVA")(rw, r)
		case <-r.Context().Done():
			ended <- true
		}
	})
	return started, release, ended
}

func meanwhile(call func() Value) chan Value {
	result := make(chan Value, 1)
	go func() {
		defer close(result)
		result <- call()
	}()
	return result
}

func TestBothErasOfTheProtocol(t *testing.T) {
	t.Parallel()
	s := vettingWorld(t).serveHTTP()
	stateful := s.Initialized()
	for _, client := range []Remote{stateful, s.Remote} {
		client.Data("cnpj_lookup", Args{"cnpj": Bakery}).Want(t, "razao_social", bakery.RazaoSocial)
		Parse(t, client.Post("tools/list", Args{}).Body).Want(t, "result.tools.#", 15)
		stream := client.Post("tools/call", Args{"name": "cnpj_intelligence", "arguments": Args{"cnpj": Bakery}, "_meta": Args{"progressToken": "p"}})
		WantText(t, stream.Header.Get("Content-Type")+stream.Body, "text/event-stream", `"notifications/progress"`, `"complete":true`)
	}
	discovery := s.Post("server/discover", Args{})
	WantText(t, discovery.Body, "2026-07-28", "2025-06-18")
	WantEqual(t, discovery.Header.Get("Mcp-Session-Id"), "")

	// A connection has a current session.
	stateful.Data("sequentialthinking", thought(1, "a"))
	stateful.Data("sequentialthinking", thought(2, "b")).Want(t, "thoughtHistoryLength", 2)
	WantText(t, stateful.Data("sequentialthinking", thought(2, "late")).At("warnings").String(), "wait for each reply")

	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	Parse(t, stateful.Do("POST", "/mcp", "["+ping+","+ping+"]").Body).Want(t, "#", 2)
	for _, c := range []struct {
		got  Response
		want int
	}{
		{s.Do("POST", "/mcp", ping), 400}, {s.Do("POST", "/mcp", ping, "Mcp-Session-Id", "invented"), 404}, {stateful.Do("POST", "/mcp", "{"), 400},
		{s.Do("POST", "/mcp", ping, "Mcp-Protocol-Version", "2026-07-28"), 400}, {stateful.Do("GET", "/mcp", ""), 405},
		{stateful.Do("POST", "/mcp", ping+strings.Repeat(" ", 4<<20)), 413}, {stateful.Do("POST", "/mcp", ping+strings.Repeat(" ", 4<<20-len(ping))), 200},
		{stateful.Do("DELETE", "/mcp", ""), 200}, {stateful.Do("POST", "/mcp", ping), 404},
	} {
		if c.got.Status != c.want {
			t.Errorf("got %v, want %d", c.got, c.want)
		}
	}
}

func TestTheGate(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	for _, bad := range []string{"MCP_HTTP_HOST=0.0.0.0", "MCP_HTTP_HOST=::", "DADOSBR_HTTP_TOKENS=" + anaToken, "DADOSBR_HTTP_TOKENS=a:" + anaToken + ",b:" + anaToken, "DADOSBR_HTTP_TOKENS=,"} {
		said := w.with(bad).text(2, "serve", "--transport", "http")
		WantText(t, said, "DADOSBR_HTTP_TOKENS")
		WantNoText(t, said, anaToken)
	}
	s := w.with(tokens, "DADOSBR_HTTP_RATE=5/h", "DADOSBR_HTTP_ALLOWED_HOSTS=mcp.example.com", "DADOSBR_HTTP_ALLOWED_ORIGINS=https://app.example.com").serveHTTP()
	ana := s.as(anaToken)
	status := func(r Remote, headers ...string) int { return r.Do("GET", "/metrics", "", headers...).Status }
	WantEqual(t, []int{status(s.Remote), status(s.as(anaToken + "x")), status(s.as("ana")), s.Post("tools/list", Args{}).Status, s.Do("GET", "/healthz", "").Status}, []int{401, 401, 401, 401, 200})
	WantEqual(t, []int{status(ana, "Host", "evil.example"), status(ana, "Origin", "http://evil.example"), status(ana, "Origin", "null"), status(ana, "Origin", "http://localhost.evil.example")},
		[]int{403, 403, 403, 403})
	WantEqual(t, []int{status(ana, "Host", "mcp.example.com:443"), status(ana, "Origin", "https://app.example.com"), status(ana, "Origin", "http://localhost:6274"), status(ana), status(ana)},
		[]int{200, 200, 200, 200, 200})
	refused := ana.Post("tools/list", Args{})
	WantEqual(t, []any{refused.Status, len(refused.Header.Get("Retry-After")), status(s.as(biaToken))}, []any{429, 3, 200})
	WantEqual(t, s.as(biaToken).Initialized().Do("POST", "/mcp", "["+strings.Repeat(`{"jsonrpc":"2.0","id":1,"method":"ping"},`, 9)+"{}]").Status, 429)
}

func TestOneUserSeesNothingOfAnother(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t, tokens, "MCP_API_TIMEOUT=60000")
	s := w.serveHTTP()
	ana, bia := s.as(anaToken).Initialized(), s.as(biaToken).Initialized()
	evidence := ana.Data("cnpj_lookup", Args{"cnpj": Bakery}).At("evidence").String()
	filed := ana.Data("sequentialthinking", thought(1, "segredo", final))
	page := ana.Data("cnpj_screen", Args{"cnpjs": Bakery, "list": "compras"}).At("evidence")

	bia.Data("listsessions", Args{}).Want(t, "count", 0)
	for _, key := range []Value{filed.At("sessionId"), filed.At("recallInfo.key")} {
		bia.Call("getsession", Args{"key": key}).Want(t, "", bia.Call("getsession", Args{"key": "never"}))
	}
	bia.Call("sequentialthinking", thought(2, "x", Args{"sessionId": filed.At("sessionId")})).Want(t, "code", "not_found")
	bia.Data("sequentialthinking", thought(2, "CNPJ "+Bakery)).Want(t, "thoughtHistoryLength", 1, "investigation.unverified", JSON([]string{Bakery}))
	Parse(t, bia.Post("resources/read", Args{"uri": "evidence://" + evidence}).Body).Want(t, "error.code", -32002)
	bia.Call("cnpj_screen", Args{"cursor": page}).Want(t, "code", "invalid_input")
	bia.Data("cnpj_screen", Args{"cnpjs": Bakery, "list": "compras"}).Want(t, "previousRun", "")
	borrowed := bia
	borrowed.Session = ana.Session
	WantEqual(t, []int{borrowed.Post("ping", Args{}).Status, borrowed.Do("DELETE", "/mcp", "").Status}, []int{404, 404})
	w.json(0, "sessions", "list").Want(t, "data.count", 0)
	w.json(0, "sessions", "list", "--user", "ana").Want(t, "data.count", 1)

	out := filepath.Join(t.TempDir(), "saida.csv")
	for _, files := range []Args{{"file": listOf(t, Bakery)}, {"cnpjs": Bakery, "out": out}} {
		WantText(t, ana.Call("cnpj_screen", files).At("error").String(), "only over stdio")
	}

	started, release, ended := w.held()
	cancel := func(r Remote) { r.Post("notifications/cancelled", Args{"requestId": 1}) }
	for i, client := range []Remote{ana, s.as(anaToken)} {
		call := meanwhile(func() Value { return client.Call("cnpj_lookup", Args{"cnpj": numbered(i + 1)}) })
		<-started
		for _, other := range []Remote{bia, borrowed, s.as(biaToken), s.as(anaToken)} {
			cancel(other)
		}
		release <- true
		(<-call).Want(t, "ok", true)
	}
	call := meanwhile(func() Value { return ana.Call("cnpj_lookup", Args{"cnpj": numbered(3)}) })
	<-started
	cancel(ana)
	<-ended
	WantEqual(t, (<-call).String(), "")
}

func TestAnIdleSessionExpires(t *testing.T) {
	t.Parallel()
	client := newWorld(t, "DADOSBR_HTTP_IDLE_TIMEOUT=50").serveHTTP().Initialized()
	time.Sleep(100 * time.Millisecond)
	WantEqual(t, client.Post("ping", Args{}).Status, 404)
}

func TestOperations(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t, tokens, "DISABLE_THOUGHT_LOGGING=true", "DADOSBR_LOG_FORMAT=json", "LOG_LEVEL=debug", "MCP_API_TIMEOUT=60000")
	s := w.serveHTTP()
	ana := s.as(anaToken)
	ana.Data("sequentialthinking", thought(1, "segredo 529.982.247-25 "+biaToken))
	for _, cnpj := range []any{Bakery, Bakery, "529.982.247-25"} {
		ana.Call("cnpj_lookup", Args{"cnpj": cnpj})
	}
	for i := range 4 {
		ana.Call("cep_lookup", Args{"cep": fmt.Sprint("0100100", i)})
	}
	WantText(t, ana.Do("GET", "/metrics", "").Body, `dadosbr_tool_calls_total{code="ok",tool="cnpj_lookup"} 2`, `dadosbr_tool_calls_total{code="invalid_input",tool="cnpj_lookup"} 1`,
		`dadosbr_tool_call_duration_seconds_count{tool="cnpj_lookup"} 3`, `dadosbr_cache_lookups_total{result="hit"} 1`, `outcome="unreachable",source="opencep"}`,
		`dadosbr_source_breaker_open{source="opencep"} 1`, `dadosbr_source_breaker_open{source="opencnpj"} 0`)

	started, release, _ := w.held()
	call := meanwhile(func() Value { return ana.Call("cnpj_lookup", Args{"cnpj": numbered(1)}) })
	<-started
	if s.process.Process.Signal(syscall.SIGTERM) != nil {
		t.Skip("this system has no SIGTERM")
	}
	for s.Do("GET", "/healthz", "").Status != 0 {
		time.Sleep(10 * time.Millisecond)
	}
	release <- true
	(<-call).Want(t, "ok", true)
	WantEqual(t, s.process.Wait(), nil)

	log := <-s.log
	for line := range strings.Lines(log) {
		Parse(t, line)
	}
	WantText(t, log, `"msg":"call","user":"ana","tool":"sequentialthinking","code":"ok"`)
	WantNoText(t, log, "segredo", "529.982", "52998224725", anaToken, biaToken)
}
