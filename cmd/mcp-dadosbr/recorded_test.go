package main

import (
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func recordedListsWorld(t *testing.T) *world {
	w := newWorld(t, "DADOSBR_OFFLINE=true")
	args := []string{"lists", "import"}
	for _, name := range []string{"cgu-bulk/20260930_CEIS.csv", "cgu-bulk/20260930_CNEP.csv", "cgu-bulk/20260928_CEPIM.csv", "mte/cadastro_de_empregadores.csv", "cvm/cad_cia_aberta.csv"} {
		args = append(args, RecordedPath(t, "government", name))
	}
	w.json(0, args...).Want(t, "data.lists.0.rows", 2, "data.lists.1.rows", 5,
		"data.lists.2.rows", 3, "data.lists.2.dataDate", "2026-09-28", "data.lists.3.rows", 5, "data.lists.4.rows", 26)
	return w
}

func TestRecordedLists(t *testing.T) {
	w := recordedListsWorld(t)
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

func TestRecordedCertificatesOfAHeadOfficeThatIsNot0001(t *testing.T) {
	branch, head := Company("24006302000135", "INSTITUTO"), Company("24006302000488", "INSTITUTO")
	branch.MatrizFilial = brazil.Filial
	w := vettingWorld(t)
	w.Register(branch, head)
	w.Route(Certificate+string(branch.CNPJ), OK(Recorded(t, "government", "tcu/certidoes_0001_is_a_branch.json")))
	w.Route(Certificate+string(head.CNPJ), OK(Recorded(t, "government", "tcu/certidoes_0004_is_its_head_office.json")))
	w.vet(string(branch.CNPJ), "--checks", "tcu").Want(t, "complete", false, "gaps.*.check", `["head_office","tcu"]`)

	dossier := w.load(branch, head).with("DADOSBR_CNPJ_PROVIDERS=registry").vet(string(branch.CNPJ), "--checks", "tcu").Want(t, "complete", true)
	WantText(t, dossier.At("checks.0.records.*.cnpj").String(), string(head.CNPJ))
}

func TestRecordedListsInAScreening(t *testing.T) {
	w := recordedListsWorld(t).with("DADOSBR_SKIP_CHECKS=tcu")
	cnpjs := []brazil.CNPJ{"16994189000115", "08382753000110", "12308653000111", "14112015000156", brazil.UsualHeadOffice("75784140")}
	var companies []brazil.Company
	for _, cnpj := range cnpjs {
		companies = append(companies, supplier(cnpj, "EXEMPLO LTDA"))
	}
	report := w.load(companies...).screen(listOf(t, cnpjs...)).Want(t,
		"rows.*.flags", `[[],["debarred"],["anticorruption_penalty"],["barred_nonprofit"],["forced_labour"]]`)
	for _, row := range report.At("rows").Items()[1:] {
		dossier := w.vet(row.At("cnpj").String())
		row.Want(t, "findings.*.id", dossier.At("flags.*.id"), "gaps", dossier.At("gaps"))
	}
}

func TestRecordedRiskLists(t *testing.T) {
	w := newWorld(t, "DADOSBR_OFFLINE=true")
	args := []string{"lists", "import"}
	for name := range strings.FieldsSeq(`pgfn/SIDA_2020.csv pgfn/PREV_2020.csv pgfn/FGTS_2020.csv bcb/penalidades.json cgu/PEP_rebuilt.csv
		ibama/termo_de_embargo_invented_parties.csv ofac/sdn_2024-05.csv tcu/contas_irregulares.json tcu/inabilitados.json un/consolidated.xml`) {
		args = append(args, RecordedPath(t, "risk", name))
	}
	w.json(0, args...)
	for root, flags := range map[string]string{
		"19990308": `["federal_debt:medium","fgts_debt:low"]`, "03982683": `["federal_debt:low","co_debtor:low"]`, "96039284": `["regular_debt:note"]`, "33988239": "null",
		"35116112": `["ofac_listed:high"]`, "01785999": `["irregular_accounts:note"]`, "11222333": `["environmental_embargo:high"]`, "00456789": "null",
		"33658576": `["central_bank_penalty:low"]`, "24159923": "null",
	} {
		var raised []string
		for _, flag := range w.vet(string(brazil.UsualHeadOffice(root)), "--date", "2026-01-05").At("flags").Items() {
			raised = append(raised, flag.At("rule").String()+":"+flag.At("severity").String())
		}
		WantEqual(t, root+JSON(raised), root+flags)
	}
	w.json(0, "person", "Aldo Fictício de Matos", "900.111.213-78", "--date", "2026-01-05").Want(t, "data.flags.*.rule", `["disqualified_partner"]`)
	for day, flags := range map[string]int{"2025-12-31": 1, "2026-01-01": 0} {
		w.json(0, "person", "Vania Inventada da Luz", "***262728**", "--date", day).Want(t, "data.flags.#", flags)
	}
}
