package catalog

import (
	"math/big"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const (
	penaltiesService = "https://olinda.bcb.gov.br/olinda/servico/Gepad_QuadroPenalidades/versao/v1/"
	firstInstance    = " 1 INSTANCIA"
	appealInstance   = " 2 INSTANCIA"
	penaltyType      = "TIPO PENALIDADE"
	penaltyDate      = "DATA DA DECISAO"

	penaltyWeighYears = 5
	heavyFine         = 1_000_000
)

func centralBank() *source.Source {
	return &source.Source{
		ID:            "central_bank",
		Title:         "Penalidades do Banco Central",
		Summary:       "The Banco Central's penalties, about 10 MB. An acquittal is none",
		Publishers:    []source.Publisher{{Name: "bcb", PerMinute: 60, Notes: "Open data, with attribution. Its reply can take three minutes"}},
		ManualURL:     penaltiesService + "aplicacao",
		Supplementary: true,
		Holds:         source.Adverse,
		Bulk: &source.Bulk{
			// The service has no stable order, so its pages would lose rows. One page holds them all.
			URL:        penaltiesService + "odata/QuadroGeralProcessoAdministrativoSancionador?$format=json&$top=200000",
			Large:      true,
			Cadence:    source.Weekly(),
			Encoding:   unicode.UTF8BOM,
			JSON:       true,
			Document:   "CPF CNPJ",
			Name:       "NOME",
			Columns:    []string{"PAS", penaltyType + firstInstance, penaltyDate + firstInstance, penaltyType + appealInstance},
			NeverBlank: []string{penaltyDate + firstInstance},
			Skip:       isAcquittal,
			Read:       readPenalty,
		},
		Flag: &source.Flag{
			Rule:          "central_bank_penalty",
			Title:         "Penalidade do Banco Central",
			Severity:      casefile.Low,
			OwnerSeverity: casefile.Low,
			Weigh:         weighPenalty,
			When:          "The final decision is a penalty, from the five years to the date. The company's is medium for a prohibition, or a fine from R$ 1 million",
			InnocentCause: "A late declaration, long paid",
			Opening:       "Consta penalidade do Banco Central.",
			Caveat:        "A maioria é de multas por declarações atrasadas, que não impedem contratar.",
			QuotesText:    true,
		},
	}
}

// finalInstance ends the names of the columns that count. An appeal's decision replaces the first, whatever else the row says.
func finalInstance(row *source.Row) string {
	if row.Text(penaltyType+appealInstance) != "" {
		return appealInstance
	}
	return firstInstance
}

func isAcquittal(row *source.Row) bool {
	decision := brazil.Fold(row.Cell(penaltyType + finalInstance(row)))
	return decision == "" || strings.HasPrefix(decision, "NAO HOUVE")
}

func readPenalty(row *source.Row) casefile.Record {
	instance := finalInstance(row)
	record := casefile.Record{
		Type:      row.Text(penaltyType + instance),
		Status:    row.Text("SITUACAO"),
		Date:      row.Date(penaltyDate + instance),
		Amount:    brazil.ParseMoney(row.Cell("VALOR DA MULTA" + instance)),
		Authority: "Banco Central do Brasil",
		Process:   source.CaseNumber(row.Cell("PAS")),
		Text:      texts.Prefixed("prazo em anos: ", strings.TrimSuffix(row.Text("DURACAO DA PENA"+instance), ".0")),
	}
	if instance == appealInstance {
		record.Text = texts.Join(", ", record.Text, "decisão de segunda instância")
	}
	return record
}

func weighPenalty(record casefile.Record, day brazil.Date) string {
	kind := brazil.Fold(record.Type)
	switch {
	case record.Date != "" && !source.WithinYears(penaltyWeighYears, record.Date, day):
		return ""
	case strings.HasPrefix(kind, "PROIBICAO"), kind == "INABILITACAO", record.Amount.Rat().Cmp(big.NewRat(heavyFine, 1)) >= 0:
		return casefile.Medium
	}
	return casefile.Low
}
