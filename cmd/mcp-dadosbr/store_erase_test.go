package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// debarredWorld has the bakery, which is debarred.
func debarredWorld(t *testing.T) *world {
	t.Helper()
	w := vettingWorld(t)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: Bakery, Name: "NOME NA LISTA", Category: unfit}))
	return w
}

// concludedCase vets the bakery in a session of two thoughts, of which the last cites the dossier.
func concludedCase(c *Client) (id, vetted Value) {
	id = c.Data("sequentialthinking", thought(1, "Avaliar "+Bakery)).At("sessionId")
	vetted = c.Data("cnpj_intelligence", Args{"cnpj": Bakery})
	c.Data("sequentialthinking", thought(2, "Fim.", final, Args{"sessionId": id, "evidence": vetted.At("evidence")}))
	return id, vetted
}

func wantEvidenceGone(t *testing.T, w *world, session Value) {
	t.Helper()
	report := w.sessionReport(session)
	WantText(t, report.Find(".banner").Text(), "não pode ser conferido aqui")
	WantText(t, report.Text(), "Nada foi verificado", "Evidência que não está nesta máquina")
	WantNoText(t, report.Text(), "Nada consta", bakery.RazaoSocial)
}

func onBothDatabases(t *testing.T, test func(*testing.T, *world)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(t, debarredWorld(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, debarredWorld(t).replica(NewPostgres(t))) })
}

func TestEraseBesideARunningServer(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, w *world) {
		c := w.connect()
		id, vetted := concludedCase(c)
		c.Data("flag_review", Args{"flag": vetted.At("flags.0.id"), "decision": "accepted", "note": "Liminar"})
		saved := c.Data("case_report", Args{"sessionId": id}).At("path").String()
		own := filepath.Join(filepath.Dir(saved), "notes.html")
		WantEqual(t, os.WriteFile(own, nil, 0o600), nil)
		bundle := filepath.Join(t.TempDir(), "case.bundle")
		w.json(0, "sessions", "export", id.String(), "--out", bundle)

		w.json(0, "store", "erase", "--older-than", "1h").Want(t,
			"data.deleted", `{"cachedAnswers":0,"evidence":0,"reports":0,"shownFlags":0}`,
			"data.sessionsAffected", 0, "data.left.reports", 1)
		w.json(0, "store", "erase", "--all").Want(t, "data.deleted.reports", 1, "data.deleted.shownFlags", 1, "data.sessionsAffected", 1,
			"data.left", `{"cachedAnswers":0,"evidence":0,"otherUsersEvidence":0,"reports":0,"reviews":1,"screenings":0,"sessions":1}`)
		WantEqual(t, Must(filepath.Glob(filepath.Join(filepath.Dir(saved), "*")))(t), []string{own})

		// The server has all of it in memory, and shows none.
		shown := c.Data("getsession", Args{"key": id}).Want(t, "investigation.subjects.0.checked", "[]",
			"investigation.unverified", JSON([]string{Bakery}), "investigation.unknownEvidence.0", vetted.At("evidence"))
		WantText(t, shown.At("warnings").String(), "erased or damaged", "do not present these as clear")
		c.Request("resources/read", Args{"uri": "report://" + vetted.At("evidence").String()}).Want(t, "error.code", -32002)
		wantEvidenceGone(t, w, id)
		asked := len(w.Requests(""))
		again := c.Data("cnpj_lookup", Args{"cnpj": Bakery}).At("evidence").String()
		WantEqual(t, len(w.Requests("")), asked+1)
		WantText(t, c.Request("resources/read", Args{"uri": "evidence://" + again}).String(), bakery.RazaoSocial)

		w.json(0, "sessions", "import", bundle)
		WantNoText(t, w.sessionReport(id).Text(), "não pode ser conferido aqui", "Nada foi verificado")
	})
}

func TestEraseTakesOneUsersEvidenceOrEverybodys(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, w *world) {
		for _, user := range []string{"ana", "bia", "local"} {
			w.json(0, "cnpj", Bakery, "--user", user)
		}
		w.json(0, "store", "erase", "--all", "--user", "ana").
			Want(t, "data.deleted.evidence", 1, "data.deleted.cachedAnswers", 1, "data.left.otherUsersEvidence", 2)
		w.json(0, "store", "erase", "--older-than", "0s", "--all-users").
			Want(t, "data.deleted.evidence", 2, "data.left.otherUsersEvidence", 0)
	})
}

func TestEraseRefusesWhatIsNotSaidInFull(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t)
	w.json(0, "cnpj", Bakery)
	for _, args := range []string{
		"", "--all --older-than 1d", "--older-than 6m", "--older-than=", "--all " + Bakery, "--all --all-users --user ana",
	} {
		w.json(2, append([]string{"store", "erase"}, strings.Fields(args)...)...).Want(t, "code", "invalid_input")
	}
	w.with("DADOSBR_HOME="+WriteFile(t, "file", "")).json(1, "store", "erase", "--all").Want(t, "code", "unavailable")
	WantText(t, w.stored(), bakery.RazaoSocial)
}

func TestErasedBytesLeaveTheFiles(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t).load(Company(numbered(1), "SO NO CADASTRO LTDA")).with("DADOSBR_CNPJ_PROVIDERS=registry,opencnpj")
	c := w.connect()
	c.Data("cnpj_intelligence", Args{"cnpj": Bakery})
	fromRegistry := c.Data("cnpj_lookup", Args{"cnpj": numbered(1)}).At("evidence")

	// Answers are compressed, so the files are searched for the stored bytes themselves.
	traces := []string{Bakery, fromRegistry.String()}
	db := w.database()
	rows := Must(db.Query("SELECT substr(body, 20, 40) FROM evidence UNION SELECT substr(value, 20, 40) FROM cache"))(t)
	defer rows.Close()
	for rows.Next() {
		var trace string
		WantEqual(t, rows.Scan(&trace), nil)
		traces = append(traces, trace)
	}
	WantEqual(t, errors.Join(rows.Err(), db.Close()), nil)
	found := func() (count int) {
		files := contentOf(t, w.storeFile()) + contentOf(t, w.storeFile()+"-wal")
		for _, trace := range traces {
			if strings.Contains(files, trace) {
				count++
			}
		}
		return count
	}
	WantEqual(t, found() > 5, true)

	WantText(t, w.text(0, "store", "erase", "--all"), "Deleted", "Left", "the registry")
	WantEqual(t, found(), 0)

	// The same record gets the same id, and is saved again under it.
	c.Data("cnpj_lookup", Args{"cnpj": numbered(1)}).Want(t, "evidence", fromRegistry)
	WantText(t, c.Request("resources/read", Args{"uri": "evidence://" + fromRegistry.String()}).String(), "SO NO CADASTRO LTDA")
}

func TestEraseMarksASessionOfTheReleasedVersion(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "DADOSBR_OFFLINE=true")
	w.place(frozen(t, "store-6.db.zst"), "store.db")
	w.sql("DELETE FROM citations")
	w.json(0, "store", "erase", "--all").Want(t, "data.sessionsAffected", 1, "data.left.screenings", 1)
	wantEvidenceGone(t, w, w.json(0, "sessions", "list").At("data.sessions.0.key"))
}
