package cnpj

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"net/url"
	"regexp"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const minhaReceitaURL = "https://minhareceita.org/"

func minhaReceita(client *httpclient.Client, answers *cache.Cache) provider {
	policy := httpclient.Policy{Rate: httpclient.PerMinute(300)}
	// A handle of its own keeps a failing release page from opening the lookups' breaker.
	releases := client.Source("minhareceita", policy)
	return provider{
		Source: client.Source("minhareceita", policy),
		Ask: func(ctx context.Context, send failover.Send, cnpj brazil.CNPJ) (answer, error) {
			found, err := askInBothSpellings(ctx, send, minhaReceitaURL, cnpj)
			if err == nil {
				found.DataDate = releaseMonth(ctx, releases, answers)
			}
			if miss, ok := errors.AsType[*failover.Miss](err); ok && miss.Meaning == failover.Absent {
				if month := releaseMonth(ctx, releases, answers); month != "" {
					miss.Detail = "not in its extract of " + month
				}
			}
			return found, err
		},
	}
}

// askInBothSpellings gets around a CDN that keeps a wrong 404 for days: the punctuated
// number is another address to it.
func askInBothSpellings(ctx context.Context, send failover.Send, prefix string, cnpj brazil.CNPJ) (answer, error) {
	found, err := fetch(ctx, send, httpclient.Request{URL: prefix + string(cnpj)}, cnpj, parseMinhaReceita)
	if errors.As(err, new(*failover.Miss)) {
		return fetch(ctx, send, httpclient.Request{URL: prefix + url.PathEscape(cnpj.Formatted())}, cnpj, parseMinhaReceita)
	}
	return found, err
}

var yearAndMonth = regexp.MustCompile(`^\d{4}-\d{2}(-\d{2})?$`)

// releaseMonth returns the month of the service's data, which its records do not carry.
// The date is worth a short wait and no more, so a failure gives "".
func releaseMonth(ctx context.Context, source *httpclient.Source, answers *cache.Cache) string {
	ctx, cancel := context.WithTimeout(ctx, 400*time.Millisecond)
	defer cancel()
	entry, err := answers.Fetch(ctx, "release:minhareceita", 6*time.Hour, func(ctx context.Context) ([]byte, error) {
		var reply struct{ Message string }
		_, err := source.Try(ctx, httpclient.Request{URL: minhaReceitaURL + "updated", Read: func(response *httpclient.Response) error {
			if err := httpjson.DecodeOK(response, &reply); err != nil || !yearAndMonth.MatchString(reply.Message) {
				return httpjson.ErrUnknownShape
			}
			return nil
		}})
		return []byte(reply.Message), err
	})
	if err != nil || entry.Failure != nil {
		return ""
	}
	return string(entry.Value)
}

