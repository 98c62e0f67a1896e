package rules

import (
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func owing(system, situation string, amount brazil.Money) casefile.Record {
	return casefile.Record{List: system, Type: situation, Status: "devedora principal", Amount: amount, Text: "2 inscrição(ões), 1 em juízo"}
}

func TestEachKindOfDebtHasItsRuleAndThreshold(t *testing.T) {
	const due = "Em cobrança"
	ofOthers := func(situation string) casefile.Record {
		record := owing("SIDA", situation, "9000000.00")
		record.Status = "corresponsável"
		return record
	}
	for _, test := range []struct {
		want    string
		records []casefile.Record
	}{
		{"federal_debt:low ", []casefile.Record{owing("SIDA", due, "99999.99")}},
		{"federal_debt:medium ", []casefile.Record{owing("SIDA", due, "99999.99"), owing("PREV", due, "0.01")}},
		{"fgts_debt:low ", []casefile.Record{owing("FGTS", due, "9999.99")}},
		{"fgts_debt:medium ", []casefile.Record{owing("FGTS", due, "10000.00")}},
		{"regular_debt:note ", []casefile.Record{owing("SIDA", "Benefício Fiscal", "9000000.00"), owing("FGTS", "Não se aplica", "1.00")}},
		{"co_debtor:low ", []casefile.Record{ofOthers(due)}},
		{"", []casefile.Record{ofOthers("Garantia"), owing("SIDA", due, "0.00")}},
	} {
		WantEqual(t, raised(bakeryFacts().with("tax_debt", test.records...)), test.want)
	}
}

func TestADebtsFlagGivesTheQuarterWhateverTheDateAndKeepsItsIDAsInterestGrows(t *testing.T) {
	flagOf := func(amount brazil.Money) casefile.Flag {
		f := bakeryFacts().with("tax_debt", owing("SIDA", "Em cobrança", amount))
		f.Day, f.Outcomes["tax_debt"].Origin.DataDate = "2019-01-01", "2026-09-30"
		return Flags(f)[0]
	}
	WantText(t, flagOf("1500.50").Text, "R$ 1.500,50", "2 inscrição(ões), 1 em juízo", "30/09/2026", "não os da data de referência")
	WantEqual(t, flagOf("1500.50").ID, flagOf("1600.00").ID)
}
