package failover

import (
	"context"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/flight"
)

const stragglerLimit = 5 * time.Second

type sender func(*httpclient.Source, context.Context, httpclient.Request) (*httpclient.Response, error)

type finisher[V any] struct {
	index  int
	answer Answer[V]
	err    error
}

type runner struct {
	started time.Time
	cancel  context.CancelCauseFunc
	// passedOver is set once it has been silent for a hedge while the answer was still open.
	passedOver bool
}

// race asks the providers that are worth asking, starting the next whenever one fails
// or stays silent, until one answers. It writes each failure into outcomes.
func (c *Chain[Q, V]) race(ctx context.Context, question Q, send sender, outcomes tally) (Answer[V], bool) {
	waiting := outcomes.worthAsking()
	finished := make(chan finisher[V], len(waiting))
	running := map[int]*runner{}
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
			silence = time.After(grace(running))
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
			for _, silent := range running {
				silent.passedOver = silent.passedOver || !outcomes.absent()
			}
		}
	}
	return Answer[V]{}, false
}

// grace is how long a confirmed absence waits for the providers that are still running. One
// that was asked late may have fresher data; one that was passed over has had its chance.
func grace(running map[int]*runner) time.Duration {
	var longest time.Duration
	for _, straggler := range running {
		if !straggler.passedOver {
			longest = max(longest, time.Until(straggler.started.Add(stragglerLimit)))
		}
	}
	return longest
}

func (c *Chain[Q, V]) start(ctx context.Context, index int, question Q, send sender, finished chan<- finisher[V]) *runner {
	provider := c.Providers[index]
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		answer, err := flight.Guard(func() (Answer[V], error) {
			return provider.Ask(ctx, func(ctx context.Context, request httpclient.Request) (*httpclient.Response, error) {
				return send(provider.Source, ctx, request)
			}, question)
		})
		answer.Source = provider.Source.Name()
		finished <- finisher[V]{index: index, answer: answer, err: err}
	}()
	return &runner{started: time.Now(), cancel: cancel}
}

// stop cancels the losers. Those that had a whole hedge to answer are marked as outrun,
// so that a hanging provider opens its breaker although it never reaches its time limit.
func (c *Chain[Q, V]) stop(running map[int]*runner) {
	for _, loser := range running {
		if time.Since(loser.started) >= c.Hedge {
			loser.cancel(httpclient.ErrOutrun)
		}
		loser.cancel(nil)
	}
}
