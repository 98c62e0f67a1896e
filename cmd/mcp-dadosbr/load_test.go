package main

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// load has clients think and look companies up until stop, and returns their calls' times. Each
// checks that its session holds its own thoughts and no other.
func load(t testing.TB, replicas []service, clients int, stop func(calls int) bool) (times []time.Duration) {
	var all sync.WaitGroup
	var mu sync.Mutex
	transport := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}, Timeout: time.Minute}
	for i := range clients {
		all.Go(func() {
			client := replicas[0].as([]string{anaToken, biaToken}[i%2])
			if client.Client = transport; i%4 < 2 {
				client = client.Initialized()
			}
			var id Value
			var own []time.Duration
			mark := fmt.Sprintf("client %d.", i)
			for n := 1; !stop(n) && !t.Failed(); n++ {
				client = replicas[n%len(replicas)].serving(client)
				arguments, cnpj, started := thought(n, mark), numbered(1+(i*31+n)%2000), time.Now()
				if client.Session == "" {
					arguments["sessionId"] = id
				}
				id = client.Data("sequentialthinking", arguments).Want(t, "thoughtHistoryLength", min(n, 1000)).At("sessionId")
				thought := time.Since(started)
				client.Data("cnpj_lookup", Args{"cnpj": cnpj}).Want(t, "cnpj", cnpj)
				own = append(own, thought, time.Since(started)-thought)
			}
			content := client.Data("getsession", Args{"key": id}).At("content").Want(t, "thoughtCount", len(own)/2)
			WantEqual(t, strings.Count(content.String(), mark), len(content.At("thoughts").Items()))
			mu.Lock()
			defer mu.Unlock()
			times = append(times, own...)
		})
	}
	all.Wait()
	return times
}

func loadWorld(t testing.TB) *world {
	w := vettingWorld(t, tokens, "DADOSBR_HTTP_RATE=0", "DADOSBR_OPENCNPJ_RATE=0", "DISABLE_THOUGHT_LOGGING=true")
	w.Route("api.opencnpj.org/", everybody(brazil.Ativa))
	return w
}

func TestManyClientsAtOnce(t *testing.T) {
	WantEqual(t, len(load(t, []service{loadWorld(t).serveHTTP()}, 40, func(n int) bool { return n > 3 })), 240)
}

// BenchmarkLoad runs 200 clients without pause for a minute. Use -benchtime 1x.
func BenchmarkLoad(b *testing.B) {
	for _, kind := range []string{"sqlite", "postgres"} {
		b.Run(kind, func(b *testing.B) {
			for b.Loop() {
				w := loadWorld(b)
				var replicas []service
				if kind == "postgres" {
					db := NewPostgres(b)
					replicas = []service{w.replica(db).serveHTTP(), w.replica(db).serveHTTP()}
				} else {
					replicas = []service{w.serveHTTP()}
				}
				var over atomic.Bool
				go func() {
					for second := 15; second <= 60; second += 15 {
						time.Sleep(15 * time.Second)
						b.ReportMetric(memory(replicas[0].process.Process.Pid, "VmRSS"), fmt.Sprintf("MiB@%ds", second))
					}
					over.Store(true)
				}()
				times := load(b, replicas, 200, func(int) bool { return over.Load() })
				b.ReportMetric(float64(len(times))/60, "calls/s")
				b.ReportMetric(micros(median(times))/1000, "median-ms")
			}
		})
	}
}

// BenchmarkManyTokens compares a cached dossier's reply on a service of two tokens with that on one of a hundred.
func BenchmarkManyTokens(b *testing.B) {
	many := tokens
	for i := range 98 {
		many += fmt.Sprintf(",user%d:%s", i, rand.Text())
	}
	w := loadWorld(b)
	clients := []Remote{w.serveHTTP().as(anaToken), w.with(many).serveHTTP().as(anaToken)}
	for b.Loop() {
		var times [2][]time.Duration
		for i := range 1000 {
			started := time.Now()
			clients[i%2].Data("cnpj_intelligence", Args{"cnpj": Bakery})
			times[i%2] = append(times[i%2], time.Since(started))
		}
		b.ReportMetric(micros(median(times[0])), "µs-with-2")
		b.ReportMetric(micros(median(times[1])), "µs-with-100")
	}
}
