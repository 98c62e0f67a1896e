// Package cep finds Brazilian addresses by postal code, and postal codes by street.
package cep

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
)

// Options configures a Service. The zero value uses all three providers.
type Options struct {
	// Providers are asked in this order: any of opencep, viacep and brasilapi. Only
	// viacep can search by street.
	Providers []string
	// BaseURL, when set, is the only provider. The CEP is appended to it, and its reply
	// may have the shape of any provider's.
	BaseURL string
	// Header goes with requests to BaseURL alone.
	Header http.Header
	// TTL is how long an answer is fresh; a day by default.
	TTL time.Duration
	// Keeper, when set, keeps each answer as evidence.
	Keeper casefile.Keeper
}

// Service is safe for concurrent use.
type Service struct {
	scope    string
	byCode   failover.Chain[brazil.CEP, brazil.Address]
	byStreet failover.Chain[street, []brazil.Address]
}

// Result is an address and its origin.
type Result struct {
	brazil.Address
	casefile.Provenance
	casefile.Notes
}

// New returns a Service, or an error if a provider's name is unknown.
func New(client *httpclient.Client, answers *cache.Cache, options Options) (*Service, error) {
	providers, err := newProviders(client, options)
	if err != nil {
		return nil, err
	}
	ttl := cmp.Or(options.TTL, 24*time.Hour)
	return &Service{
		scope: failover.Scope(options.BaseURL),
		byCode: failover.Chain[brazil.CEP, brazil.Address]{
			Providers: providers, Cache: answers, TTL: ttl, Hedge: failover.Hedge,
			Describe:     func(cep brazil.CEP) string { return "CEP " + cep.Formatted() },
			NotFoundHint: "A new CEP may be missing from these sources; confirm it with the Correios, or search by street.",
			Keeper:       options.Keeper, Kind: casefile.KindAddress,
		},
		byStreet: failover.Chain[street, []brazil.Address]{
			Providers: streetProviders(client, providers), Cache: answers, TTL: ttl,
			Describe: func(street) string { return "The street" },
			Keeper:   options.Keeper, Kind: casefile.KindAddress,
		},
	}, nil
}

// Providers returns the names of the providers in use, in order.
func (s *Service) Providers() []string { return s.byCode.Names() }

// Lookup returns the address of the CEP in text, which may be written in any usual way.
// casefile.CodeOf tells bad input, a CEP that is not found and an outage apart.
func (s *Service) Lookup(ctx context.Context, text string) (Result, error) {
	cep, warning, err := brazil.ParseCEP(text)
	if err != nil {
		return Result{}, casefile.Errorf(casefile.InvalidInput, "%v", err)
	}
	found, err := s.byCode.Get(ctx, "cep:"+s.scope+string(cep), cep)
	if err != nil {
		return Result{}, err
	}
	result := Result{Address: found.Value, Provenance: found.Provenance()}
	result.Warn(warning)
	result.Warn(found.Warnings...)
	return result, nil
}
