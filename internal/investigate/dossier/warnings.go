package dossier

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// warn adds what the reader should know, and that is neither a flag nor a gap.
// historyWarning is set when the history of partners does not reach the day.
func (r *Result) warn(sources []*source.Source, historyWarning string) {
	f := &r.facts
	for _, from := range sources {
		outcome := f.Outcomes[from.ID]
		r.DataWarnings = append(r.DataWarnings, outcome.DataWarnings...)
		r.Warnings = append(r.Warnings, outcome.Warnings...)
		r.Warnings = append(r.Warnings, comingSanctions(from, outcome, f.Day)...)
	}
	if f.Day != f.Today {
		r.DataWarnings = append(r.DataWarnings, "As listas e a situação cadastral são as publicadas hoje: ativa agora não prova ativa em "+
			f.Day.Formatted()+", e uma sanção da época pode já ter saído das listas.")
	}
	if historyWarning != "" {
		r.DataWarnings = append(r.DataWarnings, historyWarning)
	}
	if f.Company.Old(f.Today) {
		r.DataWarnings = append(r.DataWarnings,
			"O cadastro é de "+brazil.Date(f.Company.DataDate).Formatted()+"; a situação e os sócios podem ter mudado desde então.")
	}
	r.Warnings = append(r.Warnings, recordWarnings(f)...)
	if r.tree != nil {
		r.Warnings = append(r.Warnings, texts.Distinct(foreignOwners(r.tree), privateBuyer(r))...)
	}
}

// foreignOwners is a warning and no gap, because no public data has their documents or their partners.
func foreignOwners(tree *ownership.Tree) string {
	var names []string
	for i := range tree.Holders {
		holder := &tree.Holders[i]
		if record := tree.Records[holder.Key]; ownership.Abroad(holder.Partner) || ownership.DomiciledAbroad(&record.Company) {
			names = append(names, holder.Nome)
		}
	}
	if names = texts.Distinct(names...); len(names) == 0 {
		return ""
	}
	return "Há sócio(s) no exterior (" + brazil.Shorten(strings.Join(names, "; "), 300) + "). Os dados públicos não dizem quem são os donos deles, " +
		"e quem não tem documento brasileiro só é procurado na lista da ONU, se for pessoa jurídica."
}

func privateBuyer(r *Result) string {
	if r.buyer.CNPJ == "" || r.facts.Buyer != nil {
		return ""
	}
	return "O comprador informado não é um órgão público, então nenhuma sanção foi abrandada por causa dele; vale a política interna."
}

// comingSanctions warns of one that is already published, on the company or on a partner, and starts after the day.
func comingSanctions(from *source.Source, outcome *source.Outcome, day brazil.Date) (warnings []string) {
	add := func(whose string, records []casefile.Record) {
		i := slices.IndexFunc(records, func(record casefile.Record) bool {
			return record.InForce != nil && !*record.InForce && max(record.Start, record.Date) > day
		})
		if i >= 0 {
			start := max(records[i].Start, records[i].Date)
			warnings = append(warnings, fmt.Sprintf("%s: há registro%s que só começa a valer em %s, depois da data de referência.", from.Title, whose, start.Formatted()))
		}
	}
	if from.Holds != source.Sanctions {
		return nil
	}
	add("", outcome.Records)
	for _, entry := range outcome.Partners[:min(len(outcome.Partners), partnersShown)] {
		add(", provavelmente de "+entry.Partner.Nome+",", entry.Records)
	}
	return warnings
}

func recordWarnings(f *rules.Facts) (warnings []string) {
	company := &f.Company.Company
	if f.ContractValue != "" && company.RazaoSocial != "" && company.Porte == "" {
		warnings = append(warnings, "A fonte não informou o porte, então ele não foi comparado com o valor do contrato.")
	}
	if _, known := company.Owner(); company.SoleTrader() && !known {
		warnings = append(warnings, "O cadastro não traz os dígitos do CPF do empresário individual, então sanções em nome dele como pessoa não foram procuradas.")
	}
	if changed := company.DataSituacaoCadastral; rules.Inactive(company) && changed > f.Day {
		warnings = append(warnings, fmt.Sprintf("A empresa está %s desde %s, depois da data de referência.", company.SituacaoCadastral, changed.Formatted()))
	}
	if f.HeadOffice.CNPJ != "" && f.HeadOffice.DataInicioAtividade == "" {
		warnings = append(warnings, "A fonte não informou a data de abertura, então a idade da empresa não foi avaliada.")
	}
	if f.ContractValue != "" && company.CapitalSocial.Rat().Sign() == 0 {
		warnings = append(warnings, "O capital social é zero ou desconhecido, então não foi comparado com o valor do contrato.")
	}
	return warnings
}
