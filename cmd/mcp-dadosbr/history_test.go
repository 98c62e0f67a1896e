package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// The days of three monthly releases, and that of a tender between the first two.
var (
	march, april, may = today().AddDays(-75), today().AddDays(-44), today().AddDays(-13)
	inMarch           = string(march.AddDays(10))
	leaver            = person("CARLOS PASSAGEIRO", 808080)
)

// biddersOverTime returns two companies that share a partner, and the same two after he has left the second.
func biddersOverTime() (before, after []brazil.Company) {
	a, b := unrelated(1), unrelated(2)
	a.QSA = append(a.QSA, leaver)
	after = []brazil.Company{a, b}
	b.QSA = append(slices.Clip(b.QSA), leaver)
	return []brazil.Company{a, b}, after
}

func registryWorld(t testing.TB) *world {
	return vettingWorld(t).with("DADOSBR_CNPJ_PROVIDERS=registry")
}

func (w *world) linksOn(day string, more ...string) Value {
	w.t.Helper()
	return w.json(0, append([]string{"links", string(numbered(1)), string(numbered(2)), "--date", day}, more...)...).At("data")
}

func TestAPartnerWhoLeftLaterStillLinksOnTheDay(t *testing.T) {
	t.Parallel()
	before, after := biddersOverTime()
	w := registryWorld(t).loadOn(march, before...).loadOn(april, before...).loadOn(may, after...)
	graph := w.linksOn(inMarch).Want(t, "groups.#", 1, "links.#", 1, "warnings", "", "historyFrom", march,
		"people.0.name", leaver.Nome, "people.0.companies.*.cnpj", numbers(1, 2), "people.0.companies.1.until", april)
	graph.At("links.0").Want(t, "strength", "strong", "certainty", "probable", "since", "2010-03-04", "until", april, "leftBy", may, "standing", "")
	WantText(t, w.text(0, "links", string(numbered(1)), string(numbered(2)), "--date", inMarch), "Forte, provável", april.Formatted(), may.Formatted())

	w.linksOn(string(april.AddDays(1))).Want(t, "groups", "[]", "links.0.strength", "medium", "links.0.standing", "uncertain")
	w.linksOn(string(today())).Want(t, "groups", "[]", "links.0.strength", "weak", "links.0.standing", "ended")
	// The network of either finds the other, through the partner that only the history has.
	for _, start := range []int{1, 2} {
		w.json(0, "links", string(numbered(start)), "--date", inMarch).Want(t, "data.groups.0.#", 2)
	}
}

func TestADayThatTheHistoryDoesNotReachIsWarnedOfEverywhere(t *testing.T) {
	t.Parallel()
	const warning = "ex-sócios são invisíveis"
	_, after := biddersOverTime()
	online := vettingWorld(t)
	online.Register(after...)
	for _, w := range []*world{online, registryWorld(t).loadOn(may, after...)} {
		report := filepath.Join(t.TempDir(), "links.html")
		WantText(t, w.linksOn(inMarch, "--report", report).Want(t, "links", "[]", "notCompared.*.field", `["history"]`).At("warnings").String(), warning, "registry history --from")
		WantText(t, contentOf(t, report), warning)
		for _, command := range [][]string{
			{"links", string(numbered(1)), string(numbered(2))}, {"investigate", string(numbered(2))}, {"person", leaver.Nome, leaver.Documento},
		} {
			WantText(t, strings.Join(strings.Fields(w.text(0, append(command, "--date", inMarch)...)), " "), warning)
			WantNoText(t, w.json(0, command...).String(), warning)
		}
	}
}

