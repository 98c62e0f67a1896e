package cep

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

// maxStreetResults is where ViaCEP stops, with no way to page.
const maxStreetResults = 50

// Matches are the addresses on the streets that match a search, the closest first.
type Matches struct {
	Count   int              `json:"count"`
	Results []brazil.Address `json:"results"`
	casefile.Provenance
	casefile.Notes
}

type street struct{ uf, city, name string }

// Search returns the CEPs of the streets in a municipality whose names match logradouro.
func (s *Service) Search(ctx context.Context, uf, municipio, logradouro string) (Matches, error) {
	wanted, err := parseStreet(uf, municipio, logradouro)
	if err != nil {
		return Matches{}, casefile.Errorf(casefile.InvalidInput, "%v", err)
	}
	if len(s.byStreet.Providers) == 0 {
		return Matches{}, casefile.Errorf(casefile.NotConfigured,
			"only viacep can search by street: add it to DADOSBR_CEP_PROVIDERS, and leave CEP_API_BASE_URL unset")
	}
	found, err := s.byStreet.Get(ctx, strings.ToUpper("street:"+wanted.path()), wanted)
	if err != nil {
		return Matches{}, err
	}
	matches := Matches{Count: len(found.Value), Results: found.Value, Provenance: found.Provenance()}
	matches.Warn(found.Warnings...)
	if matches.Count == maxStreetResults {
		matches.Warn("The source stops at 50 results, so there may be more; give more of the street's name.")
	}
	return matches, nil
}

func parseStreet(uf, city, name string) (street, error) {
	state, err := brazil.ParseUF(uf)
	if err != nil {
		return street{}, err
	}
	city, cityErr := pathSegment("municipio", city)
	name, nameErr := pathSegment("logradouro", name)
	return street{uf: state, city: city, name: name}, errors.Join(cityErr, nameErr)
}

// pathSegment drops slashes, which the service reads as separators even when escaped.
func pathSegment(argument, text string) (string, error) {
	text = brazil.CleanText(strings.NewReplacer("/", " ", `\`, " ").Replace(text))
	if utf8.RuneCountInString(brazil.Fold(text)) < 3 || utf8.RuneCountInString(text) > 150 {
		return "", fmt.Errorf("%s must have from 3 to 150 characters", argument)
	}
	return text, nil
}

func (s street) path() string {
	return s.uf + "/" + url.PathEscape(s.city) + "/" + url.PathEscape(s.name)
}

// streetProviders has a breaker of its own, so that refused searches do not stop lookups.
func streetProviders(client *httpclient.Client, providers []provider) []failover.Provider[street, []brazil.Address] {
	for _, candidate := range providers {
		if candidate.Source.Name() == "viacep" {
			return []failover.Provider[street, []brazil.Address]{{Source: client.Source("viacep", httpclient.Policy{}), Ask: askStreet}}
		}
	}
	return nil
}

func askStreet(ctx context.Context, send failover.Send, wanted street) (failover.Answer[[]brazil.Address], error) {
	request := httpclient.Request{URL: viaCEPURL + wanted.path() + "/json/"}
	return failover.Exchange(ctx, send, request, func(response *httpclient.Response) (found failover.Answer[[]brazil.Address], err error) {
		var replies []addressReply
		if err := httpjson.DecodeOK(response, &replies); err != nil {
			return found, err
		}
		found.Value = []brazil.Address{}
		for _, reply := range replies[:min(len(replies), maxStreetResults)] {
			address := reply.address()
			if address.CEP == "" || address.UF != wanted.uf {
				return found, errors.New("the reply is about another place")
			}
			found.Value = append(found.Value, address)
		}
		return found, nil
	})
}
