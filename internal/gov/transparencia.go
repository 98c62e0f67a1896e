package gov

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/wire"
)

// transparenciaPage is fixed by the service; a shorter page is the last.
const transparenciaPage = 15

// Transparencia is the Portal da Transparência's API, which knows the federal executive's contracts.
type Transparencia struct {
	source *httpclient.Source
	key    string
}

// NewTransparencia returns the source. Its pace is low because going over can suspend the key.
func NewTransparencia(client *httpclient.Client, key string) Transparencia {
	return Transparencia{newSource(client, "transparencia", 80, 20*time.Second), key}
}

type federalContract struct {
	Numero, Objeto, SituacaoContrato                    string
	DataAssinatura, DataInicioVigencia, DataFimVigencia string
	ValorFinalCompra                                    wire.Text
	UnidadeGestora                                      struct{ Nome string }
	Fornecedor                                          struct{ CNPJFormatado, Nome string }
}

// Contracts returns a page, counted from 0, of the supplier's contracts.
func (t Transparencia) Contracts(ctx context.Context, cnpj brazil.CNPJ, page int) (Answer, error) {
	request := httpclient.Request{
		URL: fmt.Sprintf("https://api.portaldatransparencia.gov.br/api-de-dados/contratos/cpf-cnpj?cpfCnpj=%s&pagina=%d", cnpj, page+1),
		// Its firewall lets a program through when it names itself in this form.
		Header: http.Header{"Chave-Api-Dados": {t.key}, "User-Agent": {"Mozilla/5.0 (compatible; mcp-dadosbr/1.0)"}},
	}
	return ask(ctx, t.source, request, func(rows []federalContract) (Answer, error) {
		answer := Answer{More: len(rows) >= transparenciaPage}
		for _, row := range rows {
			// The service ignores a filter that it does not know, and then returns everybody.
			supplier := parseCNPJ(row.Fornecedor.CNPJFormatado)
			if supplier.Root() != cnpj.Root() {
				return Answer{}, errOtherCompany
			}
			answer.Records = append(answer.Records, casefile.Record{
				CNPJ: supplier, Name: text(row.Fornecedor.Nome), Status: text(row.SituacaoContrato), Date: brazil.ParseDate(row.DataAssinatura),
				Start: brazil.ParseDate(row.DataInicioVigencia), End: brazil.ParseDate(row.DataFimVigencia), Authority: text(row.UnidadeGestora.Nome),
				Process: caseNumber(row.Numero), Amount: brazil.ParseMoney(string(row.ValorFinalCompra)), Text: text(strings.TrimPrefix(row.Objeto, "Objeto:")),
			})
		}
		return answer, nil
	})
}
