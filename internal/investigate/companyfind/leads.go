package companyfind

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/pasted"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
)

const (
	// lookupsRemembered is how many of the user's latest lookups are searched.
	lookupsRemembered = 2000
	webTime           = 12 * time.Second
	// webDistance puts a number from a page, which comes with no name of its own, behind the names that were typed almost whole.
	webDistance = 6
)

// The places besides the lists in which a lead may be found.
const (
	inLookups = "lookups"
	inWeb     = "web"
	inName    = "name"
)

// Lead is a CNPJ that may be the company's, and is not yet confirmed.
type Lead struct {
	CNPJ brazil.CNPJ `json:"cnpj"`
	// Name is the one under which it was found, if there was any.
	Name string `json:"name,omitempty"`
	// FoundIn has the ids of lists, "lookups", "web", or "name" for a number inside the typed name.
	FoundIn []string `json:"foundIn"`
	// Why is set once a lookup has failed to confirm it.
	Why string `json:"why,omitempty"`

	distance int
	listed   bool
}

// leadSearch gathers leads from all that can be had without the registry.
type leadSearch struct {
	*Service
	typed match.Name
	leads []*Lead
	// byRoot has each company once, whichever of its establishments was seen.
	byRoot map[string]*Lead
	// searched and failed name the places, for the reply.
	searched, failed []string
	webFailure       string
	// hasLists is set if any list was stored.
	hasLists bool
}

// findLeads returns the search with its leads, the likeliest first.
func (s *Service) findLeads(ctx context.Context, query registry.Query) *leadSearch {
	search := &leadSearch{Service: s, typed: match.ParseName(query.Name), byRoot: map[string]*Lead{}}
	if search.typed.Root != "" {
		search.add(brazil.UsualHeadOffice(search.typed.Root), "", inName, 0)
	}
	search.inLookups(ctx)
	search.inLists(ctx)
	search.inWeb(ctx, query)
	slices.SortStableFunc(search.leads, func(a, b *Lead) int { return cmp.Compare(a.distance, b.distance) })
	return search
}

func (s *leadSearch) add(cnpj brazil.CNPJ, name, place string, distance int) *Lead {
	lead := s.byRoot[cnpj.Root()]
	if lead == nil {
		lead = &Lead{CNPJ: cnpj, distance: distance}
		s.byRoot[cnpj.Root()] = lead
		s.leads = append(s.leads, lead)
	}
	lead.Name, lead.distance = cmp.Or(lead.Name, name), min(lead.distance, distance)
	lead.FoundIn = texts.Distinct(append(lead.FoundIn, place)...)
	return lead
}

func (s *leadSearch) inLookups(ctx context.Context) {
	answers, err := s.Recent(ctx, casefile.KindCompany, lookupsRemembered)
	if err != nil {
		s.failed = append(s.failed, "your earlier lookups")
		return
	}
	if len(answers) > 0 {
		s.searched = append(s.searched, "the companies that you have looked up")
	}
	for _, answer := range answers {
		var company brazil.Company
		if json.Unmarshal(answer.Answer, &company) != nil || company.CNPJ == "" {
			continue
		}
		if likeness := registry.LikenessOf(s.typed, company); likeness.Close() {
			s.add(company.CNPJ, company.RazaoSocial, inLookups, likeness.Distance())
		}
	}
}

func (s *leadSearch) inLists(ctx context.Context) {
	scanned := s.Lists.EachCompany(ctx, func(list string, company datasets.Named) {
		if likeness := match.Compare(s.typed, match.ParseName(company.Name)); likeness.Close() {
			s.add(company.CNPJ, company.Name, list, likeness.Distance()).listed = true
		}
	})
	s.hasLists = len(scanned.Read)+len(scanned.Skipped) > 0
	if len(scanned.Read) > 0 {
		s.searched = append(s.searched, "the companies in the stored lists ("+strings.Join(scanned.Read, ", ")+")")
	}
	if len(scanned.Skipped) > 0 {
		s.failed = append(s.failed, "the lists that are too large or damaged ("+strings.Join(scanned.Skipped, ", ")+")")
	}
}

// inWeb makes one search. Only the name's words and the place are sent, so no digit of a CPF is.
func (s *leadSearch) inWeb(ctx context.Context, query registry.Query) {
	ctx, cancel := context.WithTimeout(ctx, webTime)
	defer cancel()
	const cpfDigitsShown = 6
	words := slices.DeleteFunc(slices.Clone(s.typed.Words), func(word string) bool { return len(brazil.Digits(word)) >= cpfDigitsShown })
	pages, _, err := s.Search(ctx, texts.Join(" ", strings.Join(words, " "), brazil.Fold(query.Municipio), query.UF, "CNPJ"))
	if err != nil {
		s.failed = append(s.failed, "the web")
		s.webFailure = "The search failed: " + strings.TrimSuffix(toolkit.Explain(err).Error(), ".") + "."
		return
	}
	s.searched = append(s.searched, "one web search")
	for _, page := range pages {
		for _, cnpj := range pasted.Read(page.Name + "\n\n" + page.Text + "\n\n" + page.URL).CNPJs() {
			s.add(cnpj, "", inWeb, webDistance)
		}
	}
}
