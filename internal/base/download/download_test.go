package download_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/download"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func whole(tag string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Etag", tag)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader("abcdef"))
	}
}

// fetch downloads into a file that starts with have, and returns the file and the range of each request.
func fetch(t *testing.T, have string, options download.Options, replies ...http.HandlerFunc) (content string, ranges []string, err error) {
	mirror := NewMirror(t)
	mirror.Route("", InTurn(replies...))
	path := WriteFile(t, "part", have)
	file := Must(os.OpenFile(path, os.O_RDWR, 0))(t)
	defer file.Close()
	options.Limit, options.Setbacks, options.Progress = max(options.Limit, 10), 2, func(int64, int64) {}
	server := httpclient.New(mirror.Options()).Source("files", httpclient.Policy{})
	_, err = download.Into(t.Context(), file, server.Do, httpclient.Request{URL: "https://files.example/a"}, options)
	for _, request := range mirror.Requests("") {
		ranges = append(ranges, request.Header.Get("Range"))
	}
	return string(Must(os.ReadFile(path))(t)), ranges, err
}

func TestADownloadResumesOnlyWhereTheBytesAreKnownToFit(t *testing.T) {
	broken := func(tag string) http.HandlerFunc { return Reply(200, "abc", "Content-Length", "6", "Etag", tag) }
	otherVersion := Reply(206, "XYZ", "Content-Range", "bytes 3-5/6", "Etag", `"2"`)
	for name, test := range map[string]struct {
		have    string
		checked bool
		replies []http.HandlerFunc
		ranges  []string
	}{
		"the same version":       {"", false, []http.HandlerFunc{broken(`"1"`), whole(`"1"`)}, []string{"", "bytes=3-"}},
		"no version":             {"", false, []http.HandlerFunc{broken(""), whole("")}, []string{"", ""}},
		"a version that changed": {"", false, []http.HandlerFunc{broken(`"1"`), otherVersion, whole(`"2"`)}, []string{"", "bytes=3-", ""}},
		"an earlier run's part":  {"abcd", true, []http.HandlerFunc{whole("")}, []string{"bytes=4-"}},
		"its whole file":         {"abcdef", true, []http.HandlerFunc{whole("")}, []string{"bytes=6-"}},
		"too long a part":        {"abcdefgh", true, []http.HandlerFunc{whole("")}, []string{"bytes=8-", ""}},
		"a server that cannot":   {"XY", true, []http.HandlerFunc{OK("abcdef")}, []string{"bytes=2-"}},
	} {
		t.Run(name, func(t *testing.T) {
			content, ranges, err := fetch(t, test.have, download.Options{Checked: test.checked}, test.replies...)
			WantEqual(t, []any{content, ranges, err}, []any{"abcdef", test.ranges, nil})
		})
	}
}

func TestAFileThatIsTooLargeForTheLimitOrTheDiskIsRefusedUnread(t *testing.T) {
	content, _, err := fetch(t, "", download.Options{}, OK("eleven bytes"))
	WantText(t, fmt.Sprint(err), "over the limit of 10 B")
	WantEqual(t, content, "")

	content, ranges, err := fetch(t, "", download.Options{Limit: 1 << 62}, Reply(200, "x", "Content-Length", fmt.Sprint(int64(1)<<60)))
	WantText(t, fmt.Sprint(err), "free, and 1.2 EB are needed")
	WantEqual(t, []any{errors.As(err, new(download.DiskError)), content, len(ranges)}, []any{true, "", 1})
}
