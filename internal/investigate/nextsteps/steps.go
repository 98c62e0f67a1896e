package nextsteps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
)

// nextSteps proposes each call once, and a failed check once more, so following them ends.
func (g Guide) nextSteps(ctx context.Context, evidence reader, subjects, unvetted []Subject, defaults []string) ([]casefile.NextStep, error) {
	var lookups, vettings, partners, retries, searches []casefile.NextStep
	for _, s := range subjects {
		cnpj := s.Company.CNPJ
		tried, err := evidence.has(ctx, cnpj, casefile.KindCompany)
		if err != nil {
			return nil, err
		}
		if !tried && s.Dossier == nil {
			lookups = append(lookups, step("cnpj_lookup", casefile.StepArguments{CNPJ: cnpj}, "Find out whose CNPJ this is."))
		}
		if s.Dossier == nil {
			vettings = append(vettings, step("cnpj_intelligence", casefile.StepArguments{CNPJ: cnpj}, "It has not been checked against the sanction lists."))
		}
		retries = append(retries, retry(s, defaults)...)

		if rule := s.worstFlag(); rule != "" {
			searched, err := evidence.has(ctx, cnpj, casefile.KindSearch)
			if err != nil {
				return nil, err
			}
			if !searched {
				arguments := casefile.StepArguments{Query: catalog.WebQuery(s.Company)}
				searches = append(searches, step("cnpj_search", arguments, "Look for the story behind its "+rule+" flag."))
			}
		}
	}
	for _, partner := range unvetted {
		partners = append(partners, step("cnpj_intelligence", casefile.StepArguments{CNPJ: partner.Company.CNPJ, Date: dateOf(subjects, partner.PartnerOf)},
			fmt.Sprintf("It is a corporate partner of %s, and has no dossier of its own.", partner.PartnerOf)))
	}
	relations, err := g.relationSteps(ctx, evidence, subjects)
	if err != nil {
		return nil, err
	}
	steps := slices.Concat(lookups, vettings, partners, retries, relations, searches)
	steps = slices.DeleteFunc(steps, func(s casefile.NextStep) bool { return !g.Offers(s.Tool) })
	return append([]casefile.NextStep{}, steps[:min(len(steps), maxNextSteps)]...), nil
}

// step returns a call to propose. Its rationale never quotes a source, whose text must not read as our advice.
func step(tool string, arguments casefile.StepArguments, rationale string) casefile.NextStep {
	return casefile.NextStep{Tool: tool, Arguments: arguments, Rationale: rationale}
}

// otherDay returns the day for which the subject was vetted, unless that is the day on which it was done.
func (s Subject) otherDay() brazil.Date {
	if s.Dossier == nil || s.Dossier.Date == brazil.DateOf(s.Dossier.GeneratedAt) {
		return ""
	}
	return s.Dossier.Date
}

// dateOf is the otherDay of the subject with that CNPJ.
func dateOf(subjects []Subject, cnpj brazil.CNPJ) brazil.Date {
	for _, s := range subjects {
		if s.Company.CNPJ == cnpj && s.otherDay() != "" {
			return s.otherDay()
		}
	}
	return ""
}

func retry(s Subject, defaults []string) []casefile.NextStep {
	_, open := s.progress(defaults)
	open = slices.DeleteFunc(open, func(check string) bool { return s.failures[check] > 1 })
	if s.Dossier == nil || len(open) == 0 {
		return nil
	}
	arguments := casefile.StepArguments{CNPJ: s.Company.CNPJ, Checks: open, Date: s.otherDay(), Buyer: s.Dossier.Buyer.CNPJ}
	// A fact such as the record cannot be asked for by name. It comes with the default checks, which need it.
	askable := slices.DeleteFunc(slices.Clone(open), func(check string) bool { return catalog.Find(check) == nil })
	if len(askable) < len(open) {
		arguments.Checks = append([]string{"default"}, askable...)
	}
	return []casefile.NextStep{step("cnpj_intelligence", arguments, "These are still not checked: "+strings.Join(open, ", ")+".")}
}

// worstFlag returns the rule of the subject's most serious flag, if that is at least medium.
func (s Subject) worstFlag() string {
	if flags := s.flags(); len(flags) > 0 && (flags[0].Severity == casefile.High || flags[0].Severity == casefile.Medium) {
		return flags[0].Rule
	}
	return ""
}
