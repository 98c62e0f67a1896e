package nextsteps

import (
	"context"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terms"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/bidders"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
)

// nextSteps proposes each call once, and a failed check once more, so following them ends. The
// questions that the case is about come first, and what only adds colour comes last.
func (a *advice) nextSteps(ctx context.Context) ([]casefile.NextStep, error) {
	var due, failed []cases.Subject
	for _, s := range a.Subjects {
		switch {
		case s.Dossier == nil, s.DueAt(a.now), a.OffTerms(s):
			due = append(due, s)
		case len(a.worthRetrying(s)) > 0:
			failed = append(failed, s)
		}
	}
	leads, err := a.leads(ctx)
	steps := slices.Concat(a.audits(ctx), a.vettings(ctx, due, a.vetting), a.comparison(ctx), a.vettings(ctx, failed, a.retry), leads)
	return append([]casefile.NextStep{}, steps[:min(len(steps), maxNextSteps)]...), err
}

// step returns a call to propose. Its rationale never quotes a source, whose text must not read as our advice.
func step(tool string, arguments casefile.StepArguments, rationale string) casefile.NextStep {
	return casefile.NextStep{Tool: tool, Arguments: arguments, Rationale: rationale}
}

func withTerms(terms casefile.Terms) casefile.StepArguments {
	return casefile.StepArguments{Date: terms.Date, ContractValue: terms.ContractValue, Buyer: terms.Buyer}
}

// audits proposes one for each public body, in a case that names no company besides. Where it does, the body is only their buyer.
func (a *advice) audits(ctx context.Context) (steps []casefile.NextStep) {
	isCompany := func(s cases.Subject) bool { return !terms.IsPublicBody(s.Company) }
	if !toolkit.Offered(ctx, "buyer_audit") || a.Offline || slices.ContainsFunc(a.Subjects, isCompany) {
		return nil
	}
	bodies := cases.CNPJsOf(a.Subjects)
	for _, body := range a.PublicBodies {
		bodies = append(bodies, body.CNPJ)
	}
	for _, body := range bodies {
		if !a.Tried(casefile.KindAudit, body) {
			steps = append(steps, step("buyer_audit", casefile.StepArguments{Buyer: body}, "The case is about a public body, so vet those whom it buys from."))
		}
	}
	return steps
}

// errand is what some companies are to be vetted for.
type errand struct {
	// checks are those to run, and are empty for the default ones.
	checks    []string
	rationale string
}

// vettings returns the fewest calls that vet some subjects, given the tools that are on.
func (a *advice) vettings(ctx context.Context, subjects []cases.Subject, errandOf func([]cases.Subject) errand) (steps []casefile.NextStep) {
	canScreen, canVet := toolkit.Offered(ctx, "cnpj_screen"), toolkit.Offered(ctx, "cnpj_intelligence")
	for _, together := range a.byTerms(subjects) {
		arguments := withTerms(a.TermsFor(together[0]))
		if canScreen && (len(together) > 1 || !canVet) {
			wanted := errandOf(together)
			arguments.Checks = a.besideTheLists(wanted.checks)
			steps = append(steps, step("cnpj_screen", a.naming(together, arguments), wanted.rationale))
			continue
		}
		for _, s := range together {
			wanted := errandOf([]cases.Subject{s})
			arguments.CNPJ, arguments.Checks = s.Company.CNPJ, wanted.checks
			switch {
			case canVet:
				steps = append(steps, step("cnpj_intelligence", arguments, wanted.rationale))
			case toolkit.Offered(ctx, "cnpj_lookup") && s.Dossier == nil && !a.Tried(casefile.KindCompany, s.Company.CNPJ):
				steps = append(steps, step("cnpj_lookup", casefile.StepArguments{CNPJ: s.Company.CNPJ}, "Find out whose CNPJ this is."))
			}
		}
	}
	return steps
}

// byTerms puts together the subjects that one call can vet, in their order.
func (a *advice) byTerms(subjects []cases.Subject) (calls [][]cases.Subject) {
	places := map[casefile.Terms]int{}
	for _, s := range subjects {
		terms := a.TermsFor(s)
		if i, started := places[terms]; !started || len(calls[i]) == bidders.MaxCompanies {
			places[terms] = len(calls)
			calls = append(calls, nil)
		}
		calls[places[terms]] = append(calls[places[terms]], s)
	}
	return calls
}

