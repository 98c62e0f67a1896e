package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
)

// Live is a source that is asked about each company.
type Live struct {
	// Connect is called once in a process, because the HTTP client keeps each handle's breaker for good.
	Connect func(Services) Asker
	// Paged is set when Question.Page leads to more records.
	Paged bool
}

// Services are what a live source may use.
type Services struct {
	Client           *httpclient.Client
	TransparenciaKey string
	// Search returns a web search's hits as records with a Name, Text and URL.
	Search func(ctx context.Context, query string) ([]casefile.Record, casefile.Provenance, error)
}

// Asker is a live source that is ready to be asked.
type Asker struct {
	// Publisher names the service that will be asked, where that is known beforehand.
	Publisher string
	// ManualURL, when set, gives a page about the company in place of the source's general one.
	ManualURL func(brazil.CNPJ) string
	Ask       func(context.Context, Question) Outcome
}

// Question is about one company, and carries the means to cache and keep its answers.
type Question struct {
	Check string
	CNPJ  brazil.CNPJ
	// Page counts from 0.
	Page int
	// Company waits for the company's record. A source that needs only the CNPJ does not call it.
	Company func() (casefile.CompanyRecord, error)
	// HeadOffice waits for the CNPJ of the head office, which is "" when it could not be found.
	HeadOffice func() brazil.CNPJ

	Cache *cache.Cache
	// TTL is how long a cached answer is fresh.
	TTL    time.Duration
	Keeper casefile.Keeper
	Now    func() time.Time
}

// Answer is one page of a service's records about a company. It is cached and kept as JSON.
type Answer struct {
	Records []casefile.Record `json:"records"`
	// Total is the service's own count over all pages, where that can be trusted.
	Total int  `json:"total,omitempty"`
	More  bool `json:"more,omitempty"`
	// Gap says what the answer leaves unchecked. GapCode is inconclusive unless it is set.
	Gap     string           `json:"gap,omitempty"`
	GapCode casefile.GapCode `json:"gapCode,omitempty"`
	// DataDate is set when the data is older than the day on which it was asked for.
	DataDate brazil.Date `json:"dataDate,omitempty"`
	URL      string      `json:"url"`
	SHA256   string      `json:"sha256"`
	// Details is a second reply that some of the records came from.
	Details *Answer `json:"details,omitempty"`
}

// unfinished carries an answer with a gap past the cache, so that a retry asks again.
type unfinished struct{ answer Answer }

func (unfinished) Error() string { return "the answer has a gap" }

// Fetch returns a service's answer about key, from the cache or else from ask, and keeps it as evidence.
func (q Question) Fetch(ctx context.Context, publisher, key string, ask func(context.Context) (Answer, error)) Outcome {
	cacheKey := fmt.Sprintf("%s:%s:%d", publisher, key, q.Page)
	entry, err := q.Cache.Fetch(ctx, cacheKey, q.TTL, func(ctx context.Context) ([]byte, error) {
		answer, err := ask(ctx)
		switch {
		case err != nil:
			return nil, err
		case answer.Gap != "":
			return nil, unfinished{answer}
		}
		return json.Marshal(answer)
	})
	if fresh, ok := errors.AsType[unfinished](cmp.Or(err, entry.Failure)); ok {
		return q.outcomeOf(ctx, fresh.answer, casefile.Provenance{Source: publisher, FetchedAt: q.Now().UTC()})
	}
	var answer Answer
	if err == nil {
		err = json.Unmarshal(entry.Value, &answer)
	}
	if err != nil {
		return Failed(err)
	}

	origin := casefile.Provenance{Source: publisher, FetchedAt: entry.StoredAt.UTC(), Stale: entry.Failure != nil}
	outcome := q.outcomeOf(ctx, answer, origin)
	if origin.Stale {
		// The records of an expired answer still count, but its silence does not.
		outcome.Gaps = Failed(entry.Failure).Gaps
		outcome.AddGap(casefile.GapStaleCopy, "Há apenas uma resposta antiga, de "+brazil.DateOf(origin.FetchedAt).Formatted()+".")
	}
	return outcome
}

func (q Question) outcomeOf(ctx context.Context, answer Answer, origin casefile.Provenance) Outcome {
	origin.DataDate = string(cmp.Or(answer.DataDate, brazil.DateOf(origin.FetchedAt)))
	origin.Evidence = q.Keeper.Keep(ctx, casefile.Evidence{
		Kind: q.Check, Subject: q.CNPJ, Source: origin.Source, URL: answer.URL, SHA256: answer.SHA256,
		FetchedAt: origin.FetchedAt, DataDate: origin.DataDate,
	}, answer)

	outcome := Outcome{Records: answer.Records, More: answer.More, Origin: origin}
	if len(answer.Records) > 0 {
		outcome.Total = answer.Total
	}
	switch {
	case answer.Gap != "":
		outcome.AddGap(cmp.Or(answer.GapCode, casefile.GapInconclusive), answer.Gap)
	case answer.More && len(answer.Records) == 0:
		outcome.AddGap(casefile.GapInconclusive, "A fonte tem mais páginas, e esta nada traz sobre a empresa.")
	}
	if answer.More && answer.Total == 0 {
		outcome.Limit = "A contagem é só desta página da fonte; há outras."
	}
	return outcome
}

// KeepTogether keeps the records that several answers gave, as evidence made of theirs, and returns its id.
func (q Question) KeepTogether(ctx context.Context, outcome Outcome, parts []string) string {
	evidence := casefile.Evidence{
		Kind: q.Check, Subject: q.CNPJ, Source: outcome.Origin.Source, FetchedAt: outcome.Origin.FetchedAt, Parts: texts.Distinct(parts...),
	}
	return q.Keeper.Keep(ctx, evidence, Exhibit{Records: outcome.Records, Partners: outcome.Partners})
}

// Exhibit is the form in which a list's answer, or one made of several, is kept as evidence.
type Exhibit struct {
	Records  []casefile.Record `json:"records"`
	Partners []PartnerEntry    `json:"partners,omitempty"`
}
