package main

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

var pictures = flag.String("pictures", "", "keep the screenshots and prints of graphs in this `folder`")

// browse runs one of the scripts in testdata/browser, and returns what it prints.
func (w *world) browse(t *testing.T, script string, settings Args) string {
	t.Helper()
	if raceDetector {
		t.Skip("The detector has nothing to see in a browser.")
	}
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		Missing(t, "chromium")
	}
	settings["chromium"] = chromium
	folder := t.TempDir()
	WantEqual(t, os.CopyFS(folder, os.DirFS(filepath.Join("testdata", "browser"))), nil)
	WantEqual(t, os.Symlink(BrowserPackages(t), filepath.Join(folder, "node_modules")), nil)
	return outputIn(t, folder, append(slices.Clip(w.env), "HOME="+folder), "node", script, JSON(settings))
}

func TestTheAppWorksThroughTheOfficialBridge(t *testing.T) {
	t.Parallel()
	hostile, second := unrelated(1), unrelated(2)
	hostile.RazaoSocial = `<img src=x onerror=alert(1)> LTDA`
	second.QSA = append(second.QSA, hostile.QSA[0], person("DONA DE MUITAS", 777777))
	companies := []brazil.Company{hostile, second}
	for n := 3; n <= 60; n++ {
		other := unrelated(n)
		other.QSA = append(other.QSA, person("DONA DE MUITAS", 777777))
		companies = append(companies, other)
	}
	w := vettingWorld(t).with("DADOSBR_CNPJ_PROVIDERS=registry").load(companies...)
	bidders := []brazil.CNPJ{hostile.CNPJ, second.CNPJ}
	withApps := Parse(t, w.browse(t, "app.mjs", Args{"binary": binary, "bidders": bidders})).At("data")

	// Only the id of the evidence differs, since it holds the time of the call.
	plain := w.connect().Data("cnpj_links", Args{"cnpjs": bidders})
	WantEqual(t, strings.Replace(withApps.String(), withApps.At("evidence").String(), plain.At("evidence").String(), 1), plain.String())
}

// tangle invents that many companies, all within three steps of the first, as they are in two releases. The second is debarred.
func tangle(size int) (before, now []brazil.Company) {
	random := rand.New(rand.NewPCG(uint64(size), 1))
	pick := func(words string) string {
		all := strings.Fields(words)
		return all[random.IntN(len(all))]
	}
	somebody := func() brazil.Partner {
		name := pick("ANA BRUNO CARLA DIOGO ELISA FABIO GLORIA HEITOR") + " " + pick("INVENTADO SUPOSTO FICTICIO SIMULADO") + " " + pick("LIMA ROCHA ALBUQUERQUE REIS")
		return person(name, 1+random.IntN(999_999))
	}
	for n := range size {
		c := unrelated(n + 1)
		c.RazaoSocial = pick("CONSTRUTORA TRANSPORTES ALIMENTOS ENGENHARIA COMERCIAL") + " " + pick("EXEMPLAR HIPOTETICA IMAGINARIA FICTICIA MODELO AMOSTRA") + " LTDA"
		c.QSA, c.CNAEPrincipal.Codigo = []brazil.Partner{somebody()}, fmt.Sprint(1000000+1000*n)
		now = append(now, c)
		if n == 0 {
			continue
		}
		// Each company hangs on one that is a step nearer to the first.
		switch near := &now[(n-1)/4]; n % 4 {
		case 1:
			now[n].QSA = append(now[n].QSA, near.QSA[0])
		case 2:
			near.QSA = append(near.QSA, Owned("", "", c).QSA[0])
		case 3:
			now[n].QSA = append(now[n].QSA, Owned("", "", *near).QSA[0])
		default:
			shared := somebody()
			near.QSA, now[n].QSA = append(near.QSA, shared), append(now[n].QSA, shared)
			now[n].Telefones = now[n-1].Telefones
		}
	}
	before = slices.Clone(now)
	for n := 2; n < size; n += 9 {
		before[n].QSA = append(slices.Clip(before[n].QSA), now[n+1].QSA[0])
	}
	now[size-1].QSA = append(now[size-1].QSA, now[size/2+1].QSA[0])
	now[size-1].QSA[len(now[size-1].QSA)-1].DataEntrada = today().AddDays(-5)
	return before, now
}

func TestGraphsOfAnySizeCanBeReadAndExplored(t *testing.T) {
	t.Parallel()
	for _, size := range []int{6, 20, 60} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			before, now := tangle(size)
			w := vettingWorld(t).with("DADOSBR_CNPJ_PROVIDERS=registry")
			owner := now[2].QSA[0]
			w.Publish("ceis", Sanctions("ceis", Sanction{Document: string(now[1].CNPJ), Name: now[1].RazaoSocial, Category: unfit, Start: "01/01/2020"},
				Sanction{Document: owner.Documento, Name: owner.Nome, Category: unfit, Start: "01/01/2020"}))
			first := today().AddDays(-60)
			w.loadOn(first, before...).loadOn(today().AddDays(-30), now...)
			report := filepath.Join(t.TempDir(), "links.html")
			w.json(0, "links", string(now[0].CNPJ), "--depth", "3", "--date", string(today().AddDays(-10)), "--report", report).Want(t, "data.nodes.#", size)
			out := filepath.Join(cmp.Or(*pictures, t.TempDir()), fmt.Sprint("graph-", size))
			w.browse(t, "report.mjs", Args{"report": report, "out": out, "historyFrom": first})
		})
	}
}
