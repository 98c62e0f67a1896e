package rules

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pgfn"
)

// debtKind is one part of a company's federal debts, with a rule of its own.
type debtKind struct {
	Rule
	has func(casefile.Record) bool
	// severity is that of any sum above zero, and mediumFrom, when set, the sum in reais from which it is medium.
	severity   string
	mediumFrom int64
	// what has %s for the sum.
	what, caveat string
}

func debtRules() (rules []Rule) {
	owed := func(r casefile.Record) bool { return !pgfn.CoDebtor(r) && pgfn.InCollection(r) }
	const mayBePaid = "Pode ter sido paga, parcelada ou contestada depois; peça a certidão."
	for _, kind := range []debtKind{{
		Rule: Rule{
			ID: "federal_debt", Title: "Dívida ativa da União em cobrança", Severity: "Low",
			When:          "Its own tax or social security debts are being collected. It is medium from R$ 100,000. A corporate owner's is low",
			InnocentCause: "Paid or put in a plan since; disputed; small beside its turnover",
		},
		has:      func(r casefile.Record) bool { return owed(r) && r.List != pgfn.FGTS },
		severity: casefile.Low, mediumFrom: 100_000, what: "tem %s em dívida ativa da União, em cobrança", caveat: mayBePaid,
	}, {
		Rule: Rule{
			ID: "fgts_debt", Title: "Dívida de FGTS em cobrança", Severity: "Low",
			When: "The same for the FGTS, which is workers' money. It is medium from R$ 10,000", InnocentCause: "The same; very old debts",
		},
		has:      func(r casefile.Record) bool { return owed(r) && r.List == pgfn.FGTS },
		severity: casefile.Low, mediumFrom: 10_000, what: "tem %s em dívida de FGTS, em cobrança", caveat: mayBePaid,
	}, {
		Rule: Rule{
			ID: "regular_debt", Title: "Dívida ativa fora de cobrança", Severity: "Note",
			When: "Its own debts are in a plan, secured, stayed or otherwise not being collected", InnocentCause: "Ordinary for large taxpayers",
		},
		has:      func(r casefile.Record) bool { return !pgfn.CoDebtor(r) && !pgfn.InCollection(r) },
		severity: casefile.Note, what: "tem %s em dívida ativa com situação diferente de “Em cobrança”",
		caveat: "“Benefício Fiscal” é parcelamento ou transação. Dívida parcelada, garantida ou suspensa não impede a certidão; em outra situação, peça-a.",
	}, {
		Rule: Rule{
			ID: "co_debtor", Title: "Corresponsável por dívida de outros", Severity: "Low",
			When: "It is only a co-debtor of debts that are being collected", InnocentCause: "The same group, a takeover or a consortium; often contested",
		},
		has:      func(r casefile.Record) bool { return pgfn.CoDebtor(r) && pgfn.InCollection(r) },
		severity: casefile.Low, what: "responde também por %s de dívida ativa de outros devedores, em cobrança",
		caveat: "É comum em grupos, incorporações e consórcios, e a responsabilidade costuma ser contestada.",
	}} {
		kind.Apply = kind.apply
		rules = append(rules, kind.Rule)
	}
	return rules
}

func (k debtKind) apply(f *Facts) (findings []Finding) {
	outcome := f.outcome(catalog.TaxDebt)
	if sum, ok := k.sumOf(f, outcome.Records); ok {
		finding := Finding{
			Severity: k.severity, Certainty: sum.certainty, Text: texts.Join(" ", "A empresa", sum.text, k.caveat),
			Evidence: texts.Distinct(outcome.Origin.Evidence), Check: catalog.TaxDebt, Basis: sum.basis,
		}
		if k.mediumFrom > 0 && sum.amount.Cmp(big.NewRat(k.mediumFrom, 1)) >= 0 {
			finding.Severity = casefile.Medium
		}
		findings = append(findings, finding)
	}
	// Of an owner's debts, only the overdue ones are worth a question.
	if k.mediumFrom == 0 {
		return findings
	}
	var above []Finding
	for i := range outcome.Partners {
		if sum, ok := k.sumOf(f, outcome.Partners[i].Records); ok {
			finding := aboutOwner(f, catalog.TaxDebt, &outcome.Partners[i], sum.text, "A dívida de uma sócia não passa, por si só, à empresa.")
			finding.Severity, finding.Certainty, finding.Basis = casefile.Low, sum.certainty, sum.basis
			above = append(above, finding)
		}
	}
	return append(findings, mostSerious(above)...)
}

type debtSum struct {
	amount          *big.Rat
	text, certainty string
	basis           []string
}

// sumOf adds up the records of this kind, and reports whether they come to more than zero.
func (k debtKind) sumOf(f *Facts, records []casefile.Record) (debtSum, bool) {
	if len(records) == 0 {
		return debtSum{}, false
	}
	records = slices.DeleteFunc(slices.Clone(records), func(r casefile.Record) bool { return !k.has(r) || r.Amount == "" })
	sum := debtSum{amount: new(big.Rat), certainty: casefile.Certain}
	var parts []string
	for _, record := range records {
		sum.amount.Add(sum.amount, record.Amount.Rat())
		sum.certainty = cmp.Or(record.Certainty, sum.certainty)
		parts = append(parts, fmt.Sprintf("%s, %s: %s – %s", record.List, record.Type, record.Amount.Formatted(), record.Text))
		// Interest changes the sum every quarter, and only a debt that comes or goes changes the fingerprint.
		sum.basis = append(sum.basis, record.List+"|"+brazil.Squeeze(record.Type)+"|"+record.Fingerprint)
	}
	quarter := brazil.Date(f.outcome(catalog.TaxDebt).Origin.DataDate).Formatted()
	sum.text = fmt.Sprintf(k.what+", segundo os dados da PGFN de %s (%s).", brazil.Money(sum.amount.FloatString(2)).Formatted(), quarter, strings.Join(parts, "; "))
	if f.Day != f.Today {
		sum.text += " Esses são os saldos daquele trimestre, e não os da data de referência."
	}
	return sum, sum.amount.Sign() > 0
}
