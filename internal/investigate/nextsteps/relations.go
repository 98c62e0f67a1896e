package nextsteps

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/companyfind"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
)

const (
	comparisonsRead = 10
	searchesRead    = 50
	peopleFollowed  = 2
)

// relationSteps compare the companies that were named and, with a registry, look at what
// else the people behind a flagged company own.
func (g Guide) relationSteps(ctx context.Context, evidence reader, subjects []Subject) (steps []casefile.NextStep, err error) {
	var named []brazil.CNPJ
	for _, s := range subjects {
		if s.depth == 0 {
			named = append(named, s.Company.CNPJ)
		}
	}
	if len(named) > 1 || (len(named) == 1 && g.HasRegistry()) {
		compared, err := evidence.comparison(ctx, named)
		if err != nil {
			return nil, err
		}
		if compared == nil {
			steps = append(steps, step("cnpj_links", casefile.StepArguments{CNPJs: named}, "See who is linked to whom."))
		}
	}
	if !slices.ContainsFunc(subjects, func(s Subject) bool { return s.worstFlag() != "" }) || !g.HasRegistry() {
		return steps, nil
	}
	searched, err := evidence.partnersSearched(ctx)
	for _, s := range subjects {
		people := slices.DeleteFunc(slices.Clone(s.Company.People()), func(p brazil.Partner) bool { return brazil.PersonKey(p.Documento, p.Nome) == "" })
		for _, person := range people[:min(len(people), peopleFollowed)] {
			if s.worstFlag() != "" && !slices.Contains(searched, person.Key()) {
				searched = append(searched, person.Key())
				steps = append(steps, step("company_find", casefile.StepArguments{Partner: person.Nome, PartnerDocument: person.Documento},
					"See what else this partner of the flagged "+string(s.Company.CNPJ)+" owns."))
			}
		}
	}
	return steps, err
}

// comparison returns the latest cnpj_links answer that covered all the companies, or nil.
func (r reader) comparison(ctx context.Context, companies []brazil.CNPJ) (*linkgraph.Graph, error) {
	for _, subject := range companies {
		kept, err := r.about(ctx, subject, casefile.KindLinks, comparisonsRead)
		if err != nil {
			return nil, err
		}
		for _, evidence := range kept {
			var graph linkgraph.Graph
			if err := json.Unmarshal(evidence.Answer, &graph); err != nil {
				return nil, err
			}
			if !slices.ContainsFunc(companies, func(cnpj brazil.CNPJ) bool { return !graph.Asked(cnpj) }) {
				graph.Evidence = evidence.ID
				return &graph, nil
			}
		}
	}
	return nil, nil
}

func (r reader) partnersSearched(ctx context.Context) (keys []string, err error) {
	kept, err := r.about(ctx, "", casefile.KindFind, searchesRead)
	for _, evidence := range kept {
		var search struct{ Query companyfind.FindRequest }
		if err := json.Unmarshal(evidence.Answer, &search); err != nil {
			return nil, err
		}
		keys = append(keys, brazil.PersonKey(search.Query.PartnerDocument, search.Query.Partner))
	}
	return keys, err
}
