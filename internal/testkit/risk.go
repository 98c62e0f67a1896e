package testkit

import (
	"fmt"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Targets of the risk lists on a Mirror.
const (
	Accounts     = Debarments + "api/publico/responsaveis-contas-irregulares"
	Disqualified = Debarments + "api/publico/responsaveis-inabilitados"
	OFAC         = "sanctionslistservice.ofac.treas.gov/api/PublicationPreview/exports/"
	UN           = "scsanctions.un.org/resources/xml/en/consolidated.xml"
	PGFN         = "dadosabertos.pgfn.gov.br/"
	IBAMA        = "stibamadadosabertosprd.blob.core.windows.net/"
	BCB          = "olinda.bcb.gov.br/"
)

// Offices returns the list of exposed persons. Each row is a document, a name and the three dates, split by semicolons.
func Offices(rows ...string) string {
	var text strings.Builder
	text.WriteString("CPF;Nome_PEP;Data_Início_Exercício;Data_Fim_Exercício;Data_Fim_Carência;Sigla_Função;Descrição_Função;Nome_Órgão\r\n")
	for _, row := range rows {
		text.WriteString(row + ";VEREAD;VEREADOR;MUN. DE VILA EXEMPLO-SP\r\n")
	}
	return text.String()
}

// Ruling is a row of either of the TCU's lists. With an end, it is a disqualification.
func Ruling(document, name, final, end string) Args {
	row := Args{"nome": name, "numeroRegistro": document, "numeroProcessoFormatado": "900.001/2020-1", "dataTransitoEmJulgado": final, "uf": nil, "codigoProcesso": 9}
	if end != "" {
		row["dataFinalSancao"] = end
	}
	return row
}

// SDNRow is one line of OFAC's list. kind is "individual", or "" for an organisation.
func SDNRow(number int, name, kind, remarks string) string {
	if kind == "" {
		kind = "-0- "
	}
	return fmt.Sprintf(`%d,"%s",%s,"SDGT] [IFSR"%s,"%s"`+"\r\n", number, name, kind, strings.Repeat(",-0- ", 7), remarks)
}

// UNList returns the Security Council's list with one person, and an entity of each name. A name may be followed by more XML.
func UNList(names ...string) string {
	text := `<?xml version="1.0" encoding="UTF-8"?><CONSOLIDATED_LIST><INDIVIDUALS><INDIVIDUAL><FIRST_NAME>ANA INVENTADA</FIRST_NAME></INDIVIDUAL></INDIVIDUALS><ENTITIES>`
	for i, entity := range names {
		name, more, _ := strings.Cut(entity, "<")
		if more != "" {
			more = "<" + more
		}
		text += fmt.Sprintf("<ENTITY><FIRST_NAME>%s</FIRST_NAME><REFERENCE_NUMBER>XXe.%03d</REFERENCE_NUMBER><LISTED_ON>2015-07-01-04:00</LISTED_ON>%s</ENTITY>", name, i+1, more)
	}
	return text + "</ENTITIES></CONSOLIDATED_LIST>"
}

// Debt is a row of PGFN's files.
type Debt struct {
	CNPJ                            brazil.CNPJ
	Role, Number, Situation, Amount string
}

// Debts returns one of PGFN's files: SIDA, PREV or FGTS.
func Debts(system string, debts ...Debt) string {
	own := map[string]string{"SIDA": "RECEITA_PRINCIPAL", "PREV": "TIPO_CREDITO", "FGTS": "ENTIDADE_RESPONSAVEL"}[system]
	var text strings.Builder
	text.WriteString("CPF_CNPJ;TIPO_PESSOA;TIPO_DEVEDOR;NOME_DEVEDOR;NUMERO_INSCRICAO;TIPO_SITUACAO_INSCRICAO;SITUACAO_INSCRICAO;" + own +
		";DATA_INSCRICAO;INDICADOR_AJUIZADO;VALOR_CONSOLIDADO\r\n")
	text.WriteString("XXX123.456XX;Pessoa física;PRINCIPAL;ANA INVENTADA;7;Em cobrança;AJUIZADA;OUTROS;01/01/1000;SIM;10.00\n")
	for _, d := range debts {
		fmt.Fprintf(&text, "%s;Pessoa jurídica;%s;DEVEDORA INVENTADA;%s;%s;EM NEGOCIACAO NO SISPAR;OUTROS;01/01/2099;SIM;%s\r\n",
			d.CNPJ.Formatted(), d.Role, d.Number, d.Situation, d.Amount)
	}
	return text.String()
}

// Index is a plain index page of those names.
func Index(names ...string) string {
	page := `<html><body><ul><li><a href="/"> Parent Directory</a></li>`
	for _, name := range names {
		page += fmt.Sprintf(`<li><a href="%s"> %[1]s</a></li>`, name)
	}
	return page + "</ul></body></html>"
}

// PublishDebts makes PGFN serve, as the last quarter that has ended, a SIDA with these debts and the other
// two files with none. It returns the target of the quarter's folder.
func (m *Mirror) PublishDebts(today brazil.Date, debts ...Debt) (folder string) {
	year, month := 0, 0
	_, _ = fmt.Sscanf(string(today.AddDays(-92)), "%d-%d", &year, &month)
	name := fmt.Sprintf("%d_trimestre_0%d/", year, (month+2)/3)
	zips := map[string]string{"SIDA": "Dados_abertos_Nao_Previdenciario.zip", "PREV": "Dados_abertos_Previdenciario.zip", "FGTS": "Dados_abertos_FGTS.zip"}
	m.Route(PGFN, OK(Index("2019_trimestre_04/", name, "Portal_da_Cidadania/")))
	m.Route(PGFN+name, OK(Index(zips["FGTS"], zips["SIDA"], zips["PREV"])))
	m.Route(PGFN+name+zips["SIDA"], OK(Zip("arquivo_lai_SIDA_1.csv", Windows1252(Debts("SIDA", debts...)))))
	for _, system := range []string{"PREV", "FGTS"} {
		m.Route(PGFN+name+zips[system], OK(Zip("arquivo_lai_"+system+"_NA.csv", Windows1252(Debts(system)))))
	}
	return PGFN + name
}

// Embargoes returns IBAMA's file. Each row is a document, a name, the embargo's date, S or N for
// cancelled, S or nothing for lifted, and the day it was lifted, split by semicolons.
func Embargoes(rows ...string) string {
	var text strings.Builder
	text.WriteString("\ufeffCPF_CNPJ_EMBARGADO;NOME_EMBARGADO;DAT_EMBARGO;SIT_CANCELADO;SIT_DESEMBARGO;DAT_DESEMBARGO;" +
		"SEQ_TAD;DES_STATUS_FORMULARIO;NUM_TAD;DES_TAD;MUNICIPIO;UF;QTD_AREA_EMBARGADA;ULTIMA_ATUALIZACAO_RELATORIO\n")
	for i, row := range rows {
		fmt.Fprintf(&text, "%s;;Lavrado;T%d;Sítio de FULANO PRIVADO;Vila Exemplo;SP;71,9994;%s 00:54:47\n", row, i+1, brazil.DateOf(time.Now()))
	}
	return text.String()
}

// Penalty is a row of the Banco Central's list, with no appeal.
func Penalty(document, name, kind, day string, fine any) Args {
	return Args{
		"PAS": "90001", "Nome": name, "CPF_CNPJ": document, "Situacao": "MULTA PAGA", "Apresentou_recurso": "NÃO",
		"Tipo_penalidade_1_instancia": kind, "Data_da_decisao_1_instancia": day, "Valor_da_multa_1_instancia": fine,
		"Tipo_penalidade_2_instancia": nil, "Data_da_decisao_2_instancia": nil, "Valor_da_multa_2_instancia": nil,
	}
}
