package failover

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// outcome is why one provider gave no answer; err is nil until it has finished.
type outcome struct {
	name          string
	upstream      string
	blockedAdvice string
	err           error
}

type tally []outcome

func (o outcome) means(meaning Meaning) bool {
	miss, ok := errors.AsType[*Miss](o.err)
	return ok && miss.Meaning == meaning
}

// record keeps the real cause when a retry was only turned away by the breaker.
func (t tally) record(index int, err error) {
	if t[index].err == nil || httpclient.KindOf(err) != httpclient.BreakerOpen {
		t[index].err = err
	}
}

func (t tally) worthAsking() []int {
	passing := []httpclient.Kind{httpclient.Unreachable, httpclient.Throttled, httpclient.BreakerOpen}
	var indexes []int
	for i, o := range t {
		if o.err == nil || slices.Contains(passing, httpclient.KindOf(o.err)) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// absent holds when two independent providers, or all of them, lack the thing.
func (t tally) absent() bool {
	witnesses := map[string]bool{}
	unanimous := true
	for _, o := range t {
		switch {
		case o.means(Exists):
			return false
		case o.means(Absent):
			witnesses[cmp.Or(o.upstream, o.name)] = true
		case !o.means(Unconfirmed):
			unanimous = false
		}
	}
	return unanimous || len(witnesses) >= 2
}

// refusedKeys are worth a warning even beside a good answer: unlike an outage, they do not pass.
func (t tally) refusedKeys() []string {
	var warnings []string
	for _, o := range t {
		if httpclient.KindOf(o.err) == httpclient.Unauthorized {
			warnings = append(warnings, o.name+" refused its API key, so another source answered.")
		}
	}
	return warnings
}

// verdict is the error for a question that no provider answered.
func (t tally) verdict(subject, notFoundHint string) error {
	if t.absent() {
		return casefile.Errorf(casefile.NotFound, "%s was not found (%s). %s", subject, t.summary(), notFoundHint)
	}
	throttles := t.failures(httpclient.Throttled)
	code := casefile.Unavailable
	if len(throttles) == len(t) {
		code = casefile.RateLimited
	}
	err := casefile.Errorf(code, "%s could not be checked (%s). %s", subject, t.summary(), t.advice())
	if blocks := t.failures(httpclient.Blocked); len(blocks) > 0 {
		err = &blockedError{verdict: err, block: blocks[0]}
	}
	if len(throttles) > 0 {
		soonest := slices.MinFunc(throttles, func(a, b *httpclient.Error) int { return cmp.Compare(a.RetryAfter, b.RetryAfter) })
		return &Throttled{cause: err, RetryAfter: soonest.RetryAfter}
	}
	return err
}

func (t tally) summary() string {
	details := make([]string, len(t))
	for i, o := range t {
		details[i] = o.name + ": no answer"
		if o.err != nil {
			details[i] = o.name + ": " + o.err.Error()
		}
	}
	return strings.Join(details, "; ")
}

func (t tally) failures(kind httpclient.Kind) []*httpclient.Error {
	var failures []*httpclient.Error
	for _, o := range t {
		if failure, ok := errors.AsType[*httpclient.Error](o.err); ok && failure.Kind == kind {
			failures = append(failures, failure)
		}
	}
	return failures
}

// advice suggests trying again only if some provider's trouble may pass.
func (t tally) advice() string {
	if httpclient.KindOf(t[0].err) == httpclient.Offline {
		return "Draw no conclusion from this; unset DADOSBR_OFFLINE to ask the sources."
	}
	var waysOut []string
	for _, o := range t {
		if o.blockedAdvice != "" && httpclient.KindOf(o.err) == httpclient.Blocked {
			waysOut = append(waysOut, o.blockedAdvice)
		}
	}
	opening := "Draw no conclusion from this; try again later."
	if len(waysOut) == len(t) {
		opening = "Draw no conclusion from this."
	}
	return strings.Join(append([]string{opening}, waysOut...), " ")
}

// blockedError has the text and the code of a verdict, and lets errors.As find the block behind it.
type blockedError struct {
	verdict error
	block   *httpclient.Error
}

func (e *blockedError) Error() string   { return e.verdict.Error() }
func (e *blockedError) Unwrap() []error { return []error{e.verdict, e.block} }

// Throttled wraps a failure that waiting may mend, since a provider only asked for a pause.
type Throttled struct {
	cause      error
	RetryAfter time.Duration
}

func (t *Throttled) Error() string { return t.cause.Error() }
func (t *Throttled) Unwrap() error { return t.cause }
