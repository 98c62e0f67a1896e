package catalog

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const (
	pncpPageSize = 50
	// portalPageSize is fixed by the service. A shorter page is the last.
	portalPageSize = 15
)

// Contracts is the id of the search for public contracts.
const Contracts = "contracts"

func contracts() *source.Source {
	pncp := source.Publisher{
		Name: "pncp", PerMinute: 60,
		Notes: "Used without `TRANSPARENCIA_API_KEY`. The site's undocumented text search, tested on synthetic replies only",
	}
	portal := source.Publisher{
		Name: "transparencia", PerMinute: 80,
		Notes: "Used with `TRANSPARENCIA_API_KEY`. The federal executive only. Going over its limit can suspend the key",
	}
	return &source.Source{
		ID:         Contracts,
		Title:      "Contratos públicos",
		Summary:    "Public contracts",
		Publishers: []source.Publisher{pncp, portal},
		ManualURL:  "https://pncp.gov.br/app/contratos",
		Live: &source.Live{Paged: true, Connect: func(services source.Services) source.Asker {
			if services.TransparenciaKey != "" {
				return portalContracts(connect(services, portal, httpclient.Policy{Timeout: 20 * time.Second}), services.TransparenciaKey)
			}
			// PNCP resets half of its connections, at times for seconds on end.
			return pncpContracts(connect(services, pncp, httpclient.Policy{Timeout: 20 * time.Second, RetryFor: 20 * time.Second}))
		}},
	}
}

// pncpContracts uses the procurement portal's site search, because its official API cannot filter by supplier.
func pncpContracts(service *httpclient.Source) source.Asker {
	const search = "https://pncp.gov.br/api/search/?q=%s&tipos_documento=contrato&ordenacao=-data&pagina=%d&tam_pagina=%d"
	return source.Asker{
		Publisher: service.Name(),
		ManualURL: func(cnpj brazil.CNPJ) string { return "https://pncp.gov.br/app/contratos?q=" + string(cnpj) },
		Ask: func(ctx context.Context, q source.Question) source.Outcome {
			outcome := q.Fetch(ctx, service.Name(), string(q.CNPJ), func(ctx context.Context) (source.Answer, error) {
				request := httpclient.Request{URL: fmt.Sprintf(search, q.CNPJ, q.Page+1, pncpPageSize)}
				return askJSON(ctx, service, request, func(reply pncpReply) (source.Answer, error) { return reply.read(q.CNPJ, q.Page) })
			})
			return outcome.Limited("O PNCP só traz os contratos publicados nele, e a busca é por texto.")
		},
	}
}

type pncpReply struct {
	Total int
	Items []pncpContract
}

type pncpContract struct {
	Supplier     string        `json:"fornecedor_ni"`
	SupplierName string        `json:"fornecedor_nome"`
	Buyer        string        `json:"orgao_cnpj"`
	BuyerName    string        `json:"orgao_nome"`
	Description  string        `json:"description"`
	Amount       httpjson.Text `json:"valor_global"`
	Signed       string        `json:"data_assinatura"`
	Start        string        `json:"data_inicio_vigencia"`
	End          string        `json:"data_fim_vigencia"`
	Number       string        `json:"numero_controle_pncp"`
	Cancelled    bool          `json:"cancelado"`
	Path         string        `json:"item_url"`
}

func (r pncpReply) read(cnpj brazil.CNPJ, page int) (source.Answer, error) {
	if r.Items == nil || (len(r.Items) == 0 && r.Total > page*pncpPageSize) {
		return source.Answer{}, source.ErrUnreadable
	}
	answer := source.Answer{More: r.Total > (page+1)*pncpPageSize}
	strangers := 0
	for _, contract := range r.Items {
		switch record := contract.record(); {
		case record.CNPJ.Root() == cnpj.Root():
			answer.Records = append(answer.Records, record)
		case source.CNPJ(contract.Buyer).Root() == cnpj.Root():
			// A text search also finds the contracts in which the company is the buyer.
		case contract.Supplier == "" && contract.Buyer != "":
			record.Certainty = casefile.Probable
			answer.Records = append(answer.Records, record)
		default:
			strangers++
		}
	}
	if len(answer.Records) == 0 && strangers > 0 {
		answer.Gap = source.ErrOtherCompany.Text
	}
	return answer, nil
}

