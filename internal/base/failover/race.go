package failover

import (
	"context"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
)

// stragglerLimit is how long after its start a provider may still overturn an absence.
const stragglerLimit = 5 * time.Second

// sender is Source.Try or Source.Do.
type sender func(*httpclient.Source, context.Context, httpclient.Request) (*httpclient.Response, error)

// attemptResult is what the provider at index replied.
type attemptResult[V any] struct {
	index  int
	answer Answer[V]
	err    error
}

// attempt is a provider that has been asked and has not replied yet.
type attempt struct {
	started time.Time
	cancel  context.CancelCauseFunc
	// passedOver is set when the provider stayed silent for a whole hedge before any absence was confirmed.
	passedOver bool
}

// race asks the providers that are worth asking, starting the next whenever one fails
// or stays silent, until one answers. It writes each failure into outcomes.
func (c *Chain[Q, V]) race(ctx context.Context, question Q, send sender, outcomes tally) (Answer[V], bool) {
	waiting := outcomes.worthAsking()
	finished := make(chan attemptResult[V], len(waiting))
	running := map[int]*attempt{}
	defer c.stop(running)

	for len(waiting) > 0 || len(running) > 0 {
		if len(waiting) > 0 {
			index := waiting[0]
			waiting = waiting[1:]
			running[index] = c.start(ctx, index, question, send, finished)
		}
		var silence <-chan time.Time
		if c.Hedge > 0 && len(waiting) > 0 {
			silence = time.After(c.Hedge)
		} else if c.Hedge > 0 && outcomes.absent() {
			silence = time.After(stragglerWait(running))
		}
		select {
		case result := <-finished:
			running[result.index].cancel(nil)
			delete(running, result.index)
			if result.err == nil {
				return result.answer, true
			}
			outcomes.record(result.index, result.err)
		case <-silence:
			if len(waiting) == 0 {
				return Answer[V]{}, false
			}
			if !outcomes.absent() {
				for _, silent := range running {
					silent.passedOver = true
				}
			}
		}
	}
	return Answer[V]{}, false
}

// stragglerWait is how long a confirmed absence waits for the providers that are still running, since they
// may have fresher data. It does not wait for a provider that was passed over, which has been slow already.
func stragglerWait(running map[int]*attempt) time.Duration {
	var longest time.Duration
	for _, straggler := range running {
		if !straggler.passedOver {
			longest = max(longest, time.Until(straggler.started.Add(stragglerLimit)))
		}
	}
	return longest
}

func (c *Chain[Q, V]) start(ctx context.Context, index int, question Q, send sender, finished chan<- attemptResult[V]) *attempt {
	provider := c.Providers[index]
	ctx, cancel := context.WithCancelCause(ctx)
	sendToSource := func(ctx context.Context, request httpclient.Request) (*httpclient.Response, error) {
		return send(provider.Source, ctx, request)
	}
	go func() {
		answer, err := flight.Guard(func() (Answer[V], error) { return provider.Ask(ctx, sendToSource, question) })
		answer.Source = provider.Source.Name()
		finished <- attemptResult[V]{index: index, answer: answer, err: err}
	}()
	return &attempt{started: time.Now(), cancel: cancel}
}

// stop cancels the losers. Those that had a whole hedge to answer are marked as outrun,
// so that a hanging provider opens its breaker although it never reaches its time limit.
func (c *Chain[Q, V]) stop(running map[int]*attempt) {
	for _, loser := range running {
		if time.Since(loser.started) >= c.Hedge {
			loser.cancel(httpclient.ErrOutrun)
		}
		loser.cancel(nil)
	}
}