func TestTheDossierAndThePersonAnswerForTheDay(t *testing.T) {
	t.Parallel()
	before, after := biddersOverTime()
	w := registryWorld(t).loadOn(march, before...).loadOn(april, before...).loadOn(may, after...)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: leaver.Documento, Name: leaver.Nome, Category: unfit, Start: "01/01/2020"}))
	second := string(numbered(2))
	then := w.vet(second, "--date", inMarch).Want(t, "flags.*.rule", `["sanctioned_partner"]`, "owners.1.name", leaver.Nome, "owners.1.until", april, "owners.1.standing", "")
	WantText(t, then.At("flags.0.text").String(), "com saída entre "+april.Formatted())
	between := w.vet(second, "--date", string(april.AddDays(1))).Want(t, "owners.1.standing", "uncertain")
	WantText(t, between.At("flags.0.text").String(), "não se sabe se valia")
	w.vet(second).Want(t, "flags", "[]", "owners.#", 1)
	w.connect().Data("cnpj_records", Args{"cnpj": second, "check": "owners", "date": inMarch}).Want(t, "owners.1.leftBy", may)
	w.linksOn(inMarch).Want(t, "nodes.1.flags.*.rule", `["sanctioned_partner"]`, "nodes.1.flags.0.id", then.At("flags.0.id"), "nodes.1.partial", "")

	w.json(0, "person", leaver.Nome, leaver.Documento).Want(t, "data.companies.*.relation", `["partner","former"]`, "data.companies.1.until", april)
	w.json(0, "person", leaver.Nome, leaver.Documento, "--date", inMarch).Want(t, "data.companies.*.relation", `["partner","partner"]`)
}

func TestAPartnerWhoLeftADebarredCompanyStillMakesASuccessor(t *testing.T) {
	t.Parallel()
	before, after := biddersOverTime()
	w := registryWorld(t).loadOn(april, before...).loadOn(may, after...)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: string(numbered(2)), Name: "EMPRESA 2 LTDA", Category: unfit, Start: today().Formatted()}))
	flag := w.vet(string(numbered(1))).Want(t, "flags.*.rule", `["possible_successor"]`).At("flags.0").Want(t, "severity", "high", "related", numbered(2))
	WantText(t, flag.At("text").String(), "saiu da sancionada entre "+april.Formatted())

	longAgo := registryWorld(t).loadOn(today().AddDays(-500), before...).loadOn(today().AddDays(-470), after...).loadOn(may, after...)
	longAgo.Publish("ceis", Sanctions("ceis", Sanction{Document: string(numbered(2)), Name: "EMPRESA 2 LTDA", Category: unfit, Start: today().Formatted()}))
	longAgo.vet(string(numbered(1))).Want(t, "flags.*.severity", `["medium"]`)
}

func TestAPartnerWhoStaysSaysMoreThanOneWhoLeftLongAgo(t *testing.T) {
	t.Parallel()
	before, after := biddersOverTime()
	stayer := person("MARIA PERMANENTE", 909090)
	stayer.DataEntrada = "2005-01-01"
	for _, c := range []*brazil.Company{&before[0], &before[1], &after[0], &after[1]} {
		c.QSA = append(slices.Clip(c.QSA), stayer)
	}
	w := registryWorld(t).loadOn(today().AddDays(-500), before...).loadOn(today().AddDays(-470), after...).loadOn(may, after...)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: string(numbered(2)), Name: "EMPRESA 2 LTDA", Category: unfit, Start: today().Formatted()}))
	WantText(t, w.vet(string(numbered(1))).Want(t, "flags.*.severity", `["high"]`).At("flags.0.text").String(), stayer.Nome)
}

func TestARespeltPartnerIsFoundUnderBothNames(t *testing.T) {
	t.Parallel()
	const respelt = "CARLOS PASSAGEIRO FILHO"
	before, after := biddersOverTime()
	after[0].QSA = slices.Clone(after[0].QSA)
	after[0].QSA[1].Nome = respelt
	w := registryWorld(t).loadOn(march, before...).loadOn(april, before...).loadOn(may, after...)
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: leaver.Documento, Name: leaver.Nome, Category: unfit, Start: "01/01/2020"},
		Sanction{Document: string(numbered(2)), Name: "EMPRESA 2 LTDA", Category: unfit, Start: today().Formatted()}))
	explored := w.json(0, "links", string(numbered(1)), "--date", inMarch).At("data").Want(t, "groups.0.#", 2, "people.0.alsoWritten", JSON([]string{leaver.Nome}))
	WantText(t, explored.At("links.0.via").String(), respelt, "também grafado "+leaver.Nome)
	flags := w.vet(string(numbered(1))).Want(t, "flags.*.rule", `["possible_successor","sanctioned_partner"]`, "flags.1.party.name", respelt)
	WantText(t, flags.At("flags.1.text").String(), "outra grafia")
	found := w.json(0, "person", respelt, leaver.Documento).Want(t, "data.companies.*.relation", `["partner","former"]`)
	WantText(t, found.At("data.warnings").String(), "também já grafou essa pessoa como "+leaver.Nome)
}

