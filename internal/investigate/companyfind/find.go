// Package companyfind finds companies by name or by partner in the local registry, and by name in what else can be had.
package companyfind

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
)

const (
	partnersShown = 3
	// findReserve is kept free in a reply for all but its results.
	findReserve = 3000
)

// Service is safe for concurrent use.
type Service struct {
	Registry *registry.Registry
	Keeper   casefile.Keeper
	Now      func() time.Time

	// The rest serve a search without the registry. Recent returns the calling user's latest evidence of a kind.
	Lists  *datasets.ListStore
	Recent func(ctx context.Context, kind string, most int) ([]casefile.Evidence, error)
	Search func(ctx context.Context, query string) ([]casefile.Record, casefile.Provenance, error)
	Lookup func(ctx context.Context, cnpj string) (casefile.CompanyRecord, error)
}

// Found is a page of a search, the best first.
type Found struct {
	Count   int      `json:"count"`
	Results []Result `json:"results"`
	// Exhaustive is false when there was no registry, and so most companies could not have been found.
	Exhaustive bool `json:"exhaustive"`
	// Unconfirmed are the CNPJs that such a search came upon, and that no lookup confirmed.
	Unconfirmed []Lead `json:"unconfirmed,omitempty"`
	NextCursor  string `json:"nextCursor,omitempty"`
	casefile.Provenance
	casefile.Notes
}

// Values of Result.Match.
const (
	exact     = "exact"
	onlyClose = "close"
)

// Result is an establishment in brief, with the partners that matched.
type Result struct {
	CNPJ              brazil.CNPJ      `json:"cnpj"`
	RazaoSocial       string           `json:"razao_social,omitempty"`
	NomeFantasia      string           `json:"nome_fantasia,omitempty"`
	SituacaoCadastral string           `json:"situacao_cadastral,omitempty"`
	MatrizFilial      string           `json:"matriz_filial,omitempty"`
	Municipio         string           `json:"municipio,omitempty"`
	UF                string           `json:"uf,omitempty"`
	CNAEPrincipal     brazil.Coded     `json:"cnae_principal,omitzero"`
	QSA               []brazil.Partner `json:"qsa,omitempty"`
	// Match is exact when every word is there as it was typed. Reason says what a close one rests on.
	Match  string          `json:"match"`
	Reason registry.Reason `json:"reason,omitempty"`
	// FoundIn and the origin of its record are set for a search without the registry.
	FoundIn []string `json:"foundIn,omitempty"`
	casefile.Provenance

	distance int
}

// Find searches the local registry. Without one it can still search for a name, though not for a partner.
func (s *Service) Find(ctx context.Context, request FindRequest) (Found, error) {
	query, err := request.parse()
	if err != nil {
		return Found{}, err
	}
	find := s.findInRegistry
	if !s.Registry.Exists() && query.Name != "" && query.Partner == "" && query.Document == "" {
		find = s.findElsewhere
	}
	found, err := find(ctx, query)
	if err != nil {
		return Found{}, err
	}
	found.Count = len(found.Results)
	if slices.ContainsFunc(found.Results, func(r Result) bool { return r.Match == onlyClose }) {
		found.Warn("A close match is only a candidate: confirm it by its city, activity or CNPJ before relying on it.")
	}
	if slices.ContainsFunc(found.Results, func(r Result) bool { return r.Reason == registry.OwnersName }) {
		found.Warn("A sole trader marked owners_name_only is matched by name only, with no CPF digits to compare, and may be a namesake.")
	}
	if root := match.ParseName(query.Name).Root; root != "" && slices.ContainsFunc(found.Results, func(r Result) bool { return r.CNPJ.Root() != root }) {
		found.Warn("The name has the root " + root + ", and a result whose CNPJ starts otherwise is another company, or that number is mistyped.")
	}
	// The evidence takes these from the query, where any CPF is masked.
	request.Name, request.Partner, request.PartnerDocument = query.Name, query.Partner, query.Document
	found.Evidence = s.keepFound(ctx, request, found)
	return found, nil
}

