// Package pncp reads a public buyer's contracts and purchases from the Portal Nacional de Contratações Públicas.
// PNCP's paging repeats some rows and drops others, so every list is counted against PNCP's own total.
package pncp

import (
	"context"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// The bases of the three services, which fail apart from one another.
const (
	queriesBase = "https://pncp.gov.br/api/consulta/v1"
	resultsBase = "https://pncp.gov.br/api/pncp/v1"
	townsBase   = "https://apidatalake.tesouro.gov.br/ords/siconfi/tt/entes"
)

// Service sends a request, as an httpclient.Source does.
type Service interface {
	Do(ctx context.Context, request httpclient.Request) (*httpclient.Response, error)
}

// Client is safe for concurrent use.
type Client struct {
	services map[string]Service
	cache    *cache.Cache
}

// New returns a Client that keeps to each service's pace.
func New(client *httpclient.Client, saved *cache.Cache) *Client {
	// A Reading gives up on a service by itself, after more patience than a breaker has.
	connect := func(name, pool string, perMinute int) Service {
		return client.Source(name, httpclient.Policy{Pool: pool, Rate: httpclient.PerMinute(perMinute), Timeout: time.Minute, NoBreaker: true})
	}
	return &Client{cache: saved, services: map[string]Service{
		queriesBase: connect("pncp", "queries", 20), resultsBase: connect("pncp", "results", 120), townsBase: connect("siconfi", "", 30),
	}}
}

// NewOver returns a Client that asks one stand-in for all the services.
func NewOver(service Service, saved *cache.Cache) *Client {
	return &Client{cache: saved, services: map[string]Service{queriesBase: service, resultsBase: service, townsBase: service}}
}
