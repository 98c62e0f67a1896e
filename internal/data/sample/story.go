package sample

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// The roots begin with DEMO, so that none of these numbers reads like a real company's.
func demoCNPJ(number int) brazil.CNPJ { return brazil.UsualHeadOffice(fmt.Sprintf("DEMO%04d", number)) }

// Bidders are the three companies of the demo's tender. The first two belong to a holding whose
// partner is debarred. The third shares only an accountant and a former partner with them, and has a tax debt.
func Bidders() []brazil.CNPJ { return []brazil.CNPJ{demoCNPJ(1), demoCNPJ(2), demoCNPJ(3)} }

func story(today brazil.Date) []brazil.Company {
	person := func(name, digits string, since brazil.Date) brazil.Partner {
		return brazil.Partner{Nome: name, Documento: "***" + digits + "**", Tipo: brazil.PessoaFisica, Qualificacao: "Sócio-Administrador", DataEntrada: since, FaixaEtaria: "41 a 50 anos"}
	}
	company := func(number int, name string, activity brazil.Coded, opened brazil.Date, partners ...brazil.Partner) brazil.Company {
		return brazil.Company{
			CNPJ: demoCNPJ(number), RazaoSocial: name, SituacaoCadastral: brazil.Ativa, DataSituacaoCadastral: opened, DataInicioAtividade: opened,
			MatrizFilial: brazil.Matriz, Porte: brazil.DemaisPortes, CapitalSocial: "200000.00", QSA: partners,
			NaturezaJuridica: brazil.Coded{Codigo: "2062", Descricao: "Sociedade Empresária Limitada"},
			CNAEPrincipal:    activity,
			Endereco:         brazil.Address{CEP: "99999000", Logradouro: "RUA DAS AMOSTRAS", Numero: fmt.Sprint(10 * number), Bairro: "CENTRO", Municipio: "VILA EXEMPLO", UF: "SP"},
			Telefones:        []string{fmt.Sprintf("11000012%02d", number)}, Email: "fiscal@contabil.example",
		}
	}
	construction, holdings := brazil.Coded{Codigo: "4120400", Descricao: "Construção de edifícios"}, brazil.Coded{Codigo: "6462000", Descricao: "Holding"}
	recently := today.AddDays(-100)
	holding := company(4, "HOLDING IMAGINARIA LTDA", holdings, "2011-05-02", person("CARLOS SUPOSTO", "303303", "2011-05-02"))
	owned := brazil.Partner{Nome: holding.RazaoSocial, Documento: holding.CNPJ.Root(), Tipo: brazil.PessoaJuridica, Qualificacao: "Sócio", DataEntrada: "2015-02-09"}
	companies := []brazil.Company{
		company(1, "NOVA FICTICIA OBRAS LTDA", construction, recently, person("ANA INVENTADA", "101101", recently)),
		company(2, "ENGENHARIA HIPOTETICA LTDA", construction, "2015-02-09", owned, person("BRUNO SIMULADO", "202202", "2015-02-09")),
		company(3, "CONSTRUTORA EXEMPLAR LTDA", construction, "2009-08-17", person("DORA EXEMPLO", "404404", "2009-08-17")),
		holding,
		company(5, "VELHA FICTICIA CONSTRUCOES LTDA", construction, "2015-02-09", owned, person("ANA INVENTADA", "101101", "2015-02-09")),
	}
	companies[0].QSA = append(companies[0].QSA, owned)
	companies[0].QSA[1].DataEntrada = recently
	companies[0].Endereco, companies[0].Telefones = companies[4].Endereco, companies[1].Telefones
	for number := 6; number <= 20; number++ { // The accountant's other clients.
		companies = append(companies, company(number, fmt.Sprintf("LOJA INVENTADA %d LTDA", number), holdings, "2012-01-02", person("PESSOA INVENTADA", fmt.Sprint(500000+number), "2012-01-02")))
	}
	return append(companies, townRecords()...)
}

// WriteEarlierMonth writes into dir the release before the demo's, in which the second bidder's partner was in the third too.
func WriteEarlierMonth(dir string, today brazil.Date) error {
	companies := story(today)
	companies[2].QSA = append(companies[2].QSA, companies[1].QSA[1])
	return writeRelease(dir, today.AddDays(-40), companies)
}

func writeRelease(dir string, extracted brazil.Date, companies []brazil.Company) error {
	release, err := NewRelease(dir, extracted)
	if err != nil {
		return err
	}
	for _, company := range companies {
		release.Add(company)
	}
	return release.Close()
}

// WriteStory writes the demo's release into dir, and its lists beside it, which it returns.
func WriteStory(dir string, today brazil.Date) (listFiles []string, err error) {
	if err := writeRelease(dir, today.AddDays(-10), story(today)); err != nil {
		return nil, err
	}
	for name, lines := range storyLists(today) {
		path := filepath.Join(dir, brazil.Digits(string(today))+"_"+name)
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\r\n")+"\r\n"), 0o600); err != nil {
			return nil, err
		}
		listFiles = append(listFiles, path)
	}
	return listFiles, nil
}