func TestSomebodyWhoCameBackKeepsBothStays(t *testing.T) {
	t.Parallel()
	before, after := biddersOverTime()
	w := registryWorld(t).loadOn(march, before...).loadOn(april, unrelated(1), unrelated(2)).loadOn(may, after...)
	w.linksOn(string(today())).Want(t, "links.0.standing", "ended", "links.0.until", march)
	w.json(0, "person", leaver.Nome, leaver.Documento).Want(t, "data.companies.0.cameAfter", april, "data.companies.0.otherStays.0.until", march)
}

func TestTheRulesJudgeThePartnersOfTheDay(t *testing.T) {
	t.Parallel()
	bought, resold := unrelated(1), unrelated(1)
	bought.QSA[0].DataEntrada = march.AddDays(-20)
	resold.QSA = []brazil.Partner{leaver}
	resold.QSA[0].DataEntrada = may.AddDays(-3)
	w := registryWorld(t).loadOn(march, bought, unrelated(2)).loadOn(april, bought, unrelated(2)).loadOn(may, resold, unrelated(2))
	w.Publish("ceis", Sanctions("ceis", Sanction{Document: leaver.Documento, Name: leaver.Nome, Category: unfit, Start: "01/01/2020"}))
	then := w.vet(string(numbered(1)), "--date", inMarch).Want(t, "flags.*.rule", `["sanctioned_partner","recent_takeover"]`, "flags.0.standing", "later")
	WantText(t, then.At("flags.1.text").String(), march.AddDays(-20).Formatted())
	WantText(t, w.text(0, "links", string(numbered(1)), string(numbered(2)), "--date", inMarch), leaver.Nome+" (depois da data)")

	// Without a history, those who have left are unknown, so nothing is said of all the partners of that day.
	resold.QSA = append(resold.QSA, bought.QSA...)
	WantText(t, registryWorld(t).loadOn(may, resold).vet(string(numbered(1)), "--date", inMarch).At("flags.0.text").String(), "administradores atuais")
	// Somebody who is known to have been there for years settles it, even on a day before the first release.
	sold := unrelated(1)
	sold.QSA = resold.QSA[:1]
	registryWorld(t).loadOn(april, unrelated(1)).loadOn(may, sold).vet(string(numbered(1)), "--date", inMarch).Want(t, "flags", "[]")
}

func TestACaseTakesADepartureForTheEndOfALinkAndNotForANewOne(t *testing.T) {
	t.Parallel()
	for date, want := range map[string]string{"": `["ended"]`, inMarch: ""} {
		before, after := biddersOverTime()
		w := registryWorld(t).loadOn(march, before...).loadOn(april, before...)
		c := w.connect()
		think := func(number int) Value {
			return c.Data("sequentialthinking", thought(number, "Licitantes: "+numbers(1, 2), Args{"date": date})).At("investigation")
		}
		compare := Args{"cnpjs": cnpjsOf(after), "date": date}
		think(1)
		c.Data("cnpj_links", compare)
		think(2).Want(t, "groups.#", 1)
		w.loadOn(may, after...)
		c.Data("cnpj_links", compare).Want(t, "links.0.leftBy", may)
		var changes []string
		for _, change := range think(3).At("changes").Items() {
			changes = append(changes, change.At("change").String())
		}
		WantEqual(t, strings.TrimPrefix(JSON(changes), "null"), want)
	}
}

// partnersOnly leaves in a release's folder what `registry history` needs.
func partnersOnly(t *testing.T, dir string) string {
	for _, name := range receita.FileNames() {
		if !strings.HasPrefix(name, receita.Partners) {
			WantEqual(t, os.Remove(filepath.Join(dir, name)), nil)
		}
	}
	return dir
}

