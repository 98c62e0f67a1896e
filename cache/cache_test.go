package cache_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

var errOutage = errors.New("outage")

func giving(value string) func(context.Context) ([]byte, error) {
	return func(context.Context) ([]byte, error) { return []byte(value), nil }
}

func failing(context.Context) ([]byte, error) { return nil, errOutage }

func TestAnExpiredCopyStandsInAcrossProcessesUntilItIsTooOld(t *testing.T) {
	now, dir := time.Now(), t.TempDir()
	fetch := func(load func(context.Context) ([]byte, error)) (cache.Entry, error) {
		lasting := store.New(store.Options{Dir: dir})
		defer lasting.Close()
		return cache.New(cache.Options{Lasting: lasting, Now: func() time.Time { return now }}).Fetch(t.Context(), "k", time.Hour, load)
	}
	if _, err := fetch(failing); !errors.Is(err, errOutage) {
		t.Fatal(err)
	}
	first := Must(fetch(giving("one")))(t)
	WantEqual(t, string(Must(fetch(giving("two")))(t).Value), "one")

	now = now.Add(time.Hour)
	if stale := Must(fetch(failing))(t); string(stale.Value) != "one" || !stale.StoredAt.Equal(first.StoredAt) || !errors.Is(stale.Failure, errOutage) {
		t.Fatalf("%+v", stale)
	}
	now = now.Add(cache.Retention)
	if _, err := fetch(failing); !errors.Is(err, errOutage) {
		t.Fatal(err)
	}
}

func TestMemoryDropsTheLeastRecentlyUsed(t *testing.T) {
	c := cache.New(cache.Options{MaxEntries: 2})
	for _, key := range []string{"a", "b", "a", "c"} {
		Must(c.Fetch(t.Context(), key, time.Hour, giving(key)))(t)
	}
	for key, kept := range map[string]bool{"a": true, "b": false, "c": true} {
		if _, err := c.Fetch(t.Context(), key, time.Hour, failing); (err == nil) != kept {
			t.Errorf("%s: %v", key, err)
		}
	}
}

func TestCallsInFlightShareAFetchThatEndsWithTheLastOfThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := cache.New(cache.Options{})
		var loads, ended atomic.Int32
		var callers sync.WaitGroup
		var cancels []context.CancelFunc
		for range 10 {
			ctx, cancel := context.WithCancel(t.Context())
			cancels = append(cancels, cancel)
			callers.Go(func() {
				_, _ = c.Fetch(ctx, "k", time.Hour, func(ctx context.Context) ([]byte, error) {
					loads.Add(1)
					<-ctx.Done()
					ended.Add(1)
					return nil, ctx.Err()
				})
			})
		}
		for _, cancel := range cancels {
			synctest.Wait()
			WantEqual(t, [2]int32{loads.Load(), ended.Load()}, [2]int32{1, 0})
			cancel()
		}
		callers.Wait()
		synctest.Wait()
		WantEqual(t, ended.Load(), 1)
	})
}

func TestAPanicCostsOneCall(t *testing.T) {
	c := cache.New(cache.Options{})
	_, err := c.Fetch(t.Context(), "k", time.Hour, func(context.Context) ([]byte, error) { panic("boom") })
	WantText(t, fmt.Sprint(err), "boom")
	Must(c.Fetch(t.Context(), "k", time.Hour, giving("v")))(t)
}

func Example() {
	answers := cache.New(cache.Options{})
	for range 2 {
		entry, _ := answers.Fetch(context.Background(), "greeting", time.Hour, func(context.Context) ([]byte, error) {
			fmt.Println("fetching")
			return []byte("olá"), nil
		})
		fmt.Println(string(entry.Value))
	}
	// Output:
	// fetching
	// olá
	// olá
}