func (c pncpContract) record() casefile.Record {
	record := casefile.Record{
		CNPJ:      source.CNPJ(c.Supplier),
		Name:      source.Text(c.SupplierName),
		Date:      brazil.ParseDate(c.Signed),
		Start:     brazil.ParseDate(c.Start),
		End:       brazil.ParseDate(c.End),
		Authority: source.Text(c.BuyerName),
		Process:   source.CaseNumber(c.Number),
		Amount:    brazil.ParseMoney(string(c.Amount)),
		Text:      source.Text(c.Description),
	}
	if strings.HasPrefix(c.Path, "/") {
		record.URL = source.Link("https://pncp.gov.br/app" + c.Path)
	}
	if c.Cancelled {
		record.Status = "Cancelado"
	}
	return record
}

// portalContracts uses the Portal da Transparência's API.
func portalContracts(service *httpclient.Source, key string) source.Asker {
	const search = "https://api.portaldatransparencia.gov.br/api-de-dados/contratos/cpf-cnpj?cpfCnpj=%s&pagina=%d"
	// Its firewall lets a program through when the program names itself in this form.
	header := http.Header{"Chave-Api-Dados": {key}, "User-Agent": {"Mozilla/5.0 (compatible; mcp-dadosbr/1.0)"}}
	return source.Asker{
		Publisher: service.Name(),
		ManualURL: func(cnpj brazil.CNPJ) string { return cguPortal + "busca?termo=" + string(cnpj) },
		Ask: func(ctx context.Context, q source.Question) source.Outcome {
			outcome := q.Fetch(ctx, service.Name(), string(q.CNPJ), func(ctx context.Context) (source.Answer, error) {
				request := httpclient.Request{URL: fmt.Sprintf(search, q.CNPJ, q.Page+1), Header: header}
				return askJSON(ctx, service, request, func(reply portalReply) (source.Answer, error) { return reply.read(q.CNPJ) })
			})
			return outcome.Limited("Só contratos do Executivo federal.")
		},
	}
}

type portalReply []struct {
	Numero, Objeto, SituacaoContrato                    string
	DataAssinatura, DataInicioVigencia, DataFimVigencia string
	ValorFinalCompra                                    httpjson.Text
	UnidadeGestora                                      struct{ Nome string }
	Fornecedor                                          struct{ CNPJFormatado, Nome string }
}

func (r portalReply) read(cnpj brazil.CNPJ) (source.Answer, error) {
	answer := source.Answer{More: len(r) >= portalPageSize}
	for _, contract := range r {
		// The service ignores a filter that it does not know, and then returns everybody.
		supplier := source.CNPJ(contract.Fornecedor.CNPJFormatado)
		if supplier.Root() != cnpj.Root() {
			return source.Answer{}, source.ErrOtherCompany
		}
		answer.Records = append(answer.Records, casefile.Record{
			CNPJ:      supplier,
			Name:      source.Text(contract.Fornecedor.Nome),
			Status:    source.Text(contract.SituacaoContrato),
			Date:      brazil.ParseDate(contract.DataAssinatura),
			Start:     brazil.ParseDate(contract.DataInicioVigencia),
			End:       brazil.ParseDate(contract.DataFimVigencia),
			Authority: source.Text(contract.UnidadeGestora.Nome),
			Process:   source.CaseNumber(contract.Numero),
			Amount:    brazil.ParseMoney(string(contract.ValorFinalCompra)),
			Text:      source.Text(strings.TrimPrefix(contract.Objeto, "Objeto:")),
		})
	}
	return answer, nil
}
