package testkit

import (
	"encoding/json"
	"fmt"
	"html"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Bakery is the CNPJ of the invented company that most tests look up.
const Bakery = "11222333000181"

// Company returns an invented company that is active, old and unremarkable.
func Company(cnpj brazil.CNPJ, name string) brazil.Company {
	return brazil.Company{
		CNPJ: cnpj, RazaoSocial: name, SituacaoCadastral: brazil.Ativa, DataSituacaoCadastral: "2010-03-04",
		MatrizFilial: brazil.Matriz, DataInicioAtividade: "2010-03-04", Porte: brazil.DemaisPortes, CapitalSocial: "50000.00",
		NaturezaJuridica: brazil.Coded{Codigo: "2062", Descricao: "Sociedade Empresária Limitada"},
		CNAEPrincipal:    brazil.Coded{Codigo: "1091102", Descricao: "Fabricação de produtos de padaria"},
		Endereco:         brazil.Address{CEP: "01001000", Logradouro: "RUA DAS AMOSTRAS", Numero: "10", Bairro: "CENTRO", Municipio: "SAO PAULO", UF: "SP"},
		Telefones:        []string{"1130004321"}, Email: "contato@padaria-exemplo.com.br",
		QSA: []brazil.Partner{{
			Nome: "ANA INVENTADA", Documento: "***123456**", Tipo: brazil.PessoaFisica, Qualificacao: "Sócio-Administrador",
			DataEntrada: "2010-03-04", FaixaEtaria: "41 a 50 anos",
		}},
	}
}

type object = map[string]any

// OpenCNPJ writes a company as OpenCNPJ would, with its data dated updatedAt.
func OpenCNPJ(c brazil.Company, updatedAt string) string {
	partners, phones := []object{}, []object{}
	for _, p := range c.QSA {
		partners = append(partners, object{
			"nome_socio": p.Nome, "cnpj_cpf_socio": p.Documento, "identificador_socio": p.Tipo, "qualificacao_socio": p.Qualificacao,
			"data_entrada_sociedade": p.DataEntrada, "faixa_etaria": p.FaixaEtaria,
			"nome_representante": p.Representante.Nome, "representante_legal": p.Representante.Documento,
		})
	}
	for _, phone := range c.Telefones {
		phones = append(phones, object{"ddd": phone[:2], "numero": phone[2:]})
	}
	return JSON(object{
		"cnpj": c.CNPJ, "razao_social": c.RazaoSocial, "nome_fantasia": c.NomeFantasia, "situacao_cadastral": c.SituacaoCadastral,
		"data_situacao_cadastral": c.DataSituacaoCadastral, "motivo_situacao_cadastral": c.MotivoSituacaoCadastral,
		"situacao_especial": c.SituacaoEspecial, "matriz_filial": c.MatrizFilial, "data_inicio_atividade": c.DataInicioAtividade,
		"cnae_principal": c.CNAEPrincipal.Codigo, "cnaes": []brazil.Coded{c.CNAEPrincipal},
		"codigo_natureza_juridica": c.NaturezaJuridica.Codigo, "natureza_juridica": c.NaturezaJuridica.Descricao,
		"porte_empresa": c.Porte, "capital_social": strings.Replace(string(c.CapitalSocial), ".", ",", 1), "opcao_simples": c.OpcaoSimples,
		"logradouro": c.Endereco.Logradouro, "numero": c.Endereco.Numero, "complemento": c.Endereco.Complemento, "bairro": c.Endereco.Bairro,
		"cep": c.Endereco.CEP, "municipio": c.Endereco.Municipio, "uf": c.Endereco.UF,
		"email": c.Email, "telefones": phones, "QSA": partners, "updated_at": updatedAt,
	})
}

// MinhaReceita is a short record as Minha Receita and BrasilAPI would send it.
func MinhaReceita(cnpj, name string) string {
	return JSON(object{"cnpj": cnpj, "razao_social": name, "situacao_cadastral": 2, "cnae_fiscal": 1091102, "capital_social": 50000})
}

// DuckDuckGo is an invented results page in DuckDuckGo's markup, from a title, a URL and
// a snippet for each result in turn.
func DuckDuckGo(fields ...string) string {
	page := `<html><body><div id="links" class="results">`
	for i := 0; i < len(fields); i += 3 {
		title, link, snippet := html.EscapeString(fields[i]), html.EscapeString(fields[i+1]), html.EscapeString(fields[i+2])
		page += fmt.Sprintf(`<div class="result results_links web-result "><h2 class="result__title"><a class="result__a" href="%s">%s</a></h2>`+
			`<a class="result__snippet" href="%[1]s">%[3]s</a></div>`, link, title, snippet)
	}
	if len(fields) == 0 {
		page += `<div class="result web-result result--no-result"><div class="no-results">No results.</div></div>`
	}
	return page + `</div></body></html>`
}

// JSON returns the JSON text of value.
func JSON(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}
