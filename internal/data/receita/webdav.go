package receita

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
)

// monthsTried is how many of the newest folders are looked at. The newest may be incomplete,
// because its files are published one by one.
const monthsTried = 3

var monthFolder = regexp.MustCompile(`^\d{4}-\d{2}$`)

func (d Downloader) address(parts ...string) string {
	sharePath := path.Join("public.php/dav/files", d.share)
	return "https://arquivos.receitafederal.gov.br/" + path.Join(sharePath, path.Join(parts...))
}

type sendFunc func(context.Context, httpclient.Request) (*httpclient.Response, error)

// list returns the names in a folder of the share, with their lengths.
func (d Downloader) list(ctx context.Context, send sendFunc, folder string) (map[string]int64, error) {
	var reply struct {
		Entries []struct {
			Href   string `xml:"href"`
			Length string `xml:"propstat>prop>getcontentlength"`
		} `xml:"response"`
	}
	_, err := send(ctx, httpclient.Request{
		Method: "PROPFIND",
		URL:    d.address(folder) + "/",
		Header: http.Header{"Depth": {"1"}, "Accept": {"application/xml"}},
		Read: func(response *httpclient.Response) error {
			if response.Status != http.StatusMultiStatus {
				return httpjson.Refused(response)
			}
			if xml.Unmarshal(response.Body, &reply) != nil {
				return httpjson.ErrUnknownShape
			}
			return nil
		},
	})
	lengths := map[string]int64{}
	for _, entry := range reply.Entries {
		lengths[path.Base(entry.Href)], _ = strconv.ParseInt(entry.Length, 10, 64) // A folder has no length, and gets 0.
	}
	return lengths, err
}

// months returns the share's monthly folders, the oldest first. It goes by their names and not by
// their dates, because old folders are touched again later.
func (d Downloader) months(ctx context.Context, send sendFunc) ([]string, error) {
	root, err := d.list(ctx, send, "")
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(root))
	months := slices.DeleteFunc(names, func(name string) bool { return !monthFolder.MatchString(name) })
	if len(months) == 0 {
		return nil, errors.New("its share lists no month")
	}
	return months, nil
}

func listsAll(lengths map[string]int64, names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return lengths[name] <= 0 })
}

// newestMonth returns the newest month that has every zip, with the lengths of its files.
func (d Downloader) newestMonth(ctx context.Context) (string, map[string]int64, error) {
	months, err := d.months(ctx, d.send)
	if err != nil {
		return "", nil, err
	}
	recent := months[max(0, len(months)-monthsTried):]
	for _, month := range slices.Backward(recent) {
		lengths, err := d.list(ctx, d.send, month)
		if err != nil {
			return "", nil, err
		}
		if listsAll(lengths, FileNames()) {
			return month, lengths, nil
		}
	}
	return "", nil, fmt.Errorf("none of its last %d months has all %d files", monthsTried, len(FileNames()))
}
