package catalog

import (
	"regexp"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const (
	labourInspection = "https://www.gov.br/trabalho-e-emprego/pt-br/assuntos/inspecao-do-trabalho/areas-de-atuacao/"
	listingColumn    = "INCLUSAO NO CADASTRO DE EMPREGADORES"
)

func forcedLabour() *source.Source {
	return &source.Source{
		ID:         "forced_labour",
		Title:      "Lista suja do trabalho escravo",
		Summary:    "The Ministry of Labour's list of employers who used forced labour",
		Publishers: []source.Publisher{{Name: "mte", PerMinute: 600, Notes: "The Ministry of Labour's file, which can stand unchanged for months"}},
		ManualURL:  labourInspection + "combate-ao-trabalho-escravo-e-analogo-ao-de-escravo",
		Default:    true,
		Holds:      source.Sanctions,
		Bulk: &source.Bulk{
			URL:        labourInspection + "cadastro_de_empregadores.csv",
			Cadence:    source.Daily(),
			Encoding:   charmap.Windows1252,
			Separator:  ';',
			Document:   "CNPJ CPF",
			Name:       "EMPREGADOR",
			Columns:    []string{listingColumn},
			NeverBlank: []string{listingColumn},
			Read:       readEmployer,
		},
		Flag: &source.Flag{
			Rule:          "forced_labour",
			Title:         "Lista suja do trabalho escravo",
			Severity:      casefile.High,
			When:          "The date is within a listing period",
			InnocentCause: "Listing is not a conviction",
			Opening:       "Consta da lista suja do trabalho escravo.",
			Caveat:        "A inclusão é administrativa, e não uma condenação judicial.",
		},
	}
}

var (
	footnoteMark = regexp.MustCompile(`\s*\(\*+\d*\)`)
	// listingPeriod is a past period, "05/04/2024 a 10/05/2024", or the start of the current one.
	listingPeriod = regexp.MustCompile(`(\d{1,2}/\d{1,2}/\d{4}|\d{4}-\d\d-\d\d)(?:\s*(?i:a|à|até|\p{Pd})\s*(\d{1,2}/\d{1,2}/\d{4}))?`)
	// danglingPeriod is a past period that has lost its end.
	danglingPeriod = regexp.MustCompile(`\d\s*(?i:a|à|até|\p{Pd})$`)
)

func readEmployer(row *source.Row) casefile.Record {
	record := casefile.Record{
		Name:      footnoteMark.ReplaceAllString(row.Text("EMPREGADOR"), ""),
		Type:      "Cadastro de Empregadores (trabalho análogo ao de escravo)",
		Authority: "Ministério do Trabalho e Emprego",
		Text: texts.Join(", ",
			texts.Prefixed("Ação fiscal de ", row.Text("ANO DA ACAO FISCAL")),
			texts.Prefixed("UF ", row.Text("UF")),
			texts.Prefixed("trabalhadores envolvidos: ", row.Text("TRABALHADORES ENVOLVIDOS"))),
	}
	if periods := listingPeriods(row); len(periods) > 0 {
		last := len(periods) - 1
		record.Start, record.End = periods[last].Start, periods[last].End
		record.EarlierPeriods = append(record.EarlierPeriods, periods[:last]...)
	}
	return record
}

// listingPeriods reads a cell such as "05/04/2024 a 10/05/2024, 09/04/2025".
func listingPeriods(row *source.Row) (periods []casefile.Period) {
	cell := footnoteMark.ReplaceAllString(row.Text(listingColumn), "")
	for _, match := range listingPeriod.FindAllStringSubmatch(cell, -1) {
		period := casefile.Period{Start: brazil.ParseDate(match[1]), End: brazil.ParseDate(match[2])}
		if period.Start == "" || (match[2] != "" && period.End == "") {
			row.Doubtful = true
		}
		periods = append(periods, period)
	}

	// Words between the dates may mean something else than a new listing, and a piece of a date
	// may be the start of one.
	rest := strings.Trim(listingPeriod.ReplaceAllString(cell, ""), " ,;e")
	hasDigits := brazil.Digits(rest) != ""
	if hasDigits || danglingPeriod.MatchString(cell) || (rest != "" && len(periods) != 1) {
		row.Doubtful = true
	}
	if hasDigits && strings.Trim(rest, "0123456789/") == "" {
		periods = append(periods, casefile.Period{})
	}
	return periods
}
