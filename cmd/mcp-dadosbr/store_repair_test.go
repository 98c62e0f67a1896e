package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const pageSize = 4096

// storeToDamage has a case with a review, and a second session whose 30 thoughts fill ten pages.
func storeToDamage(t *testing.T) (content []byte, caseID Value) {
	t.Helper()
	w := debarredWorld(t).with("DISABLE_THOUGHT_LOGGING=true")
	c := w.connect()
	caseID, vetted := concludedCase(c)
	c.Data("flag_review", Args{"flag": vetted.At("flags.0.id"), "decision": "accepted", "note": "Liminar"})
	for i := 1; i <= 30; i++ {
		c.Data("sequentialthinking", thought(i, fmt.Sprintf("step %d. %s", i, strings.Repeat("x", 1000))))
	}
	c.Close()
	return Must(os.ReadFile(w.storeFile()))(t), caseID
}

func (w *world) garblePage(number int) {
	content := Must(os.ReadFile(w.storeFile()))(w.t)
	copy(content[(number-1)*pageSize:], bytes.Repeat([]byte{0xff}, pageSize))
	w.place(content, "store.db")
}

func (w *world) garbleTable(name string) {
	db := w.database()
	root := NumberFrom(w.t, db, "SELECT rootpage FROM sqlite_schema WHERE name = '"+name+"'")
	WantEqual(w.t, db.Close(), nil)
	w.garblePage(root)
}

// followDoctor does as doctor says about a damaged store, and returns what the repair gives.
func (w *world) followDoctor(damage string) Value {
	w.t.Helper()
	WantText(w.t, w.json(1, "doctor").Want(w.t, "data.healthy", false).String(), "the store is damaged", damage, "mcp-dadosbr store repair")
	before := Must(os.ReadFile(w.storeFile()))(w.t)
	repaired := w.json(0, "store", "repair").At("data")
	WantEqual(w.t, bytes.Equal(Must(os.ReadFile(repaired.At("damagedFile").String()))(w.t), before), true)
	w.json(0, "doctor")
	return repaired
}

func TestDoctorFindsDamageAndItsAdviceKeepsTheRest(t *testing.T) {
	t.Parallel()
	whole, caseID := storeToDamage(t)
	for name, test := range map[string]func(*testing.T, *world){
		"a page of thoughts": func(t *testing.T, w *world) {
			w.garblePage(bytes.Index(whole, []byte("step 15."))/pageSize + 1)
			WantText(t, w.followDoctor("thoughts").Want(t, "rows.thoughts", 29, "rows.reviews", 1).String(), "lack 3 of their thoughts")
			gapped := w.json(0, "sessions", "list").At("data.sessions.0.sessionId")
			WantText(t, w.text(0, "sessions", "export", gapped.String()), "step 1.", "step 30.")
			WantText(t, w.text(0, "sessions", "show", gapped.String()), "altered or damaged")
			WantText(t, w.connect().Data("getsession", Args{"key": gapped}).At("warnings").String(), "was removed")
			WantText(t, w.sessionReport(gapped).Text(), "A sessão foi alterada ou danificada")
			WantNoText(t, w.sessionReport(caseID).Text(), "A sessão foi alterada")
			for _, name := range []string{"all.bundle", "all.jsonl"} {
				backup := filepath.Join(t.TempDir(), name)
				w.json(1, "sessions", "export", "--all", "--out", backup).Want(t, "data.count", 1, "data.leftOut", 1)
				WantText(t, w.text(1, "sessions", "export", "--all", "--out", backup), "was left as it is")
				WantText(t, w.text(1, "sessions", "export", gapped.String(), "--out", backup), "was left as it is")
				newWorld(t).json(0, "sessions", "import", backup).Want(t, "data.sessions.0.sessionId", caseID)
			}
			WantText(t, w.text(1, "sessions", "verify"), "1 of 2 sessions", "was removed")
			WantText(t, w.sessionReport(caseID).Text(), "Sanção que restringe contratar", "Liminar")
		},
		"the sessions": func(t *testing.T, w *world) {
			w.garbleTable("sessions")
			WantText(t, w.text(1, "sessions", "list"), "run `mcp-dadosbr doctor`")
			w.followDoctor("sessions").Want(t, "rows.thoughts", 32)
			w.json(0, "sessions", "verify").Want(t, "data.sessions.*.thoughtCount", "[30,2]", "data.sessions.*.finished", "[false,true]")
		},
		"the evidence": func(t *testing.T, w *world) {
			w.garbleTable("evidence")
			w.followDoctor("evidence")
			wantEvidenceGone(t, w, caseID)
			WantText(t, w.text(0, "store", "erase", "--all"), "still hold answers", "store-damaged-")
		},
		"inside the evidence": func(t *testing.T, w *world) {
			w.sql("UPDATE evidence SET body = substr(body, 1, length(body) - 1) WHERE kind = 'dossier'")
			WantText(t, w.text(0, "sessions", "show", caseID.String()), "take nothing as checked", "mcp-dadosbr doctor")
			w.followDoctor("evidence")
			WantText(t, w.sessionReport(caseID).Text(), "Faltam evidências")
		},
		"evidence that has turned into text": func(t *testing.T, w *world) {
			w.sql("UPDATE evidence SET body = CAST(body AS TEXT) WHERE kind = 'dossier'")
			w.followDoctor("evidence")
			WantText(t, w.json(0, "sessions", "export", "--all", "--format", "bundle").At("data.warnings").String(), "evidence is not all here")
		},
		"every session": func(t *testing.T, w *world) {
			w.sql("DELETE FROM thoughts WHERE position = 1")
			backup := filepath.Join(t.TempDir(), "all.bundle")
			WantText(t, w.text(1, "sessions", "export", "--all", "--out", backup), "nothing was written")
			_, err := os.Stat(backup)
			WantEqual(t, os.IsNotExist(err), true)
		},
		"inside a list": func(t *testing.T, w *world) {
			w.sql("UPDATE edition_blocks SET data = substr(data, 1, length(data) - 1) WHERE rowid = 1")
			WantText(t, w.followDoctor("edition_blocks").At("warnings").String(), "lists update")
		},
		"another user's": func(t *testing.T, w *world) {
			w.sql("UPDATE sessions SET owner = 'ana' WHERE thought_count = 30")
			w.garbleTable("thoughts")
			WantText(t, w.followDoctor("thoughts").At("warnings").String(), "lack 32 of", "--user: ana, local.")
		},
		"a list": func(t *testing.T, w *world) {
			w.garbleTable("edition_blocks")
			repaired := w.followDoctor("edition_blocks").Want(t, "rows.thoughts", 32)
			WantNoText(t, repaired.At("rows").String(), "edition")
			WantText(t, repaired.At("warnings").String(), "lists update")
		},
		"a table dropped": func(t *testing.T, w *world) {
			w.sql("DROP TABLE cache")
			w.followDoctor("cache").Want(t, "rows.thoughts", 32, "warnings.#", 1)
		},
		"cut short": func(t *testing.T, w *world) {
			w.place(whole[:bytes.Index(whole, []byte("step 25."))/pageSize*pageSize], "store.db")
			w.followDoctor("cut short").Want(t, "rows.sessions", 2)
			w.json(0, "sessions", "verify", caseID.String())
		},
		"its first page": func(t *testing.T, w *world) {
			w.garblePage(1)
			w.followDoctor("as a database").Want(t, "rows", "")
		},
		"beside a server": func(t *testing.T, w *world) {
			w.garbleTable("reviews")
			c := w.connect()
			c.Data("listsessions", nil)
			WantText(t, w.text(1, "store", "repair"), "another process has the store open")
			c.Data("sequentialthinking", thought(1, "only in the log"))
			c.Kill()
			w.json(0, "store", "repair").Want(t, "data.rows.thoughts", 33)
		},
		"none": func(t *testing.T, w *world) {
			WantText(t, w.text(0, "store", "repair"), "not damaged")
			w.sql("PRAGMA user_version = 999")
			WantText(t, w.text(1, "store", "repair"), "a newer release")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, "DADOSBR_OFFLINE=true")
			w.place(whole, "store.db")
			test(t, w)
		})
	}
}

