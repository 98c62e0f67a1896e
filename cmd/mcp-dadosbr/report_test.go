package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// report returns the page of the bakery's dossier.
func (w *world) report(t *testing.T, args ...string) *goquery.Document {
	file := filepath.Join(t.TempDir(), "dossie.html")
	w.text(0, append([]string{"investigate", Bakery, "--report", file}, args...)...)
	return Must(goquery.NewDocumentFromReader(strings.NewReader(contentOf(t, file))))(t)
}

func (w *world) sessionReport(id Value) *goquery.Document {
	w.t.Helper()
	page, _ := w.run(0, "sessions", "export", id.String(), "--format", "html")
	return Must(goquery.NewDocumentFromReader(strings.NewReader(page)))(w.t)
}

func TestTheCoverStandsAloneAndIsNotGreenWhereAnOwnerIsListed(t *testing.T) {
	t.Parallel()
	cover := holdingWorld(t).report(t, "--contract-value", "120000.00").Find(".cover")
	WantText(t, cover.Text(), bakery.RazaoSocial, "R$ 120.000,00", "Dono indireto sancionado: ANA INVENTADA", holding.RazaoSocial, "Decisão do analista", "Assinatura")
	WantEqual(t, cover.Find(".tree .level2").Text(), "ANA INVENTADA")
	WantEqual(t, cover.Find(`a[href^="https://cndt"]`).Length(), 1)
	checks := cover.Find(".columns tr")
	WantEqual(t, []int{checks.Length(), checks.Find(".tag.none").Length()}, []int{11, 10})
	WantText(t, checks.First().Text(), "CEIS", "Consta sócio", today().Formatted())

	// With an owner unknown, only the TCU's certificate, which is about the company alone, is green.
	w := holdingWorld(t)
	w.Route("api.opencnpj.org/"+string(holding.CNPJ), OK("rubbish"))
	WantText(t, w.report(t).Find(".cover .tag.none").Parent().Parent().Text(), "TCU")
	WantEqual(t, w.report(t).Find(".cover .tag.none").Length(), 1)
	WantText(t, w.report(t).Find(".cover .tree .level1").Parent().Text(), holding.RazaoSocial, "Faltam sócios")
}

func TestOFACIsNotGreenWhenAnOwnerAbroadCannotBeLookedUp(t *testing.T) {
	t.Parallel()
	w, company := vettingWorld(t), bakery
	company.QSA = append([]brazil.Partner{{Nome: "INVENTED WORKS LLC", Tipo: brazil.Estrangeiro}}, bakery.QSA...)
	w.Register(company)
	partly := w.report(t).Find(".cover .columns .tag.partly")
	WantEqual(t, partly.Length(), 1)
	WantText(t, partly.Parent().Parent().Text(), "OFAC")
}

func TestAReportIsNotWrittenUnderTheNameOfAPDF(t *testing.T) {
	t.Parallel()
	w, file := vettingWorld(t), filepath.Join(t.TempDir(), "dossie.PDF")
	for _, command := range [][]string{{"investigate", Bakery, "--report"}, {"links", Bakery, "--report"}, {"demo", "--report"}, {"sessions", "export", "x", "--out"}} {
		WantText(t, w.text(2, append(command, file)...), ".html", "Save as PDF")
	}
	WantEqual(t, []int{len(w.Requests("")), filesIn(t, filepath.Dir(file))}, []int{0, 0})
}

// coverPages prints a report's first section alone from Chromium, and counts its pages.
func coverPages(t *testing.T, page *goquery.Document) int {
	page.Find("body > :not(:first-child)").Remove()
	folder := t.TempDir()
	printed := filepath.Join(folder, "cover.pdf")
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--user-data-dir=" + filepath.Join(folder, "profile"), "--print-to-pdf=" + printed, WriteFile(t, "cover.html", Must(page.Html())(t)),
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // It does not start as root otherwise.
	}
	outputIn(t, folder, nil, "chromium", args...)
	content := Must(os.ReadFile(printed))(t)
	WantEqual(t, bytes.HasPrefix(content, []byte("%PDF")), true)
	return len(regexp.MustCompile(`/Type\s*/Page\b`).FindAll(content, -1))
}

func TestACoverFitsOnePageHoweverMuchThereIsToSay(t *testing.T) {
	if raceDetector {
		t.Skip("The detector has nothing to see in a browser.")
	}
	t.Parallel()
	WantEqual(t, coverPages(t, vettingWorld(t).report(t)), 1)

	w, crowded := vettingWorld(t), Company(Bakery, strings.Repeat("COMPANHIA DE NOME LONGO ", 5))
	rows := []Sanction{bakerySanction}
	for i := range 60 {
		partner := person(fmt.Sprint("SOCIA DE NOME MUITO COMPRIDO DA SILVA E SOUZA ALBUQUERQUE ", i), i+1)
		crowded.QSA = append(crowded.QSA, partner)
		rows = append(rows, Sanction{Document: partner.Documento, Name: partner.Nome, Category: unfit, Start: "01/01/2020"})
	}
	w.Register(crowded)
	w.Publish("ceis", Sanctions("ceis", rows...))
	w.Publish("cnep", Sanctions("cnep", rows...))
	for _, host := range []string{"pncp.", "api.querido", "comunicaapi.", "rdap.", "html.", "lite.", UN, PGFN, IBAMA, BCB} {
		w.Route(host, Reply(404, ""))
	}
	WantEqual(t, coverPages(t, w.report(t, "--checks", "all,tax_debt,embargoes,central_bank", "--buyer", Bakery)), 1)
}
