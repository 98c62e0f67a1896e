package httpclient

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/sony/gobreaker/v2"
)

const (
	failuresToOpen = 5
	breakerPause   = 30 * time.Second
)

// errNotSent marks a call that says nothing about the source's health.
var errNotSent = errors.New("no request was sent")

type breaker struct {
	circuit *gobreaker.TwoStepCircuitBreaker[struct{}]
	// onlySlow is set while the last failure was losing a race.
	onlySlow atomic.Bool
}

func newBreaker(name string, disabled bool) *breaker {
	return &breaker{circuit: gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Name:        name,
		Timeout:     breakerPause,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return !disabled && counts.ConsecutiveFailures >= failuresToOpen },
		IsExcluded:  func(err error) bool { return errors.Is(err, errNotSent) || errors.Is(err, context.Canceled) },
	})}
}

// allow returns the function that takes the call's outcome. A patient caller may
// still use a source that was shut out for being slow, as it may be the only one left.
func (b *breaker) allow(patient bool) (report func(error), err error) {
	done, err := b.circuit.Allow()
	if err != nil {
		if !patient || !b.onlySlow.Load() {
			return nil, &Error{Kind: BreakerOpen, Reason: "skipped after repeated failures"}
		}
		done = func(error) {}
	}
	return func(outcome error) {
		if outcome != nil && !errors.Is(outcome, errNotSent) && !errors.Is(outcome, context.Canceled) {
			b.onlySlow.Store(errors.Is(outcome, ErrOutrun))
		}
		done(outcome)
	}, nil
}
