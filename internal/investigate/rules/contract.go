package rules

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// This file has the rules about the contract in view.

func thinCapital() Rule {
	return Rule{
		ID:            ThinCapital,
		Title:         "Capital baixo para o contrato",
		Severity:      "Low",
		When:          "Capital is above zero and under 10% of the contract",
		InnocentCause: "Capital is self-declared and often stale",
		Needs:         []string{FactCompany, FactContract, FactCapital},
		Apply: func(f *Facts) []Finding {
			if f.ContractValue == "" {
				return nil
			}
			capital := f.Company.CapitalSocial
			tenfold := new(big.Rat).Mul(capital.Rat(), big.NewRat(10, 1))
			if tenfold.Sign() <= 0 || tenfold.Cmp(f.ContractValue.Rat()) >= 0 {
				return nil
			}
			text := fmt.Sprintf("O capital social, %s, é menos de 10%% do valor do contrato, %s. O capital é autodeclarado; peça o balanço.",
				capital.Formatted(), f.ContractValue.Formatted())
			// The capital is no part of the basis, because some providers round it.
			return fromRecord(&f.Company, casefile.Low, text, string(f.ContractValue))
		},
	}
}

// sizeLimits are the most that a business of each size may bill in a year, under Lei Complementar 123.
type sizeLimits struct {
	from              brazil.Date
	mei, micro, small brazil.Money
}

// sizeLimitsOn returns those in force on a day. A law that raises them adds a row at the top.
func sizeLimitsOn(day brazil.Date) sizeLimits {
	table := []sizeLimits{
		{"2018-01-01", "81000.00", "360000.00", "4800000.00"},
		{"2012-01-01", "60000.00", "360000.00", "3600000.00"},
		{"", "36000.00", "240000.00", "2400000.00"},
	}
	return table[slices.IndexFunc(table, func(limits sizeLimits) bool { return limits.from <= day })]
}

func tooBigForSize() Rule {
	return Rule{
		ID:       TooBigForSize,
		Title:    "Contrato grande para o porte",
		Severity: "Medium",
		When: "For an ME or EPP, the contract, or the year's public contracts that the `contracts` check found, exceed R$ 4.8 million. " +
			"It is low for a contract over R$ 81,000 with a MEI, or over R$ 360,000 with an ME",
		InnocentCause: "No small-business benefit was claimed; a contract of several years; a stale size",
		Needs:         []string{FactCompany, FactContract},
		Apply:         exceedsSize,
	}
}

func exceedsSize(f *Facts) []Finding {
	company := &f.Company
	isMEI := company.OpcaoMEI != nil && *company.OpcaoMEI
	if !isMEI && company.Porte != brazil.MicroEmpresa && company.Porte != brazil.PequenoPorte {
		return nil
	}
	signed := f.outcome(catalog.Contracts)
	if f.ContractValue == "" && len(signed.Records) == 0 {
		return nil
	}
	over := func(amount brazil.Money, limit brazil.Money) bool { return amount.Rat().Cmp(limit.Rat()) > 0 }
	exceeds := func(severity, what string, amount brazil.Money, size string, limit brazil.Money) []Finding {
		text := fmt.Sprintf("%s, %s, passa do que %s pode faturar em um ano, %s. O contrato pode ser de vários anos, e o porte no cadastro pode estar desatualizado.",
			what, amount.Formatted(), size, limit.Formatted())
		return fromRecord(company, severity, text, string(amount), string(limit))
	}
	const contract = "O valor do contrato"
	switch limits, yearly := sizeLimitsOn(f.Day), signedInTheYear(signed, f.Day); {
	case over(f.ContractValue, limits.small):
		return exceeds(casefile.Medium, contract, f.ContractValue, "uma ME ou EPP", limits.small)
	case over(yearly, limits.small):
		findings := exceeds(casefile.Medium, "A soma dos contratos públicos assinados no ano", yearly, "uma ME ou EPP", limits.small)
		findings[0].Check, findings[0].Evidence = catalog.Contracts, texts.Distinct(signed.Origin.Evidence, company.Evidence)
		return findings
	case isMEI && over(f.ContractValue, limits.mei):
		return exceeds(casefile.Low, contract, f.ContractValue, "um MEI", limits.mei)
	case company.Porte == brazil.MicroEmpresa && over(f.ContractValue, limits.micro):
		return exceeds(casefile.Low, contract, f.ContractValue, "uma microempresa", limits.micro)
	}
	return nil
}

// signedInTheYear adds up the contracts that are surely the company's, from January up to the day.
func signedInTheYear(contracts *source.Outcome, day brazil.Date) brazil.Money {
	sum := new(big.Rat)
	for _, contract := range contracts.Records {
		if contract.Certainty == "" && contract.Date >= day[:len("2006")] && contract.Date <= day {
			sum.Add(sum, contract.Amount.Rat())
		}
	}
	return brazil.Money(sum.FloatString(2))
}

func recentlyDebarred() Rule {
	lists := slices.DeleteFunc(catalog.All(), func(s *source.Source) bool { return s.Flag == nil || !s.Flag.Debars })
	return Rule{
		ID:            "recently_debarred",
		Title:         "Sanção encerrada há menos de um ano",
		Severity:      "Note",
		When:          "A debarment ended in the year before the date",
		InnocentCause: "It has been served, and bars nothing now",
		Apply: func(f *Facts) (findings []Finding) {
			for _, from := range lists {
				findings = append(findings, endedLately(f, from)...)
			}
			return findings
		},
	}
}

func endedLately(f *Facts, from *source.Source) []Finding {
	list, certificate := f.listOf(from), f.outcome(catalog.TCU)
	lately := func(records []casefile.Record) (ended []casefile.Record) {
		for _, record := range records {
			if !InForce(record) && record.End < f.Day && source.WithinYears(1, record.End, f.Day) {
				ended = append(ended, record)
			}
		}
		return ended
	}
	listed, certified := lately(list.Records), lately(onlyOnCertificate(from.Flag.Register, certificate.Records, list.Records))
	records := slices.Concat(listed, certified)
	if len(records) == 0 {
		return nil
	}
	finding := Finding{Severity: casefile.Note, Certainty: certainty(f, records), Basis: basisOf(records)}
	finding.cite(from.ID, list, len(listed) > 0, certificate, len(certified) > 0)
	finding.Text = texts.Join(" ", "Teve sanção que restringia contratar, encerrada no ano anterior à data de referência.",
		describeAll(from, records, f.Company.CNPJ, f.Day, describedPerFlag), "Ela já não impede o contrato.")
	return []Finding{finding}
}

// SmallBusinessLimit is the most that an ME or an EPP may bill in the year of a day.
func SmallBusinessLimit(day brazil.Date) brazil.Money { return sizeLimitsOn(day).small }
