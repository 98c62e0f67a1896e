package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestAListThatIsTooOldIsAGapWhereverAResultShows(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t)
	// A refusal holds back every request to the CGU, so its other lists are stored before there is one.
	w.json(0, "lists", "update", "cnep", "cepim", "leniency", "pep")
	w.Route(CGU+"ceis/", Reply(405, ""))
	w.json(0, "lists", "import", WriteFile(t, string(today().AddDays(-400))+"_CEIS.csv", Sanctions("ceis")))

	dossier := w.vet(Bakery).Want(t, "complete", false, "gaps.0.code", "old_data", "gaps.0.check", "ceis", "gaps.0.party.cnpj", Bakery)
	checkOf(dossier, "ceis").Want(t, "status", "not_checked")
	gap := dossier.At("gaps.0.text").String()
	WantText(t, gap, today().AddDays(-400).Formatted(), "bloqueou", "lists import")

	output := filepath.Join(t.TempDir(), "out.csv")
	w.screen(listOf(t, Bakery), "--out", output).Want(t, "complete", false, "rows.0.status", "screened", "rows.0.partial", true, "rows.0.gaps.*.text", JSON([]string{gap}))
	saved := string(Must(os.ReadFile(output))(t))
	WantText(t, saved, "EM PARTE", gap)
	WantNoText(t, saved, "Sem alerta")

	c := w.connect()
	follow(c, Bakery)
	WantText(t, c.Data("sequentialthinking", thought(9, "Pode contratar.", final)).At("warnings").String(), "still open", "(ceis)")
}

func TestAShrinkingListEndsNoSanctionUntilItsSizeIsTrusted(t *testing.T) {
	t.Parallel()
	for name, trust := range map[string]func(*world){
		"by force": func(w *world) { w.json(0, "lists", "update", "ceis", "--force") },
		"by a later day": func(w *world) {
			w.setFetched(time.Now().Add(-25 * time.Hour))
			w.sql("UPDATE editions SET description = json_set(description, '$.dataDate', '" + string(today().AddDays(-1)) + "')")
			w.json(0, "lists", "update")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, suppliers := vettingWorld(t), listOf(t, Bakery)
			rows := append(debarments(998), bakerySanction)
			w.Publish("ceis", Sanctions("ceis", rows...))
			id := w.screen(suppliers).Want(t, "complete", true).At("rows.0.findings.0.id")

			for _, kept := range []int{600, 330, 200} {
				w.Publish("ceis", Sanctions("ceis", rows[:kept]...))
				w.json(0, "lists", "update", "ceis").Want(t, "data.lists.0.doubtful", true)
				w.vet(Bakery).Want(t, "complete", false, "gaps.*.code", `["doubtful_edition"]`, "flags.0.id", id, "flags.0.certainty", "probable")
				w.screen(suppliers).Want(t, "rows.0.partial", true, "rows.0.flags", `["debarred"]`, "rows.0.changes", "[]")
			}

			trust(w)
			w.screen(suppliers).Want(t, "complete", true, "rows.0.flags", "[]", "rows.0.changes.*.field", `["ceis"]`, "rows.0.changes.0.to", "")
		})
	}
}

func TestARowHasTheWarningsOfItsDossier(t *testing.T) {
	t.Parallel()
	trader, soon := Company(numbered(1), "60.000.001 ANA INVENTADA"), supplier(numbered(2), "EM BREVE LTDA")
	trader.NaturezaJuridica, trader.QSA = brazil.Coded{Codigo: "2135"}, nil
	w := vettingWorld(t)
	w.Register(trader, soon)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: string(soon.CNPJ), Category: unfit, Start: today().AddDays(5).Formatted()}))

	output := filepath.Join(t.TempDir(), "out.csv")
	report := w.screen(listOf(t, trader.CNPJ, soon.CNPJ), "--out", output).Want(t, "complete", true, "rows.*.warnings.#", "[1,1]")
	saved := string(Must(os.ReadFile(output))(t))
	for _, row := range report.At("rows").Items() {
		row.Want(t, "flags", "[]", "warnings", w.vet(row.At("cnpj").String()).At("warnings"))
		WantText(t, saved, "Sem alerta, com aviso", row.At("warnings.0").String())
	}
}

// oldRegistryWorld has the bakery as active in a registry of that age, and at the provider as closed last month.
func oldRegistryWorld(t *testing.T, days int) *world {
	w, closed := vettingWorld(t).with("DADOSBR_CNPJ_PROVIDERS=registry,opencnpj"), bakery
	w.json(0, "registry", "import", release(t, today().AddDays(-days), nil, bakery))
	w.json(0, "lists", "update")
	closed.SituacaoCadastral, closed.DataSituacaoCadastral = brazil.Baixada, today().AddDays(-30)
	w.Route("api.opencnpj.org/"+Bakery, OK(OpenCNPJ(closed, string(today().AddDays(-20)))))
	return w
}

func TestAnOldRegistryGivesWayToANewerRecord(t *testing.T) {
	t.Parallel()
	w := oldRegistryWorld(t, 26*30)
	offline := w.with("DADOSBR_OFFLINE=true")
	offline.vet(Bakery, "--checks", "ceis").Want(t, "company.situacao_cadastral", brazil.Ativa, "gaps.0.check", "company", "gaps.0.code", "old_data")
	w.screen(listOf(t, Bakery)).Want(t, "rows.0.situacao_cadastral", brazil.Ativa, "rows.0.partial", true, "rows.0.gaps.0.code", "old_data")
	WantEqual(t, len(w.Requests("api.opencnpj.org/")), 0)

	w.json(0, "cnpj", Bakery).Want(t, "data.situacao_cadastral", brazil.Baixada, "data.source", "opencnpj")
	// From here on, the cache has the newer copy.
	offline.vet(Bakery, "--checks", "ceis").Want(t, "flags.*.rule", `["not_active"]`)
	w.screen(listOf(t, Bakery)).Want(t, "rows.0.flags", `["not_active"]`)
	WantEqual(t, len(w.Requests("api.opencnpj.org/")), 1)
}

func TestARegistryOfUpTo120DaysAnswersFirstUnlessTheCacheIsNewer(t *testing.T) {
	t.Parallel()
	w := oldRegistryWorld(t, 120)
	dossier := w.vet(Bakery).Want(t, "company.source", "registry", "complete", true)
	WantText(t, dossier.At("warnings").String(), "podem ter mudado")
	w.with("DADOSBR_CNPJ_PROVIDERS=opencnpj").json(0, "cnpj", Bakery)
	w.vet(Bakery).Want(t, "company.source", "opencnpj", "flags.*.rule", `["not_active"]`)

	oldRegistryWorld(t, 121).vet(Bakery).Want(t, "company.source", "opencnpj")
}
