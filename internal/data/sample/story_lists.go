package sample

import (
	"fmt"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// storyLists returns the lines of each of the demo's lists, by the name of its file. A list that has
// no part in the story names a bystander, since none may be empty.
func storyLists(today brazil.Date) map[string][]string {
	const (
		sanction = "CPF OU CNPJ DO SANCIONADO;NOME DO SANCIONADO;CATEGORIA DA SANÇÃO;DATA INÍCIO SANÇÃO;DATA FINAL SANÇÃO;ÓRGÃO SANCIONADOR;FUNDAMENTAÇÃO LEGAL"
		ruling   = `[{"numeroRegistro": "***.909.909-**", "nome": "OUTRO INVENTADO", "numeroProcessoFormatado": "1", "dataTransitoEmJulgado": "01/02/2024"%s}]`
		debt     = "CPF_CNPJ;TIPO_DEVEDOR;NUMERO_INSCRICAO;TIPO_SITUACAO_INSCRICAO;INDICADOR_AJUIZADO;VALOR_CONSOLIDADO;"
	)
	other, debtor := string(demoCNPJ(99))+";OUTRA INVENTADA LTDA;", demoCNPJ(3).Formatted()
	debarment := fmt.Sprintf(";Declaração de Inidoneidade com prazo determinado;%s;%s;Prefeitura de Vila Exemplo;LEI 14133 - ART. 156, IV",
		today.AddDays(-160).Formatted(), today.AddDays(935).Formatted())
	return map[string][]string{
		"ceis.csv":      {sanction, string(demoCNPJ(5)) + ";VELHA FICTICIA CONSTRUCOES LTDA" + debarment, "***.303.303-**;CARLOS SUPOSTO" + debarment},
		"cnep.csv":      {sanction + ";VALOR DA MULTA", other + "Multa;01/02/2024;;Prefeitura de Vila Exemplo;LEI 12846 - ART. 6º, I;1000,00"},
		"cepim.csv":     {"CNPJ ENTIDADE;NOME ENTIDADE;MOTIVO DO IMPEDIMENTO", other + "MOTIVO INVENTADO"},
		"leniency.csv":  {"CNPJ DO SANCIONADO;RAZÃO SOCIAL – CADASTRO RECEITA;ID DO ACORDO", other + "1"},
		"employers.csv": {"CNPJ/CPF;Empregador;Inclusão no Cadastro de Empregadores", other + "01/02/2024"},
		"cvm.csv":       {"CNPJ_CIA;DENOM_SOCIAL;SIT;SIT_EMISSOR", other + "ATIVO;FASE OPERACIONAL"},
		"pep.csv":       {"CPF;Nome_PEP;Descrição_Função;Data_Início_Exercício;Data_Fim_Exercício", "***.909.909-**;OUTRO INVENTADO;VEREADOR;01/01/2021;31/12/2024"},

		"accounts.json":     {fmt.Sprintf(ruling, "")},
		"disqualified.json": {fmt.Sprintf(ruling, `, "dataFinalSancao": "01/02/2029"`)},
		"sdn.csv":           {`1,"INVENTED TRADING COMPANY"` + strings.Repeat(",-0- ", 10)},
		"un.xml":            {"<CONSOLIDATED_LIST><ENTITIES><ENTITY><FIRST_NAME>INVENTED TRADING COMPANY</FIRST_NAME></ENTITY></ENTITIES></CONSOLIDATED_LIST>"},

		"sida.csv": {debt + "RECEITA_PRINCIPAL", debtor + ";PRINCIPAL;1;Em cobrança;SIM;412300.50;COFINS"},
		"prev.csv": {debt + "TIPO_CREDITO", debtor + ";Principal;2;Benefício Fiscal;NAO;38000.00;OUTROS"},
		"fgts.csv": {debt + "ENTIDADE_RESPONSAVEL", demoCNPJ(99).Formatted() + ";Principal;3;Em cobrança;NAO;900.00;CAIXA"},
	}
}
