package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// The files in testdata/formats are as a release wrote them, and are never made again. A new
// version of a format adds a file beside the old ones.
func frozen(t *testing.T, name string) []byte {
	t.Helper()
	content := Must(os.ReadFile(filepath.Join("testdata", "formats", name)))(t)
	if filepath.Ext(name) == ".zst" {
		return Must(packed.Unpack(content))(t)
	}
	return content
}

func (w *world) place(content []byte, path ...string) {
	target := filepath.Join(append([]string{w.home}, path...)...)
	WantEqual(w.t, os.MkdirAll(filepath.Dir(target), 0o700), nil)
	WantEqual(w.t, os.WriteFile(target, content, 0o600), nil)
}

func wantFrozenSession(t *testing.T, w *world) (evidence string) {
	t.Helper()
	key := w.json(0, "sessions", "list").Want(t, "data.count", 1).At("data.sessions.0.key").String()
	w.json(0, "sessions", "verify")
	return w.json(0, "sessions", "show", key).At("data.content").Want(t, "thoughtCount", 3, "thoughts.0.thought", "Avaliar a Padaria Exemplo, CNPJ 11.222.333/0001-81.",
		"thoughts.1.revisesThought", 1, "thoughts.2.branchId", "outra", "thoughts.2.nextThoughtNeeded", false).At("thoughts.1.evidence.0").String()
}

func wantFrozenStore(t *testing.T, w *world, hasReview bool) {
	t.Helper()
	evidence := wantFrozenSession(t, w)
	WantText(t, w.connect().Request("resources/read", Args{"uri": "evidence://" + evidence}).String(), bakery.RazaoSocial, "debarred")
	w.json(0, "screenings", "list").Want(t, "data.lists.*.list", `["fornecedores"]`, "data.lists.0.runs", 1)

	report := filepath.Join(t.TempDir(), "case.html")
	w.json(0, "sessions", "export", w.json(0, "sessions", "list").At("data.sessions.0.key").String(), "--out", report)
	WantText(t, contentOf(t, report), "Sanção que restringe contratar", "Prefeitura de Vila Exemplo", "Nada consta")

	closed := bakery
	closed.SituacaoCadastral = brazil.Baixada
	screened := w.with("DADOSBR_CNPJ_PROVIDERS=registry").load(closed).screen(listOf(t, Bakery)).Want(t,
		"rows.0.flags", `["not_active","debarred"]`, "rows.0.changes", `[{"field":"situacao_cadastral","from":"ATIVA","to":"BAIXADA"}]`)
	if !hasReview {
		WantText(t, screened.Want(t, "alerts.new", 2).At("warnings").String(), "não guardou os seus alertas")
		return
	}
	screened.Want(t, "alerts", `{"known":0,"new":1,"reviewed":1}`, "rows.0.findings.1.review.note", "Liminar em vigor", "rows.0.findings.1.firstSeen", "2026-12-31")
	w.json(0, "review", "list").Want(t, "data.reviews.0.by", "Bia", "data.reviews.0.history.*.decision", `["false_match"]`)
}

func TestFrozenStores(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"store-6.db.zst", "store-7.db.zst", "store-8.db.zst", "store-9.db.zst"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "DADOSBR_OFFLINE=true")
			w.place(frozen(t, name), "store.db")
			wantFrozenStore(t, w, name >= "store-9")
		})
	}
	for _, name := range []string{"postgres-1.sql.zst", "postgres-2.sql.zst", "postgres-3.sql.zst", "postgres-4.sql.zst"} {
		t.Run(name, func(t *testing.T) {
			db := NewPostgres(t)
			Must(db.Open().Exec(string(frozen(t, name))))(t)
			wantFrozenStore(t, newWorld(t, "DADOSBR_OFFLINE=true").replica(db), name >= "postgres-4")
		})
	}
}

