package main

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit/samplelist"
)

const faultSeed = 20261225

// The truth about any company follows from its number.
func nameOf(cnpj brazil.CNPJ) string { return "EMPRESA " + cnpj.Root() }
func debarred(cnpj brazil.CNPJ) bool { return cnpj[7]%3 == 0 }

func askedFor(r *http.Request) brazil.CNPJ {
	return brazil.CNPJ(brazil.Squeeze(path.Base(strings.ReplaceAll(r.URL.EscapedPath(), "%2F", ""))))
}

// faultySource answers about a company as one service would.
type faultySource func(brazil.CNPJ) http.HandlerFunc

func (s faultySource) honest(w http.ResponseWriter, r *http.Request) { s(askedFor(r))(w, r) }

// unreliable fails three requests in ten. Which ones depends on the seed, the address and the attempt.
func (s faultySource) unreliable(round int) http.HandlerFunc {
	var mu sync.Mutex
	attempts := map[string]uint64{}
	reset := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	cutShort := func(w http.ResponseWriter, r *http.Request) { Reply(200, `{"cnpj":"`, "Content-Length", "999")(w, r) }
	faults := []http.HandlerFunc{
		Hang, reset, cutShort, Reply(429, "slow down", "Retry-After", "0.05"), Reply(503, ""), Reply(403, "<html>Just a moment...</html>"),
		Reply(404, `{"message":"not found"}`), OK("{}"), OK(""), OK("<html></html>"), s(Bakery), s(Bakery),
	}
	return func(w http.ResponseWriter, r *http.Request) {
		digest := fnv.New64a()
		_, _ = fmt.Fprint(digest, round, r.URL.Path)
		mu.Lock()
		attempts[r.URL.Path]++
		random := rand.New(rand.NewPCG(faultSeed+attempts[r.URL.Path], digest.Sum64()))
		mu.Unlock()
		if random.IntN(10) < 3 {
			faults[random.IntN(len(faults))](w, r)
		} else {
			s.honest(w, r)
		}
	}
}

// faultyWorld has every source unreliable, but for the CNPJ provider of the round's number, if there is one.
func faultyWorld(t *testing.T, round int, companies []brazil.CNPJ) (w *world, oneHealthy bool) {
	w = newWorld(t, "MCP_API_TIMEOUT=4000", "LOG_LEVEL=silent")
	for name := range strings.FieldsSeq("OPENCNPJ MINHARECEITA CNPJA BRASILAPI TCU CGU") {
		w = w.with("DADOSBR_" + name + "_RATE=0")
	}
	w.CleanGovernment()
	samplelist.ServeTheRest(t, w.Mirror)
	minhaReceita := func(cnpj brazil.CNPJ) http.HandlerFunc { return OK(MinhaReceita(string(cnpj), nameOf(cnpj))) }
	providers := []faultySource{
		func(cnpj brazil.CNPJ) http.HandlerFunc { return OK(OpenCNPJ(Company(cnpj, nameOf(cnpj)), "")) }, minhaReceita,
		func(cnpj brazil.CNPJ) http.HandlerFunc {
			return OK(JSON(Args{"taxId": cnpj, "status": Args{"id": 2}, "company": Args{"name": nameOf(cnpj)}}))
		}, minhaReceita,
	}
	for i, host := range []string{"api.opencnpj.org/", "minhareceita.org/", "open.cnpja.com/", "brasilapi.com.br/"} {
		if w.Route(host, providers[i].unreliable(round)); i == round {
			w.Route(host, providers[i].honest)
		}
	}
	w.Route("minhareceita.org/updated", OK(`{"message":"2026-12"}`))
	w.Route(Certificate, faultySource(func(cnpj brazil.CNPJ) http.HandlerFunc {
		return func(rw http.ResponseWriter, r *http.Request) {
			if r.URL.Path = "/" + string(cnpj); debarred(cnpj) && cnpj != Bakery {
				TCU(true, "CNIA", "CONSTAM_REGISTROS", "Processo 1")(rw, r)
			} else {
				TCU(true)(rw, r)
			}
		}
	}).unreliable(round))

	var rows []Sanction
	for _, cnpj := range slices.DeleteFunc(slices.Clone(companies), func(c brazil.CNPJ) bool { return !debarred(c) }) {
		rows = append(rows, Sanction{Document: string(cnpj), Name: nameOf(cnpj), Category: unfit, Start: "01/01/2020"})
	}
	list := Zip("CEIS.csv", Windows1252(Sanctions("ceis", rows...)))
	w.Route(CGU+"ceis/", InTurn(OK("<html>"), OK(list[:len(list)/2]), Reply(503, ""), OK(Zip("CEIS.csv", "")), OK(list)))
	return w, round < len(providers)
}

// It runs inside the test's process, where goroutines can be counted.
func TestFaultsNeverGiveAWrongAnswer(t *testing.T) {
	const rounds = 5
	perRound := 2000
	if raceDetector {
		perRound = 200
	}
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	outcomes := map[string]int{}
	for round := range rounds {
		t.Run(fmt.Sprint(round), func(t *testing.T) {
			companies := firstNumbered(perRound)
			w, oneHealthy := faultyWorld(t, round, companies)
			a := &app{}
			defer a.close()
			WantEqual(t, a.configure(nil, w.env, ""), nil)
			server := Must(a.newServer())(t)

			var callers sync.WaitGroup
			var mu sync.Mutex
			for share := range slices.Chunk(companies, 20) {
				callers.Go(func() {
					for i, cnpj := range share {
						tool := []string{"cnpj_lookup", "cnpj_intelligence"}[i%5/4]
						reply := Parse(t, string(Must(server.Call(t.Context(), tool, Args{"cnpj": cnpj}))(t)))
						seen := judge(t, cnpj, reply, oneHealthy)
						mu.Lock()
						for _, outcome := range seen {
							outcomes[outcome]++
						}
						mu.Unlock()
					}
				})
			}
			callers.Wait()
		})
	}
	t.Log(outcomes)
	for _, outcome := range []string{"opencnpj", "minhareceita", "ceis found", "ceis none", "tcu found", "tcu none", "tcu not_checked"} {
		if outcomes[outcome] == 0 {
			t.Errorf("no call ended in %q, so the faults prove little", outcome)
		}
	}
}

// judge holds a lookup or a dossier to the truth, and returns how it ended.
func judge(t *testing.T, cnpj brazil.CNPJ, reply Value, oneHealthy bool) (outcomes []string) {
	company := reply.At("data")
	if reply.At("data.checks").String() != "" {
		company = reply.At("data.company")
	}
	if company.At("razao_social").String() != "" || oneHealthy {
		company.Want(t, "cnpj", cnpj, "razao_social", nameOf(cnpj))
	}
	for _, name := range []string{"ceis", "tcu"} {
		switch status := checkOf(reply.At("data"), name).At("status").String(); {
		case status == "":
			continue
		case status == "not_checked":
			reply.Want(t, "data.complete", false)
		case (status == "found") != debarred(cnpj):
			t.Errorf("%s is %s in %s", name, status, reply)
		}
		outcomes = append(outcomes, name+" "+checkOf(reply.At("data"), name).At("status").String())
	}
	return append(outcomes, company.At("source").String()+reply.At("code").String())
}
