package failover

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// Hedge is how long a provider may be silent before the next one is asked as well.
const Hedge = time.Second

// timeLimit keeps a whole lookup inside the minute after which MCP clients give up.
const timeLimit = 35 * time.Second

// Chain is an ordered list of providers behind a cache.
type Chain[Q, V any] struct {
	Providers []Provider[Q, V]
	Cache     *cache.Cache
	TTL       time.Duration
	// Hedge is the wait before racing the next provider; zero never races.
	Hedge time.Duration
	// Describe names a question in messages: "CNPJ 11.222.333/0001-81".
	Describe func(Q) string
	// NotFoundHint says what an absence does and does not mean.
	NotFoundHint string

	// Keeper, when set, keeps each answer as evidence of this Kind.
	Keeper casefile.Keeper
	Kind   string
	// Subject, when set, names the company that a question is about.
	Subject func(Q) brazil.CNPJ
	// Exhibit, when set, gives the form in which an answer is kept, and the companies it vouches for.
	Exhibit func(Q, V) (answer any, mentions []brazil.CNPJ)
}

// Result is an answer, and how it was obtained.
type Result[V any] struct {
	Answer[V]
	FetchedAt time.Time
	Stale     bool
	Evidence  string
}

// Provenance returns the fields that every reply carries about its origin.
func (r Result[V]) Provenance() casefile.Provenance {
	return casefile.Provenance{Source: r.Source, FetchedAt: r.FetchedAt, DataDate: r.DataDate, Stale: r.Stale, Evidence: r.Evidence}
}

// Names returns the providers' names, in order.
func (c *Chain[Q, V]) Names() []string { return namesOf(c.Providers) }

type patientKey struct{}

// Patient returns a context whose caller would rather be told of a pause, as *Throttled, than be given an expired copy.
func Patient(ctx context.Context) context.Context { return context.WithValue(ctx, patientKey{}, true) }

// Get answers the question from the cache, where it is kept under key, or from the
// providers. Its error is a *casefile.Error, or the context's.
func (c *Chain[Q, V]) Get(ctx context.Context, key string, question Q) (Result[V], error) {
	entry, err := c.Cache.Fetch(ctx, key, c.TTL, func(ctx context.Context) ([]byte, error) {
		answer, err := c.ask(ctx, question)
		if err != nil {
			return nil, err
		}
		return json.Marshal(answer)
	})
	patient := ctx.Value(patientKey{}) != nil
	if err == nil && patient && entry.Failure != nil && errors.As(entry.Failure, new(*Throttled)) {
		err = entry.Failure
	}
	if err != nil {
		c.keepFailure(ctx, question, err)
		return Result[V]{}, err
	}
	result := Result[V]{FetchedAt: entry.StoredAt.UTC(), Stale: entry.Failure != nil}
	if err := json.Unmarshal(entry.Value, &result.Answer); err != nil {
		return Result[V]{}, fmt.Errorf("reading the cached answer: %w", err)
	}
	if result.Stale {
		fetchedOn := result.FetchedAt.Format(time.DateOnly)
		warning := fmt.Sprintf("This is an expired copy, fetched on %s, because a fresh one could not be had. %v", fetchedOn, entry.Failure)
		result.Warnings = append(result.Warnings, warning)
	}
	c.Keep(ctx, question, &result)
	return result, nil
}

// Cached returns the answer that the cache has under key, fresh or expired, and asks no provider.
// It leaves out one from a provider that is no longer in the chain.
func (c *Chain[Q, V]) Cached(ctx context.Context, key string) (Result[V], bool) {
	entry, ok := c.Cache.Peek(ctx, key)
	result := Result[V]{FetchedAt: entry.StoredAt.UTC()}
	ok = ok && json.Unmarshal(entry.Value, &result.Answer) == nil
	return result, ok && slices.Contains(c.Names(), result.Source)
}

// ask goes once through all providers without waiting for any, and only then goes back
// to wait for and retry those whose trouble may pass.
func (c *Chain[Q, V]) ask(ctx context.Context, question Q) (Answer[V], error) {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()

	outcomes := make(tally, len(c.Providers))
	for i, provider := range c.Providers {
		outcomes[i] = outcome{name: provider.Source.Name(), upstream: provider.Upstream, blockedAdvice: provider.BlockedAdvice}
	}
	for _, send := range []sender{(*httpclient.Source).Try, (*httpclient.Source).Do} {
		if answer, ok := c.race(ctx, question, send, outcomes); ok {
			answer.Warnings = append(answer.Warnings, outcomes.refusedKeys()...)
			return answer, nil
		}
		if outcomes.absent() || ctx.Err() != nil {
			break
		}
	}
	return Answer[V]{}, outcomes.verdict(c.Describe(question), c.NotFoundHint)
}
