package failover

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// The tests of a chain run in synctest bubbles. Their clock is a fake one, so durations are
// exact, and a goroutine that is left blocked fails the test.

const (
	bakery  = "11222333000181"
	ttl     = time.Hour
	forever = 24 * time.Hour
)

var (
	errAbsent      = &Miss{Meaning: Absent, Detail: "not there"}
	errUnconfirmed = &Miss{Meaning: Unconfirmed, Detail: "perhaps not there"}
	errUnanswered  = &Miss{Meaning: Unanswered, Detail: "cannot say"}
	errExists      = &Miss{Meaning: Exists, Detail: "withheld"}
	errDown        = &httpclient.Error{Kind: httpclient.Unreachable, Reason: "connection refused"}
	errRubbish     = &httpclient.Error{Kind: httpclient.BadReply, Reason: "a web page"}
)

func errPause(pause time.Duration) error {
	return &httpclient.Error{Kind: httpclient.Throttled, Reason: "too many requests", RetryAfter: pause}
}

// script is how a fake provider behaves. It takes delay over each call, fails with each of
// errs in turn, and repeats the last. A nil error, or none at all, is an answer.
type script struct {
	delay    time.Duration
	errs     []error
	upstream string
}

func fails(errs ...error) script { return script{errs: errs} }

// fixture is a chain of fake providers named a, b, c and so on. Each answers with its own name.
type fixture struct {
	*Chain[string, string]
	started time.Time

	mu     sync.Mutex
	asked  []string
	causes map[string]error
}

func newFixture(scripts ...script) *fixture {
	f := &fixture{started: time.Now(), causes: map[string]error{}}
	f.Chain = &Chain[string, string]{
		Cache:    cache.New(cache.Options{}),
		TTL:      ttl,
		Hedge:    Hedge,
		Describe: func(question string) string { return "CNPJ " + question },
	}
	client := httpclient.New(httpclient.Options{Offline: true})
	for i, s := range scripts {
		name := string(rune('a' + i))
		f.Providers = append(f.Providers, Provider[string, string]{
			Source:   client.Source(name, httpclient.Policy{}),
			Upstream: s.upstream,
			Ask: func(ctx context.Context, _ Send, _ string) (Answer[string], error) {
				return f.play(ctx, name, s)
			},
		})
	}
	return f
}

func (f *fixture) play(ctx context.Context, name string, s script) (Answer[string], error) {
	f.mu.Lock()
	earlierCalls := strings.Count(strings.Join(f.asked, ""), name)
	f.asked = append(f.asked, name)
	f.mu.Unlock()

	select {
	case <-time.After(s.delay):
	case <-ctx.Done():
		f.mu.Lock()
		defer f.mu.Unlock()
		f.causes[name] = context.Cause(ctx)
		return Answer[string]{}, ctx.Err()
	}
	var err error
	if len(s.errs) > 0 {
		err = s.errs[min(earlierCalls, len(s.errs)-1)]
	}
	return Answer[string]{Value: name, DataDate: "2026-01", URL: "https://example.com/" + name, SHA256: "digest"}, err
}

func (f *fixture) get(ctx context.Context) (Result[string], error) { return f.Get(ctx, "key", bakery) }

// calls returns the names of the providers that were asked, in order: "aba".
func (f *fixture) calls() string {
	synctest.Wait()
	return strings.Join(f.asked, "")
}

// advance moves the bubble's clock.
func advance(d time.Duration) { <-time.After(d) }

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func inBubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func TestProvidersAreAskedInOrder(t *testing.T) {
	for name, c := range map[string]struct {
		scripts       []script
		calls, winner string
	}{
		"the first answers":                  {[]script{{}, {}}, "a", "a"},
		"a failure passes to the next":       {[]script{fails(errDown), fails(errRubbish), {}, {}}, "abc", "c"},
		"two misses still pass to a third":   {[]script{fails(errAbsent), fails(errAbsent), {}}, "abc", "c"},
		"retries wait until all were asked":  {[]script{fails(errDown, nil), fails(errDown)}, "aba", "a"},
		"a pause is worth a retry":           {[]script{fails(errPause(time.Second), nil)}, "aa", "a"},
		"rubbish and misses are not retried": {[]script{fails(errRubbish, nil), fails(errAbsent, nil), fails(errDown, nil)}, "abcc", "c"},
	} {
		inBubble(t, name, func(t *testing.T) {
			f := newFixture(c.scripts...)
			result, err := f.get(t.Context())
			want(t, "error", err, nil)
			want(t, "value and source", []string{result.Value, result.Source}, []string{c.winner, c.winner})
			want(t, "calls", f.calls(), c.calls)
			want(t, "time spent waiting", time.Since(f.started), 0)
			want(t, "warnings", result.Warnings, nil)
		})
	}
}

