package brazil_test

import (
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestNormalizedGivesOneSpelling(t *testing.T) {
	raw := brazil.Company{
		CNPJ: Bakery, RazaoSocial: " José\x1b  Inventado 12345678909 ", NomeFantasia: "********", SituacaoCadastral: "08", MatrizFilial: "Filial",
		DataSituacaoCadastral: "18/02/2008", DataInicioAtividade: "0000-00-00", Porte: "01", CapitalSocial: "1500,5",
		MotivoSituacaoCadastral: brazil.Coded{Codigo: "0", Descricao: "SEM MOTIVO"},
		CNAEPrincipal:           brazil.Coded{Codigo: "600001"},
		CNAEsSecundarios:        []brazil.Coded{{Codigo: "00.00-0-00", Descricao: "Não informada"}},
		Endereco:                brazil.Address{CEP: "1001000", Municipio: "São Paulo", UF: "**", IBGE: "7107"},
		Telefones:               []string{"(011) 3000-4321", "1130004321", "213224", "1100000000"}, Email: "A@EXEMPLO.COM.BR",
		QSA: []brazil.Partner{
			{Nome: "Bia Fictícia", Qualificacao: "Conselheiro"},
			{Nome: "BIA FICTICIA", Documento: "98765432100", Tipo: "2", Qualificacao: "10-Diretor ", FaixaEtaria: "Entre 61 a 70 anos"},
			{Nome: "BIA FICTICIA", Documento: "***111222**", Representante: brazil.Representative{Documento: "***000000**", Qualificacao: "Não informada"}},
		},
	}
	want := brazil.Company{
		CNPJ: Bakery, RazaoSocial: "JOSÉ INVENTADO ***456789**", SituacaoCadastral: brazil.Baixada, MatrizFilial: brazil.Filial,
		DataSituacaoCadastral: "2008-02-18", Porte: brazil.MicroEmpresa, CapitalSocial: "1500.50", CNAEPrincipal: brazil.Coded{Codigo: "0600001"},
		Endereco: brazil.Address{CEP: "01001000", Municipio: "SÃO PAULO"}, Telefones: []string{"1130004321"}, Email: "a@exemplo.com.br",
		QSA: []brazil.Partner{
			{Nome: "BIA FICTICIA", Documento: "***654321**", Tipo: brazil.PessoaFisica, Qualificacao: "Diretor", FaixaEtaria: "61 a 70 anos"},
			{Nome: "BIA FICTICIA", Documento: "***111222**"},
		},
	}
	WantEqual(t, raw.Normalized(), want)
	WantEqual(t, want.Normalized(), want)
}

func TestMoneyIsExact(t *testing.T) {
	for input, want := range map[string]brazil.Money{
		"205431960490,52": "205431960490.52", "47.391.386,87": "47391386.87", "0": "0.00", "2.0543196e+11": "205431960000.00", "": "", "abc": "", "-1": "",
	} {
		WantEqual(t, brazil.ParseMoney(input), want)
	}
	WantEqual(t, brazil.Money("1234567.80").Formatted(), "R$ 1.234.567,80")
}

func TestDatesAreInBrasilia(t *testing.T) {
	WantEqual(t, brazil.DateOf(time.Date(2026, 1, 1, 2, 59, 0, 0, time.UTC)), "2025-12-31")
	WantEqual(t, brazil.ParseDate("31/02/2026"), "")
	WantEqual(t, brazil.ParseDate("20240229").AddDays(1).Formatted(), "01/03/2024")
}
