package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

// historyDiskFactor is how many times the size of a month's zips of partners the work files take at their peak.
const historyDiskFactor = 8

// asAddition returns the partners that the build of a registry has kept, as a release to add to a history.
func (b *build) asAddition(ctx context.Context) addition {
	return addition{date: b.summary.DataDate, partners: b.summary.Partners, scatter: func(history *build) error {
		history.summary.Unreadable, history.summary.LostPartnersOf = b.summary.Unreadable, b.summary.LostPartnersOf
		for share := range b.partners.Shares() {
			rows, err := b.partners.Take(share)
			if err == nil {
				err = cmp.Or(history.scatterPartners(string(rows), partnerRow), ctx.Err())
			}
			if err != nil {
				return err
			}
		}
		return nil
	}}
}

// addRelease installs the history of a registry of that date, which has old's releases and one more. The caller has started work.
func (r *Registry) addRelease(ctx context.Context, old *edition, next addition, date brazil.Date, progress func(done, total int64)) error {
	draft := filepath.Join(r.workFolder(), "history.db")
	if err := mergeHistory(ctx, old, next, date, draft, progress); err != nil {
		return err
	}
	return r.install(draft, historyStem(date), r.files().histories)
}

// AddMonth adds an earlier release to the history, from a folder that has its zips of partners. It
// replaces a release of the same date. Months may be added in any order.
func (r *Registry) AddMonth(ctx context.Context, dir string, progress func(done, total int64)) (brazil.Date, error) {
	if _, err := r.Summary(ctx); err != nil {
		return "", err
	}
	release, err := receita.OpenPartners(dir, time.Now())
	if err != nil {
		return "", err
	}
	defer release.Close()
	_, finish, err := r.startWork(ctx, historyDiskFactor*release.ZipBytes)
	if err != nil {
		return "", err
	}
	defer finish()
	before := r.files()
	old, err := r.openCurrent(ctx, before)
	if err != nil {
		return "", err
	}
	defer old.close()
	current := old.summary
	if release.Date >= current.DataDate {
		return "", casefile.Errorf(casefile.InvalidInput,
			"these partners are of %s, and the history takes only months before the registry's own, of %s; `registry import` takes a newer release",
			release.Date, current.DataDate)
	}

	next := addition{date: release.Date, partners: int(release.TextBytes / partnerRowBytes), scatter: func(b *build) error { return b.scatter(ctx, release.Parts) }}
	err = r.addRelease(ctx, old, next, current.DataDate, progress)
	if errors.Is(err, errUnreadableRows) {
		return "", casefile.Errorf(casefile.Unavailable, "%v; import a damaged registry again, and delete a damaged history", err)
	}
	if err != nil {
		return "", err
	}
	r.remove(before.histories)
	progress(1, 1)
	return release.Date, nil
}

// Share is where earlier months are published.
type Share interface {
	Months(ctx context.Context) ([]string, error)
	DownloadPartners(ctx context.Context, month, dir string, progress func(done, total int64)) (receita.Downloaded, error)
}

// Fetched tells what FetchHistory did.
type Fetched struct {
	Added []brazil.Date
	// Skipped words each month that the share does not have whole.
	Skipped []string
}

// Stage starts a step of some work, and returns where its progress goes and how to end it.
type Stage func(title string, countsBytes bool) (progress func(done, total int64), end func())

// FetchHistory downloads and adds each month from that one on, as YYYY-MM, that the history lacks or has damaged.
// The newest comes first, so that a run which is stopped leaves no hole. What was added stays.
func (r *Registry) FetchHistory(ctx context.Context, share Share, from string, stage Stage) (fetched Fetched, err error) {
	wanted, err := r.monthsWanted(ctx, share, from)
	if err != nil {
		return fetched, err
	}
	// The zips of a month that was cut off stay here, for the next run to resume.
	downloads := filepath.Join(r.dir, "months")
	for _, month := range slices.Backward(wanted) {
		dir := filepath.Join(downloads, month)
		added, err := r.fetchMonth(ctx, share, month, dir, stage)
		switch code := casefile.CodeOf(err); {
		case err == nil:
			fetched.Added = append(fetched.Added, added)
		case code == casefile.NotFound, code == casefile.InvalidInput:
			fetched.Skipped = append(fetched.Skipped, fmt.Sprintf("%s was left out: %v.", month, err))
		default:
			return fetched, err
		}
		if err := os.RemoveAll(dir); err != nil {
			return fetched, err
		}
	}
	return fetched, os.RemoveAll(downloads)
}

func (r *Registry) monthsWanted(ctx context.Context, share Share, from string) ([]string, error) {
	if _, err := time.Parse("2006-01", from); err != nil {
		return nil, casefile.Errorf(casefile.InvalidInput, "--from must be a month, as YYYY-MM; the Receita's first is %s", tenure.FirstMonth)
	}
	current, summaryErr := r.Summary(ctx)
	held, err := r.Releases(ctx)
	if err = cmp.Or(summaryErr, err); err != nil {
		return nil, err
	}
	own := string(current.DataDate)[:len(from)]
	if from > own {
		return nil, casefile.Errorf(casefile.InvalidInput, "--from is after the registry's own month, %s, and the history takes only earlier ones", own)
	}
	months, err := share.Months(ctx)
	return slices.DeleteFunc(months, func(month string) bool {
		isHeld := func(release tenure.Release) bool {
			return strings.HasPrefix(string(release.Date), month) && !release.Damaged
		}
		return month < from || month >= own || slices.ContainsFunc(held, isHeld)
	}), err
}

func (r *Registry) fetchMonth(ctx context.Context, share Share, month, dir string, stage Stage) (brazil.Date, error) {
	progress, end := stage("Downloading "+month, true)
	_, err := share.DownloadPartners(ctx, month, dir, progress)
	end()
	if err != nil {
		return "", err
	}
	progress, end = stage("Adding "+month, false)
	defer end()
	return r.AddMonth(ctx, dir, progress)
}
