package dossier

import (
	"cmp"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// factTitles are for the facts that show as checks when they have a gap.
var factTitles = map[string]string{
	rules.FactCompany:    "Cadastro na Receita Federal",
	rules.FactHeadOffice: "Cadastro da matriz",
	rules.FactPartners:   "Sócios nas listas de sanções",
	rules.FactOwners:     "Cadastro das sócias",
	rules.FactBuyer:      "Cadastro do comprador",
	checkCompanies:       "Empresas da pessoa no cadastro local",
	rules.FactSuccessors: "Outras empresas dos sócios no CEIS",
}

// Title returns a check's name for analysts, or "" if there is no such check.
func Title(check string) string {
	if s := catalog.Find(check); s != nil {
		return s.Title
	}
	return factTitles[check]
}

var labels = map[string]string{
	casefile.Found: "Consta", casefile.None: "Nada consta", casefile.NotChecked: "Não verificado", casefile.NotApplicable: "Não se aplica",
	casefile.High: "Alta", casefile.Medium: "Média", casefile.Low: "Baixa", casefile.Note: "Nota",
	casefile.Certain: "correspondência certa", casefile.Probable: "correspondência provável",
}

// Label returns a rule, status, severity or certainty as analysts read it.
func Label(id string) string {
	if label, ok := labels[id]; ok {
		return label
	}
	rule, _ := rules.Find(id)
	return cmp.Or(rule.Title, id)
}

// FlagTitle names a flag in a few words, with its severity, any doubt and any review.
func FlagTitle(rule, severity, certainty string, reviewed casefile.Reviewed) string {
	var doubt string
	if certainty == casefile.Probable {
		doubt = "a confirmar"
	}
	return Label(rule) + " (" + texts.Join(", ", strings.ToLower(Label(severity)), doubt, reviews.Label(reviewed)) + ")"
}

// CheckResult words how a check came out. One that names only an owner is not "Nada consta".
func CheckResult(check casefile.Check) string {
	from := catalog.Find(check.Check)
	onlyOwners := check.Status == casefile.None || (from != nil && from.About == source.People)
	if onlyOwners && check.ListedOwners > 0 {
		return "Consta sócio"
	}
	return Label(check.Status)
}

// DescribeTotals words the sums of a company's federal debts, and is empty if it has none.
func DescribeTotals(check casefile.Check) string {
	if check.Totals == nil || check.Status != casefile.Found {
		return ""
	}
	totals := check.Totals
	return "Em cobrança: " + totals.Owed.Formatted() + ". Fora de cobrança: " + totals.Regular.Formatted() + ". Como corresponsável: " + totals.CoDebtor.Formatted() + "."
}

// DescribeRecord words all that a record holds, but its URL, on one line.
func DescribeRecord(r casefile.Record) string {
	var standing, earlier string
	if rules.InForce(r) {
		standing = "EM VIGOR"
	} else if r.InForce != nil {
		standing = "FORA DE VIGÊNCIA na data de referência"
	}
	for _, period := range r.EarlierPeriods {
		earlier += " " + rules.DescribePeriod(period.Start, period.End)
	}
	return texts.Join(" · ",
		standing, r.List, r.Type, r.Status, r.Date.Formatted(),
		rules.DescribePeriod(r.Start, r.End),
		texts.Prefixed("antes,", earlier),
		texts.Prefixed("exposta até ", r.GraceEnd.Formatted()),
		texts.Join(" ", r.Name, r.CNPJ.Formatted()+r.Document),
		r.Authority,
		texts.Prefixed("base legal: ", r.LegalBasis),
		texts.Prefixed("nº ", r.Process),
		r.Amount.Formatted(),
		texts.Prefixed("abrangência informada: ", r.Scope),
		texts.Prefixed("alcance: ", r.Binds),
		r.Text, Label(r.Certainty))
}
