package dossier

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

const receitaCertificate = "https://solucoes.receita.fazenda.gov.br/servicos/cnpjreva/cnpjreva_solicitacao.asp"

// Result is what the pipeline found about one company. A dossier and a screening's row both show it.
type Result struct {
	Flags []casefile.Flag
	// Checks has each source, and each fact that has a gap.
	Checks []casefile.Check
	Gaps   []casefile.Gap
	// DataWarnings are about the age of the sources, and are much the same for every company.
	DataWarnings []string
	// Warnings are about this company.
	Warnings []string

	facts              rules.Facts
	tree               *ownership.Tree
	buyer              casefile.Party
	buyerEvidence      string
	successorsSearched bool
}

// Outcome returns what a source gave.
func (r *Result) Outcome(check string) *source.Outcome { return r.facts.Outcomes[check] }

// Holders returns the company's owners: those that it has now, and those that it may have had on the day.
func (r *Result) Holders() []ownership.Holder { return r.tree.Holders }

// OtherNames returns those under which people may list the company besides its own: its
// head office's, and its partners', past or present.
func (r *Result) OtherNames() []string {
	var names []string
	if head := &r.facts.HeadOffice; head.CNPJ != r.facts.Company.CNPJ && head.NomeFantasia != "" {
		names = append(names, head.NomeFantasia)
	}
	for i := range r.tree.Holders {
		if holder := &r.tree.Holders[i]; len(holder.Path) == 1 {
			names = append(names, holder.Nome)
		}
	}
	return names
}

func (r *Result) addCheck(check casefile.Check, outcome *source.Outcome) {
	r.Checks = append(r.Checks, check)
	r.addGaps(gapsOf(check.Check, *outcome))
}

// addFactGaps also shows each fact as a check that is open, for readers who look only at checks.
func (r *Result) addFactGaps(gaps []casefile.Gap) {
	r.addGaps(gaps)
	for _, gap := range gaps {
		if last := len(r.Checks) - 1; last >= 0 && r.Checks[last].Check == gap.Check {
			r.Checks[last].Reason += " " + gap.Text
			continue
		}
		r.Checks = append(r.Checks, casefile.Check{Check: gap.Check, Status: casefile.NotChecked, Reason: gap.Text, ManualURL: receitaCertificate})
	}
}

func (r *Result) addGaps(gaps []casefile.Gap) {
	for _, gap := range gaps {
		gap.Party = cmp.Or(gap.Party, r.facts.Party())
		r.Gaps = append(r.Gaps, gap)
	}
}

func hasGap(gaps []casefile.Gap, check string) bool {
	return slices.ContainsFunc(gaps, func(gap casefile.Gap) bool { return gap.Check == check })
}

// covered names the sources and facts that were had in full.
func (r *Result) covered() (names []string) {
	f := &r.facts
	add := func(name string, had bool) {
		if had && !hasGap(r.Gaps, name) {
			names = append(names, name)
		}
	}
	add(rules.FactCompany, true)
	add(rules.FactHeadOffice, f.HeadOffice.CNPJ != "")
	add(rules.FactPartners, len(partnerGaps(&f.Company.Company).Gaps) == 0)
	add(rules.FactOwners, f.Owners != nil)
	add(rules.FactSuccessors, r.successorsSearched)
	add(rules.FactOpeningDate, f.HeadOffice.DataInicioAtividade != "")
	add(rules.FactBuyer, r.buyer.CNPJ != "")
	add(rules.FactContract, f.ContractValue != "")
	add(rules.FactCapital, f.Company.CapitalSocial.Rat().Sign() > 0)
	for _, check := range r.Checks {
		add(check.Check, true)
	}
	return names
}

// AllWarnings returns the warnings about the sources and then those about the company.
func (r *Result) AllWarnings() []string { return slices.Concat(r.DataWarnings, r.Warnings) }

func (r *Result) dossier() casefile.Dossier {
	dossier := casefile.Dossier{
		Company: r.facts.Company, Date: r.facts.Day, ContractValue: r.facts.ContractValue, Buyer: r.buyer, Owners: r.tree.Owners(),
		Flags: r.Flags, Checks: r.Checks, Gaps: append([]casefile.Gap{}, r.Gaps...),
	}
	conclude(&dossier, r.AllWarnings())
	return dossier
}

// conclude sets Complete and the warnings. The first warning of an incomplete dossier always says so.
func conclude(dossier *casefile.Dossier, warnings []string) {
	dossier.Complete = len(dossier.Gaps) == 0
	dossier.Warnings = nil
	dossier.Warn(incompleteWarning("O dossiê está incompleto", dossier.Gaps))
	dossier.Warn(warnings...)
}

// incompleteWarning is empty when there is no gap.
func incompleteWarning(opening string, gaps []casefile.Gap) string {
	if len(gaps) == 0 {
		return ""
	}
	var open []string
	for _, gap := range gaps {
		open = append(open, Title(gap.Check))
	}
	return opening + ", e a falta de alertas não significa que nada consta. Falta verificar: " + strings.Join(texts.Distinct(open...), "; ") + "."
}
