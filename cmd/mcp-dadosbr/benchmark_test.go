package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// rawServer times round trips without the test client's parsing.
type rawServer struct {
	pid int
	in  io.Writer
	out *bufio.Reader
}

func startRaw(b *testing.B, w *world) rawServer {
	b.Helper()
	command := w.command()
	command.Stderr = io.Discard
	s := rawServer{in: Must(command.StdinPipe())(b), out: bufio.NewReaderSize(Must(command.StdoutPipe())(b), 1<<18)}
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })
	s.pid = command.Process.Pid
	return s
}

// call returns how long a tool took, having checked that its reply has want.
func (s rawServer) call(b *testing.B, tool string, args Args, want string) time.Duration {
	b.Helper()
	request := JSON(Args{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": Args{"name": tool, "arguments": args}}) + "\n"
	started := time.Now()
	Must(io.WriteString(s.in, request))(b)
	reply := Must(s.out.ReadString('\n'))(b)
	took := time.Since(started)
	if !strings.Contains(reply, want) || strings.Contains(reply, "Nothing was saved") {
		b.Fatal(reply)
	}
	return took
}

// memory returns a figure of /proc/PID/status in MiB, or 0 where there is no /proc.
func memory(pid int, figure string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), figure+":")
	kilobytes, _ := strconv.ParseFloat(strings.Fields(rest + " 0")[0], 64)
	return kilobytes / 1024
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func micros(d time.Duration) float64 { return float64(d.Microseconds()) }

// BenchmarkSavedThought runs one session of 100,000 thoughts. Its last thousand take turns with the first
// thousand of a new server, since a shared host's speed drifts more than the two differ. Use -benchtime 1x.
func BenchmarkSavedThought(b *testing.B) {
	const total, timed = 100_000, 1000
	think := func(s rawServer, number int) time.Duration {
		return s.call(b, "sequentialthinking", thought(number, "The record shows an active company; next, the sanction lists and the courts."), `"ok":true`)
	}
	for b.Loop() {
		long := startRaw(b, newWorld(b))
		for number := 1; number <= total-timed; number++ {
			think(long, number)
			if number == 10_000 {
				b.ReportMetric(memory(long.pid, "VmRSS"), "MiB@10000")
			}
		}
		fresh := startRaw(b, newWorld(b))
		var first, last []time.Duration
		for number := 1; number <= timed; number++ {
			first = append(first, think(fresh, number))
			last = append(last, think(long, total-timed+number))
		}
		b.ReportMetric(memory(long.pid, "VmRSS"), "MiB@100000")
		b.ReportMetric(micros(median(first)), "µs-first")
		b.ReportMetric(micros(median(last)), "µs-last")
	}
}

// BenchmarkFailover times lookups while the first provider fails: the first, and the
// tenth, by which its breaker is open. Use -benchtime 1x.
func BenchmarkFailover(b *testing.B) {
	for name, fault := range map[string]http.HandlerFunc{"hanging": Hang, "throttling": Reply(429, ""), "rubbish": OK("<html>")} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				w := newWorld(b)
				w.Route("api.opencnpj.org/", fault)
				s := startRaw(b, w)
				for i := 1; i <= 10; i++ {
					cnpj := string(brazil.UsualHeadOffice(fmt.Sprintf("7%07d", i)))
					w.Route("minhareceita.org/updated", OK(`{"message":"2026-11"}`))
					w.Route("minhareceita.org/"+cnpj, OK(MinhaReceita(cnpj, "EXEMPLO")))
					if took := s.call(b, "cnpj_lookup", Args{"cnpj": cnpj}, cnpj+`","razao_social`); i == 1 || i == 10 {
						b.ReportMetric(micros(took)/1000, fmt.Sprintf("ms@%d", i))
					}
				}
			}
		})
	}
}

// BenchmarkDossier times dossiers with the lists loaded, against a record that takes 200 ms
// and a certificate that takes 300, as a ratio to their sum. Use -benchtime 1x.
func BenchmarkDossier(b *testing.B) {
	after := func(delay time.Duration, next http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { time.Sleep(delay); next(w, r) }
	}
	for b.Loop() {
		w := vettingWorld(b)
		w.Publish("ceis", Sanctions("ceis", debarments(24_000)...))
		w.Route(Certificate, after(300*time.Millisecond, TCU(true)))
		w.json(0, "lists", "update")
		s := startRaw(b, w)
		var times []time.Duration
		for i := range 11 {
			company := Company(brazil.UsualHeadOffice(fmt.Sprintf("7%07d", i)), "EXEMPLO LTDA")
			w.Route("api.opencnpj.org/"+string(company.CNPJ), after(200*time.Millisecond, OK(OpenCNPJ(company, ""))))
			times = append(times, s.call(b, "cnpj_intelligence", Args{"cnpj": company.CNPJ}, `"complete":true`))
		}
		b.ReportMetric(micros(median(times))/1000, "ms")
		b.ReportMetric(median(times).Seconds()/0.5, "ratio")
		b.ReportMetric(float64(len(w.json(0, "investigate", Bakery).String())), "bytes")
	}
}

// BenchmarkThoughtInACase times a thought in a session that has named ten companies, and in one that has named a thousand.
func BenchmarkThoughtInACase(b *testing.B) {
	w := vettingWorld(b, "DADOSBR_OPENCNPJ_RATE=0", "DADOSBR_TCU_RATE=0", "DISABLE_THOUGHT_LOGGING=true")
	s := startRaw(b, w)
	for n := 1; n <= 1000; n++ {
		w.Register(unrelated(n))
		s.call(b, "cnpj_lookup", Args{"cnpj": numbered(n)}, "razao_social")
	}
	thoughtAfter := func(companies int, vetted bool) float64 {
		s.call(b, "sequentialthinking", thought(1, JSON(firstNumbered(companies))), "investigation")
		if vetted {
			s.call(b, "cnpj_screen", Args{"cnpjs": firstNumbered(companies), "checks": "tcu"}, "counts")
		}
		took := make([]time.Duration, 300)
		for i := range took {
			took[i] = s.call(b, "sequentialthinking", thought(i+2, "What next?"), "investigation")
		}
		slices.Sort(took)
		return took[len(took)/2].Seconds() * 1000
	}
	for b.Loop() {
		b.ReportMetric(thoughtAfter(10, false), "ms-at-10")
		b.ReportMetric(thoughtAfter(1000, false), "ms-at-1000")
		b.ReportMetric(thoughtAfter(50, true), "ms-at-50-vetted")
	}
}
