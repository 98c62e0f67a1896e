package datasets

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/download"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	// A dated file is looked for this far back, since not every day or month has one.
	lookBackDays   = 7
	lookBackMonths = 3
	// silenceLimit ends a download that has stalled. A large list's publisher may take minutes to begin.
	silenceLimit      = time.Minute
	largeSilenceLimit = 4 * time.Minute
)

func connect(client *httpclient.Client, list *source.Source) *httpclient.Source {
	publisher := list.Publishers[0]
	policy := httpclient.Policy{Rate: httpclient.PerMinute(publisher.PerMinute), Pool: publisher.Pool, Timeout: silenceLimit, Bulk: true}
	if list.Bulk.Large {
		// A long download may break off many times and still get there.
		policy.Timeout, policy.NoBreaker = largeSilenceLimit, true
	}
	return client.Source(publisher.Name, policy)
}

// fetcher downloads the files of one refresh.
type fetcher struct {
	*updater
	scratch  *scratch
	progress *progress
	today    brazil.Date
	// url and modified are those of the first file.
	url      string
	modified brazil.Date
}

// download fetches a list's newest files, and returns them as a dated draft.
func (s *ListStore) download(ctx context.Context, u *updater, storedDate brazil.Date, p *progress) (store.Edition, error) {
	f := &fetcher{updater: u, scratch: s.newScratch(), progress: p, today: brazil.DateOf(s.options.Now())}
	defer f.scratch.close()
	files, stamp, err := f.newest(ctx, storedDate)
	if err != nil {
		return store.Edition{}, err
	}
	edition, err := s.read(ctx, u.list, files, true)
	// The parts have now been used, or are damaged. Only a failure on our side leaves them worth keeping.
	if u.list.Bulk.ResumesLater && (err == nil || errors.As(err, new(badFile))) {
		f.scratch.dropParts(u.list.ID)
	}
	if err != nil {
		return store.Edition{}, err
	}
	day := min(cmp.Or(stamp, f.modified), f.today)
	edition.URL = f.url
	edition.Dated = edition.Dated || day != ""
	edition.DataDate = cmp.Or(edition.DataDate, day, f.today)
	return edition, nil
}

// newest also returns the date in the address, for a list that has one there.
func (f *fetcher) newest(ctx context.Context, storedDate brazil.Date) ([]source.File, brazil.Date, error) {
	layout := f.list.Bulk
	if layout.Custom != nil && layout.Custom.Fetch != nil {
		files, err := layout.Custom.Fetch(ctx, source.Fetcher{StoredDate: storedDate, Get: f.get})
		if err != nil && httpclient.KindOf(err) == 0 && !errors.Is(err, source.ErrUnchanged) {
			err = asBadFile(ctx, err)
		}
		return files, "", err
	}
	if !layout.DateInURL {
		file, err := f.get(ctx, layout.URL)
		return []source.File{file}, "", err
	}

	dates := datesToTry(layout.Cadence, f.today)
	for i, date := range dates {
		stamp := brazil.Digits(string(date))
		if layout.Cadence.ByMonth {
			stamp = stamp[:len("200601")]
		}
		file, err := f.getUnless(ctx, layout.URL+stamp, func(response *httpclient.Response) bool {
			// Today's file appears in the evening, and until then it may be answered with 202.
			return noSuchFile(response) || (i == 0 && response.Status == http.StatusAccepted)
		})
		if !errors.Is(err, download.ErrAbsent) {
			return []source.File{file}, date, err
		}
	}
	return nil, "", &httpclient.Error{Kind: httpclient.Unreachable, Reason: fmt.Sprintf("it has no file since %s", dates[len(dates)-1])}
}

// datesToTry are the latest days, or the last days of the latest months, the newest first.
func datesToTry(cadence source.Cadence, today brazil.Date) []brazil.Date {
	if cadence.ByMonth {
		dates := []brazil.Date{source.MonthEnd(today)}
		for i := range lookBackMonths {
			dates = append(dates, source.MonthStart(dates[i]).AddDays(-1))
		}
		return dates
	}
	var dates []brazil.Date
	for back := range lookBackDays + 1 {
		dates = append(dates, today.AddDays(-back))
	}
	return dates
}

func (f *fetcher) get(ctx context.Context, url string) (source.File, error) {
	return f.getUnless(ctx, url, func(*httpclient.Response) bool { return false })
}

// getUnless asks for one address. A reply for which absent holds gives download.ErrAbsent.
func (f *fetcher) getUnless(ctx context.Context, url string, absent func(*httpclient.Response) bool) (source.File, error) {
	layout := f.list.Bulk
	file, options, err := f.prepare(url)
	if err != nil {
		return source.File{}, err
	}
	options.Refused = func(response *httpclient.Response) error {
		switch {
		case absent(response):
			return download.ErrAbsent
		case refusedByFirewall(response):
			return source.Refusal(fmt.Sprintf("it blocked this program (HTTP %d), which is no outage", response.Status))
		}
		return nil
	}
	request := httpclient.Request{URL: url}
	if layout.PostBody != "" {
		request.Method, request.Body = http.MethodPost, []byte(layout.PostBody)
		request.Header = http.Header{"Content-Type": {"application/json"}}
	}

	response, err := download.Into(ctx, file, f.publisher.Do, request, options)
	if errors.As(err, new(download.DiskError)) {
		err = storeFailure{err}
	}
	if err != nil {
		return source.File{}, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return source.File{}, storeFailure{err}
	}
	options.Progress(size, size)
	f.note(response)
	return source.File{Content: io.NewSectionReader(countedFile{file, &f.progress.read}, 0, size), Encoding: layout.Encoding}, nil
}

// prepare returns the file into which an address is downloaded, and how.
func (f *fetcher) prepare(url string) (*os.File, download.Options, error) {
	before := f.progress.downloaded.Load()
	options := download.Options{Limit: maxFileBytes, Spare: 1, Setbacks: 1, Progress: func(have, length int64) {
		f.progress.size.Store(before + length)
		f.progress.downloaded.Store(before + have)
	}}
	if f.list.Bulk.Large {
		options.Setbacks = 3
	}
	if f.list.Bulk.ResumesLater && strings.HasSuffix(url, ".zip") {
		options.Checked = true
		file, err := f.scratch.part(f.list.ID, url)
		return file, options, err
	}
	file, err := f.scratch.temporary()
	return file, options, err
}

func (f *fetcher) note(response *httpclient.Response) {
	if f.url != "" {
		return
	}
	f.url = response.URL
	if modified, err := http.ParseTime(response.Header.Get("Last-Modified")); err == nil {
		f.modified = brazil.DateOf(modified)
	}
}

// noSuchFile knows that the storage behind the CGU's portal says 403 for a missing file. Its
// firewall says 403 too, but with a web page or a header of its own.
func noSuchFile(response *httpclient.Response) bool {
	fromFirewall := bytes.Contains(bytes.ToLower(response.Body), []byte("<html")) || response.Header.Get(firewallHeader) != ""
	return response.Status == http.StatusNotFound || (response.Status == http.StatusForbidden && !fromFirewall)
}

const firewallHeader = "X-Amzn-Waf-Action"

func refusedByFirewall(response *httpclient.Response) bool {
	switch response.Status {
	case http.StatusAccepted, http.StatusForbidden, http.StatusMethodNotAllowed:
		return true
	}
	return response.Header.Get(firewallHeader) != ""
}
