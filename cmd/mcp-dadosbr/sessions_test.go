package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func (w *world) sql(statement string) {
	w.t.Helper()
	db := Must(sql.Open("sqlite", filepath.Join(w.home, "store.db")+"?_pragma=busy_timeout(5000)"))(w.t)
	defer db.Close()
	Must(db.Exec(statement))(w.t)
}

func TestKillLosesNoAcknowledgedThoughtOfTwoWriters(t *testing.T) {
	w := newWorld(t, "DISABLE_THOUGHT_LOGGING=true")
	servers := []*Client{w.connect(), w.connect()}
	// Both make their first write, and so create the store, at the same moment.
	ids := []int{servers[0].Begin("sequentialthinking", thought(1, "first")), servers[1].Begin("sequentialthinking", thought(1, "other"))}
	session := servers[0].Finish(ids[0]).Want(t, "data.warnings", "").At("data.sessionId").String()
	servers[1].Finish(ids[1]).Want(t, "data.warnings", "")

	var calls [2][]int
	for i := range 400 {
		calls[i%2] = append(calls[i%2], servers[i%2].Begin("sequentialthinking", thought(i+2, fmt.Sprint("n", i), Args{"sessionId": session})))
	}
	var acknowledged []string
	for i := range 200 {
		servers[i%2].Finish(calls[i%2][i/2]).Want(t, "ok", true, "data.warnings", "")
		acknowledged = append(acknowledged, fmt.Sprintf(`"n%d"`, i))
	}
	servers[0].Kill()
	servers[1].Kill()

	saved := w.json(0, "sessions", "show", session).At("data.content.thoughts")
	WantText(t, saved.At("*.thought").String(), acknowledged...)
	w.json(0, "sessions", "verify").Want(t, "data.count", 2)
	w.connect().Data("sequentialthinking", thought(1, "after the restart", Args{"sessionId": strings.ToUpper(session)})).
		Want(t, "thoughtHistoryLength", len(saved.Items())+1, "sessionId", session)
}

func TestAThoughtGoesOnWhenItsSessionIsGone(t *testing.T) {
	w := newWorld(t)
	c := w.connect()
	id := c.Data("sequentialthinking", thought(1, "mine")).Want(t, "thoughtHistoryLength", 1).At("sessionId").String()
	c.Call("sequentialthinking", thought(2, "x", Args{"sessionId": "6f1c2a9e-0000-4000-8000-000000000000"})).Want(t, "code", "not_found")

	w.json(0, "sessions", "delete", id).Want(t, "data.deleted", 1)
	c.Data("sequentialthinking", thought(3, "goes on")).Want(t, "thoughtHistoryLength", 1, "warnings.#", 1)
	c.Call("sequentialthinking", thought(3, "x", Args{"sessionId": id})).Want(t, "code", "not_found")

	w.sql("UPDATE sessions SET owner = 'someone else'")
	other := w.connect()
	other.Data("listsessions", nil).Want(t, "sessions", "[]", "count", 0)
}

func TestVerifyFindsAnEdit(t *testing.T) {
	for edit, finding := range map[string]string{
		"UPDATE thoughts SET body = replace(body, 'two', 'TWO')": "thought 2 was changed",
		"UPDATE thoughts SET body = '{' WHERE position = 1":      "thought 1 was changed",
		"DELETE FROM thoughts WHERE position = 2":                "thought 2 was removed",
		"DELETE FROM thoughts WHERE position = 3":                "its end, after thought 2",
		"UPDATE sessions SET thought_count = 2":                  "its end, after thought 2",
	} {
		w := newWorld(t)
		c := w.connect()
		for i, text := range []string{"one", "two", "three"} {
			c.Data("sequentialthinking", thought(i+1, text))
		}
		w.json(0, "sessions", "verify").Want(t, "data.count", 1)
		w.sql(edit)
		WantText(t, w.text(1, "sessions", "verify"), finding)
		_, stderr := w.run(map[bool]int{true: 1}[strings.Contains(edit, "'{'")], "sessions", "export", "--all")
		WantText(t, stderr, finding)
	}
}

