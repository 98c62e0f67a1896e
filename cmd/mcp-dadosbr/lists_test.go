package main

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

var bakerySanction = Sanction{Document: Bakery, Name: "PADARIA", Category: unfit, Start: "01/01/2020"}

func TestADownloadStepsBackToTheLatestDayWithAFile(t *testing.T) {
	w := vettingWorld(t)
	day := brazil.DateOf(time.Now()).AddDays(-2)
	w.Route(CGU+"ceis/", func(rw http.ResponseWriter, r *http.Request) {
		Reply(302, "", "Location", "https://files.example/"+path.Base(r.URL.Path)+".zip")(rw, r)
	})
	w.Route("files.example/", Reply(403, "<?xml version=\"1.0\"?><Error><Code>AccessDenied</Code></Error>"))
	w.Route("files.example/"+brazil.Digits(string(day)), OK(Zip("leia.csv", "ID;EFEITO\n1;x", "CEIS.csv", Windows1252(Sanctions("ceis", bakerySanction)))))
	w.json(0, "lists", "status").Want(t, "data.lists.0.status", "missing")
	w.json(0, "lists", "update").Want(t, "data.lists.0.dataDate", day, "data.lists.0.rows", 2, "data.lists.5.status", "current")
}

func TestABadFileNeverReplacesAGoodList(t *testing.T) {
	good := Sanctions("ceis", slices.Repeat([]Sanction{bakerySanction}, 120)...)
	header := strings.SplitAfter(good, "\n")[0]
	w := vettingWorld(t)
	w.Publish("ceis", good)
	w.json(0, "lists", "update", "ceis")
	WantText(t, w.text(2, "lists", "import", WriteFile(t, "20200101_CEIS.zip", Zip("a.csv", good)[:100])), "zip is damaged")
	for cause, content := range map[string]string{
		"empty": "", "web page": "\n<!DOCTYPE html><html>", "header is not that of": "A;B\n1;2\n", "no rows": header, "cut short": good[:len(good)-15],
		"rounded": strings.ReplaceAll(good, Bakery, "1,12223E+13"), "unreadable dates": strings.ReplaceAll(good, "01/01/", "1/31/"),
	} {
		WantText(t, w.text(2, "lists", "import", WriteFile(t, "20200101_CEIS.csv", content)), cause)
		w.Route(CGU+"ceis/", OK(Windows1252(content)))
		WantText(t, w.text(1, "lists", "update", "ceis"), cause)
	}
	w.Route(CGU+"ceis/", OK(Zip("a.csv", Windows1252(good))[:100]))
	WantText(t, w.text(1, "lists", "update", "ceis"), "zip is damaged")
	w.Publish("ceis", Sanctions("cnep"))
	WantText(t, w.text(1, "lists", "update", "ceis"), "sent cnep instead")

	w.setFetched(time.Now().Add(-25 * time.Hour))
	dossier := w.vet(Bakery, "--checks", "ceis").Want(t, "complete", true, "checks.0.count", 120, "checks.0.stale", true)
	WantText(t, dossier.At("warnings").String(), "desatualizada")
	w.Publish("ceis", Sanctions("ceis", slices.Repeat([]Sanction{bakerySanction}, 117)...))
	w.vet(Bakery, "--checks", "ceis").Want(t, "checks.0.count", 117, "checks.0.stale", "", "warnings", "")
}

// setFetched makes every stored edition look as if it had been downloaded at that time.
func (w *world) setFetched(when time.Time) {
	w.sql("UPDATE editions SET description = json_set(description, '$.fetchedAt', '" + when.UTC().Format(time.RFC3339) + "')")
}

func TestImportingAMuchShorterListTakesForce(t *testing.T) {
	w := vettingWorld(t)
	rows := append(debarments(1000), bakerySanction)
	w.json(0, "lists", "import", WriteFile(t, "whole.csv", Sanctions("ceis", rows...)))
	short := WriteFile(t, "short.csv", Sanctions("ceis"))
	WantText(t, w.text(2, "lists", "import", short), "--force")
	w.vet(Bakery).Want(t, "flags.0.rule", "debarred")
	w.json(0, "lists", "import", short, "--force")
	w.vet(Bakery).Want(t, "flags", "[]")
}

func TestAListingPeriodEndsWhateverItsDash(t *testing.T) {
	for _, dash := range []string{" a ", " – ", "—", " ATÉ "} {
		w := vettingWorld(t)
		w.json(0, "lists", "import", WriteFile(t, "employers.csv", Employers(Bakery, "01/02/2020"+dash+"01/02/2022")))
		w.vet(Bakery).Want(t, "flags", "[]")
		w.vet(Bakery, "--date", "2021-01-01").Want(t, "flags.0.rule", "forced_labour")
	}
}

func TestImportedFilesReadAlikeHoweverTheyWereSaved(t *testing.T) {
	const cnpj = "00456789000190"
	clean := Sanctions("ceis", Sanction{Document: cnpj, Name: `BAR "DO; PORTO"`, Category: unfit, Start: "01/02/2020"})
	utf16 := "\xff\xfe"
	for _, r := range clean {
		utf16 += string([]byte{byte(r), byte(r >> 8)})
	}
	for name, content := range map[string]string{
		"clean": clean, "as published": Windows1252(clean), "bom": "\ufeff" + clean, "utf-16": utf16, "zip": Zip("x/CEIS.CSV", clean),
		"commas": strings.ReplaceAll(clean, `";"`, `","`), "old mac": strings.ReplaceAll(clean, "\r\n", "\r"), "title": "sep=;\nCEIS\n\n" + clean + ";;;\n",
		"lost zeros": strings.NewReplacer(cnpj, cnpj[2:], "01/02/", "1/2/").Replace(clean), "bare quotes": strings.ReplaceAll(clean, `""DO; PORTO""`, `"DO; PORTO"`),
	} {
		w := newWorld(t, "DADOSBR_OFFLINE=true")
		w.json(0, "lists", "import", WriteFile(t, "20200301_x.csv", content)).Want(t, "data.lists.0.status", "old")
		dossier := w.vet(cnpj, "--checks", "ceis")
		t.Log(name)
		checkOf(dossier, "ceis").Want(t, "dataDate", "2020-03-01", "records.*.name", `["BAR \"DO; PORTO\""]`, "records.0.type", unfit, "records.0.start", "2020-02-01")
		WantText(t, dossier.At("warnings").String(), "01/03/2020")
	}
}
