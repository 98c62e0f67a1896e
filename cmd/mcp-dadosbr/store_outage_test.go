package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func (w *world) storeFile() string { return filepath.Join(w.home, "store.db") }

// database opens the store as another program would, until the test ends.
func (w *world) database() *sql.DB {
	db := Must(sql.Open("sqlite", w.storeFile()+"?_pragma=busy_timeout(5000)"))(w.t)
	w.t.Cleanup(func() { _ = db.Close() })
	return db
}

func (w *world) wantSessions(titles string) {
	w.t.Helper()
	w.json(0, "sessions", "list").Want(w.t, "data.sessions.*.title", titles)
	w.json(0, "sessions", "verify")
}

func needsRemovableOpenFiles(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let an open file be removed")
	}
}

func TestAStoreThatGoesUnderARunningServerIsOpenedAnew(t *testing.T) {
	needsRemovableOpenFiles(t)
	for name, test := range map[string]struct {
		// blow may move the store to the data folder of elsewhere.
		blow            func(w, elsewhere *world) error
		here, overThere string
	}{
		"folder removed": {func(w, _ *world) error { return os.RemoveAll(w.home) }, `["after"]`, `[]`},
		"folder moved":   {func(w, elsewhere *world) error { return os.Rename(w.home, elsewhere.home) }, `["after"]`, `["before"]`},
		"file deleted":   {func(w, _ *world) error { return os.Remove(w.storeFile()) }, `["after"]`, `[]`},
		"log deleted":    {func(w, _ *world) error { return os.Remove(w.storeFile() + "-wal") }, `["before"]`, `[]`},
		"file moved": {func(w, elsewhere *world) error {
			elsewhere.place(nil, "store.db")
			return os.Rename(w.storeFile(), elsewhere.storeFile())
		}, `["after"]`, `["before"]`},
		"file deleted, and made again by a command": {func(w, _ *world) error {
			defer w.wantSessions(`[]`)
			return os.Remove(w.storeFile())
		}, `["after"]`, `[]`},
		"file replaced": {func(w, elsewhere *world) error {
			c := elsewhere.connect()
			c.Data("sequentialthinking", thought(1, "restored", final))
			c.Close()
			return os.Rename(elsewhere.storeFile(), w.storeFile())
		}, `["after","restored"]`, `[]`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, elsewhere := vettingWorld(t), newWorld(t)
			c, second := w.connect(), w.connect()
			c.Data("sequentialthinking", thought(1, "before"))
			c.Data("cnpj_lookup", Args{"cnpj": Bakery})
			second.Data("listsessions", nil)
			WantEqual(t, test.blow(w, elsewhere), nil)

			evidence := c.Data("cnpj_lookup", Args{"cnpj": Bakery}).At("evidence").String()
			after := c.Data("sequentialthinking", thought(2, "after"))
			WantEqual(t, strings.Contains(after.String(), "The earlier session is gone"), test.here != `["before"]`)
			second.Data("getsession", Args{"key": after.At("sessionId")})
			c.Kill()
			second.Close()

			w.wantSessions(test.here)
			WantText(t, w.connect().Request("resources/read", Args{"uri": "evidence://" + evidence}).String(), bakery.RazaoSocial)
			w.with("DADOSBR_OFFLINE=true").json(0, "doctor")
			elsewhere.wantSessions(test.overThere)
		})
	}
}

func TestReviewsAndScreeningsOutliveTheRemovalOfTheFolder(t *testing.T) {
	needsRemovableOpenFiles(t)
	t.Parallel()
	w := debarredWorld(t)
	c := w.connect()
	screen := func() Value { return c.Data("cnpj_screen", Args{"cnpjs": []string{Bakery}, "list": "suppliers"}) }
	review := Args{"flag": screen().At("rows.0.findings.0.id"), "decision": "accepted", "note": "Liminar"}
	WantEqual(t, os.RemoveAll(w.home), nil)

	c.Call("flag_review", review).Want(t, "ok", false)
	screen().Want(t, "rows.0.flags", `["debarred"]`)
	c.Data("flag_review", review)
	c.Kill()
	w.json(0, "screenings", "list").Want(t, "data.lists.*.runs", "[1]")
	w.json(0, "review", "list").Want(t, "data.reviews.*.note", `["Liminar"]`)
}

