package catalog_test

import (
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// certificate has records in one register, and nothing in the others.
func certificate(cnpj brazil.CNPJ, register, remark string) string {
	entries := []Args{{"tipo": register, "situacao": "CONSTAM_REGISTROS", "observacao": remark}}
	for _, other := range []string{"Inidôneos", "CNIA", "CEIS", "CNEP"} {
		if other != register {
			entries = append(entries, Args{"tipo": other, "situacao": "NADA_CONSTA"})
		}
	}
	return JSON(Args{"cnpj": cnpj.Formatted(), "seCnpjEncontradoNaBaseTcu": true, "certidoes": entries})
}

func TestTCURemarks(t *testing.T) {
	for remark, want := range map[string][]any{
		"Suspensão (18/11/2021) - Hospital<br/>":                       {"count", 1, "records.0.end", "2021-11-18", "records.0.certainty", ""},
		"Suspensão (11/18/2021) - Hospital":                            {"count", 1, "records.0.end", "", "records.0.certainty", "probable"},
		"Suspensão (01/01/2020) - A\nImpedimento (01/01/2999) - B":     {"records.*.end", `["2020-01-01","2999-01-01"]`, "records.*.authority", `["A","B"]`},
		"Multa (Sem informação) - A<BR>\r\nMulta (Sem Informação) - B": {"records.*.authority", `["A","B"]`, "records.*.certainty", "[null,null]"},
		"": {"count", 1, "records.0.certainty", "probable"},
	} {
		inquire(t, "tcu", OK(certificate(Bakery, "CEIS", remark))).shown().Want(t, want...)
	}
}

func TestTCUReportsARegisterThatItDoesNotKnow(t *testing.T) {
	outcome := inquire(t, "tcu", OK(certificate(Bakery, "CEPIM", "Convênio 42"))).ask()
	WantEqual(t, outcome.Records, []casefile.Record{{CNPJ: Bakery, List: "CEPIM", Text: "Convênio 42"}})
	WantText(t, strings.Join(outcome.Warnings, ""), "(CEPIM)")
}

func TestTCUDetailsReplaceOnlyTheirOwnCase(t *testing.T) {
	for detailed, want := range map[string]string{"024.778/2024-9": `["2020-01-01"]`, "001.002/2015-3": `["2020-01-01",null]`} {
		i := inquire(t, "tcu", OK(certificate(Bakery, "Inidôneos", "Data da Decisão: 23/07/2026 - 024.778/2024-9 - 1610/2026-PL")))
		i.Route(Debarments, OK(JSON([]Args{
			{"numeroRegistro": Bakery, "numeroProcessoFormatado": detailed, "dataTransitoEmJulgado": "01/01/2017", "dataFinalSancao": "01/01/2020"},
			{"numeroRegistro": stranger, "numeroProcessoFormatado": "024.778/2024-9"},
		})))
		i.shown().Want(t, "records.*.end", want)
	}
}

func TestTCUAsksAboutTheRealHeadOffice(t *testing.T) {
	const fourth = "11222333000424"
	i := inquire(t, "tcu", TCU(true))
	i.Route(Certificate+fourth, TCU(true, "CNIA", "CONSTAM_REGISTROS", "Processo 1"))
	i.headOffice = fourth
	i.shown().Want(t, "status", "found", "partial", "", "records.*.cnpj", `["`+fourth+`"]`)

	i.headOffice = ""
	WantEqual(t, codes(i.ask().Gaps), []casefile.GapCode{casefile.GapMissingData})

	i.headOffice = fourth
	i.Route(Certificate+fourth, TCU(false))
	Parse(t, JSON(i.ask().Gaps)).Want(t, "*.code", `["not_found"]`, "0.party.cnpj", fourth)
}

func TestTCUFirewallIsARefusalAndIsThenLeftAlone(t *testing.T) {
	i := inquire(t, "tcu", OK(Windows1252("<html><head><title>Requisição rejeitada</title></head></html>")))
	for range 2 {
		gaps := i.ask().Gaps
		WantEqual(t, codes(gaps), []casefile.GapCode{casefile.GapRefused})
		WantText(t, gaps[0].Text, "bloqueou", "https://certidoes-apf.apps.tcu.gov.br/")
	}
	WantEqual(t, len(i.Requests("")), 1)
	WantEqual(t, codes(inquire(t, "tcu", Reply(503, "")).ask().Gaps), []casefile.GapCode{casefile.GapUnavailable})
}
