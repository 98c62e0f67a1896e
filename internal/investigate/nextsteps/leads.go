package nextsteps

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

const (
	// maxLeads is how many are proposed in a whole case. They decide nothing, and each costs a call.
	maxLeads = 2
	// blockedFor is how long a search engine that turned the program away is taken to go on doing so.
	blockedFor = time.Hour
)

// lead is an optional step behind a flag.
type lead struct {
	casefile.NextStep
	taken bool
}

// leads look for the story behind the most serious flags, and for what else the people behind those companies own.
func (a *advice) leads(ctx context.Context) (steps []casefile.NextStep, err error) {
	flagged := slices.DeleteFunc(slices.Clone(a.Subjects), func(s cases.Subject) bool { return s.WorstFlag() == nil })
	if len(flagged) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(flagged, func(x, y cases.Subject) int {
		return rules.CompareSeverities(x.WorstFlag().Severity, y.WorstFlag().Severity)
	})
	blocked, err := a.Cases.SearchBlockedSince(ctx, a.now.Add(-blockedFor))
	if err != nil {
		return nil, err
	}
	canSearch := toolkit.Offered(ctx, "cnpj_search") && !a.Offline && !blocked
	canFind := toolkit.Offered(ctx, "company_find") && a.HasRegistry()

	var leads []lead
	var people []string
	for _, s := range flagged {
		if searched := a.Tried(casefile.KindSearch, s.Company.CNPJ); canSearch || searched {
			arguments := casefile.StepArguments{Query: catalog.WebQuery(s.Company)}
			leads = append(leads, lead{step("cnpj_search", arguments, "Look for the story behind its "+s.WorstFlag().Rule+" flag."), searched})
		}
		for _, person := range s.Company.People() {
			if canFind && hasDocument(person) && !slices.Contains(people, person.Key()) {
				people = append(people, person.Key())
				arguments := casefile.StepArguments{Partner: person.Nome, PartnerDocument: person.Documento}
				rationale := "See what else this partner of the flagged " + string(s.Company.CNPJ) + " owns."
				leads = append(leads, lead{step("company_find", arguments, rationale), a.SearchedPartner(person)})
			}
		}
	}
	for _, next := range leads[:min(len(leads), maxLeads)] {
		if !next.taken {
			steps = append(steps, next.NextStep)
		}
	}
	return steps, nil
}

// hasDocument holds for a person who can be told from their namesakes.
func hasDocument(person brazil.Partner) bool {
	return brazil.PersonKey(person.Documento, person.Nome) != ""
}
