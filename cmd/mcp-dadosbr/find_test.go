package main

import (
	"fmt"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestFind(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "DADOSBR_OFFLINE=true")
	WantText(t, w.connect().Call("company_find", Args{"name": "padaria"}).Want(t, "code", "not_configured").At("error").String(), "registry download")

	long, exact, closed, trade := unrelated(1), unrelated(2), unrelated(3), unrelated(4)
	long.RazaoSocial, exact.RazaoSocial, closed.RazaoSocial = "COMERCIAL NOVA DE PÃO E AÇÚCAR DO NORTE LTDA", "PÃO AÇÚCAR", "PÃO AÇÚCAR"
	closed.SituacaoCadastral, trade.NomeFantasia = brazil.Baixada, "D'ÁVILA OR NEAR X.Y.Z."
	long.Endereco.UF, long.Endereco.Municipio, long.CNAEPrincipal.Codigo = "PA", "BELEM", "0111301"
	long.QSA = []brazil.Partner{person("ANA INVENTADA", 111111), person("JOÃO SUPOSTO", 222222)}
	companies := []brazil.Company{long, exact, closed, trade}
	for i := 10; i < 55; i++ {
		companies = append(companies, unrelated(i))
	}
	c := w.load(companies...).connect()

	for _, test := range []struct {
		query Args
		want  []int
	}{
		{Args{"name": "pao acucar"}, []int{2, 3, 1}},
		{Args{"name": "Açúcar, pão", "status": "BAIXADA"}, []int{3}},
		{Args{"name": "pao", "uf": "pa"}, []int{1}},
		{Args{"municipio": "Belém", "cnae": "01"}, []int{1}},
		{Args{"name": `"d'avila" OR (near)*`}, []int{4}},
		{Args{"name": "pao pao acucar"}, []int{2, 3, 1}},
		{Args{"name": "d avila"}, []int{4}},
		{Args{"name": "xyz"}, []int{4}},
		{Args{"name": "pao OR empresa"}, nil},
		{Args{"name": "pao'; DROP TABLE codes; --"}, nil},
		{Args{"partner": "joao suposto"}, []int{1}},
		{Args{"partner": "ana suposto"}, nil},
		{Args{"partner": "ana inventada", "partner_document": "***222222**"}, nil},
		{Args{"partner_document": "***.222.222-**"}, []int{1}},
	} {
		c.Data("company_find", test.query).Want(t, "results.*.cnpj", numbers(test.want...), "source", "registry", "dataDate", today())
	}
	WantText(t, c.Data("company_find", Args{"partner": "ana inventada"}).At("warnings").String(), "different persons")
	for _, query := range []Args{{}, {"name": "***"}, {"name": Bakery}, {"municipio": "Sao Paolo"}, {"name": "a", "uf": "XX"}, {"partner_document": "12"}, {"name": "a", "cursor": "x"}} {
		c.Call("company_find", query).Want(t, "code", "invalid_input")
	}

	seen := map[string]bool{}
	for query := (Args{"name": "empresa"}); query["cursor"] != ""; {
		page := c.Data("company_find", query)
		for _, cnpj := range page.At("results.*.cnpj").Items() {
			WantEqual(t, seen[cnpj.String()], false)
			seen[cnpj.String()] = true
		}
		query["cursor"] = page.At("nextCursor").String()
	}
	WantEqual(t, len(seen), 46)
	WantText(t, w.text(0, "find", "pão", "--limit", "1"), exact.CNPJ.Formatted(), "--cursor 1")
}

func person(name string, digits int) brazil.Partner {
	return brazil.Partner{Nome: name, Documento: fmt.Sprintf("***%06d**", digits), Tipo: brazil.PessoaFisica, Qualificacao: "Sócio", DataEntrada: "2010-03-04"}
}
