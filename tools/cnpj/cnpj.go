// Package cnpj looks companies up in the free CNPJ services, and gives the same record
// whichever of them answers.
package cnpj

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
)

// Options configures a Service. The zero value uses the providers that allow commercial use.
type Options struct {
	// Providers are asked in this order: any of registry, opencnpj, minhareceita, cnpja,
	// brasilapi, receitaws and cnpjws. registry is asked last unless it is named first.
	Providers []string
	// Registry is the provider of that name. Without it the name is passed over.
	Registry Registry
	// BaseURL, when set, is the only provider. The CNPJ is appended to it, and its reply
	// may have the shape of any provider's.
	BaseURL string
	// Header goes with requests to BaseURL alone.
	Header http.Header
	// TTL is how long an answer is fresh; a day by default.
	TTL time.Duration
	// ShowContacts keeps a sole trader's street, phones and e-mail in results.
	ShowContacts bool
	// KeepToOldRegistry lets a registry of over 120 days answer without the online providers being
	// asked first. It is for a caller with a list of companies that should not be sent out.
	KeepToOldRegistry bool
	// Keeper, when set, keeps each answer as evidence.
	Keeper casefile.Keeper
	Now    func() time.Time
}

// Service is safe for concurrent use.
type Service struct {
	options Options
	scope   string
	chain   failover.Chain[brazil.CNPJ, brazil.Company]
}

// Result is a company's record and its origin.
type Result = casefile.CompanyRecord

// New returns a Service, or an error if a provider's name is unknown.
func New(client *httpclient.Client, answers *cache.Cache, options Options) (*Service, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	if len(options.Providers) == 0 {
		options.Providers = []string{registryName, "opencnpj", "minhareceita", "cnpja", "brasilapi"}
	}
	providers, err := newProviders(client, answers, options)
	if err != nil {
		return nil, err
	}
	nonCommercial := slices.DeleteFunc([]string{"receitaws", "cnpjws"}, func(name string) bool { return !slices.Contains(options.Providers, name) })
	return &Service{options: options, scope: failover.Scope(append(nonCommercial, options.BaseURL)...), chain: failover.Chain[brazil.CNPJ, brazil.Company]{
		Providers: providers,
		Cache:     answers,
		TTL:       cmp.Or(options.TTL, 24*time.Hour),
		Hedge:     failover.Hedge,
		Describe:  func(cnpj brazil.CNPJ) string { return "CNPJ " + cnpj.Formatted() },
		NotFoundHint: "These sources copy the Receita Federal's monthly data, from which a new company may be missing for " +
			"two months or more; confirm it on the Receita Federal's own site.",
		Keeper: options.Keeper, Kind: casefile.KindCompany, Subject: func(cnpj brazil.CNPJ) brazil.CNPJ { return cnpj }, Exhibit: exhibit,
	}}, nil
}

// exhibit keeps no sole trader's contacts, since evidence can be read back under any setting.
func exhibit(cnpj brazil.CNPJ, company brazil.Company) (any, []brazil.CNPJ) {
	if company.SoleTrader() {
		company = company.WithoutContacts()
	}
	mentions := []brazil.CNPJ{cnpj}
	for _, partner := range company.QSA {
		if other, ok := partner.Company(); ok {
			mentions = append(mentions, other)
		}
	}
	return company, mentions
}

// Providers returns the names of the online providers in use, in order.
func (s *Service) Providers() []string { return s.chain.Names() }

// Lookup returns the record of the CNPJ in text, which may be written in any usual way.
// casefile.CodeOf tells bad input, a company that is not found and an outage apart.
func (s *Service) Lookup(ctx context.Context, text string) (Result, error) {
	result, err := s.LookupWithContacts(ctx, text)
	if result.SoleTrader() && !s.options.ShowContacts {
		result.Company = result.WithoutContacts()
		result.Warn("A sole trader is a person, so street, phones and e-mail are left out; DADOSBR_SHOW_CONTACTS=true shows them.")
	}
	return result, err
}

// LookupWithContacts is Lookup for a caller that compares a sole trader's contacts and does not show them.
func (s *Service) LookupWithContacts(ctx context.Context, text string) (Result, error) {
	cnpj, warning, err := brazil.ParseCNPJ(text)
	if err != nil {
		return Result{}, casefile.Errorf(casefile.InvalidInput, "%v", err)
	}
	found, err := s.find(ctx, cnpj)
	if err != nil {
		return Result{}, err
	}

	result := Result{Company: found.Value, Provenance: found.Provenance()}
	result.Warn(warning)
	if result.Old(brazil.DateOf(s.options.Now())) {
		result.Warn(fmt.Sprintf("The record is as of %s, over %d days old: its status and partners may have changed since.", result.DataDate, casefile.OldAfterDays))
	}
	if result.LacksPartners() {
		result.Warn("The source lists no partners, although a company of this legal nature has some; take them as unknown.")
	}
	result.Warn(found.Warnings...)
	return result, nil
}
