// Package flight lets identical calls share one run. Unlike x/sync's singleflight,
// the run goes on while any caller waits and is cancelled when the last one leaves.
package flight

import (
	"context"
	"errors"
	"fmt"
	"sync"
)

var errUnfinished = errors.New("internal fault: the work ended without an answer")

// Group is a set of runs in flight. The zero value is ready to use.
type Group[T any] struct {
	mu   sync.Mutex
	runs map[string]*run[T]
}

type run[T any] struct {
	done    chan struct{}
	cancel  context.CancelFunc
	waiters int
	value   T
	err     error
}

// Do returns the result of work, which it starts unless a run under key is in flight.
func (g *Group[T]) Do(ctx context.Context, key string, work func(context.Context) (T, error)) (T, error) {
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	shared := g.join(ctx, key, work)
	defer g.leave(key, shared)
	select {
	case <-shared.done:
		return shared.value, shared.err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func (g *Group[T]) join(ctx context.Context, key string, work func(context.Context) (T, error)) *run[T] {
	g.mu.Lock()
	defer g.mu.Unlock()
	shared := g.runs[key]
	if shared == nil {
		detached, cancel := context.WithCancel(context.WithoutCancel(ctx)) //nolint:gosec // The last waiter to leave cancels.
		shared = &run[T]{done: make(chan struct{}), cancel: cancel, err: errUnfinished}
		if g.runs == nil {
			g.runs = map[string]*run[T]{}
		}
		g.runs[key] = shared
		go func() {
			// It is deferred so that work that ends its goroutine leaves nobody waiting.
			defer g.finish(key, shared)
			shared.value, shared.err = Guard(func() (T, error) { return work(detached) })
		}()
	}
	shared.waiters++
	return shared
}

func (g *Group[T]) finish(key string, shared *run[T]) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.forget(key, shared)
	close(shared.done)
}

func (g *Group[T]) leave(key string, shared *run[T]) {
	g.mu.Lock()
	defer g.mu.Unlock()
	shared.waiters--
	if shared.waiters == 0 {
		shared.cancel()
		g.forget(key, shared)
	}
}

// forget removes a run, unless a newer one has taken its key. The caller holds the lock.
func (g *Group[T]) forget(key string, shared *run[T]) {
	if g.runs[key] == shared {
		delete(g.runs, key)
	}
}

// Guard turns a panic in work into an error, so that it costs one call and not the
// process. Every goroutine that handles outside data runs under it.
func Guard[T any](work func() (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal fault: %v", cause)
		}
	}()
	return work()
}
