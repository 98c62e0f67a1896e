// Package failover gets one answer from several unreliable providers: it asks the
// cache, then each provider in order, and never mistakes an outage for an absence.
package failover

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// Send is a source's Try in the first round, and its Do in the last.
type Send func(context.Context, httpclient.Request) (*httpclient.Response, error)

// Provider answers questions of type Q with values of type V.
type Provider[Q, V any] struct {
	Source *httpclient.Source
	// Upstream names the provider whose data this one only forwards.
	Upstream string
	// BlockedAdvice, when set, is a sentence that tells the user the way out of a block that may
	// never lift. It ends the error when this provider is blocked and no other answers.
	BlockedAdvice string
	// Ask returns a *Miss when the provider works but has no answer.
	Ask func(ctx context.Context, send Send, question Q) (Answer[V], error)
}

// Answer is a provider's value with its origin. The cache stores it as JSON.
type Answer[V any] struct {
	Value    V        `json:"value"`
	Source   string   `json:"source"`
	DataDate string   `json:"dataDate,omitempty"`
	URL      string   `json:"url"`
	SHA256   string   `json:"sha256"`
	Warnings []string `json:"warnings,omitempty"`
}

// Meaning is what a miss says about the thing that was asked for.
type Meaning int

// The meanings of a miss.
const (
	// Absent means that the provider's data does not hold it. Such a miss counts towards not_found.
	Absent Meaning = iota
	// Unconfirmed is a "not found" that the provider also sends during outages.
	Unconfirmed
	// Unanswered says nothing either way.
	Unanswered
	// Exists means that the provider knows it but will not tell.
	Exists
)

// Miss is a healthy provider's reply that holds no answer.
type Miss struct {
	Meaning Meaning
	Detail  string
}

func (m *Miss) Error() string { return m.Detail }

// Exchange sends one request and has read turn its reply into an answer or a *Miss.
// Any other error from read counts against the source's breaker.
func Exchange[V any](
	ctx context.Context, send Send, request httpclient.Request, read func(*httpclient.Response) (Answer[V], error),
) (Answer[V], error) {
	var answer Answer[V]
	var miss error
	request.Read = func(response *httpclient.Response) (err error) {
		answer, err = read(response)
		miss = nil // A retry must not inherit the miss of an earlier attempt.
		if errors.As(err, new(*Miss)) {
			miss, err = err, nil
		}
		return err
	}
	response, err := send(ctx, request)
	if err != nil {
		return Answer[V]{}, err
	}
	digest := sha256.Sum256(response.Body)
	answer.URL = withoutQuery(response.URL)
	answer.SHA256 = hex.EncodeToString(digest[:])
	return answer, miss
}

// withoutQuery drops the query of an address, which can hold a key or a CPF that was searched for.
func withoutQuery(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return address
}

// Select returns the named providers, in order and each once. kind names them in the
// error for an unknown name.
func Select[Q, V any](kind string, names []string, known []Provider[Q, V]) ([]Provider[Q, V], error) {
	knownNames := namesOf(known)
	var selected []Provider[Q, V]
	for position, name := range names {
		i := slices.Index(knownNames, name)
		if i < 0 {
			return nil, fmt.Errorf("%q is not a %s; choose from %s", name, kind, strings.Join(knownNames, ", "))
		}
		if slices.Index(names, name) == position {
			selected = append(selected, known[i])
		}
	}
	return selected, nil
}

func namesOf[Q, V any](providers []Provider[Q, V]) []string {
	names := make([]string, len(providers))
	for i, provider := range providers {
		names[i] = provider.Source.Name()
	}
	return names
}

// Append returns the address of id at a user's own base URL. A base that ends in a
// slash or an equals sign is a plain prefix; any other gets the slash that it lacks.
func Append(base, id string) string {
	if strings.HasSuffix(base, "/") || strings.HasSuffix(base, "=") {
		return base + id
	}
	return base + "/" + id
}

// Scope is a part of a cache key that keeps the answers of a user's own service, or of
// providers with special terms, from settings that do not include them.
func Scope(special ...string) string {
	if joined := strings.Join(special, ""); joined != "" {
		return fmt.Sprintf("%.6x:", sha256.Sum256([]byte(joined)))
	}
	return ""
}
