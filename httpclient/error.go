package httpclient

import (
	"errors"
	"fmt"
	"time"
)

// Kind classifies a failed request.
type Kind int

// The ways in which a request fails.
const (
	// Unreachable is a network failure or a 5xx status. It is retried.
	Unreachable Kind = iota + 1
	// Throttled is a 429, or a pace with no budget left. It is retried after the wait.
	Throttled
	// TimedOut is silence up to the time limit.
	TimedOut
	// BadReply is a reply that is too large, or that Request.Read refused.
	BadReply
	// Unauthorized is a key that the source refused.
	Unauthorized
	// Blocked is a bot challenge or an exhausted quota. The source is left alone.
	Blocked
	// BreakerOpen means that nothing was sent, after too many failures in a row.
	BreakerOpen
	// Offline means that nothing was sent, because of Options.Offline.
	Offline
)

// Error is a failed request. Its text holds no URL, key or part of a reply.
type Error struct {
	Kind   Kind
	Reason string
	// RetryAfter is how long the source is left alone, when that is known.
	RetryAfter time.Duration
	// Dropped marks an Unreachable source that accepted the connection and closed it unanswered,
	// which is how some firewalls refuse an address.
	Dropped bool
	// Status is the 5xx status of an Unreachable source that answered with one.
	Status int
}

func (e *Error) Error() string {
	if e.RetryAfter >= time.Second {
		return fmt.Sprintf("%s, retry in %s", e.Reason, e.RetryAfter.Round(time.Second))
	}
	return e.Reason
}

// KindOf returns the Kind of err, or 0 when it is not an Error.
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return 0
}

// ErrOutrun is the cause with which to cancel a request that another source has
// beaten after a fair wait. It counts against the breaker; other cancellations do not.
var ErrOutrun = errors.New("another source answered first")