func TestEarlierMonthsAreAddedFromAFolder(t *testing.T) {
	t.Parallel()
	before, after := biddersOverTime()
	w, earlier := registryWorld(t), partnersOnly(t, release(t, april, nil, before...))
	WantText(t, w.text(1, "registry", "history", earlier), "registry import")
	c := w.loadOn(may, after...).connect()
	args := Args{"cnpjs": cnpjsOf(after), "date": inMarch}
	c.Data("cnpj_links", args).Want(t, "links", "[]")

	w.json(0, "registry", "history", partnersOnly(t, release(t, march, nil, before...))).Want(t, "data.added", JSON([]brazil.Date{march}))
	WantText(t, w.text(0, "registry", "history", earlier), "3 releases, since "+string(march))
	// A server that is running sees them at its next call.
	c.Data("cnpj_links", args).Want(t, "links.0.until", april, "groups.#", 1)

	WantEqual(t, os.Remove(filepath.Join(earlier, "Socios4.zip")), nil)
	for cause, args := range map[string][]string{
		"missing: Socios4.zip":     {earlier},
		"holds no month":           {t.TempDir()},
		"only months before":       {release(t, today(), nil, after...)},
		"either --from":            {},
		"as YYYY-MM":               {"--from", "03/2026"},
		"after the registry's own": {"--from", "2999-01"},
	} {
		WantText(t, w.text(2, append([]string{"registry", "history"}, args...)...), cause)
	}
	w.json(0, "registry", "status").Want(t, "data.history.*.date", JSON([]brazil.Date{march, april, may}))
}

func TestEarlierMonthsAreFetchedFromTheShare(t *testing.T) {
	t.Parallel()
	const share = "arquivos.receitafederal.gov.br/public.php/dav/files/share/"
	listing := func(lengths map[string]int) http.HandlerFunc {
		body := `<multistatus xmlns="DAV:">`
		for name, length := range lengths {
			body += fmt.Sprintf(`<response><href>/x/%s</href><propstat><prop><getcontentlength>%d</getcontentlength></prop></propstat></response>`, name, length)
		}
		return Reply(http.StatusMultiStatus, body+"</multistatus>")
	}
	before, after := biddersOverTime()
	w := newWorld(t, "DADOSBR_RECEITA_SHARE=share", "DADOSBR_RECEITA_RATE=0").loadOn("2026-05-10", after...)
	w.Route(share, listing(map[string]int{"2026-01/": 0, "2026-02/": 0, "2026-03/": 0, "2026-04/": 0, "2026-05/": 0}))
	w.Route(share+"2026-03/", listing(map[string]int{"Socios0.zip": 100}))
	for _, month := range []string{"2026-02", "2026-04"} {
		dir, lengths := release(t, brazil.Date(month+"-10"), nil, before...), map[string]int{}
		for _, name := range receita.FileNames() {
			content := contentOf(t, filepath.Join(dir, name))
			lengths[name] = len(content)
			w.Route(share+month+"/"+name, OK(content))
		}
		w.Route(share+month+"/", listing(lengths))
	}
	status := w.json(0, "registry", "history", "--from", "2026-02").At("data").Want(t, "added", `["2026-04-10","2026-02-10"]`, "history.#", 3)
	WantText(t, status.At("warnings").String(), "2026-03 was left out")
	WantEqual(t, []int{len(w.Requests(share + "2026-04/Socios")), len(w.Requests(share + "2026-04/E")), len(w.Requests(share + "2026-01"))}, []int{10, 0, 0})
	WantEqual(t, len(Must(filepath.Glob(filepath.Join(w.home, "registry", "*", "*")))(t)), 0)

	w.json(0, "registry", "history", "--from", "2026-02").Want(t, "data.added", "")
	WantEqual(t, len(w.Requests(share+"2026-04/Socios")), 10)
}

func TestAHistoryThatCannotBeReadIsAGap(t *testing.T) {
	t.Parallel()
	before, after := biddersOverTime()
	w := registryWorld(t).loadOn(march, before...).loadOn(may, after...)
	WantEqual(t, os.WriteFile(Must(filepath.Glob(filepath.Join(w.home, "registry", "history-*")))(t)[0], []byte("damaged"), 0o600), nil)
	w.linksOn(inMarch).Want(t, "notCompared.*.field", `["registry"]`)
	w.vet(string(numbered(2)), "--date", inMarch).Want(t, "complete", false, "gaps.0.check", "owners")
	w.json(0, "person", leaver.Nome, leaver.Documento).Want(t, "data.complete", false, "data.companies.#", 1)
	WantText(t, w.text(0, "registry", "status"), "history of partners cannot be read")
}