// naming adds some companies to a step. While one of them may still turn out to be a public body they go
// as text, from which a tool sets such a body aside; a list of cnpjs it would take at its word.
func (a *advice) naming(subjects []cases.Subject, arguments casefile.StepArguments) casefile.StepArguments {
	cnpjs := cases.CNPJsOf(subjects)
	anyUnknown := slices.ContainsFunc(subjects, func(s cases.Subject) bool { return s.Company.RazaoSocial == "" })
	if anyUnknown && len(subjects) > 1 {
		arguments.Text = joined(cnpjs, " ")
	} else {
		arguments.CNPJs = cnpjs
	}
	return arguments
}

// besideTheLists returns those of some checks, or of the default ones, that a screening runs only when they are named.
func (a *advice) besideTheLists(checks []string) (named []string) {
	if len(checks) == 0 || slices.Contains(checks, "default") {
		checks = texts.Distinct(slices.Concat(source.IDs(a.defaults), checks)...)
	}
	for _, name := range checks {
		from := catalog.Find(name)
		runsAnyway := slices.Contains(a.defaults, from) && dossier.AlwaysScreened(from)
		if from != nil && !runsAnyway {
			named = append(named, name)
		}
	}
	return named
}

func (a *advice) vetting(subjects []cases.Subject) errand {
	switch {
	case slices.ContainsFunc(subjects, func(s cases.Subject) bool { return s.DueAt(a.now) }):
		return errand{rationale: "Check again what is over a day old; the next thought says what changed."}
	case slices.ContainsFunc(subjects, a.OffTerms):
		return errand{rationale: "Vet on the case's own date, value and buyer."}
	case a.WorkingTerms() == casefile.Terms{}:
		return errand{rationale: "Check the record, the owners and the lists. If the case has a date, contract_value or buyer, give them in a thought first."}
	}
	return errand{rationale: "Check the record, the owners and the lists."}
}

// mayPass are the causes of a gap that asking again can cure.
var mayPass = []casefile.GapCode{
	casefile.GapUnavailable, casefile.GapRateLimited, casefile.GapUnreadable, casefile.GapStaleCopy, casefile.GapLoading, casefile.GapUnspecified,
}

// worthRetrying returns a subject's open checks that were never asked for, or that failed once for a cause that may pass.
func (a *advice) worthRetrying(s cases.Subject) []string {
	_, open := s.Progress(source.IDs(a.defaults))
	return slices.DeleteFunc(open, func(check string) bool {
		curable := slices.ContainsFunc(s.Dossier.Gaps, func(gap casefile.Gap) bool { return gap.Check == check && slices.Contains(mayPass, gap.Code) })
		return s.Failures[check] > 1 || (s.Failures[check] == 1 && (a.Offline || !curable))
	})
}

func (a *advice) retry(subjects []cases.Subject) errand {
	var open []string
	for _, s := range subjects {
		open = texts.Distinct(append(open, a.worthRetrying(s)...)...)
	}
	// A fact such as the record cannot be asked for by name. It comes with the default checks, which need it.
	checks := slices.DeleteFunc(slices.Clone(open), func(check string) bool { return catalog.Find(check) == nil })
	if len(checks) < len(open) {
		checks = append([]string{"default"}, checks...)
	}
	return errand{checks: checks, rationale: "These are still not checked: " + strings.Join(open, ", ") + "."}
}

// comparison compares the bidders or, with a registry, maps the network of the only one.
func (a *advice) comparison(ctx context.Context) []casefile.NextStep {
	subjects := a.Bidders()
	// A comparison that lacked a record is made again once a dossier has brought that record.
	recovered := a.Graph != nil && slices.ContainsFunc(subjects, func(s cases.Subject) bool {
		return a.Graph.Lacks(s.Company.CNPJ) && s.Dossier != nil && s.Dossier.Company.FetchedAt.After(a.GraphAt)
	})
	switch {
	case !toolkit.Offered(ctx, "cnpj_links"), len(subjects) > bidders.MaxCompanies, a.Unfollowed > 0:
		return nil
	case len(a.Uncompared()) == 0 && a.now.Sub(a.GraphAt) <= cases.CurrentFor && !recovered:
		return nil
	case len(subjects) == 0, len(subjects) == 1 && !a.HasRegistry():
		return nil
	}
	arguments := a.naming(subjects, casefile.StepArguments{Date: a.WorkingTerms().Date})
	return []casefile.NextStep{step("cnpj_links", arguments, "See who is linked to whom.")}
}
