// Package companyfind searches the local registry by name or by partner.
package companyfind

import (
	"time"

	"github.com/mark3labs/mcp-go/server"

	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
)

const (
	defaultLimit   = 20
	maxLimit       = 100
	maxQueryLength = 400
	partnersShown  = 3
	// findReserve is kept free in a reply for all but its results.
	findReserve = 3000
)

// Service is safe for concurrent use.
type Service struct {
	Registry *registry.Registry
	Keeper   casefile.Keeper
	Now      func() time.Time
}

// FindRequest is the arguments of company_find.
type FindRequest struct {
	Name            string `json:"name,omitempty" desc:"Whole words of the legal or trade name, in any case or order."`
	Partner         string `json:"partner,omitempty" desc:"Whole words of a partner's name."`
	PartnerDocument string `json:"partner_document,omitempty" desc:"A partner's CNPJ, root or CPF (***123456**). Many people share six digits, so give partner too."`
	UF              string `json:"uf,omitempty" desc:"The state, such as SP."`
	Municipio       string `json:"municipio,omitempty" desc:"The city's name."`
	CNAE            string `json:"cnae,omitempty" desc:"The main activity: 2, 4 or 7 digits."`
	Status          string `json:"status,omitempty" arg:"enum=ATIVA|BAIXADA|INAPTA|SUSPENSA|NULA"`
	Limit           int    `json:"limit,omitempty" arg:"min=1,max=100" desc:"Default 20."`
	Cursor          string `json:"cursor,omitempty" desc:"A reply's nextCursor."`
}

// Found is a page of a search, the best first.
type Found struct {
	Count      int      `json:"count"`
	Results    []Result `json:"results"`
	NextCursor string   `json:"nextCursor,omitempty"`
	casefile.Provenance
	casefile.Notes
}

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
}

// Find searches the local registry.
func (s *Service) Find(ctx context.Context, request FindRequest) (Found, error) {
	query, err := request.parse()
	if err != nil {
		return Found{}, err
	}
	page, err := s.Registry.Find(ctx, query)
	if err != nil {
		return Found{}, err
	}
	found := Found{Results: []Result{}, Provenance: page.Provenance, Notes: page.Notes}
	for _, establishment := range page.Matches {
		found.Results = append(found.Results, resultOf(establishment))
	}
	found.Results = toolkit.Fit(found.Results, toolkit.MaxReplyBytes-findReserve)
	found.Count = len(found.Results)
	if found.Count < len(page.Matches) {
		page.Next = page.Matches[found.Count].Offset
	}
	if page.Next > 0 {
		found.NextCursor = strconv.Itoa(page.Next)
	}

	if found.Count > 0 && matchesNamesakes(query) {
		found.Warn("A name alone, or six CPF digits alone, is shared by many people: these may be different persons. Compare both in qsa.")
	}
	if page.Old(brazil.DateOf(s.Now())) {
		found.Warn(fmt.Sprintf("The registry is of %s, over %d days old; newer companies and partners are missing.",
			page.DataDate, casefile.OldAfterDays))
	}
	// The evidence takes these from the query, where any CPF is masked.
	request.Name, request.Partner, request.PartnerDocument = query.Name, query.Partner, query.Document
	found.Evidence = s.keepFound(ctx, request, found)
	return found, nil
}

func resultOf(m registry.Match) Result {
	return Result{
		CNPJ:              m.CNPJ,
		RazaoSocial:       m.RazaoSocial,
		NomeFantasia:      m.NomeFantasia,
		SituacaoCadastral: m.SituacaoCadastral,
		MatrizFilial:      m.MatrizFilial,
		Municipio:         m.Endereco.Municipio,
		UF:                m.Endereco.UF,
		CNAEPrincipal:     m.CNAEPrincipal,
		QSA:               m.Partners[:min(len(m.Partners), partnersShown)],
	}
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
	}
	return s.Keeper.Keep(ctx, evidence, struct {
		Query   FindRequest `json:"query"`
		Results []Result    `json:"results"`
	}{request, found.Results})
}

func (r FindRequest) parse() (q registry.Query, err error) {
	invalid := func(format string, args ...any) (registry.Query, error) {
		return registry.Query{}, casefile.Errorf(casefile.InvalidInput, format, args...)
	}
	if utf8.RuneCountInString(r.Name+r.Partner+r.Municipio) > maxQueryLength {
		return q, casefile.Errorf(casefile.TooLarge, "the names to search for are over the limit of %d characters", maxQueryLength)
	}
	q = registry.Query{
		Name:      brazil.MaskName(r.Name),
		Partner:   brazil.MaskName(r.Partner),
		Document:  brazil.Document(brazil.CleanText(r.PartnerDocument)),
		Municipio: r.Municipio,
		CNAE:      brazil.Digits(r.CNAE),
		Status:    brazil.Fold(r.Status),
		Limit:     cmp.Or(r.Limit, defaultLimit),
	}
	// Six characters are a CPF's public digits, typed without their asterisks.
	if len(r.PartnerDocument) == 6 {
		q.Document = brazil.Document("***" + r.PartnerDocument + "**")
	}
	// A CNAE that was sent as a number has lost its leading zero.
	if len(q.CNAE) == 6 {
		q.CNAE = "0" + q.CNAE
	}
	if r.UF != "" {
		if q.UF, err = brazil.ParseUF(r.UF); err != nil {
			return invalid("%v", err)
		}
	}
	blank := func(text string) bool { return text != "" && brazil.Fold(text) == "" }
	switch {
	case blank(r.Name), blank(r.Partner), blank(r.Municipio):
		return invalid("a name to search for has no letters or digits")
	case brazil.CNPJ(brazil.Squeeze(r.Name)).Valid():
		return invalid("that name is a CNPJ; look it up by its number, or give it as partner_document")
	case r.PartnerDocument != "" && q.Document == "":
		return invalid("partner_document must be a valid CNPJ, an 8-character root, or a CPF such as ***123456**")
	case r.CNAE != "" && !slices.Contains([]int{2, 4, 7}, len(q.CNAE)):
		return invalid("cnae must have 2, 4 or 7 digits")
	case r.Municipio != "" && brazil.Digits(r.Municipio) == r.Municipio:
		return invalid("municipio must be the city's name, not a code")
	case r.Status != "" && !slices.Contains([]string{brazil.Ativa, brazil.Baixada, brazil.Inapta, brazil.Suspensa, brazil.Nula}, q.Status):
		return invalid("status must be ATIVA, BAIXADA, INAPTA, SUSPENSA or NULA")
	case q.Limit < 1 || q.Limit > maxLimit:
		return invalid("limit must be from 1 to %d", maxLimit)
	case q.Name+q.Partner+q.Document+q.Municipio+q.CNAE == "":
		return invalid("give at least one of name, partner, partner_document, municipio and cnae")
	}
	q.Offset, err = toolkit.Offset(r.Cursor)
	return q, err
}

// FindTool returns company_find.
func (s *Service) FindTool() server.ServerTool {
	return toolkit.New(toolkit.Spec{
		Name: "company_find", Title: "Find companies by name or partner",
		Description: "Find Brazilian companies by legal or trade name, or by a partner's name or document, best first. " +
			"It needs the local registry.",
	}, s.Find)
}
