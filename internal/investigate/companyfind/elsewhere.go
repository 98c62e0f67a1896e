package companyfind

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
)

const (
	// mostLeads is how many are looked up, since the free providers allow only a few lookups a minute.
	mostLeads, lookupsAtOnce = 10, 4
	confirmTime              = 25 * time.Second

	registryAdvice = "To search all companies, run `mcp-dadosbr registry download DIR` (about 8 GB) and then `mcp-dadosbr registry import DIR`."
)

// findElsewhere searches by name without the registry. A company is a result only if its own record agrees with the name.
func (s *Service) findElsewhere(ctx context.Context, query registry.Query) (Found, error) {
	if len(match.ParseName(query.Name).Words) == 0 {
		return Found{}, casefile.Errorf(casefile.InvalidInput, "without the local registry, name needs a word besides a legal form or a number")
	}
	search := s.findLeads(ctx, query)
	if len(search.searched)+len(search.leads) == 0 {
		return Found{}, casefile.Errorf(casefile.NotConfigured, "there is no local registry, and nothing else could be searched. %s %s", search.notSearched(), search.nextStep())
	}
	found := Found{Results: []Result{}, Provenance: casefile.Provenance{Source: "search", FetchedAt: s.Now().UTC().Truncate(time.Millisecond)}}
	search.confirm(ctx, query, &found)
	found.Results = found.Results[min(len(found.Results), query.Offset):]
	if len(found.Results) > query.Limit {
		found.Results, found.NextCursor = found.Results[:query.Limit], fmt.Sprint(query.Offset+query.Limit)
	}

	found.Warn("This search was not exhaustive, so the company may be another one, or exist and be missing here. With no local registry, it covered only: " +
		cmp.Or(strings.Join(search.searched, "; "), "the number in the name") + ". It says nothing of people, whom `mcp-dadosbr person` finds on the lists.")
	found.Warn(search.notSearched())
	if more := len(search.leads) - mostLeads; more > 0 {
		found.Warn(fmt.Sprintf("%d less likely CNPJs were not looked up; give more of the name.", more))
	}
	if len(found.Unconfirmed) > 0 {
		found.Warn("No lookup confirmed the CNPJs in unconfirmed, so do not take any of them for this company yet.")
	}
	if len(found.Results) == 0 {
		found.Warn(search.nextStep())
	}
	return found, ctx.Err()
}

func (s *leadSearch) notSearched() string {
	if len(s.failed) == 0 {
		return ""
	}
	return texts.Join(" ", "Not searched: "+strings.Join(s.failed, "; ")+".", s.webFailure)
}

// nextStep names the ways to go on, the cheapest first.
func (s *leadSearch) nextStep() string {
	steps := []string{"The cheapest next step is to take the CNPJ from an invoice, a contract or the company's site."}
	if !s.hasLists {
		steps = append(steps, "`mcp-dadosbr lists update` stores the sanction lists, whose names are then searched too.")
	}
	return strings.Join(append(steps, registryAdvice), " ")
}

// confirm looks the likeliest leads up, and sorts them into results and unconfirmed ones.
func (s *leadSearch) confirm(ctx context.Context, query registry.Query, found *Found) {
	ctx, cancel := context.WithTimeout(ctx, confirmTime)
	defer cancel()
	leads := s.leads[:min(len(s.leads), mostLeads)]
	records, failures := make([]casefile.CompanyRecord, len(leads)), make([]error, len(leads))
	var lookups errgroup.Group
	lookups.SetLimit(lookupsAtOnce)
	for i, lead := range leads {
		lookups.Go(func() error {
			records[i], failures[i] = flight.Guard(func() (casefile.CompanyRecord, error) { return s.Lookup(ctx, string(lead.CNPJ)) })
			return nil
		})
	}
	_ = lookups.Wait() // Each failure is in its own place.

	for i, lead := range leads {
		company := records[i].Company
		likeness := registry.LikenessOf(s.typed, company)
		agrees := likeness.Close() || query.Exact(company)
		switch {
		case failures[i] != nil:
			lead.Why = "its lookup failed: " + brazil.Shorten(failures[i].Error(), 200)
			found.Unconfirmed = append(found.Unconfirmed, *lead)
		case agrees && !query.Allows(company):
			lead.Name = company.RazaoSocial
			facts := texts.Join(", ", company.Endereco.Municipio, company.Endereco.UF, company.CNAEPrincipal.Codigo, company.SituacaoCadastral)
			lead.Why = "its record does not meet the other arguments: " + facts
			found.Unconfirmed = append(found.Unconfirmed, *lead)
		case agrees:
			result := resultOf(registry.Match{Company: company, Reason: registry.SimilarName})
			if query.Exact(company) {
				result.Match, result.Reason = exact, ""
			}
			result.FoundIn, result.Provenance, result.distance = lead.FoundIn, records[i].Provenance, likeness.Distance()
			found.Results = append(found.Results, result)
			if result.Match != exact && lead.listed {
				found.Warn("A close match that was found in a list has another name than the one given, so its entry there may be somebody else's.")
			}
		case lead.Name != "":
			// A list keeps the name that a company had, which a debarred one may well have changed.
			lead.Why = "its record now has another name: " + company.RazaoSocial
			found.Unconfirmed = append(found.Unconfirmed, *lead)
		}
	}
	order := []string{exact, onlyClose}
	slices.SortStableFunc(found.Results, func(a, b Result) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Match), slices.Index(order, b.Match)), cmp.Compare(a.distance, b.distance))
	})
}
