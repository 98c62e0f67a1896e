package httpclient

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"time"
)

const (
	maxAttempts  = 3
	firstBackoff = 200 * time.Millisecond
	// The wait doubles this many times, up to 3.2 seconds.
	backoffDoublings = 4
	// The longest that Try and Do wait for budget or for a Retry-After.
	tryPatience = 250 * time.Millisecond
	doPatience  = 10 * time.Second
)

// Request is one call to a source.
type Request struct {
	// Method defaults to GET.
	Method string
	URL    string
	// Header may hold keys: none of it follows a redirect to another host.
	Header http.Header
	Body   []byte
	// Read decodes the reply, and returns an error when it is not one that a healthy
	// service sends. That counts against the breaker like an outage. Read sees every
	// status below 500, 429 included, and may return an *Error to choose the Kind.
	Read func(*Response) error
	// Stream, when set, takes a body of any size as it comes, in place of Response.Body. The
	// time limit then applies to each silence, and not to the whole reply.
	Stream func(response *Response, body io.Reader) error
	// Prepare may change the header before each attempt, as to resume a download.
	Prepare func(http.Header)
}

// Response is a complete, unpacked reply.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	// URL is the address that was asked for, without any password.
	URL string
}

// Source is one service. It is safe for concurrent use.
type Source struct {
	name    string
	client  *Client
	policy  Policy
	pacer   *pacer
	breaker *breaker
}

// Name returns the name that the source was created with.
func (s *Source) Name() string { return s.name }

// Do sends the request, waiting up to ten seconds for budget or a Retry-After, and
// making up to three attempts while the source is Unreachable or Throttled, or more under
// Policy.RetryFor. The error is an *Error, or the context's.
func (s *Source) Do(ctx context.Context, request Request) (*Response, error) {
	return s.call(ctx, request, maxAttempts, doPatience)
}

// Try is Do for a caller that has other sources to turn to: one attempt, and next to
// no waiting.
func (s *Source) Try(ctx context.Context, request Request) (*Response, error) {
	return s.call(ctx, request, 1, tryPatience)
}

func (s *Source) call(ctx context.Context, request Request, attempts int, patience time.Duration) (response *Response, err error) {
	if s.client.options.Offline {
		return nil, &Error{Kind: Offline, Reason: "not asked in offline mode"}
	}
	report, err := s.breaker.allow(attempts > 1)
	if err != nil {
		return nil, err
	}
	outcome := errNotSent
	defer func() { report(outcome) }()

	started := time.Now()
	for attempt := 0; attempt < attempts || (attempts > 1 && s.inBadSpell(err, started)); attempt++ {
		if attempt > 0 && sleep(ctx, backoff(attempt)) != nil {
			break
		}
		if waitErr := s.pacer.wait(ctx, patience); waitErr != nil {
			if attempt == 0 {
				err = waitErr
			}
			break
		}
		response, err = s.attempt(ctx, request)
		outcome = err
		// Requests that were in flight together and met the same 429 count as one failure.
		if failure, ok := errors.AsType[*Error](err); ok && failure.RetryAfter > 0 && s.pacer.hold(ctx, failure) && failure.Kind == Throttled {
			outcome = errNotSent
		}
		if kind := KindOf(err); kind != Unreachable && kind != Throttled {
			break
		}
	}
	if errors.Is(outcome, context.Canceled) && errors.Is(context.Cause(ctx), ErrOutrun) {
		outcome = ErrOutrun
	}
	return response, err
}

// inBadSpell holds while a failure is of the kind that Policy.RetryFor waits out, and there is time left.
func (s *Source) inBadSpell(err error, started time.Time) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && (failure.Dropped || failure.Status != 0) && time.Since(started) < s.policy.RetryFor
}

// backoff doubles with each attempt, and varies so that callers do not return in step.
func backoff(attempt int) time.Duration {
	full := firstBackoff << min(attempt-1, backoffDoublings)
	return full/2 + rand.N(full/2) //nolint:gosec // Jitter needs no secure randomness.
}

func (s *Source) attempt(ctx context.Context, request Request) (*Response, error) {
	started := time.Now()
	response, err := s.send(ctx, request)
	if err == nil {
		err = s.judge(request, response)
	}
	s.client.options.Logger.DebugContext(ctx, "request", "source", s.name, "took", time.Since(started), "error", err)
	if observe := s.client.options.Observe; observe != nil {
		observe(s.name, time.Since(started), err)
	}
	if err != nil {
		return nil, err
	}
	return response, nil
}
