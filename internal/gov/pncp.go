package gov

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/wire"
)

const pncpPage = 50

// PNCP is the procurement portal's site search. Its official API cannot filter by supplier.
type PNCP struct{ source *httpclient.Source }

// NewPNCP returns the source.
func NewPNCP(client *httpclient.Client) PNCP {
	return PNCP{newSource(client, "pncp", 60, 20*time.Second)}
}

type pncpReply struct {
	Total int
	Items []struct {
		Supplier     string    `json:"fornecedor_ni"`
		SupplierName string    `json:"fornecedor_nome"`
		Buyer        string    `json:"orgao_cnpj"`
		BuyerName    string    `json:"orgao_nome"`
		Description  string    `json:"description"`
		Amount       wire.Text `json:"valor_global"`
		Signed       string    `json:"data_assinatura"`
		Start        string    `json:"data_inicio_vigencia"`
		End          string    `json:"data_fim_vigencia"`
		Number       string    `json:"numero_controle_pncp"`
		Cancelled    bool      `json:"cancelado"`
		Path         string    `json:"item_url"`
	}
}

// Contracts returns a page, counted from 0, of the supplier's contracts.
func (p PNCP) Contracts(ctx context.Context, cnpj brazil.CNPJ, page int) (Answer, error) {
	address := fmt.Sprintf("https://pncp.gov.br/api/search/?q=%s&tipos_documento=contrato&ordenacao=-data&pagina=%d&tam_pagina=%d", cnpj, page+1, pncpPage)
	return ask(ctx, p.source, httpclient.Request{URL: address}, func(reply pncpReply) (Answer, error) {
		if reply.Items == nil || (len(reply.Items) == 0 && reply.Total > page*pncpPage) {
			return Answer{}, errUnreadable
		}
		answer := Answer{More: reply.Total > (page+1)*pncpPage}
		strangers := 0
		for _, item := range reply.Items {
			record := casefile.Record{
				CNPJ: parseCNPJ(item.Supplier), Name: text(item.SupplierName), Date: brazil.ParseDate(item.Signed),
				Start: brazil.ParseDate(item.Start), End: brazil.ParseDate(item.End), Authority: text(item.BuyerName),
				Process: caseNumber(item.Number), Amount: brazil.ParseMoney(string(item.Amount)), Text: text(item.Description),
			}
			if strings.HasPrefix(item.Path, "/") {
				record.URL = link("https://pncp.gov.br/app" + item.Path)
			}
			if item.Cancelled {
				record.Status = "Cancelado"
			}
			// It is a text search, so it also finds the contracts in which the company is the buyer.
			switch {
			case record.CNPJ.Root() == cnpj.Root():
				answer.Records = append(answer.Records, record)
			case parseCNPJ(item.Buyer).Root() == cnpj.Root():
			case item.Supplier == "":
				record.Certainty = casefile.Probable
				answer.Records = append(answer.Records, record)
			default:
				strangers++
			}
		}
		if len(answer.Records) == 0 && strangers > 0 {
			answer.Gap = string(errOtherCompany)
		}
		return answer, nil
	})
}
