package store_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/store"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func open(t *testing.T, options store.Options) *store.Store {
	t.Helper()
	options.Dir = t.TempDir() + "/with space & ?#%"
	s := store.New(options)
	t.Cleanup(func() { _ = s.Close() })
	if err := s.Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTheCacheDropsTheOldestPastItsAgeOrSize(t *testing.T) {
	now := time.Now()
	s := open(t, store.Options{MaxDisposableBytes: 3500, Now: func() time.Time { return now }})
	kept := func() (keys string) {
		for i := range 6 {
			if value, _, _ := s.LoadCached(t.Context(), fmt.Sprint(i)); value != nil {
				keys += fmt.Sprint(i)
			}
		}
		return keys
	}
	for i, days := range []int{1, 1, 1, 1, 1, 31} {
		WantEqual(t, kept(), []string{"", "0", "01", "012", "123", "234"}[i])
		now = now.AddDate(0, 0, days)
		if err := s.SaveCached(t.Context(), fmt.Sprint(i), make([]byte, 1000), now); err != nil {
			t.Fatal(err)
		}
	}
	WantEqual(t, kept(), "5")
}

func TestASessionBelongsToItsOwner(t *testing.T) {
	s := open(t, store.Options{})
	one := func([]casefile.Thought) []casefile.Thought {
		return []casefile.Thought{{Thought: "x", StoredAt: time.Now()}}
	}
	session := Must(s.AppendThoughts(t.Context(), "ana", "id", 0, one))(t)

	_, err := s.Session(t.Context(), "bia", session.Key)
	WantError(t, err, casefile.NotFound)
	_, err = s.ReadThoughts(t.Context(), "bia", "id", 0, nil)
	WantError(t, err, casefile.NotFound)
	_, err = s.AppendThoughts(t.Context(), "bia", "id", 1, one)
	WantError(t, err, casefile.NotFound)
	WantEqual(t, Must(s.PruneSessions(t.Context(), "bia", time.Now().Add(time.Hour)))(t), 0)
	WantEqual(t, Must(s.Session(t.Context(), "ana", session.Key))(t).ThoughtCount, 1)
}
