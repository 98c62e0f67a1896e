package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const generalDebts = "Dados_abertos_Nao_Previdenciario.zip"

var bakeryDebt = Debt{CNPJ: bakeryBranch, Role: "PRINCIPAL", Number: "1", Situation: "Em cobrança", Amount: "150000.25"}

func TestALargeListIsADefaultOnlyOnceItIsStored(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t)
	w.PublishDebts(today(), bakeryDebt)
	w.json(0, "lists", "update")
	dossier := w.vet(Bakery).Want(t, "complete", true, "flags", "[]")
	WantText(t, dossier.At("notCovered").String(), "lists update tax_debt", "lists update embargoes", "lists update central_bank")
	WantEqual(t, checkOf(w.vet(Bakery, "--checks", "all"), "tax_debt").String(), "")
	WantEqual(t, len(w.Requests(PGFN))+len(w.Requests(IBAMA))+len(w.Requests(BCB)), 0)

	w.json(0, "lists", "update", "tax_debt")
	dossier = w.vet(Bakery).Want(t, "complete", true, "flags.*.rule", `["federal_debt"]`, "flags.0.severity", "medium")
	checkOf(dossier, "tax_debt").Want(t, "source", "pgfn", "totals", `{"coDebtor":"0.00","owed":"150000.25","regular":"0.00"}`)
	w.screen(listOf(t, Bakery)).Want(t, "rows.0.flags", `["federal_debt"]`)
	w.json(0, "lists", "update")
	WantEqual(t, len(w.Requests(IBAMA)), 0)
}

// halfway sends half of a file, and the rest once released.
func halfway(content string, release chan bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		Reply(200, content[:len(content)/2], "Content-Length", fmt.Sprint(len(content)))(w, r)
		_ = http.NewResponseController(w).Flush()
		select {
		case <-release:
			_, _ = w.Write([]byte(content[len(content)/2:]))
		case <-r.Context().Done():
		}
	}
}

func TestNamingALargeListStartsADownloadThatHoldsNoCall(t *testing.T) {
	t.Parallel()
	w, release := vettingWorld(t), make(chan bool)
	w.Route(IBAMA, halfway(Embargoes(Bakery+";PADARIA;"+string(today().AddDays(-400))+";N;;"), release))
	c := w.connect()
	dossier := c.Data("cnpj_intelligence", Args{"cnpj": Bakery, "checks": "default,embargoes"}).Want(t, "gaps.*.code", `["loading"]`, "checks.0.status", "none")
	WantText(t, checkOf(dossier, "embargoes").Want(t, "status", "not_checked").At("reason").String(), "chegaram", "%")
	c.Data("cnpj_screen", Args{"cnpjs": Bakery, "checks": "embargoes"}).Want(t, "rows.0.status", "screened", "rows.0.gaps.0.code", "loading")

	close(release)
	for range 3000 {
		if dossier = c.Data("cnpj_intelligence", Args{"cnpj": Bakery}); dossier.At("flags.#").String() != "0" {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	dossier.Want(t, "complete", true, "flags.*.rule", `["environmental_embargo"]`)
	WantEqual(t, len(w.Requests(IBAMA)), 1)
}

func TestALargeDownloadResumesInALaterRun(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t)
	folder := w.PublishDebts(today())
	content := Zip("SIDA.csv", Windows1252(Debts("SIDA", bakeryDebt)))
	w.Route(folder+generalDebts, halfway(content, nil))
	w.vet(Bakery, "--checks", "tax_debt").Want(t, "gaps.*.code", `["loading"]`)

	w.Route(folder+generalDebts, func(rw http.ResponseWriter, r *http.Request) {
		http.ServeContent(rw, r, "", time.Time{}, strings.NewReader(content))
	})
	w.json(0, "lists", "update", "tax_debt")
	WantEqual(t, w.Requests(folder + generalDebts)[1].Header.Get("Range"), fmt.Sprintf("bytes=%d-", len(content)/2))
	w.vet(Bakery).Want(t, "flags.*.rule", `["federal_debt"]`)
	WantEqual(t, Must(filepath.Glob(filepath.Join(w.home, "*.part")))(t), nil)
}

func TestADownloadOverTheLimitIsRefusedUnread(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t)
	w.Route(IBAMA, Reply(200, "x", "Content-Length", fmt.Sprint(int64(5)<<30)))
	WantText(t, w.text(1, "lists", "update", "embargoes"), "over the limit of 4.0 GiB")
}

func TestAMissingSupplementaryListLeavesARowScreenedInPart(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t)
	w.Route(UN, Reply(403, "<html>"))
	w.screen(listOf(t, Bakery)).Want(t, "complete", false, "rows.0.status", "screened", "rows.0.partial", true, "rows.0.gaps.*.check", `["un"]`)
}

func TestSkippedChecksAreNeverAskedUnlessNamed(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t, "DADOSBR_SKIP_CHECKS=un, TCU_accounts")
	f := follow(w.connect(), Bakery)
	w.json(0, "lists", "update")
	WantText(t, w.vet(Bakery).Want(t, "complete", true).At("notCovered").String(), "DADOSBR_SKIP_CHECKS: "+catalog.Find("un").Title)
	w.screen(listOf(t, Bakery)).Want(t, "complete", true)
	w.json(0, "person", "Ana Inventada", anasCPF)
	f.last.Want(t, "investigation.subjects.0.open", "[]")
	WantEqual(t, []int{len(f.calls), len(w.Requests(UN)), len(w.Requests(Accounts))}, []int{1, 0, 0})

	w.vet(Bakery, "--checks", "un").Want(t, "checks.*.status", `["none"]`)
	WantText(t, w.with("DADOSBR_SKIP_CHECKS=onu").text(2, "cnpj", Bakery), "DADOSBR_SKIP_CHECKS", "choose from")
}

func TestNothingLooksCleanOnlyBecauseTheMainListsAreTurnedOff(t *testing.T) {
	t.Parallel()
	w := vettingWorld(t, "DADOSBR_SKIP_CHECKS=ceis")
	WantText(t, w.screen(listOf(t, Bakery)).At("rows.0.warnings").String(), "DADOSBR_SKIP_CHECKS", "CEIS")
	everything := "DADOSBR_SKIP_CHECKS=" + strings.Join(source.IDs(catalog.Lists()), ",")
	WantText(t, w.with(everything).text(2, "person", "Ana Inventada", anasCPF), "nothing to search")
	WantText(t, w.with(everything+",tcu").text(2, "investigate", Bakery), "name a check")
}
