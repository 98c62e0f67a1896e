// Package datasets keeps the catalogue's bulk lists stored and fresh, and searches them.
//
// A list's file is streamed into an edition, which never changes afterwards. All callers search
// the same editions through one bounded cache, so memory grows neither with a list's size nor
// with the number of callers. A new edition is written a few blocks at a time and put in use
// at the end, so an update holds nobody up, and a bad file changes nothing.
package datasets

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// Options configures a ListStore.
type Options struct {
	// Lists are the sources that have a Bulk.
	Lists []*source.Source
	// Skipped are the ids of the checks that run only when they are named.
	Skipped []string
	Client  *httpclient.Client
	Store   *store.Store
	// Home is the data folder, in which a download waits to be read.
	Home   string
	Logger *slog.Logger
	Now    func() time.Time
}

// ListStore holds the lists. It is safe for concurrent use.
type ListStore struct {
	options  Options
	updaters map[string]*updater
	blocks   *blockCache
}

// New returns a ListStore that reads and downloads nothing until it is asked.
func New(options Options) *ListStore {
	s := &ListStore{options: options, updaters: map[string]*updater{}, blocks: newBlockCache(options.Store)}
	for _, list := range options.Lists {
		s.updaters[list.ID] = &updater{list: list, publisher: connect(options.Client, list)}
	}
	return s
}

// Open returns a list as it is now, having downloaded it if it is missing or due. It waits for
// a first download until ctx ends. A list that cannot be had is returned too, with its gap.
func (s *ListStore) Open(ctx context.Context, id string) *List {
	u := s.updaters[id]
	// What is stored can be read even when the time for downloading has run out.
	local := context.WithoutCancel(ctx)
	list := &List{source: u.list, blocks: s.blocks}
	editions, err := s.editions(local, u)
	if err != nil {
		list.assess(nil, storeFailure{err}, s.options.Now())
		return list
	}
	var failure error
	if len(editions) == 0 || due(u.list, editions[0], s.options.Now()) {
		request := refreshRequest{ifDue: true, haveCopy: len(editions) > 0}
		request.wait = waitFor(ctx, u.list, editions, s.options.Now())
		failure = s.refresh(ctx, u, request)
		if fresh, err := s.editions(local, u); err == nil {
			editions = fresh
		}
	}
	list.assess(editions, failure, s.options.Now())
	return list
}

// waitFor says how long a search waits for a refresh. Zero is for as long as its caller can.
func waitFor(ctx context.Context, list *source.Source, editions []store.Edition, now time.Time) time.Duration {
	deadline, limited := ctx.Deadline()
	switch {
	case list.Bulk.Large:
		return largeWait
	case len(editions) > 0 && !olderThan(list.Bulk.Cadence.WarnAfterDays, asOf(list, editions[0]), now):
		return refreshWait
	case list.Supplementary && limited:
		// The wait counts from the start of the download, so one that has stalled holds up only its first callers.
		return time.Until(deadline)
	}
	// A command ends with its answer, so a refresh that nobody ever waits for might never finish.
	return 0
}

// Defaults returns those of the sources that run when none is named: the default ones and the
// large lists that are stored, without those that the user has turned off.
func (s *ListStore) Defaults(ctx context.Context, sources []*source.Source) []*source.Source {
	return slices.DeleteFunc(s.Available(ctx, sources), func(from *source.Source) bool { return !from.Default && !from.Large() })
}

// Available returns those of the sources that are neither turned off, nor large and yet to be stored.
func (s *ListStore) Available(ctx context.Context, sources []*source.Source) []*source.Source {
	return slices.DeleteFunc(slices.Clone(sources), func(from *source.Source) bool {
		if slices.Contains(s.options.Skipped, from.ID) {
			return true
		}
		if !from.Large() {
			return false
		}
		// A list that may be stored counts as stored, so that a failure of the store shows as its gap.
		editions, err := s.options.Store.Editions(context.WithoutCancel(ctx), from.ID)
		return err == nil && len(editions) == 0
	})
}

// Skipped returns the ids of the checks that the user has turned off.
func (s *ListStore) Skipped() []string { return s.options.Skipped }

// storeFailure is a fault of the local store, as against one of a publisher or of its file.
type storeFailure struct{ error }

func (f storeFailure) Unwrap() error { return f.error }