func (s *Service) findInRegistry(ctx context.Context, query registry.Query) (Found, error) {
	query.Close = true
	page, err := s.Registry.Find(ctx, query)
	if err != nil {
		return Found{}, err
	}
	found := Found{Results: []Result{}, Exhaustive: true, Provenance: page.Provenance, Notes: page.Notes}
	for _, establishment := range page.Matches {
		found.Results = append(found.Results, resultOf(establishment))
	}
	found.Results = toolkit.Fit(found.Results, toolkit.MaxReplyBytes-findReserve)
	if len(found.Results) < len(page.Matches) {
		page.Next = page.Matches[len(found.Results)].Offset
	}
	if page.Next > 0 {
		found.NextCursor = strconv.Itoa(page.Next)
	}

	byPartnersName := slices.ContainsFunc(found.Results, func(r Result) bool { return r.Reason == registry.PartnersName })
	switch {
	case len(found.Results) == 0 && query.Offset > 0:
	case len(found.Results) == 0:
		found.Warn(whyEmpty(query, page.Unmatched))
	case len(page.Unmatched) > 0 && found.Results[0].Reason == registry.SimilarName:
		found.Warn(noNameHas(page.Unmatched) + ", so these have another spelling of it, or lack it.")
	case byPartnersName || matchesNamesakes(query):
		found.Warn("A name alone, or six CPF digits alone, is shared by many people: these may be different persons. Compare both in qsa.")
	}
	if page.Old(brazil.DateOf(s.Now())) {
		found.Warn(fmt.Sprintf("The registry is of %s, over %d days old; newer companies and partners are missing.",
			page.DataDate, casefile.OldAfterDays))
	}
	return found, nil
}

// whyEmpty is empty for a search that has no name.
func whyEmpty(query registry.Query, unmatched []string) string {
	narrowed := query.UF+query.Municipio+query.CNAE+query.Status+query.Document != "" || (query.Name != "" && query.Partner != "")
	switch {
	case len(unmatched) > 0:
		return noNameHas(unmatched) + "; correct it, or leave it out."
	case query.Name+query.Partner == "":
		return ""
	case narrowed:
		return "No company has this name and also meets the other arguments; leave one of those out."
	case match.ParseName(query.Name).CPF != "":
		return "No company has this name, unless with other CPF digits; leave them out to see those."
	}
	return "No name has all these words together; try the most distinctive one or two."
}

func noNameHas(words []string) string {
	return "No name in the registry has the word " + strings.Join(words, ", nor ")
}

func resultOf(m registry.Match) Result {
	result := Result{
		CNPJ:              m.CNPJ,
		RazaoSocial:       m.RazaoSocial,
		NomeFantasia:      m.NomeFantasia,
		SituacaoCadastral: m.SituacaoCadastral,
		MatrizFilial:      m.MatrizFilial,
		Municipio:         m.Endereco.Municipio,
		UF:                m.Endereco.UF,
		CNAEPrincipal:     m.CNAEPrincipal,
		QSA:               m.Partners[:min(len(m.Partners), partnersShown)],
		Match:             exact,
	}
	if m.Reason != "" {
		result.Match, result.Reason = onlyClose, m.Reason
	}
	return result
}

// matchesNamesakes reports whether the query gives a partner's name or CPF digits, but not both.
func matchesNamesakes(query registry.Query) bool {
	nameAlone := query.Partner != "" && query.Document == ""
	digitsAlone := query.Partner == "" && strings.HasPrefix(query.Document, "*")
	return nameAlone || digitsAlone
}

// keepFound stores a page of results as evidence, and returns its id.
func (s *Service) keepFound(ctx context.Context, request FindRequest, found Found) string {
	evidence := casefile.Evidence{Kind: casefile.KindFind, Source: found.Source, FetchedAt: found.FetchedAt, DataDate: found.DataDate}
	for _, result := range found.Results {
		evidence.Mentions = append(evidence.Mentions, result.CNPJ)
		if result.Evidence != "" {
			evidence.Parts = append(evidence.Parts, result.Evidence)
		}
	}
	return s.Keeper.Keep(ctx, evidence, struct {
		Query       FindRequest `json:"query"`
		Results     []Result    `json:"results"`
		Unconfirmed []Lead      `json:"unconfirmed,omitempty"`
	}{request, found.Results, found.Unconfirmed})
}

// FindTool returns company_find.
func (s *Service) FindTool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "company_find", Title: "Find companies by name or partner", Outside: true,
		Description: "Find Brazilian companies by legal or trade name, or by a partner's name or document, best first. " +
			"A close match is only a candidate. Without the local registry it takes only a name, and searches the stored lists, earlier lookups and the web.",
	}, s.Find)
}
