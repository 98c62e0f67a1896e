package cnpj

import (
	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

func openCNPJ(client *httpclient.Client) provider {
	return plainProvider(client, "opencnpj", 600, "https://api.opencnpj.org/", parseOpenCNPJ)
}

type openCNPJReply struct {
	CNPJ                 httpjson.Text   `json:"cnpj"`
	RazaoSocial          string          `json:"razao_social"`
	NomeFantasia         string          `json:"nome_fantasia"`
	Situacao             string          `json:"situacao_cadastral"`
	DataSituacao         httpjson.Text   `json:"data_situacao_cadastral"`
	Motivo               codedEntry      `json:"motivo_situacao_cadastral"`
	SituacaoEspecial     string          `json:"situacao_especial"`
	DataSituacaoEspecial httpjson.Text   `json:"data_situacao_especial"`
	MatrizFilial         string          `json:"matriz_filial"`
	DataInicio           httpjson.Text   `json:"data_inicio_atividade"`
	CNAEPrincipal        httpjson.Text   `json:"cnae_principal"`
	CNAEsSecundarios     []httpjson.Text `json:"cnaes_secundarios"`
	CNAEs                []codedEntry    `json:"cnaes"`
	CodigoNatureza       httpjson.Text   `json:"codigo_natureza_juridica"`
	Natureza             string          `json:"natureza_juridica"`
	Porte                string          `json:"porte_empresa"`
	Capital              httpjson.Text   `json:"capital_social"`
	Simples              httpjson.Text   `json:"opcao_simples"`
	MEI                  httpjson.Text   `json:"opcao_mei"`
	TipoLogradouro       string          `json:"tipo_logradouro"`
	flatAddress
	Email     string `json:"email"`
	Telefones []struct {
		DDD    httpjson.Text `json:"ddd"`
		Numero httpjson.Text `json:"numero"`
		IsFax  bool          `json:"is_fax"`
	} `json:"telefones"`
	QSA []struct {
		Nome                      string        `json:"nome_socio"`
		Documento                 string        `json:"cnpj_cpf_socio"`
		Tipo                      httpjson.Text `json:"identificador_socio"`
		Qualificacao              string        `json:"qualificacao_socio"`
		DataEntrada               httpjson.Text `json:"data_entrada_sociedade"`
		FaixaEtaria               string        `json:"faixa_etaria"`
		DocumentoRepresentante    string        `json:"representante_legal"`
		NomeRepresentante         string        `json:"nome_representante"`
		QualificacaoRepresentante codedEntry    `json:"qualificacao_representante"`
	} `json:"QSA"`
	Anonymised bool   `json:"lgpd_anonimizado"`
	UpdatedAt  string `json:"updated_at"`
}

func parseOpenCNPJ(body []byte) (answer, error) {
	var r openCNPJReply
	if err := httpjson.Decode(body, &r); err != nil {
		return answer{}, err
	}
	activities := map[httpjson.Text]string{}
	for _, activity := range r.CNAEs {
		activities[activity.Codigo] = activity.Descricao
	}
	company := brazil.Company{
		CNPJ: brazil.CNPJ(r.CNPJ), RazaoSocial: r.RazaoSocial, NomeFantasia: r.NomeFantasia,
		SituacaoCadastral: r.Situacao, DataSituacaoCadastral: brazil.Date(r.DataSituacao),
		MotivoSituacaoCadastral: coded(r.Motivo.Codigo, r.Motivo.Descricao),
		SituacaoEspecial:        r.SituacaoEspecial, DataSituacaoEspecial: brazil.Date(r.DataSituacaoEspecial),
		MatrizFilial: r.MatrizFilial, DataInicioAtividade: brazil.Date(r.DataInicio),
		NaturezaJuridica: coded(r.CodigoNatureza, r.Natureza), Porte: r.Porte, CapitalSocial: brazil.Money(r.Capital),
		OpcaoSimples: option(r.Simples), OpcaoMEI: option(r.MEI),
		CNAEPrincipal: coded(r.CNAEPrincipal, activities[r.CNAEPrincipal]),
		Endereco:      r.address(r.TipoLogradouro, ""), Email: r.Email,
	}
	for _, code := range r.CNAEsSecundarios {
		company.CNAEsSecundarios = append(company.CNAEsSecundarios, coded(code, activities[code]))
	}
	for _, phone := range r.Telefones {
		if !phone.IsFax {
			company.Telefones = append(company.Telefones, string(phone.DDD+phone.Numero))
		}
	}
	for _, p := range r.QSA {
		company.QSA = append(company.QSA, brazil.Partner{
			Nome: p.Nome, Documento: p.Documento, Tipo: string(p.Tipo), Qualificacao: p.Qualificacao,
			DataEntrada: brazil.Date(p.DataEntrada), FaixaEtaria: p.FaixaEtaria,
			Representante: brazil.Representative{Nome: p.NomeRepresentante, Documento: p.DocumentoRepresentante, Qualificacao: p.QualificacaoRepresentante.Descricao},
		})
	}
	found := answer{Value: company, DataDate: r.UpdatedAt}
	if r.Anonymised {
		found.Warnings = []string{"The source masked parts of this record for privacy."}
	}
	return found, nil
}