type minhaReceitaReply struct {
	CNPJ                 httpjson.Text `json:"cnpj"`
	RazaoSocial          string        `json:"razao_social"`
	NomeFantasia         string        `json:"nome_fantasia"`
	Situacao             httpjson.Text `json:"situacao_cadastral"`
	DescricaoSituacao    httpjson.Text `json:"descricao_situacao_cadastral"`
	DataSituacao         brazil.Date   `json:"data_situacao_cadastral"`
	Motivo               httpjson.Text `json:"motivo_situacao_cadastral"`
	DescricaoMotivo      string        `json:"descricao_motivo_situacao_cadastral"`
	SituacaoEspecial     string        `json:"situacao_especial"`
	DataSituacaoEspecial brazil.Date   `json:"data_situacao_especial"`
	MatrizFilial         httpjson.Text `json:"identificador_matriz_filial"`
	DataInicio           brazil.Date   `json:"data_inicio_atividade"`
	CNAE                 httpjson.Text `json:"cnae_fiscal"`
	DescricaoCNAE        string        `json:"cnae_fiscal_descricao"`
	CNAEsSecundarios     []codedEntry  `json:"cnaes_secundarios"`
	CodigoNatureza       httpjson.Text `json:"codigo_natureza_juridica"`
	Natureza             string        `json:"natureza_juridica"`
	Porte                httpjson.Text `json:"porte"`
	CodigoPorte          httpjson.Text `json:"codigo_porte"`
	Capital              httpjson.Text `json:"capital_social"`
	Simples              httpjson.Text `json:"opcao_pelo_simples"`
	MEI                  httpjson.Text `json:"opcao_pelo_mei"`
	TipoLogradouro       string        `json:"descricao_tipo_de_logradouro"`
	flatAddress
	IBGE      httpjson.Text `json:"codigo_municipio_ibge"`
	Telefone1 string        `json:"ddd_telefone_1"`
	Telefone2 string        `json:"ddd_telefone_2"`
	Email     string        `json:"email"`
	QSA       []struct {
		Nome                      string        `json:"nome_socio"`
		Documento                 string        `json:"cnpj_cpf_do_socio"`
		Tipo                      httpjson.Text `json:"identificador_de_socio"`
		Qualificacao              string        `json:"qualificacao_socio"`
		DataEntrada               brazil.Date   `json:"data_entrada_sociedade"`
		FaixaEtaria               string        `json:"faixa_etaria"`
		DocumentoRepresentante    string        `json:"cpf_representante_legal"`
		NomeRepresentante         string        `json:"nome_representante_legal"`
		QualificacaoRepresentante string        `json:"qualificacao_representante_legal"`
	} `json:"qsa"`
}

func parseMinhaReceita(body []byte) (answer, error) {
	var r minhaReceitaReply
	if err := httpjson.Decode(body, &r); err != nil {
		return answer{}, err
	}
	company := brazil.Company{
		CNPJ: brazil.CNPJ(r.CNPJ), RazaoSocial: r.RazaoSocial, NomeFantasia: r.NomeFantasia,
		SituacaoCadastral: string(cmp.Or(r.DescricaoSituacao, r.Situacao)), DataSituacaoCadastral: r.DataSituacao,
		MotivoSituacaoCadastral: coded(r.Motivo, r.DescricaoMotivo),
		SituacaoEspecial:        r.SituacaoEspecial, DataSituacaoEspecial: r.DataSituacaoEspecial,
		MatrizFilial: string(r.MatrizFilial), DataInicioAtividade: r.DataInicio,
		NaturezaJuridica: coded(r.CodigoNatureza, r.Natureza), Porte: string(cmp.Or(r.Porte, r.CodigoPorte)),
		CapitalSocial: brazil.ParseMoney(string(r.Capital)), OpcaoSimples: option(r.Simples), OpcaoMEI: option(r.MEI),
		CNAEPrincipal: coded(r.CNAE, r.DescricaoCNAE), Endereco: r.address(r.TipoLogradouro, r.IBGE),
		Telefones: []string{r.Telefone1, r.Telefone2}, Email: r.Email,
	}
	for _, activity := range r.CNAEsSecundarios {
		company.CNAEsSecundarios = append(company.CNAEsSecundarios, coded(activity.Codigo, activity.Descricao))
	}
	for _, p := range r.QSA {
		company.QSA = append(company.QSA, brazil.Partner{
			Nome: p.Nome, Documento: p.Documento, Tipo: string(p.Tipo), Qualificacao: p.Qualificacao,
			DataEntrada: p.DataEntrada, FaixaEtaria: p.FaixaEtaria,
			Representante: brazil.Representative{Nome: p.NomeRepresentante, Documento: p.DocumentoRepresentante, Qualificacao: p.QualificacaoRepresentante},
		})
	}
	found := answer{Value: company}
	if company.CapitalSocial.Rat().Cmp(big.NewRat(source.ExactCapitalLimit, 1)) > 0 {
		found.Warnings = []string{"capital_social is approximate: this source rounds it to about seven digits."}
	}
	return found, nil
}