func TestRulesForAbsence(t *testing.T) {
	forwarder := script{errs: []error{errAbsent}, upstream: "a"}
	for name, c := range map[string]struct {
		scripts []script
		code    casefile.Code
	}{
		"the only provider misses":         {[]script{fails(errAbsent)}, casefile.NotFound},
		"two miss while one is down":       {[]script{fails(errAbsent), fails(errDown), fails(errAbsent)}, casefile.NotFound},
		"all miss, some doubtfully":        {[]script{fails(errAbsent), fails(errUnconfirmed)}, casefile.NotFound},
		"one misses while one is down":     {[]script{fails(errAbsent), fails(errDown)}, casefile.Unavailable},
		"a forwarder is no second opinion": {[]script{fails(errAbsent), forwarder, fails(errDown)}, casefile.Unavailable},
		"a doubtful miss is none either":   {[]script{fails(errAbsent), fails(errUnconfirmed), fails(errDown)}, casefile.Unavailable},
		"one misses and one cannot say":    {[]script{fails(errAbsent), fails(errUnanswered)}, casefile.Unavailable},
		"one knows that it exists":         {[]script{fails(errAbsent), fails(errAbsent), fails(errExists)}, casefile.Unavailable},
		"all are down":                     {[]script{fails(errDown), fails(errRubbish)}, casefile.Unavailable},
		"all ask for a pause":              {[]script{fails(errPause(time.Second)), fails(errPause(time.Minute))}, casefile.RateLimited},
	} {
		inBubble(t, name, func(t *testing.T) {
			_, err := newFixture(c.scripts...).get(t.Context())
			want(t, "code", casefile.CodeOf(err), c.code)
		})
	}
	inBubble(t, "an absence needs no retry", func(t *testing.T) {
		f := newFixture(fails(errAbsent), fails(errDown), fails(errAbsent))
		_, _ = f.get(t.Context())
		want(t, "calls", f.calls(), "abc")
	})
}

func TestAFailureNamesEachRealCause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shutOut := &httpclient.Error{Kind: httpclient.BreakerOpen, Reason: "skipped"}
		_, err := newFixture(fails(errDown, shutOut), fails(errRubbish)).get(t.Context())
		for _, part := range []string{"CNPJ " + bakery, errDown.Reason, errRubbish.Reason} {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%v lacks %q", err, part)
			}
		}
	})
}

func TestARefusedKeyIsReportedBesideAnAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		result, err := newFixture(fails(&httpclient.Error{Kind: httpclient.Unauthorized}), script{}).get(t.Context())
		want(t, "error", err, nil)
		want(t, "warnings", len(result.Warnings), 1)
	})
}

func TestAnswersAreCachedAndFailuresAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(fails(errAbsent, nil))
		_, err := f.get(t.Context())
		want(t, "code", casefile.CodeOf(err), casefile.NotFound)
		first, _ := f.get(t.Context())

		advance(ttl - time.Second)
		cached, _ := f.get(t.Context())
		want(t, "cached result", cached, first)
		want(t, "calls within the TTL", f.calls(), "aa")

		advance(time.Second)
		fresh, _ := f.get(t.Context())
		want(t, "provenance after it", fresh.Provenance(), casefile.Provenance{Source: "a", FetchedAt: time.Now(), DataDate: "2026-01"})
	})
}

// expiredFixture has an expired answer in its cache, and a provider that now fails with errs.
func expiredFixture(t *testing.T, errs ...error) *fixture {
	t.Helper()
	f := newFixture(fails(slices.Concat([]error{nil}, errs)...))
	if _, err := f.get(t.Context()); err != nil {
		t.Fatal(err)
	}
	advance(2 * ttl)
	return f
}

func TestAnExpiredCopyStandsInDuringAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := expiredFixture(t, errRubbish, errRubbish, nil)
		for range 2 {
			result, err := f.get(t.Context())
			want(t, "error", err, nil)
			want(t, "provenance", result.Provenance(), casefile.Provenance{Source: "a", FetchedAt: f.started, DataDate: "2026-01", Stale: true})
			if len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0], f.started.UTC().Format(time.DateOnly)) {
				t.Errorf("got %q, want one warning with the copy's date", result.Warnings)
			}
		}
		result, _ := f.get(t.Context())
		want(t, "stale after the outage", result.Stale, false)
		want(t, "warnings after the outage", result.Warnings, nil)
	})
}

func TestPatient(t *testing.T) {
	inBubble(t, "is told of a pause", func(t *testing.T) {
		f := expiredFixture(t, errPause(time.Minute))
		_, err := f.get(Patient(t.Context()))
		if throttled, ok := errors.AsType[*Throttled](err); !ok || throttled.RetryAfter != time.Minute {
			t.Errorf("got %v, want a pause of a minute", err)
		}
		result, _ := f.get(t.Context())
		want(t, "another caller's copy is stale", result.Stale, true)
	})
	inBubble(t, "takes the copy during an outage", func(t *testing.T) {
		result, _ := expiredFixture(t, errDown).get(Patient(t.Context()))
		want(t, "stale", result.Stale, true)
	})
	inBubble(t, "learns the shortest pause", func(t *testing.T) {
		f := newFixture(fails(errPause(time.Minute)), fails(errDown), fails(errPause(time.Second)))
		_, err := f.get(Patient(t.Context()))
		if throttled, ok := errors.AsType[*Throttled](err); !ok || throttled.RetryAfter != time.Second {
			t.Errorf("got %v, want a pause of a second", err)
		}
	})
}
