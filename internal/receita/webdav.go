package receita

import (
	"context"
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/wire"
)

// monthsTried is how far back an incomplete folder is passed over: the files arrive one by one.
const monthsTried = 3

var monthFolder = regexp.MustCompile(`^\d{4}-\d{2}$`)

func (d Downloader) address(parts ...string) string {
	return "https://arquivos.receitafederal.gov.br/" + path.Join(append([]string{"public.php/dav/files", d.share}, parts...)...)
}

// list returns the names in a folder of the share, with their lengths.
func (d Downloader) list(ctx context.Context, folder string) (map[string]int64, error) {
	var reply struct {
		Entries []struct {
			Href   string `xml:"href"`
			Length string `xml:"propstat>prop>getcontentlength"`
		} `xml:"response"`
	}
	_, err := d.source.Do(ctx, httpclient.Request{
		Method: "PROPFIND", URL: d.address(folder) + "/", Header: http.Header{"Depth": {"1"}, "Accept": {"application/xml"}},
		Read: func(response *httpclient.Response) error {
			if response.Status != http.StatusMultiStatus {
				return wire.Refused(response)
			}
			if xml.Unmarshal(response.Body, &reply) != nil {
				return wire.ErrUnknownShape
			}
			return nil
		},
	})
	lengths := map[string]int64{}
	for _, entry := range reply.Entries {
		lengths[path.Base(entry.Href)], _ = strconv.ParseInt(entry.Length, 10, 64) // A folder has none.
	}
	return lengths, err
}

// newestMonth goes by the folders' names, since old ones are touched later.
func (d Downloader) newestMonth(ctx context.Context) (month string, lengths map[string]int64, err error) {
	root, err := d.list(ctx, "")
	if err != nil {
		return "", nil, err
	}
	months := slices.DeleteFunc(slices.Sorted(maps.Keys(root)), func(name string) bool { return !monthFolder.MatchString(name) })
	for _, month := range slices.Backward(months[max(0, len(months)-monthsTried):]) {
		if lengths, err = d.list(ctx, month); err != nil || !slices.ContainsFunc(FileNames(), func(name string) bool { return lengths[name] <= 0 }) {
			return month, lengths, err
		}
	}
	return "", nil, fmt.Errorf("none of its last %d months has all %d files", monthsTried, len(FileNames()))
}
