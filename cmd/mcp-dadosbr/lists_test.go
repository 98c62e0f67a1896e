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
	rows := []Sanction{bakerySanction}
	for i := range 1000 {
		rows = append(rows, Sanction{Document: string(numbered(i)), Name: "INVENTADA", Category: unfit, Start: "01/01/2020"})
	}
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

func TestRecordedLists(t *testing.T) {
	w := newWorld(t, "DADOSBR_OFFLINE=true")
	args := []string{"lists", "import"}
	for _, name := range []string{"cgu-bulk/20260930_CEIS.csv", "cgu-bulk/20260930_CNEP.csv", "cgu-bulk/20260928_CEPIM.csv", "mte/cadastro_de_empregadores.csv", "cvm/cad_cia_aberta.csv"} {
		args = append(args, RecordedPath(t, "government", name))
	}
	w.json(0, args...).Want(t, "data.lists.*.rows", "[2,5,3,5,26,null]", "data.lists.2.dataDate", "2026-09-28")
	for _, test := range []struct {
		cnpj, check, flags string
		want               []any
	}{
		{"16994189000115", "ceis", "[]", []any{"records.0.end", "2017-10-19", "records.0.legalBasis", "LEI 8666 - ART. 87, IV", "records.0.inForce", false}},
		{"08382753000110", "ceis", `["debarred"]`, []any{"records.0.authority", "Governo do Estado da Bahia (BA)", "records.0.scope", "", "records.0.process", "0603120274097"}},
		{"12308653000111", "cnep", `["anticorruption_penalty"]`, []any{"records.*.amount", `["42000.00","42000.00"]`}},
		{"14112015000156", "cepim", `["barred_nonprofit"]`, []any{"records.0.process", "039516"}},
		{string(brazil.UsualHeadOffice("75784140")), "forced_labour", `["forced_labour"]`, []any{"records.0.cnpj", "75784140000440", "records.0.start", "2025-04-09", "records.0.earlierPeriods.0.end", "2024-05-10"}},
		{"04032433000180", "cvm", `["special_situation"]`, []any{"records.0.type", "EM RECUPERAÇÃO JUDICIAL OU EQUIVALENTE"}},
		{"82981812000120", "cvm", "[]", []any{"records.0.status", "CANCELADA"}},
		{"45456117000112", "cvm", "[]", []any{"records.0.name", "ÁGUAS DO SERTAO S.A.", "records.0.certainty", ""}},
	} {
		checkOf(w.vet(test.cnpj, "--date", "2026-10-01").Want(t, "flags.*.rule", test.flags), test.check).Want(t, test.want...)
	}
}

func TestRecordedLiveSources(t *testing.T) {
	const gazettes, djen, portal = "api.queridodiario.org.br/", "comunicaapi.", "api.portal"
	for _, test := range []struct {
		file, target, cnpj, check string
		status                    int
		flags                     string
		want                      []any
	}{
		{"tcu/certidoes_clean.json", Certificate, "19131243000197", "tcu", 200, "[]", []any{"status", "none"}},
		{"tcu/certidoes_unknown_cnpj.json", Certificate, "98765432000198", "tcu", 200, "[]", []any{"status", "not_checked"}},
		{"tcu/certidoes_alphanumeric.json", Certificate, "12ABC34501DE35", "tcu", 200, "[]", []any{"status", "not_checked"}},
		{"tcu/certidoes_cnia_unavailable.json", Certificate, "00000000000191", "tcu", 200, "[]", []any{"reason", "O TCU não consultou: CNIA."}},
		{"tcu/certidoes_http412_bad_check_digit.json", Certificate, Bakery, "tcu", 412, "[]", []any{"status", "not_checked"}},
		{"tcu/certidoes_ceis_expired.json", Certificate, "03126200000183", "tcu", 200, "[]", []any{"records.0.end", "2021-11-18", "records.0.inForce", false}},
		{"tcu/certidoes_cnia_and_ceis.json", Certificate, "05051898000140", "tcu", 200, `["debarred"]`, []any{"records.*.list", `["CEIS","CNIA"]`}},
		{"tcu/certidoes_ceis_and_cnep_multi.json", Certificate, "53524534000183", "tcu", 200, `["debarred","anticorruption_penalty"]`, []any{"count", 5}},
		{"tcu/certidoes_inidoneo_and_ceis.json", Certificate, "28025673000115", "tcu", 200, `["debarred","tcu_debarred"]`, []any{"records.1.start", "2026-06-02", "records.0.end", "2029-06-02"}},
		{"querido-diario/gazettes_by_cnpj.json", gazettes, "00000000000191", "gazettes", 200, "[]", []any{"count", 468, "records.*.authority", `["Contagem/MG","Pinhais/PR"]`}},
		{"querido-diario/http422_bad_date.json", gazettes, Bakery, "gazettes", 422, "[]", []any{"status", "not_checked"}},
		{"djen/comunicacao_page.json", djen, Bakery, "court_notices", 200, "[]", []any{"records.*.process", `["0008659-09.2014.8.22.0005"]`, "records.0.type", "EXECUÇÃO FISCAL"}},
		{"djen/comunicacao_empty.json", djen, Bakery, "court_notices", 200, "[]", []any{"status", "none"}},
		{"transparencia/http401_no_key.latin1.json", portal, Bakery, "contracts", 401, "[]", []any{"reason", "A fonte recusou a chave de acesso (HTTP 401)."}},
		{"transparencia/http401_bad_key.json", portal, Bakery, "contracts", 200, "[]", []any{"status", "not_checked"}},
		{"transparencia/ceis_branch_hit.json", portal, Bakery, "contracts", 200, "[]", []any{"status", "not_checked"}},
	} {
		t.Run(test.file, func(t *testing.T) {
			t.Parallel()
			w := vettingWorld(t, "TRANSPARENCIA_API_KEY=the-portal-key")
			w.Register(Company(brazil.CNPJ(test.cnpj), "IMESA VEICULOS LTDA"))
			w.Route(test.target, Reply(test.status, Recorded(t, "government", test.file)))
			w.Route(Debarments, OK(Recorded(t, "government", "tcu/inidoneos_by_cnpj.json")))
			w.vet(test.cnpj, "--checks", test.check, "--date", "2026-10-01").Want(t, "flags.*.rule", test.flags).At("checks.0").Want(t, test.want...)
		})
	}
}
