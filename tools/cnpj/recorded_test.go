package cnpj_test

import (
	"strings"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/cnpj"
)

const petrobras = "33000167000101"

func replay(t *testing.T, provider, file string, status int, number string) (cnpj.Result, error) {
	t.Helper()
	folder := strings.Replace(provider, "brasilapi", "brasilapi-cnpj", 1)
	s, _ := service(t, cnpj.Options{Providers: []string{provider}}, routes{provider: Reply(status, Recorded(t, "lookup", folder+"/"+file))})
	return s.Lookup(t.Context(), number)
}

func TestSixRecordingsGiveOneRecord(t *testing.T) {
	// Each function turns OpenCNPJ's record into what that provider is known to differ by.
	const ibge = "3304557"
	rounded := func(want *brazil.Company, _ brazil.Company) {
		want.CapitalSocial, want.Email, want.Endereco.IBGE = "205431960000.00", "", ibge
	}
	differences := map[string]func(want *brazil.Company, got brazil.Company){
		"opencnpj": func(*brazil.Company, brazil.Company) {}, "minhareceita": rounded, "brasilapi": rounded,
		"cnpjws": func(want *brazil.Company, _ brazil.Company) { want.Endereco.IBGE = ibge },
		"cnpja": func(want *brazil.Company, got brazil.Company) {
			want.Endereco.IBGE, want.OpcaoSimples, want.OpcaoMEI = ibge, new(false), new(false)
			for _, i := range []int{2, 3, 7} {
				want.QSA[i].Qualificacao, want.QSA[i].DataEntrada = "Conselheiro de Administração", got.QSA[i].DataEntrada
			}
		},
		"receitaws": func(want *brazil.Company, _ brazil.Company) {
			want.OpcaoSimples, want.OpcaoMEI = new(false), new(false)
			for i, partner := range want.QSA {
				want.QSA[i] = brazil.Partner{Nome: partner.Nome, Qualificacao: partner.Qualificacao}
			}
		},
	}
	for provider, differ := range differences {
		t.Run(provider, func(t *testing.T) {
			want := Must(replay(t, "opencnpj", petrobras+".json", 200, petrobras))(t).Company
			Parse(t, JSON(want)).Want(t, "capital_social", "205431960490.52", "cnae_principal.codigo", "0600001", "natureza_juridica.codigo", "2038",
				"endereco.logradouro", "AVENIDA REPUBLICA DO CHILE", "telefones", `["2121660000"]`, "qsa.#", 8, "qsa.0.tipo", "PF", "porte", "DEMAIS",
				"situacao_cadastral", "ATIVA", "data_inicio_atividade", "1966-09-28", "opcao_simples", "", "cnaes_secundarios.#", 5)

			result := Must(replay(t, provider, petrobras+".json", 200, petrobras))(t)
			got := result.Company
			got.CNAEsSecundarios[3].Descricao = string([]rune(got.CNAEsSecundarios[3].Descricao)[:150]) // Three cut it there.
			differ(&want, got)
			WantEqual(t, got, want)
			WantEqual(t, strings.Contains(JSON(result.Warnings), "approximate"), want.CapitalSocial != "205431960490.52")

			mirror := NewMirror(t)
			mirror.Route("own/"+petrobras, OK(Recorded(t, "lookup", strings.Replace(provider, "brasilapi", "brasilapi-cnpj", 1)+"/"+petrobras+".json")))
			custom, _ := service(t, cnpj.Options{BaseURL: mirror.URL + "/own/"}, nil)
			WantEqual(t, Must(custom.Lookup(t.Context(), petrobras))(t).QSA, got.QSA)
		})
	}
}

func TestOtherRecordings(t *testing.T) {
	Parse(t, JSON(Must(replay(t, "receitaws", "closed-03420926004979.json", 200, "03420926004979"))(t))).Want(t,
		"situacao_cadastral", "BAIXADA", "matriz_filial", "FILIAL", "data_situacao_cadastral", "2008-02-18",
		"endereco", "", "cnae_principal", "", "cnaes_secundarios", "", "situacao_especial", "", "capital_social", "")
	Parse(t, JSON(Must(replay(t, "brasilapi", "06990590000123.json", 200, "06990590000123"))(t))).Want(t,
		"qsa.*.tipo", `["PJ","PJ","PF"]`, "qsa.0.documento", "06947283000160", "qsa.0.representante.qualificacao", "Procurador", "qsa.0.faixa_etaria", "")
	Parse(t, JSON(Must(replay(t, "minhareceita", "19131243000197.json", 200, "19131243000197"))(t))).Want(t, "capital_social", "0.00", "warnings", "")

	for provider, file := range map[string]string{
		"opencnpj": "not-found.json", "cnpja": "not-found.json", "brasilapi": "not-found.json", "minhareceita": "not-found-alphanumeric.json",
	} {
		_, err := replay(t, provider, file, 404, lettered)
		WantError(t, err, casefile.NotFound)
	}
	// A number that passed our own check is not made invalid by a provider's refusal.
	for _, provider := range []string{"minhareceita", "receitaws", "cnpjws"} {
		_, err := replay(t, provider, "invalid.json", 400, lettered)
		WantError(t, err, casefile.Unavailable)
	}
}
