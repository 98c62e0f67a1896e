package cnpj

import (
	"fmt"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

func cnpjWS(client *httpclient.Client) provider {
	return plainProvider(client, "cnpjws", 3, "https://publica.cnpj.ws/cnpj/", parseCNPJWS)
}

type cnpjWSCoded struct {
	ID        httpjson.Text `json:"id"`
	Descricao string        `json:"descricao"`
}

// UnmarshalJSON also takes a bare description, which some fields of this service are.
func (c *cnpjWSCoded) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return (*httpjson.Text)(&c.Descricao).UnmarshalJSON(data)
	}
	type object cnpjWSCoded
	return httpjson.Decode(data, (*object)(c))
}

type cnpjWSPartner struct {
	Nome                      string      `json:"nome"`
	Documento                 string      `json:"cpf_cnpj_socio"`
	Tipo                      string      `json:"tipo"`
	Qualificacao              cnpjWSCoded `json:"qualificacao_socio"`
	DataEntrada               brazil.Date `json:"data_entrada"`
	FaixaEtaria               string      `json:"faixa_etaria"`
	DocumentoRepresentante    string      `json:"cpf_representante_legal"`
	NomeRepresentante         string      `json:"nome_representante"`
	QualificacaoRepresentante cnpjWSCoded `json:"qualificacao_representante"`
	AtualizadoEm              string      `json:"atualizado_em"`
}

type cnpjWSReply struct {
	RazaoSocial     string                               `json:"razao_social"`
	Capital         httpjson.Text                        `json:"capital_social"`
	AtualizadoEm    string                               `json:"atualizado_em"`
	Porte           cnpjWSCoded                          `json:"porte"`
	Natureza        cnpjWSCoded                          `json:"natureza_juridica"`
	Socios          []cnpjWSPartner                      `json:"socios"`
	Simples         struct{ Simples, MEI httpjson.Text } `json:"simples"`
	Estabelecimento struct {
		CNPJ                 brazil.CNPJ   `json:"cnpj"`
		Tipo                 string        `json:"tipo"`
		NomeFantasia         string        `json:"nome_fantasia"`
		Situacao             string        `json:"situacao_cadastral"`
		DataSituacao         brazil.Date   `json:"data_situacao_cadastral"`
		Motivo               cnpjWSCoded   `json:"motivo_situacao_cadastral"`
		SituacaoEspecial     string        `json:"situacao_especial"`
		DataSituacaoEspecial brazil.Date   `json:"data_situacao_especial"`
		DataInicio           brazil.Date   `json:"data_inicio_atividade"`
		Principal            cnpjWSCoded   `json:"atividade_principal"`
		Secundarias          []cnpjWSCoded `json:"atividades_secundarias"`
		TipoLogradouro       string        `json:"tipo_logradouro"`
		flatAddress
		Cidade struct {
			Nome string        `json:"nome"`
			IBGE httpjson.Text `json:"ibge_id"`
		} `json:"cidade"`
		Estado                           struct{ Sigla string } `json:"estado"`
		DDD1, Telefone1, DDD2, Telefone2 httpjson.Text
		Email                            string `json:"email"`
	} `json:"estabelecimento"`
}

func parseCNPJWS(body []byte) (answer, error) {
	var r cnpjWSReply
	if err := httpjson.Decode(body, &r); err != nil {
		return answer{}, err
	}
	e := r.Estabelecimento
	e.Municipio, e.UF = e.Cidade.Nome, e.Estado.Sigla
	company := brazil.Company{
		CNPJ: e.CNPJ, RazaoSocial: r.RazaoSocial, NomeFantasia: e.NomeFantasia,
		SituacaoCadastral: e.Situacao, DataSituacaoCadastral: e.DataSituacao, MotivoSituacaoCadastral: coded(e.Motivo.ID, e.Motivo.Descricao),
		SituacaoEspecial: e.SituacaoEspecial, DataSituacaoEspecial: e.DataSituacaoEspecial,
		MatrizFilial: e.Tipo, DataInicioAtividade: e.DataInicio,
		NaturezaJuridica: coded(r.Natureza.ID, r.Natureza.Descricao), Porte: string(r.Porte.ID), CapitalSocial: brazil.Money(r.Capital),
		OpcaoSimples: option(r.Simples.Simples), OpcaoMEI: option(r.Simples.MEI),
		CNAEPrincipal: coded(e.Principal.ID, e.Principal.Descricao), Endereco: e.address(e.TipoLogradouro, e.Cidade.IBGE),
		Telefones: []string{string(e.DDD1 + e.Telefone1), string(e.DDD2 + e.Telefone2)}, Email: e.Email,
	}
	for _, activity := range e.Secundarias {
		company.CNAEsSecundarios = append(company.CNAEsSecundarios, coded(activity.ID, activity.Descricao))
	}
	company.QSA = currentPartners(r.Socios)

	found := answer{Value: company, DataDate: r.AtualizadoEm}
	if former := len(r.Socios) - len(company.QSA); former > 0 {
		found.Warnings = []string{fmt.Sprintf("The source lists %d more in qsa whom its latest update no longer confirms. "+
			"They have probably left the company, and are left out.", former)}
	}
	return found, nil
}

// currentPartners drops the entries that the service's latest update did not touch:
// it keeps former partners, told apart only by their older date.
func currentPartners(all []cnpjWSPartner) []brazil.Partner {
	var latest brazil.Date
	for _, p := range all {
		latest = max(latest, brazil.ParseDate(p.AtualizadoEm))
	}
	var current []brazil.Partner
	for _, p := range all {
		if updated := brazil.ParseDate(p.AtualizadoEm); updated != "" && updated < latest {
			continue
		}
		current = append(current, brazil.Partner{
			Nome: p.Nome, Documento: p.Documento, Tipo: p.Tipo, Qualificacao: p.Qualificacao.Descricao,
			DataEntrada: p.DataEntrada, FaixaEtaria: p.FaixaEtaria,
			Representante: brazil.Representative{Nome: p.NomeRepresentante, Documento: p.DocumentoRepresentante, Qualificacao: p.QualificacaoRepresentante.Descricao},
		})
	}
	return current
}
