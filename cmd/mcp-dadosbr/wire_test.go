package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestAZeroThatCannotBeMeantIsTakenAsAbsent(t *testing.T) {
	t.Parallel()
	w := everythingWorks(t).with("DADOSBR_CNPJ_PROVIDERS=registry").load(bakery)
	c := w.connect()
	c.Data("cnpj_search", Args{"query": "padaria", "max_results": 0}).Want(t, "count", 1)
	c.Data("company_find", Args{"name": "padaria", "limit": "0", "cursor": 0}).Want(t, "results.#", 1)
	c.Data("cnpj_links", Args{"cnpjs": Bakery, "depth": "0.0"})
	c.Data("cnpj_screen", Args{"cnpjs": Bakery, "cursor": 0, "contract_value": 0}).Want(t, "contractValue", "")
	c.Data("listsessions", Args{"cursor": 0})
	c.Call("cnpj_links", Args{"cnpjs": Bakery, "depth": -1}).Want(t, "code", "invalid_input")
	w.json(0, "search", "padaria", "-n", "0").Want(t, "data.count", 1)
	w.json(0, "find", "padaria", "--limit", "0").Want(t, "data.results.#", 1)
}

func TestPrintedJSONCannotSteerATerminal(t *testing.T) {
	t.Parallel()
	const text = "a\u009b2J b\u202ec\u007f"
	w := newWorld(t, "DADOSBR_TOOLSETS=all")
	s := w.serveHTTP()
	id := s.Data("think-strategies", thought(1, text, Args{"strategy": "scratchpad", "stateVariables": Args{"x": text}})).At("sessionId")
	printed := []string{
		w.text(0, "sessions", "show", id.String(), "--json"),
		w.text(0, "sessions", "export", "--all"),
		w.text(0, "sessions", "export", "--all", "--format", "bundle"),
		s.Post("tools/call", Args{"name": "getsession", "arguments": Args{"key": id}}).Body,
		s.Initialized().Post("prompts/get", Args{"name": text}).Body,
		w.with("DADOSBR_LOG_FORMAT=json").text(0, "sessions", "list", "--env-file", WriteFile(t, text, "OTHER=1")),
	}
	for _, output := range printed {
		WantText(t, output, `\u009b`, `\u202e`)
		WantNoText(t, output, "\u009b", "\u202e", "\u007f")
	}
	file := filepath.Join(t.TempDir(), "caso.jsonl")
	w.json(0, "sessions", "export", "--all", "--out", file)
	WantText(t, contentOf(t, file), `"stateVariables":{"x":"`+text)
	// The escapes change no hash.
	head := w.json(0, "sessions", "list").At("data.sessions.0.head")
	for _, exported := range printed[1:3] {
		newWorld(t).json(0, "sessions", "import", WriteFile(t, "caso.jsonl", exported)).Want(t, "data.sessions.0.head", head)
	}
}

func TestAnErrorHasItsRequestsIDOrNone(t *testing.T) {
	t.Parallel()
	w := newWorld(t, tokens)
	s := w.serveHTTP()
	ana := s.as(anaToken)
	overStdio := w.command()
	overStdio.Stdin = strings.NewReader("{\n")
	for _, refusal := range []string{
		s.Post("tools/list", Args{}).Body, s.Do("GET", "/metrics", "").Body, ana.Do("GET", "/mcp", "").Body, ana.Do("POST", "/mcp", "{").Body,
		ana.Initialized().Do("POST", "/mcp", "5").Body, ana.Do("POST", "/mcp", "{}", "Origin", "null").Body, string(Must(overStdio.Output())(t)),
	} {
		WantText(t, refusal, `{"jsonrpc":"2.0","error":{"code":-32`)
		WantNoText(t, refusal, `"id"`)
	}
	for _, uri := range []string{"evidence://ev_0000", "evidence://ev_0000/9", "report://ev_0000"} {
		Parse(t, ana.Post("resources/read", Args{"uri": uri}).Body).Want(t, "id", 1, "error.code", -32602, "error.data.uri", uri)
		Parse(t, ana.Initialized().Post("resources/read", Args{"uri": uri}).Body).Want(t, "error.code", -32002)
	}
}

func TestLongEvidenceIsPaged(t *testing.T) {
	t.Parallel()
	cooperative := Company(Bakery, "COOPERATIVA EXEMPLO")
	for i := range 999 {
		member := brazil.Partner{Nome: fmt.Sprint(`JOÃO "CONCEIÇÃO" `, i), Documento: "***123456**", Qualificacao: "Sócio"}
		cooperative.QSA = append(cooperative.QSA, member)
	}
	w := newWorld(t)
	w.Route("api.opencnpj.org/", OK(OpenCNPJ(cooperative, "")))
	c := w.connect()
	first := "evidence://" + c.Data("cnpj_lookup", Args{"cnpj": Bakery}).At("evidence").String()
	var whole strings.Builder
	for uri := first; uri != first+"/"; {
		text := c.Request("resources/read", Args{"uri": uri}).At("result.contents.0.text").String()
		if len(text) > 40_000 {
			t.Fatalf("a page has %d bytes", len(text))
		}
		page := Parse(t, text).Want(t, "subject", Bakery, "answer", "")
		whole.WriteString(page.At("text").String())
		uri = first + "/" + page.At("nextCursor").String()
	}
	Parse(t, whole.String()).Want(t, "answer.qsa.#", 1000)
	for _, cursor := range []string{"/x", "/-1", "/9999999"} {
		c.Request("resources/read", Args{"uri": first + cursor}).Want(t, "error.code", -32602)
	}
}

// send writes the start of a POST to /mcp, and returns what comes back.
func (s service) send(t *testing.T, headers, body string) *bufio.Reader {
	t.Helper()
	connection := Must(net.Dial("tcp", strings.TrimPrefix(s.URL, "http://")))(t)
	t.Cleanup(func() { _ = connection.Close() })
	const start = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n"
	Must(io.WriteString(connection, start+headers+"\r\n"+body))(t)
	return bufio.NewReader(connection)
}

func TestNoClientHoldsUpTheShutdown(t *testing.T) {
	t.Parallel()
	if raceDetector {
		t.Skip("It waits for half a minute, in which the detector has nothing to see.")
	}
	s := newWorld(t, tokens).serveHTTP()
	const token = "Authorization: Bearer " + anaToken + "\r\n"
	stalled := map[*bufio.Reader]int{
		s.send(t, token+"Content-Length: 100\r\n", "{"):                 http.StatusRequestTimeout,
		s.send(t, token+"Transfer-Encoding: chunked\r\n", "1\r\n{\r\n"): http.StatusRequestTimeout,
		s.send(t, "Content-Length: 100\r\n", "{"):                       http.StatusUnauthorized,
	}
	listen := JSON(Args{"jsonrpc": "2.0", "id": 1, "method": "subscriptions/listen", "params": Args{
		"notifications": Args{"toolsListChanged": true},
		"_meta":         Args{"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": Args{}},
	}})
	headers := fmt.Sprintf("Mcp-Protocol-Version: 2026-07-28\r\nMcp-Method: subscriptions/listen\r\nContent-Length: %d\r\n", len(listen))
	WantText(t, Must(s.send(t, token+headers, listen).ReadString('\n'))(t), "200")

	for answer, status := range stalled {
		WantText(t, Must(answer.ReadString('\n'))(t), fmt.Sprint(status))
	}
	if s.process.Process.Signal(syscall.SIGTERM) != nil {
		t.Skip("this system has no SIGTERM")
	}
	WantEqual(t, s.process.Wait(), nil)
	WantNoText(t, <-s.log, "did not finish")
}
