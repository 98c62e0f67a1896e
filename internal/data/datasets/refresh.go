package datasets

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	// A caller who has a recent copy waits this long for a refresh, which then goes on without them.
	refreshWait = 10 * time.Second
	// Nobody who only wants to search a large list waits longer than this for it.
	largeWait = 4 * time.Second
	// After a refresh has failed, callers who have a copy do not try again for this long.
	refreshPause = 10 * time.Minute
	// A download that stalls ends sooner. This limit is for one that only trickles.
	downloadLimit      = 30 * time.Minute
	largeDownloadLimit = 12 * time.Hour
)

// updater lets all the callers that want a list share one download of it.
type updater struct {
	list      *source.Source
	publisher *httpclient.Source
	// converting is held while a list that is stored as rows becomes an edition.
	converting sync.Mutex

	mu sync.Mutex
	// latest is the refresh in flight, or else the last one made.
	latest *attempt
}

// attempt is one refresh. Its err and took may be read once done is closed.
type attempt struct {
	started  time.Time
	done     chan struct{}
	err      error
	took     time.Duration
	progress progress
}

type refreshRequest struct {
	// ifDue is set by a caller who only wants to search the list, and for whom any fresh edition will do.
	ifDue bool
	// haveCopy is set by a caller who can do without the refresh.
	haveCopy bool
	// wait, when set, is how long after its start the caller goes on waiting for the refresh.
	wait time.Duration
	// force trusts the new edition whatever its size and date.
	force bool
}

// Refresh downloads a list now, however young the stored copy is.
func (s *ListStore) Refresh(ctx context.Context, id string) error {
	return s.refresh(ctx, s.updaters[id], refreshRequest{})
}

// refresh waits for a download, which goes on for the next caller if this one gives up.
func (s *ListStore) refresh(ctx context.Context, u *updater, request refreshRequest) error {
	return s.joinOrStart(ctx, u, request).await(ctx, request.wait)
}

func (a *attempt) await(ctx context.Context, limit time.Duration) error {
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, a.started.Add(limit))
		defer cancel()
	}
	select {
	case <-a.done:
	case <-ctx.Done():
	}
	if a.finished() {
		return a.err
	}
	return stillLoading{ctx.Err(), a.progress.describe()}
}

func (u *updater) downloadLimit() time.Duration {
	if u.list.Bulk.Large {
		return largeDownloadLimit
	}
	return downloadLimit
}

func (a *attempt) finished() bool {
	select {
	case <-a.done:
		return true
	default:
		return false
	}
}

func (s *ListStore) joinOrStart(ctx context.Context, u *updater, request refreshRequest) *attempt {
	u.mu.Lock()
	defer u.mu.Unlock()
	if last := u.latest; last != nil && (!last.finished() || u.pauses(request)) {
		return last
	}
	a := &attempt{started: time.Now(), done: make(chan struct{})}
	u.latest = a
	go func() {
		defer close(a.done)
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), u.downloadLimit())
		defer cancel()
		_, a.err = flight.Guard(func() (struct{}, error) { return struct{}{}, s.replaceOnce(ctx, u, request, &a.progress) })
		a.took = time.Since(a.started)
	}()
	return a
}

// pauses reports whether the last refresh failed so lately that this caller should not try again.
// One without a copy does try, unless the list is supplementary and its failure was slow to come.
func (u *updater) pauses(request refreshRequest) bool {
	last := u.latest
	notWorthTheWait := request.ifDue && u.list.Supplementary && last.took > refreshWait
	return last.err != nil && time.Since(last.started) < refreshPause && (request.haveCopy || notWorthTheWait)
}

// replaceOnce lets one replica download a list, and the others use what it got. The processes
// that share a data folder do the same for a large list.
func (s *ListStore) replaceOnce(ctx context.Context, u *updater, request refreshRequest, p *progress) error {
	if !s.options.Store.Shared() && !u.list.Bulk.Large {
		return s.replace(ctx, u, request, p)
	}
	before, err := s.editions(ctx, u)
	if err != nil {
		return storeFailure{err}
	}
	return s.options.Store.Exclusively(ctx, "list:"+u.list.ID, u.downloadLimit(), func(ctx context.Context) error {
		editions, err := s.editions(ctx, u)
		if err != nil {
			return storeFailure{err}
		}
		if len(editions) > 0 && !request.force && !due(u.list, editions[0], s.options.Now()) {
			cameMeanwhile := len(before) == 0 || before[0].ID != editions[0].ID
			if request.ifDue || (cameMeanwhile && !imported(editions[0])) {
				return nil
			}
		}
		return s.replace(ctx, u, request, p)
	})
}

func (s *ListStore) replace(ctx context.Context, u *updater, request refreshRequest, p *progress) error {
	force := request.force
	inUse, err := s.editions(ctx, u)
	if err != nil {
		return storeFailure{err}
	}
	edition, err := s.download(ctx, u, dateToPassOver(u.list, inUse, request), p)
	if errors.Is(err, source.ErrUnchanged) {
		return s.confirmUnchanged(ctx, u.list.ID)
	}
	if err != nil {
		return err
	}
	if len(inUse) > 0 && !force && s.supersedes(u.list, inUse[0], edition) {
		s.discard(ctx, edition)
		return badFile{fmt.Errorf("its newest file, of %s, is older than the stored one, of %s; `lists update --force` takes it all the same",
			edition.DataDate, inUse[0].DataDate)}
	}
	before, after, err := s.publish(ctx, edition, force)
	if err == nil && doubtful(after) && halved(edition, before[0]) {
		return badFile{fmt.Errorf("it has %d rows against %d before, so it looks cut short, and both are searched; "+
			"if that size is right, use `lists update --force`", edition.Matchable, before[0].Matchable)}
	}
	return err
}

// dateToPassOver is that of the stored edition, if a download of the same date would add nothing to it.
func dateToPassOver(list *source.Source, inUse []store.Edition, request refreshRequest) brazil.Date {
	if len(inUse) == 0 || request.force || doubtful(inUse) || !hasPublishersDate(list, inUse[0]) || inUse[0].Lacks != "" {
		return ""
	}
	// An import may have been of only some of the files, so a user who asks for an update gets them all.
	if imported(inUse[0]) && !request.ifDue {
		return ""
	}
	return inUse[0].DataDate
}

// confirmUnchanged notes that the publisher has just been asked, and had nothing newer.
func (s *ListStore) confirmUnchanged(ctx context.Context, list string) error {
	return s.options.Store.ChangeEditions(ctx, list, func(inUse []store.Edition) []store.Edition {
		inUse[0].FetchedAt = s.options.Now().UTC().Truncate(time.Millisecond)
		return inUse
	})
}

// supersedes reports whether the stored edition is known to be newer than a downloaded one.
func (s *ListStore) supersedes(list *source.Source, stored, downloaded store.Edition) bool {
	samePublishersDates := list.Bulk.DateInURL || (hasPublishersDate(list, stored) && downloaded.Dated)
	return samePublishersDates && stored.DataDate > downloaded.DataDate && !inFuture(stored.DataDate, s.options.Now())
}
