package flight

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

// Each test runs in a synctest bubble, which fails if a goroutine is left blocked at its end.

type reply struct {
	value string
	err   error
}

// call starts Do, and returns once the call is waiting or has finished.
func call(ctx context.Context, group *Group[string], key string, work func(context.Context) (string, error)) <-chan reply {
	replies := make(chan reply, 1)
	go func() {
		value, err := group.Do(ctx, key, work)
		replies <- reply{value, err}
	}()
	synctest.Wait()
	return replies
}

// job is work that goes on until it is given a reply or is cancelled.
type job struct {
	finish          chan reply
	runs, cancelled atomic.Int32
}

func newJob() *job { return &job{finish: make(chan reply)} }

func (j *job) work(ctx context.Context) (string, error) {
	j.runs.Add(1)
	select {
	case r := <-j.finish:
		return r.value, r.err
	case <-ctx.Done():
		j.cancelled.Add(1)
		return "", ctx.Err()
	}
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func TestCallersOfOneKeyShareARunButNotALaterOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var group Group[string]
		j := newJob()
		for _, outcome := range []reply{{value: "one"}, {err: errors.New("down")}, {value: "two"}} {
			first := call(t.Context(), &group, "key", j.work)
			second := call(t.Context(), &group, "key", j.work)
			j.finish <- outcome
			want(t, "the first caller", <-first, outcome)
			want(t, "the second caller", <-second, outcome)
		}
		want(t, "runs", j.runs.Load(), 3)
		want(t, "runs remembered", len(group.runs), 0)
	})
}

func TestKeysDoNotWaitForEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var group Group[string]
		slow, quick := newJob(), newJob()
		slowReply := call(t.Context(), &group, "slow", slow.work)
		quickReply := call(t.Context(), &group, "quick", quick.work)
		quick.finish <- reply{value: "quick"}
		want(t, "the quick key", <-quickReply, reply{value: "quick"})
		slow.finish <- reply{value: "slow"}
		want(t, "the slow key", <-slowReply, reply{value: "slow"})
	})
}

func TestARunIsCancelledOnlyWhenItsLastCallerLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var group Group[string]
		j := newJob()
		firstCtx, cancelFirst := context.WithCancel(t.Context())
		secondCtx, cancelSecond := context.WithCancel(t.Context())
		first := call(firstCtx, &group, "key", j.work)
		second := call(secondCtx, &group, "key", j.work)

		cancelFirst()
		want(t, "the caller that started the run", <-first, reply{err: context.Canceled})
		synctest.Wait()
		want(t, "cancellations while a caller waits", j.cancelled.Load(), 0)

		cancelSecond()
		want(t, "the last caller", <-second, reply{err: context.Canceled})
		synctest.Wait()
		want(t, "cancellations", j.cancelled.Load(), 1)
	})
}

func TestAnAbandonedRunDoesNotDisturbItsSuccessor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var group Group[string]
		release := make(chan struct{})
		ctx, cancel := context.WithCancel(t.Context())
		abandoned := call(ctx, &group, "key", func(context.Context) (string, error) {
			<-release
			return "old", nil
		})
		cancel()
		<-abandoned

		j := newJob()
		before := call(t.Context(), &group, "key", j.work)
		close(release)
		synctest.Wait()
		after := call(t.Context(), &group, "key", j.work)
		j.finish <- reply{value: "new"}
		want(t, "the caller before the old run ended", <-before, reply{value: "new"})
		want(t, "the caller after it ended", <-after, reply{value: "new"})
		want(t, "new runs", j.runs.Load(), 1)
	})
}

func TestACancelledCallerStartsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		j := newJob()
		want(t, "the reply", <-call(ctx, new(Group[string]), "key", j.work), reply{err: context.Canceled})
		want(t, "runs", j.runs.Load(), 0)
	})
}

func TestWorkSeesTheValuesOfItsFirstCaller(t *testing.T) {
	type userKey struct{}
	ctx := context.WithValue(t.Context(), userKey{}, "ana")
	user, _ := new(Group[any]).Do(ctx, "key", func(ctx context.Context) (any, error) { return ctx.Value(userKey{}), nil })
	want(t, "the user", user, "ana")
}

func TestAPanicReachesEveryCallerAsAnError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var group Group[string]
		release := make(chan struct{})
		work := func(context.Context) (string, error) {
			<-release
			panic("a broken reader")
		}
		callers := []<-chan reply{call(t.Context(), &group, "key", work), call(t.Context(), &group, "key", work)}
		close(release)
		for _, replies := range callers {
			if r := <-replies; r.err == nil || !strings.Contains(r.err.Error(), "a broken reader") {
				t.Errorf("got %v, want an error with the panic's cause", r)
			}
		}
		next := call(t.Context(), &group, "key", func(context.Context) (string, error) { return "mended", nil })
		want(t, "the next run", <-next, reply{value: "mended"})
	})
}

func TestWorkThatEndsItsGoroutineLeavesNobodyWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var group Group[string]
		got := <-call(t.Context(), &group, "key", func(context.Context) (string, error) {
			runtime.Goexit()
			return "", nil
		})
		want(t, "unfinished", errors.Is(got.err, errUnfinished), true)
	})
}