func TestAnEmptyStoreLeavesAnEarlierExportAlone(t *testing.T) {
	w, backup := newWorld(t), WriteFile(t, "all.bundle", "earlier")
	w.json(1, "sessions", "export", "--all", "--out", backup).Want(t, "code", "not_found")
	WantEqual(t, string(Must(os.ReadFile(backup))(t)), "earlier")
	w.json(0, "sessions", "export", "--all", "--out", filepath.Join(t.TempDir(), "new.bundle")).Want(t, "data.count", 0)
}

func TestASessionsFirstPageIsReadDespiteDamageToItsLast(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "DISABLE_THOUGHT_LOGGING=true")
	c := w.connect()
	var id Value
	for i := 1; i <= 100; i++ {
		id = c.Data("sequentialthinking", thought(i, fmt.Sprintf("step %d. %s", i, strings.Repeat("x", 1000)))).At("sessionId")
	}
	c.Close()
	w.garblePage(bytes.LastIndex(Must(os.ReadFile(w.storeFile()))(t), []byte("step 90."))/pageSize + 1)
	WantText(t, w.connect().Data("getsession", Args{"key": id}).String(), "step 1.", "could not be checked that this session is whole")
}

func TestARepairUpgradesTheStoreOfAnEarlierRelease(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"store-6.db.zst", "store-7.db.zst", "store-8.db.zst"} {
		w := newWorld(t, "DADOSBR_OFFLINE=true")
		w.place(frozen(t, name), "store.db")
		w.garbleTable("cache")
		w.json(0, "store", "repair").Want(t, "data.warnings.#", 1)
		wantFrozenStore(t, w, false)
	}
}

func TestDoctorFindsDamageInPostgres(t *testing.T) {
	t.Parallel()
	db := NewPostgres(t)
	w := debarredWorld(t).replica(db)
	caseID, _ := concludedCase(w.connect())
	w = w.with("DADOSBR_OFFLINE=true")
	w.json(0, "doctor")
	Must(db.Open().Exec("DROP TABLE suppliers"))(t)
	WantText(t, w.json(1, "doctor").String(), "the store is damaged", "suppliers", "sessions export --all --out sessions.bundle")
	w.json(2, "store", "repair")

	bundle, restored := WriteFile(t, "sessions.bundle", ""), newWorld(t)
	w.json(0, "sessions", "export", "--all", "--out", bundle)
	restored.json(0, "sessions", "import", bundle)
	WantText(t, restored.sessionReport(caseID).Text(), "Sanção que restringe contratar")
}
