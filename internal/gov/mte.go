package gov

import (
	"regexp"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const (
	labourInspection = "https://www.gov.br/trabalho-e-emprego/pt-br/assuntos/inspecao-do-trabalho/areas-de-atuacao/"
	listingColumn    = "INCLUSAO NO CADASTRO DE EMPREGADORES"
)

var (
	footnoteMark = regexp.MustCompile(`\s*\(\*+\d*\)`)
	// listingPeriod is a past period, "05/04/2024 a 10/05/2024", or the start of the current one.
	listingPeriod = regexp.MustCompile(`(\d{1,2}/\d{1,2}/\d{4}|\d{4}-\d\d-\d\d)(?:\s*(?i:a|à|até|\p{Pd})\s*(\d{1,2}/\d{1,2}/\d{4}))?`)
)

func forcedLabour() List {
	return List{
		Name: "forced_labour", Source: "mte", url: labourInspection + "cadastro_de_empregadores.csv",
		ManualURL: labourInspection + "combate-ao-trabalho-escravo-e-analogo-ao-de-escravo",
		columns:   []string{"CNPJ CPF", "EMPREGADOR", listingColumn}, read: readEmployer,
	}
}

func readEmployer(r *row) casefile.Record {
	record := casefile.Record{
		Name: footnoteMark.ReplaceAllString(r.text("EMPREGADOR"), ""), Type: "Cadastro de Empregadores (trabalho análogo ao de escravo)",
		Authority: "Ministério do Trabalho e Emprego",
	}
	var details []string
	for _, column := range [][2]string{{"ANO DA ACAO FISCAL", "Ação fiscal de "}, {"UF", "UF "}, {"TRABALHADORES ENVOLVIDOS", "trabalhadores envolvidos: "}} {
		if value := r.text(column[0]); value != "" {
			details = append(details, column[1]+value)
		}
	}
	record.Text = strings.Join(details, ", ")

	for i, match := range listingPeriod.FindAllStringSubmatch(r.cell(listingColumn), -1) {
		if i > 0 {
			record.EarlierPeriods = append(record.EarlierPeriods, casefile.Period{Start: record.Start, End: record.End})
		}
		record.Start, record.End = brazil.ParseDate(match[1]), brazil.ParseDate(match[2])
		r.badDate = r.badDate || (match[2] != "" && record.End == "")
	}
	// Other words between the dates may mean something else than a new listing.
	rest := strings.Trim(listingPeriod.ReplaceAllString(footnoteMark.ReplaceAllString(r.cell(listingColumn), ""), ""), " ,;e")
	r.badDate = r.badDate || (record.EarlierPeriods != nil && rest != "") || (record.Start == "" && r.text(listingColumn) != "")
	return record
}
