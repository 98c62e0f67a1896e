package main

import (
	"strings"
	"sync"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestStatelessThoughtsKeepTheirThread(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t, tokens)
	w.Publish("ceis", Sanctions("ceis", bakerySanction))
	server := w.serveHTTP()
	ana, bia := server.as(anaToken), server.as(biaToken)
	id := ana.Data("sequentialthinking", thought(1, "Posso contratar "+Bakery+"?")).At("sessionId")
	ana.Data("cnpj_intelligence", Args{"cnpj": Bakery})

	others := bia.Data("sequentialthinking", thought(2, "Mine.")).Want(t, "thoughtHistoryLength", 1, "investigation", "")
	WantText(t, others.At("warnings").String(), "starts a new session")
	ana.Data("sequentialthinking", thought(2, "Consultei.")).Want(t, "sessionId", id, "warnings", "")
	last := ana.Data("sequentialthinking", thought(3, "Pode contratar.", final)).Want(t, "sessionId", id, "thoughtHistoryLength", 3)
	WantText(t, last.At("warnings").String(), "No thought cited", "debarred on "+Bakery+" (high")

	// A finished session, and one that was left for over half an hour, go on only by their id.
	ana.Data("sequentialthinking", thought(4, "More.")).Want(t, "thoughtHistoryLength", 1)
	w.sql("UPDATE sessions SET updated_at = updated_at - 31 * 60 * 1000")
	ana.Data("sequentialthinking", thought(5, "More.")).Want(t, "thoughtHistoryLength", 1)
	ana.Data("sequentialthinking", thought(4, "More.", Args{"sessionId": id})).Want(t, "thoughtHistoryLength", 4)
}

func TestAThoughtThatTwoConversationsCouldOwnJoinsNeither(t *testing.T) {
	t.Parallel()
	client := newWorld(t).serveHTTP().Remote
	first := client.Data("sequentialthinking", thought(1, "One.")).At("sessionId")
	second := client.Data("sequentialthinking", thought(1, "Another.")).At("sessionId")
	lost := client.Data("sequentialthinking", thought(2, "Whose?")).Want(t, "thoughtHistoryLength", 1)
	WantText(t, lost.At("warnings").String(), "several unfinished sessions", "sessionId")
	WantText(t, client.Data("sequentialthinking", thought(3, "Pode contratar.", final)).At("warnings").String(), "began at thought 2")
	for _, id := range []Value{first, second} {
		client.Data("getsession", Args{"key": id}).Want(t, "content.thoughtCount", 1)
	}

	// Once they are at different steps, each keeps its own thread.
	client.Data("sequentialthinking", thought(2, "Mine.", Args{"sessionId": first}))
	client.Data("sequentialthinking", thought(3, "Mine.")).Want(t, "sessionId", first)
	client.Data("sequentialthinking", thought(2, "Mine.")).Want(t, "sessionId", second)
	client.Data("sequentialthinking", thought(9, "No.", Args{"revisesThought": 3})).Want(t, "sessionId", first)
}

func TestAConnectionsOwnSessionComesFirst(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	one, other := w.connect(), w.connect()
	id := one.Data("sequentialthinking", thought(1, "One.")).At("sessionId")
	other.Data("sequentialthinking", thought(1, "Another."))
	other.Data("sequentialthinking", thought(2, "Another."))
	one.Data("sequentialthinking", thought(3, "Fits only the other.")).Want(t, "sessionId", id)
	one.Kill()
	w.connect().Data("sequentialthinking", thought(4, "After a restart.")).Want(t, "sessionId", id)
}

func TestACaseRunsAcrossReplicasWithNoSessionId(t *testing.T) {
	t.Parallel()
	w, db := tenderWorld(t), NewPostgres(t)
	replicas := &alternating{remotes: []Remote{w.replica(db).serveHTTP().Remote, w.replica(db).serveHTTP().Remote, w.replica(db).serveHTTP().Remote}}
	f := follow(replicas, minutes(), tenderTerms)
	id := f.last.Want(t, "thoughtHistoryLength", 5, "investigation.groups.#", 1, "investigation.subjects.0.flags", `["debarred"]`).At("sessionId")
	report := replicas.Data("case_report", Args{"sessionId": id}).Want(t, "path", "")
	WantText(t, replicas.remotes[0].Post("resources/read", Args{"uri": report.At("resource").String()}).Body, "Grupo 1")

	// Of several thoughts that race for the same place, one gets it.
	var racing sync.WaitGroup
	for _, remote := range replicas.remotes {
		racing.Go(func() { remote.Call("sequentialthinking", thought(6, "Mine.")) })
	}
	racing.Wait()
	replicas.Data("getsession", Args{"key": id}).Want(t, "content.thoughtCount", 6)
}

// alternating sends each call to the next replica.
type alternating struct {
	remotes []Remote
	calls   int
}

func (a *alternating) next() Remote {
	a.calls++
	return a.remotes[a.calls%len(a.remotes)]
}

func (a *alternating) Call(tool string, arguments any) Value { return a.next().Call(tool, arguments) }
func (a *alternating) Data(tool string, arguments any) Value { return a.next().Data(tool, arguments) }

func TestThinkingIsReadOnlyUnlessItIsCopiedToAChain(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "DADOSBR_TOOLSETS=sequentialthinking,sequentialthinking_qa,better_thinking,think-strategies")
	w.connect().Request("tools/list", nil).Want(t, "result.tools.*.annotations.readOnlyHint", "[true,true,true,true]")
	w.with("RECALL_RPC_URL="+w.URL, "RECALL_PRIVATE_KEY="+strings.Repeat("1", 64)).connect().Request("tools/list", nil).
		Want(t, "result.tools.*.annotations.readOnlyHint", "[false,false,false,false]")
}

func TestWhatLooksLikeAPrivateKeyIsNotLogged(t *testing.T) {
	t.Parallel()
	key := "0x" + strings.Repeat("5eC2e7aB", 8)
	w := newWorld(t)
	c := w.connect("--toolsets", "all")
	text := "A chave é " + key + ", ou seja " + strings.Repeat("x", 40) + "=" + key
	id := c.Data("think-strategies", thought(1, text, Args{"strategy": "react", "action": key, "branchId": key, "evidence": []string{key}})).At("sessionId")
	c.Data("getsession", Args{"key": id}).Want(t, "content.thoughts.0.thought", text)
	c.Close()
	WantEqual(t, strings.Count(c.Stderr(), "[REDACTED]"), 5)
	WantNoText(t, c.Stderr()+w.text(1, "sessions", "verify", key), "5eC2e7aB")
}
