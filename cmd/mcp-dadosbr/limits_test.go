package main

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// capped starts the server with its memory limited, where the system and the race detector allow.
func (w *world) capped(mebibytes int) *Client {
	command := w.command()
	if runtime.GOOS == "linux" && !raceDetector {
		command = exec.Command("sh", "-c", fmt.Sprintf(`ulimit -d %d && exec "$0"`, mebibytes<<10), binary)
		command.Env = w.env
	}
	return Connect(w.t, command)
}

func wantTooLarge(t *testing.T, reply Value, limit string) {
	t.Helper()
	WantText(t, reply.Want(t, "code", "too_large").At("error").String(), limit)
}

func TestLimitsOfACall(t *testing.T) {
	w := newWorld(t, "DISABLE_THOUGHT_LOGGING=true")
	w.Route("html.duckduckgo.com/", OK(DuckDuckGo()))
	c := w.capped(300)

	const start, end = `{"jsonrpc":"2.0","id":"big","method":"tools/call","params":{"name":"listsessions","arguments":{"padding":"`, `"}}}`
	message := func(size int) Value {
		c.Write(start + strings.Repeat("x", size-len(start)-len(end)) + end)
		return c.Finish("big")
	}
	message(4<<20).Want(t, "ok", true)
	wantTooLarge(t, message(4<<20+1), "4 MiB")
	if !raceDetector {
		wantTooLarge(t, message(400<<20), "4 MiB")
	}

	id := c.Data("sequentialthinking", thought(1, strings.Repeat("\x01", 64<<10))).At("sessionId")
	wantTooLarge(t, c.Call("sequentialthinking", thought(2, strings.Repeat("x", 3<<20))), "64 KiB")
	var read strings.Builder
	for _, part := range allPages(c, "getsession", Args{"key": id}, "content.thoughts") {
		read.WriteString(part.At("thought").String())
	}
	WantEqual(t, read.Len(), 64<<10)

	c.Data("cnpj_search", Args{"query": strings.Repeat("é", 400)})
	for _, length := range []int{401, 1 << 20} {
		wantTooLarge(t, c.Call("cnpj_search", Args{"query": strings.Repeat("é", length)}), "400")
	}
	wantTooLarge(t, c.Call("cnpj_screen", Args{"cnpjs": strings.Repeat("1,", 1_900_000)}), "200,000")
	WantEqual(t, c.Close(), 0)
}

func TestLimitOfASourcesReply(t *testing.T) {
	w := vettingWorld(t, "MCP_API_TIMEOUT=60000")
	c, record := w.capped(300), OpenCNPJ(bakery, "")
	endless := func(packed bool) http.HandlerFunc {
		return func(rw http.ResponseWriter, _ *http.Request) {
			write := rw.Write
			if packed {
				rw.Header().Set("Content-Encoding", "gzip")
				write = gzip.NewWriter(rw).Write
			}
			for spaces, sent := []byte(strings.Repeat(" ", 1<<20)), 0; sent < 1000; sent++ {
				if _, err := write(spaces); err != nil {
					return
				}
			}
		}
	}
	for _, reply := range []http.HandlerFunc{OK(record + strings.Repeat(" ", 8<<20+1-len(record))), endless(false), endless(true)} {
		w.Route("api.opencnpj.org/"+Bakery, reply)
		WantText(t, c.Call("cnpj_lookup", Args{"cnpj": Bakery}).Want(t, "ok", false).At("error").String(), "limit of 8 MiB")
	}
	w.Route("api.opencnpj.org/"+Bakery, OK(record+strings.Repeat(" ", 8<<20-len(record))))
	c.Data("cnpj_lookup", Args{"cnpj": Bakery})
}

func TestLimitsOfASpreadsheet(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector would take minutes over these files")
	}
	c := vettingWorld(t).capped(1000)
	screen := func(content string) Value {
		return c.Call("cnpj_screen", Args{"file": WriteFile(t, "a.csv", content), "out": filepath.Join(t.TempDir(), "b.csv")})
	}
	const header, rows = "cnpj;obs\n", 200_000
	row := Bakery + ";" + strings.Repeat("1", 246) + "\n"
	full := header + strings.Repeat(row, rows)
	screen(full+strings.Repeat("\n", 50<<20-len(full))).Want(t, "data.counts.screened", 1, "data.counts.duplicate", rows-1)
	wantTooLarge(t, screen(header+strings.Repeat(Bakery+"\n", rows+1)), "200,000 rows")
	wantTooLarge(t, screen(strings.Repeat("1\n", 25<<20)), "200,000 rows")
	wantTooLarge(t, screen(strings.Repeat(strings.Repeat("1;", 130)+"\n", rows)), "8 million cells")

	huge := WriteFile(t, "huge.csv", header)
	for _, size := range []int64{50<<20 + 1, 2 << 30} {
		WantEqual(t, os.Truncate(huge, size), nil)
		wantTooLarge(t, c.Call("cnpj_screen", Args{"file": huge}), "50 MiB")
	}
	WantEqual(t, c.Close(), 0)
}

// debarments returns that many rows of CEIS, each about a company of its own.
func debarments(count int) []Sanction {
	rows := make([]Sanction, count)
	for i := range rows {
		rows[i] = Sanction{Document: string(numbered(i)), Name: "INVENTADA", Category: unfit, Start: "01/01/2020"}
	}
	return rows
}

func TestScreeningsAtOnceShareOneCopyOfEachList(t *testing.T) {
	if raceDetector || runtime.GOOS != "linux" {
		t.Skip("Memory is read from /proc, and the race detector multiplies it.")
	}
	w := vettingWorld(t, "DADOSBR_OPENCNPJ_RATE=0")
	w.Route("api.opencnpj.org/", everybody(brazil.Ativa))
	w.Publish("ceis", Sanctions("ceis", debarments(24_000)...))
	server := w.command()
	c := Connect(t, server)
	var calls []int
	for i := range 40 {
		calls = append(calls, c.Begin("cnpj_screen", Args{"cnpjs": []brazil.CNPJ{numbered(i * 599)}}))
	}
	for _, call := range calls {
		c.Finish(call).Want(t, "data.complete", true, "data.rows.0.flags", `["debarred"]`)
	}
	peak := memory(server.Process.Pid, "VmHWM")
	t.Logf("The peak was %.0f MiB.", peak)
	if peak == 0 || peak >= 150 {
		t.Fail()
	}
}