func TestListingPagesAndSearches(t *testing.T) {
	c := newWorld(t, "RECALL_LOG_PREFIX=case-", "DISABLE_THOUGHT_LOGGING=true").connect()
	for i := range 120 {
		c.Begin("sequentialthinking", thought(1, fmt.Sprint("session ", i)))
	}
	key := c.Data("sequentialthinking", thought(2, "A Fundação de CNPJ 11.222.333/0001-81, 100%", final)).At("recallInfo.key").String()
	keys := map[string]bool{}
	for _, listed := range allPages(c, "listsessions", Args{"includePortalLinks": true}, "sessions") {
		keys[listed.Want(t, "portalLink", "").At("key").String()] = true
	}
	if len(keys) != 120 || !keys[key] || !strings.HasPrefix(key, "case-") {
		t.Errorf("%d keys, and %s", len(keys), key)
	}
	c.Data("listsessions", Args{"query": "fundacao " + Bakery + " SESSION"}).Want(t, "sessions.*.key", `["`+key+`"]`, "sessions.0.thoughtCount", 2, "bucketAddress", "")
	c.Data("listsessions", Args{"query": "fundacao padaria"}).Want(t, "count", 0)
	c.Call("listsessions", Args{"cursor": "x"}).Want(t, "code", "invalid_input")
	c.Call("getsession", Args{"key": "../store.db"}).Want(t, "code", "not_found")
}

func TestGetsessionPagesEvenWithinAThought(t *testing.T) {
	c := newWorld(t, "DISABLE_THOUGHT_LOGGING=true").connect("--toolsets", "all")
	texts := slices.Concat(slices.Repeat([]string{strings.Repeat("a", 9000)}, 9), []string{strings.Repeat("é\"\x01", 16<<10), "end"})
	var id Value
	for i, text := range texts {
		id = c.Data("sequentialthinking", thought(i+1, text)).At("sessionId")
	}
	var read strings.Builder
	for _, piece := range allPages(c, "getsession", Args{"key": id}, "content.thoughts") {
		read.WriteString(piece.At("thought").String())
	}
	if read.String() != strings.Join(texts, "") {
		t.Errorf("read %d bytes back", read.Len())
	}

	read.Reset()
	long := Args{"strategy": "react", "observation": strings.Repeat("ó", 30_000)}
	id = c.Data("think-strategies", thought(1, "short", long)).At("sessionId")
	for _, piece := range allPages(c, "getsession", Args{"key": id}, "content.thoughts") {
		read.WriteString(piece.At("fieldsJson").String())
	}
	Parse(t, read.String()).Want(t, "observation", long["observation"])
}

func TestExportAndImport(t *testing.T) {
	w := newWorld(t)
	c := w.connect("--toolsets", "all")
	c.Data("think-strategies", thought(1, "<img src=x> ```\n# CPF 123.456.789-09", Args{"strategy": "scratchpad", "stateVariables": Args{"b": 1.50, "a": "<"}}))
	key := c.Data("better_thinking", thought(2, "fim", Args{"confidence_score": 0.5}, final)).At("recallInfo.key").String()
	file := filepath.Join(t.TempDir(), "backup.jsonl")
	w.json(0, "sessions", "export", "--all", "--out", file).Want(t, "data.count", 1)
	WantText(t, w.text(0, "sessions", "export", key, "--format", "markdown"), "````text\n<img src=x> ```\n# CPF 123.456.789-09\n````", "confidence_score: 0.5")

	elsewhere := newWorld(t)
	exported := string(Must(os.ReadFile(file))(t))
	WantText(t, elsewhere.text(2, "sessions", "import", WriteFile(t, "edited.jsonl", strings.Replace(exported, "fim", "FIM", 1))), "thought 2", "does not match its hash")
	WantText(t, elsewhere.text(2, "sessions", "import", file, WriteFile(t, "cut.jsonl", exported[:len(exported)-20])), "cut.jsonl: line 2")
	WantText(t, elsewhere.text(2, "sessions", "import", WriteFile(t, "short.jsonl", strings.SplitAfter(exported, "\n")[0])), "1 of its 2 thoughts")
	WantText(t, w.text(2, "sessions", "export", key, "--format", "jsonl", "--out", filepath.Join(w.home, "store.db")), "belongs to the data folder")
	elsewhere.json(0, "sessions", "list").Want(t, "data.count", 0)
	elsewhere.json(0, "sessions", "import", WriteFile(t, "notepad.jsonl", "\ufeff"+strings.ReplaceAll(exported, "\n", "\r\n\r\n"))).Want(t, "data.sessions.0.added", 2)
	elsewhere.json(0, "sessions", "import", file).Want(t, "data.sessions.0.added", 0)
	WantEqual(t, elsewhere.text(0, "sessions", "export", key, key), exported)
}