func TestAServiceWhoseFolderCannotBeMadeAgainSaysSoUntilItCan(t *testing.T) {
	needsRemovableOpenFiles(t)
	t.Parallel()
	w := newWorld(t)
	s := w.serveHTTP()
	s.Data("sequentialthinking", thought(1, "before"))
	WantEqual(t, os.RemoveAll(w.home), nil)
	WantEqual(t, os.WriteFile(w.home, nil, 0o600), nil)

	WantEqual(t, s.Do("GET", "/healthz", "").Status, 503)
	WantText(t, s.Data("sequentialthinking", thought(1, "waited")).String(), "Nothing was saved")
	WantEqual(t, os.Remove(w.home), nil)
	Until(t, "the service recovered", func() bool { return s.Do("GET", "/healthz", "").Status == 200 })
	s.kill()
	w.wantSessions(`["waited"]`)
}

// wantRecovery takes a server whose store has been unusable from the start, until mend is called.
func wantRecovery(t *testing.T, w *world, c *Client, cause string, mend func()) {
	t.Helper()
	evidence := c.Data("cnpj_lookup", Args{"cnpj": Bakery}).At("evidence")
	first := c.Data("sequentialthinking", thought(1, "waited", Args{"evidence": evidence}))
	WantText(t, first.String(), "Nothing was saved", cause)
	mend()
	Until(t, "saving began", func() bool { return c.Data("listsessions", nil).At("warnings").String() == "" })
	c.Data("sequentialthinking", thought(2, "saved")).Want(t, "warnings", "", "sessionId", first.At("sessionId"))
	c.Kill()

	w.wantSessions(`["waited"]`)
	w.json(0, "sessions", "show", first.At("sessionId").String()).Want(t, "data.content.thoughts.*.thought", `["waited","saved"]`)
	WantText(t, w.connect().Request("resources/read", Args{"uri": "evidence://" + evidence.String()}).String(), bakery.RazaoSocial)
}

func TestSavingStartsOnceALockedStoreIsFree(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t)
	w.place(nil, "store.db")
	holder := Must(w.database().Conn(t.Context()))(t)
	defer holder.Close()
	Must(holder.ExecContext(t.Context(), "BEGIN EXCLUSIVE"))(t)
	wantRecovery(t, w, w.connect(), "locked", func() { Must(holder.ExecContext(t.Context(), "ROLLBACK"))(t) })
}

func TestThoughtsThatWaitAreSavedOnExit(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.place([]byte(strings.Repeat("not a database ", 100)), "store.db")
	lost, saved := w.connect(), w.connect()
	for _, c := range []*Client{lost, saved} {
		WantText(t, c.Data("sequentialthinking", thought(1, "in memory")).String(), "Nothing was saved")
	}
	lost.Close()
	WantText(t, lost.Stderr(), "sessions were lost")
	WantEqual(t, os.Remove(w.storeFile()), nil)
	saved.Close()
	w.wantSessions(`["in memory"]`)

	// A session that the store still refuses stays in line when another is saved.
	c := w.connect()
	w.sql("CREATE TRIGGER full BEFORE INSERT ON thoughts WHEN new.body LIKE '%refused%' BEGIN SELECT RAISE(FAIL, 'disk is full'); END")
	WantText(t, c.Data("sequentialthinking", thought(1, "refused")).String(), "Nothing was saved")
	c.Data("sequentialthinking", thought(1, "taken")).Want(t, "warnings", "")
	w.sql("DROP TRIGGER full")
	c.Close()
	WantText(t, w.text(0, "sessions", "list"), "3 sessions", "refused")
}