func TestEveryVersionOfTheStoreSinceTheReleaseHasASample(t *testing.T) {
	migrations := filepath.Join(Root(), "internal", "storage", "store", "migrations")
	for version := 6; version <= len(Must(filepath.Glob(filepath.Join(migrations, "*.sql")))(t)); version++ {
		w := newWorld(t)
		w.place(frozen(t, fmt.Sprintf("store-%d.db.zst", version)), "store.db")
		WantEqual(t, NumberFrom(t, w.database(), "PRAGMA user_version"), version)
	}
	for i := range Must(filepath.Glob(filepath.Join(migrations, "postgres", "*.sql")))(t) {
		WantText(t, string(frozen(t, fmt.Sprintf("postgres-%d.sql.zst", i+1))), "dadosbr_schema")
	}
}

func TestFrozenExport(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.json(0, "sessions", "import", filepath.Join(Root(), "cmd", "mcp-dadosbr", "testdata", "formats", "session-1.jsonl"))
	wantFrozenSession(t, w)
}

func TestFrozenBundle(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	id := w.json(0, "sessions", "import", WriteFile(t, "case.bundle", string(frozen(t, "case-1.bundle.zst")))).At("data.sessions.0.sessionId")
	WantText(t, w.sessionReport(id).Find(".summary").Text(), "01/12/2026", "R$ 900.000,00", "MUNICIPIO DE VILA EXEMPLO",
		"Sanção que restringe contratar", "Grupo 1. EMPRESA 4 LTDA; EMPRESA 5 LTDA", "A primeira está impedida.")
}

// The sheet finds its flag only while the headings and the flag's id stay as they were.
func TestFrozenSheetOfReviews(t *testing.T) {
	t.Parallel()
	w := debarredWorld(t)
	w.screen(listOf(t, Bakery))
	w.json(0, "review", "import", WriteFile(t, "saida.csv", string(frozen(t, "reviews-1.csv.zst")))).
		Want(t, "data.reviews.*.decision", `["accepted"]`, "data.reviews.0.note", "Decisão do comitê", "data.reviews.0.until", "2099-12-31")
}

func TestFrozenRegistry(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "DADOSBR_OFFLINE=true")
	w.place(frozen(t, "registry-1.db.zst"), "registry", "registry-000001.db")
	w.json(0, "cnpj", Bakery).At("data").Want(t, "source", "registry", "razao_social", bakery.RazaoSocial, "qsa.0.documento", "***123456**", "endereco.logradouro", "RUA DAS AMOSTRAS")
	for _, search := range [][]string{{"padaria", "--uf", "SP"}, {"--partner", "ana inventada"}} {
		w.json(0, append([]string{"find"}, search...)...).Want(t, "data.results.*.cnpj", JSON([]string{Bakery}))
	}
	WantText(t, w.json(0, "find", "pdaaria exemplo").Want(t, "data.results.0.match", "close").At("data.warnings").String(), "older index")
	w.json(0, "links", Bakery).Want(t, "data.nodes.#", 2)
	wantSharingByAddress(t, w, 2)

	// The next import keeps its partners as history.
	taken := bakery
	taken.QSA = []brazil.Partner{leaver}
	w.json(0, "registry", "import", release(t, today().AddDays(1), nil, taken, unrelated(1))).Want(t, "data.history.#", 2)
	w.json(0, "person", "Ana Inventada", "123456", "--date", string(today().AddDays(1))).Want(t, "data.companies.0.relation", "former")
}

// wantSharingByAddress counts the companies that the registry's index has in the bakery's building.
func wantSharingByAddress(t *testing.T, w *world, want int) {
	t.Helper()
	local := registry.New(w.home)
	defer local.Close()
	building := match.ContactsOf(nil, "", bakery.Endereco)[0]
	WantEqual(t, len(Must(local.Sharing(t.Context(), building, bakery.Endereco, 10))(t).Companies), want)
}

func TestFrozenRegistryWithHistory(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "DADOSBR_OFFLINE=true")
	w.place(frozen(t, "registry-2.db.zst"), "registry", "registry-000002.db")
	w.place(frozen(t, "history-1.db.zst"), "registry", "history-2026-11-10-000001.db")
	wantSharingByAddress(t, w, 1)
	w.linksOn("2026-10-10").Want(t, "groups.#", 1, "links.0.until", "2026-10-10", "links.0.leftBy", "2026-11-10")
	w.json(0, "person", leaver.Nome, leaver.Documento).Want(t, "data.companies.*.relation", `["partner","former"]`, "data.companies.1.role", "Sócio")
}
