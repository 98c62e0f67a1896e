package gov

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/wire"
)

// lookBackDays is how far back a daily list's file is looked for; not every day has one.
const lookBackDays = 7

// Download is a list as its publisher has it now.
type Download struct {
	File
	URL, SHA256 string
}

// NewSource returns the handle through which the list is downloaded.
func (l List) NewSource(client *httpclient.Client) *httpclient.Source {
	return client.Source(l.Source, httpclient.Policy{Rate: httpclient.PerMinute(600), Timeout: 3 * time.Minute, MaxBytes: MaxListBytes, Bulk: true})
}

// Download fetches and reads the list's newest file. Its Date is always set.
func (l List) Download(ctx context.Context, source *httpclient.Source, today brazil.Date) (Download, error) {
	for back := range lookBackDays + 1 {
		day, address := today.AddDays(-back), l.url
		if l.daily {
			address += strings.ReplaceAll(string(day), "-", "")
		}
		var file File
		response, err := source.Do(ctx, httpclient.Request{URL: address, Header: http.Header{"Accept": {"*/*"}}, Read: func(response *httpclient.Response) (err error) {
			file, err = l.readReply(response)
			return err
		}})
		if err != nil {
			return Download{}, err
		}
		if file.Rows != nil {
			file.Date = cmp.Or(file.Date, day)
			return Download{File: file, URL: response.URL, SHA256: Digest(response.Body)}, nil
		}
	}
	return Download{}, &httpclient.Error{Kind: httpclient.Unreachable, Reason: fmt.Sprintf("it has no file for the last %d days", lookBackDays+1)}
}

// readReply returns an empty File for a day that has none.
func (l List) readReply(response *httpclient.Response) (File, error) {
	// The storage behind the portal says 403 for a missing file; a bot challenge is a web page.
	challenge := bytes.Contains(bytes.ToLower(response.Body[:min(len(response.Body), 500)]), []byte("<html"))
	if l.daily && (response.Status == http.StatusNotFound || (response.Status == http.StatusForbidden && !challenge)) {
		return File{}, nil
	}
	if response.Status != http.StatusOK {
		return File{}, wire.Refused(response)
	}
	file, err := ReadList("", response.Body)
	if err == nil && file.List.Name != l.Name {
		err = fmt.Errorf("it sent %s instead", file.List.Name)
	}
	return file, err
}
