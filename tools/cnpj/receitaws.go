package cnpj

import (
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

func receitaWS(client *httpclient.Client) provider {
	return plainProvider(client, "receitaws", 3, "https://receitaws.com.br/v1/cnpj/", parseReceitaWS)
}

type receitaWSActivity struct {
	Code httpjson.Text `json:"code"`
	Text string        `json:"text"`
}

type receitaWSReply struct {
	Status               string              `json:"status"`
	Message              string              `json:"message"`
	CNPJ                 brazil.CNPJ         `json:"cnpj"`
	Nome                 string              `json:"nome"`
	Fantasia             string              `json:"fantasia"`
	Situacao             string              `json:"situacao"`
	DataSituacao         brazil.Date         `json:"data_situacao"`
	Motivo               string              `json:"motivo_situacao"`
	SituacaoEspecial     string              `json:"situacao_especial"`
	DataSituacaoEspecial brazil.Date         `json:"data_situacao_especial"`
	Tipo                 string              `json:"tipo"`
	Abertura             brazil.Date         `json:"abertura"`
	Natureza             string              `json:"natureza_juridica"`
	Porte                string              `json:"porte"`
	Capital              httpjson.Text       `json:"capital_social"`
	Principal            []receitaWSActivity `json:"atividade_principal"`
	Secundarias          []receitaWSActivity `json:"atividades_secundarias"`
	flatAddress
	Telefone string                          `json:"telefone"`
	Email    string                          `json:"email"`
	Simples  struct{ Optante httpjson.Text } `json:"simples"`
	Simei    struct{ Optante httpjson.Text } `json:"simei"`
	QSA      []struct {
		Nome                      string `json:"nome"`
		Qualificacao              string `json:"qual"`
		NomeRepresentante         string `json:"nome_rep_legal"`
		QualificacaoRepresentante string `json:"qual_rep_legal"`
	} `json:"qsa"`
	UltimaAtualizacao string `json:"ultima_atualizacao"`
}

func parseReceitaWS(body []byte) (answer, error) {
	var r receitaWSReply
	if err := httpjson.Decode(body, &r); err != nil {
		return answer{}, err
	}
	if r.Status == "ERROR" {
		// The service keeps rejections from before a company opened.
		if strings.Contains(strings.ToLower(r.Message), "rejeitado") {
			return answer{}, &failover.Miss{Meaning: failover.Unconfirmed, Detail: "it holds a rejection that may be out of date"}
		}
		return answer{}, &failover.Miss{Meaning: failover.Unanswered, Detail: "it reported an error"}
	}

	natureCode, nature, _ := strings.Cut(r.Natureza, " - ")
	r.Logradouro = expandStreetType(r.Logradouro)
	company := brazil.Company{
		CNPJ: r.CNPJ, RazaoSocial: r.Nome, NomeFantasia: r.Fantasia,
		SituacaoCadastral: r.Situacao, DataSituacaoCadastral: r.DataSituacao, MotivoSituacaoCadastral: coded("", r.Motivo),
		SituacaoEspecial: r.SituacaoEspecial, DataSituacaoEspecial: r.DataSituacaoEspecial,
		MatrizFilial: r.Tipo, DataInicioAtividade: r.Abertura,
		NaturezaJuridica: coded(httpjson.Text(natureCode), nature), Porte: r.Porte, CapitalSocial: brazil.Money(r.Capital),
		OpcaoSimples: option(r.Simples.Optante), OpcaoMEI: option(r.Simei.Optante),
		Endereco: r.address("", ""), Telefones: strings.Split(r.Telefone, "/"), Email: r.Email,
	}
	if len(r.Principal) > 0 {
		company.CNAEPrincipal = coded(r.Principal[0].Code, r.Principal[0].Text)
	}
	for _, activity := range r.Secundarias {
		company.CNAEsSecundarios = append(company.CNAEsSecundarios, coded(activity.Code, activity.Text))
	}
	for _, p := range r.QSA {
		company.QSA = append(company.QSA, brazil.Partner{
			Nome: p.Nome, Qualificacao: p.Qualificacao,
			Representante: brazil.Representative{Nome: p.NomeRepresentante, Qualificacao: p.QualificacaoRepresentante},
		})
	}
	return answer{Value: company, DataDate: r.UltimaAtualizacao}, nil
}

// expandStreetType spells out the short street types that this service alone uses.
func expandStreetType(street string) string {
	short, name, _ := strings.Cut(street, " ")
	full, ok := map[string]string{
		"R": "RUA", "AV": "AVENIDA", "AL": "ALAMEDA", "PC": "PRACA", "TV": "TRAVESSA", "ROD": "RODOVIA",
		"EST": "ESTRADA", "LG": "LARGO", "Q": "QUADRA", "ST": "SETOR", "FAZ": "FAZENDA", "SIT": "SITIO", "VL": "VILA",
	}[short]
	if !ok {
		return street
	}
	return brazil.Street(full, name)
}
