package failover

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

var hangs = script{delay: forever}

func TestHedging(t *testing.T) {
	miss := fails(errAbsent)
	for name, c := range map[string]struct {
		scripts []script
		calls   string
		// outcome is the winner's name or the error's code.
		outcome string
		took    time.Duration
	}{
		"an answer within the hedge":        {[]script{{delay: Hedge - 1}, {}}, "a", "a", Hedge - 1},
		"each silence starts one more":      {[]script{hangs, hangs, {}, {}}, "abc", "c", 2 * Hedge},
		"a slow provider may still win":     {[]script{{delay: 3 * Hedge}, hangs}, "ab", "a", 3 * Hedge},
		"one miss waits for a slow answer":  {[]script{{delay: 20 * Hedge}, miss}, "ab", "a", 20 * Hedge},
		"absence waits for a late provider": {[]script{miss, miss, {delay: stragglerLimit - 1}}, "abc", "c", stragglerLimit - 1},
		"absence does not wait for ever":    {[]script{miss, miss, hangs}, "abc", string(casefile.NotFound), stragglerLimit},
		"absence skips one passed over":     {[]script{hangs, miss, miss}, "abc", string(casefile.NotFound), Hedge},
		"all hang":                          {[]script{hangs, hangs}, "ab", string(casefile.Unavailable), timeLimit},
	} {
		inBubble(t, name, func(t *testing.T) {
			f := newFixture(c.scripts...)
			result, err := f.get(t.Context())
			outcome := result.Source
			if err != nil {
				outcome = string(casefile.CodeOf(err))
			}
			want(t, "outcome", outcome, c.outcome)
			want(t, "calls", f.calls(), c.calls)
			want(t, "time on the fake clock", time.Since(f.started), c.took)
		})
	}
}

func TestAChainWithoutAHedgeNeverRaces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(script{delay: 20 * time.Second}, script{})
		f.Hedge = 0
		result, _ := f.get(t.Context())
		want(t, "source", result.Source, "a")
		want(t, "calls", f.calls(), "a")
	})
}

func TestOnlyALoserThatHadAWholeHedgeIsOutrun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(hangs, script{delay: Hedge + Hedge/2}, hangs)
		result, _ := f.get(t.Context())
		want(t, "source", result.Source, "b")
		want(t, "calls", f.calls(), "abc")
		if !errors.Is(f.causes["a"], httpclient.ErrOutrun) || !errors.Is(f.causes["c"], context.Canceled) {
			t.Errorf("the losers were cancelled with %v", f.causes)
		}
	})
}

func TestACallerThatLeavesStopsTheProviders(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(hangs, hangs)
		ctx, cancel := context.WithTimeout(t.Context(), Hedge+Hedge/2)
		defer cancel()
		if _, err := f.get(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the context's error", err)
		}
		want(t, "calls", f.calls(), "ab")
		for _, name := range f.Names() {
			if !errors.Is(f.causes[name], context.Canceled) {
				t.Errorf("%s ended with %v, want a cancellation that does not count against it", name, f.causes[name])
			}
		}
	})
}

func TestAProviderThatPanicsCostsOnlyItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(script{}, script{})
		f.Providers[0].Ask = func(context.Context, Send, string) (Answer[string], error) { panic("a broken reader") }
		result, err := f.get(t.Context())
		want(t, "error", err, nil)
		want(t, "source", result.Source, "b")
	})
}
