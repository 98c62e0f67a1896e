package datasets

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	// lookBackDays is how far back a daily list's file is looked for, since not every day has one.
	lookBackDays = 7
	// silenceLimit ends a download that has stalled.
	silenceLimit = time.Minute
)

func connect(client *httpclient.Client, list *source.Source) *httpclient.Source {
	publisher := list.Publishers[0]
	return client.Source(publisher.Name, httpclient.Policy{Rate: httpclient.PerMinute(publisher.PerMinute), Timeout: silenceLimit, Bulk: true})
}

// download fetches a list's newest file, and returns it as a dated draft.
func (s *ListStore) download(ctx context.Context, u *updater) (store.Edition, error) {
	spool, err := s.newSpool()
	if err != nil {
		return store.Edition{}, storeFailure{err}
	}
	defer spool.close()

	today := brazil.DateOf(s.options.Now())
	response, day, err := spool.fetchNewest(ctx, u, today)
	if err != nil {
		return store.Edition{}, err
	}
	edition, err := s.readFile(ctx, file{content: io.NewSectionReader(spool.file, 0, spool.size), published: u.list})
	if err != nil {
		return store.Edition{}, err
	}
	if modified, err := http.ParseTime(response.Header.Get("Last-Modified")); err == nil && day == "" {
		day = min(brazil.DateOf(modified), today)
	}
	edition.URL = response.URL
	edition.Dated = edition.Dated || day != ""
	edition.DataDate = cmp.Or(edition.DataDate, day, today)
	return edition, nil
}

// fetchNewest fills the spool. For a daily list it also returns the day that had a file.
func (s *spool) fetchNewest(ctx context.Context, u *updater, today brazil.Date) (*httpclient.Response, brazil.Date, error) {
	layout := u.list.Bulk
	if !layout.DayInURL {
		response, err := s.fetch(ctx, u.publisher, layout.URL, func(*httpclient.Response) bool { return false })
		return response, "", err
	}
	for back := range lookBackDays + 1 {
		day := today.AddDays(-back)
		response, err := s.fetch(ctx, u.publisher, layout.URL+strings.ReplaceAll(string(day), "-", ""), func(response *httpclient.Response) bool {
			// Today's file appears in the evening, and until then it may be answered with 202.
			return noSuchFile(response) || (back == 0 && response.Status == http.StatusAccepted)
		})
		if err != nil || s.filled {
			return response, day, err
		}
	}
	return nil, "", &httpclient.Error{Kind: httpclient.Unreachable, Reason: fmt.Sprintf("it has no file for the last %d days", lookBackDays+1)}
}

// fetch asks for one address. A reply for which absent holds is no error, and leaves the spool unfilled.
func (s *spool) fetch(ctx context.Context, publisher *httpclient.Source, address string, absent func(*httpclient.Response) bool) (*httpclient.Response, error) {
	request := httpclient.Request{URL: address, Header: http.Header{"Accept": {"*/*"}, "Accept-Encoding": {"identity"}}}
	request.Stream = func(response *httpclient.Response, body io.Reader) error {
		if response.Status == http.StatusOK {
			return s.fill(body)
		}
		response.Body, _ = io.ReadAll(io.LimitReader(body, 1000)) // Without the body, the status alone decides.
		switch {
		case absent(response):
			return nil
		case refusedByFirewall(response):
			return source.Refusal(fmt.Sprintf("it blocked this program (HTTP %d), which is no outage", response.Status))
		}
		return &httpclient.Error{Kind: httpclient.BadReply, Reason: httpjson.Refused(response).Error()}
	}
	response, err := publisher.Do(ctx, request)
	if s.failure != nil {
		return nil, storeFailure{s.failure}
	}
	return response, err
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