func TestImportFromOtherServersAndPrune(t *testing.T) {
	w := newWorld(t)
	const recallLine = `{"thought":"%s","thoughtNumber":%d,"totalThoughts":2,"nextThoughtNeeded":%v,"sessionId":"session-1741000000000-42",` +
		`"timestamp":1741000000000,"storedAt":"2025-03-03T11:06:40.000Z","query":"Why?"}` + "\n"
	recall := WriteFile(t, "sequential-1741000000000-session.jsonl", fmt.Sprintf(recallLine, "a", 1, true)+fmt.Sprintf(recallLine, "b", 2, false))
	strategies := WriteFile(t, "session.json", `{
		"id": "react-session-20250601-101500", "timestamp": "2025-06-01T10:15:00.000Z", "strategy": "react", "branches": {},
		"thoughtHistory": [
			{"thought": "start", "thoughtNumber": 1, "totalThoughts": 2, "nextThoughtNeeded": true, "currentState": "problem_reception"},
			{"thought": "act", "thoughtNumber": 2, "totalThoughts": 2, "nextThoughtNeeded": true, "strategy": "react", "currentStage": "action_planning", "action": "look"}
		]}`)
	imported := w.json(0, "sessions", "import", recall, filepath.Dir(strategies)).Want(t, "data.sessions.*.added", "[2,2]")
	w.json(0, "sessions", "import", strategies, recall).Want(t, "data.sessions.*.added", "[0,0]")

	c := w.connect("--toolsets", "all")
	c.Data("getsession", Args{"key": filepath.Base(recall)}).Want(t, "content.createdAt", "2025-03-03T11:06:40Z", "content.thoughts.1.query", "Why?")
	c.Data("think-strategies", thought(3, "on", Args{"strategy": "react", "sessionToken": imported.At("data.sessions.1.sessionId")})).Want(t, "currentState", "action_execution")

	w.json(2, "sessions", "prune", "--older-than", "6m")
	w.json(2, "sessions", "delete")
	w.json(0, "sessions", "prune", "--older-than", "30d").Want(t, "data.deleted", 1)
	w.json(0, "sessions", "list").Want(t, "data.sessions.*.title", `["start"]`)
}

func TestWithoutAUsableFolderItRunsFromMemoryAndSaysSo(t *testing.T) {
	damaged := WriteFile(t, "store.db", strings.Repeat("not a database ", 100))
	newer := newWorld(t)
	newer.json(0, "sessions", "list")
	newer.sql("PRAGMA user_version = 999")
	for _, home := range []string{filepath.Join(damaged, "below a file"), filepath.Dir(damaged), newer.home} {
		w := everythingWorks(t).with("DADOSBR_HOME=" + home)
		c := w.connect("--toolsets", "all")
		c.Data("cnpj_lookup", Args{"cnpj": Bakery})
		c.Data("cnpj_lookup", Args{"cnpj": Bakery})
		WantEqual(t, len(w.Requests("")), 1)
		WantText(t, c.Data("sequentialthinking", thought(1, "one")).String(), "Nothing was saved")
		c.Data("think-strategies", thought(2, "two", Args{"strategy": "linear"}, final)).
			Want(t, "thoughtHistoryLength", 2, "sessionSaved", false, "recallInfo", `{"backend":"memory","success":false}`)
		c.Data("listsessions", nil).Want(t, "count", 1, "warnings.#", 1)
		w.json(1, "sessions", "verify").Want(t, "code", "unavailable")
	}
	WantText(t, string(Must(os.ReadFile(damaged))(t)), "not a database")
}

func TestThoughtsWaitForAStoreThatFailsForAWhile(t *testing.T) {
	w := newWorld(t)
	c := w.connect()
	id := c.Data("sequentialthinking", thought(1, "one")).At("sessionId")
	w.sql("CREATE TRIGGER full BEFORE INSERT ON thoughts BEGIN SELECT RAISE(FAIL, 'disk is full'); END")
	WantText(t, c.Data("sequentialthinking", thought(2, "two")).Want(t, "thoughtHistoryLength", 2).String(), "Nothing was saved", "disk is full")
	w.sql("DROP TRIGGER full")
	c.Data("sequentialthinking", thought(3, "three")).Want(t, "warnings", "")
	c.Data("getsession", Args{"key": id}).Want(t, "content.thoughts.*.thought", `["one","two","three"]`)

	w.sql("CREATE TRIGGER full BEFORE INSERT ON thoughts BEGIN SELECT RAISE(FAIL, 'disk is full'); END")
	c.Data("sequentialthinking", thought(4, "the conclusion", final)).Want(t, "recallInfo.success", false)
	w.sql("DROP TRIGGER full")
	c.Data("sequentialthinking", thought(1, "another session"))
	c.Data("getsession", Args{"key": id}).Want(t, "content.thoughts.3.thought", "the conclusion")

	w.json(0, "sessions", "delete", id.String())
	if strings.Contains(w.stored(), "the conclusion") {
		t.Error("deleted text is still on disk")
	}
}
