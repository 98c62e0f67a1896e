package receita

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const (
	shareFolder = "arquivos.receitafederal.gov.br/public.php/dav/files/id/"
	monthPath   = shareFolder + "2026-10/"
	firstZip    = monthPath + "Cnaes.zip"
)

var refusalWords = []string{"outside Brazil", "HTTPS_PROXY", "copy them", "registry import"}

func listing(length int, names ...string) http.HandlerFunc {
	const entry = `<response><href>/x/%s</href><propstat><prop><getcontentlength>%d</getcontentlength></prop></propstat></response>`
	body := `<multistatus xmlns="DAV:">`
	for _, name := range names {
		body += fmt.Sprintf(entry, name, length)
	}
	return Reply(http.StatusMultiStatus, body+"</multistatus>")
}

// publishedShare serves one complete month. It returns the handler of each route, for a test to wrap.
func publishedShare(t *testing.T, retryFor time.Duration) (Downloader, *Mirror, map[string]http.HandlerFunc) {
	t.Helper()
	content := zipped(t, "K.D61010.CSV", "")
	routes := map[string]http.HandlerFunc{
		shareFolder: listing(0, "2026-10/"),
		monthPath:   listing(len(content), FileNames()...),
	}
	for _, name := range FileNames() {
		routes[monthPath+name] = OK(content)
	}
	mirror := NewMirror(t)
	for prefix, handler := range routes {
		mirror.Route(prefix, handler)
	}
	return newDownloader(httpclient.New(mirror.Options()), "id", retryFor), mirror, routes
}

func downloadFrom(t *testing.T, d Downloader) (Downloaded, error) {
	t.Helper()
	return d.Download(t.Context(), t.TempDir(), func(_, _ int64) {})
}

func TestDroppedConnectionsAreToldAsARefusalAndNotWaitedOut(t *testing.T) {
	t.Parallel()
	d, mirror, _ := publishedShare(t, outageLimit)
	mirror.Route(shareFolder, Drop)
	_, err := downloadFrom(t, d)
	WantError(t, err, casefile.Unavailable, refusalWords...)
	WantNoText(t, err.Error(), "outage", "again")
	WantEqual(t, len(mirror.Requests("")), 3)
}

func TestARefusedFileIsNamed(t *testing.T) {
	t.Parallel()
	d, mirror, _ := publishedShare(t, outageLimit)
	mirror.Route(firstZip, Drop)
	_, err := downloadFrom(t, d)
	WantError(t, err, casefile.Unavailable, "Cnaes.zip", "HTTPS_PROXY")
}

func TestASpellOfErrorsIsWaitedOut(t *testing.T) {
	t.Parallel()
	for name, route := range map[string]string{"the share": shareFolder, "the month": monthPath, "a file": firstZip} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, mirror, routes := publishedShare(t, outageLimit)
			spell := slices.Repeat([]http.HandlerFunc{Reply(500, "")}, 6)
			mirror.Route(route, InTurn(append(spell, routes[route])...))
			WantEqual(t, Must(downloadFrom(t, d))(t).Fetched, 37)
		})
	}
}

func TestErrorsThatOutlastTheRetriesAreToldAsAnOutage(t *testing.T) {
	t.Parallel()
	failing := Reply(500, "")
	for name, test := range map[string]struct {
		route   string
		handler http.HandlerFunc
		what    string
	}{
		"the listing":         {shareFolder, failing, "Receita's server"},
		"a file":              {firstZip, failing, "Cnaes.zip"},
		"errors, then a drop": {shareFolder, InTurn(failing, failing, failing, Drop), "Receita's server"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, mirror, _ := publishedShare(t, 0)
			mirror.Route(test.route, test.handler)
			_, err := downloadFrom(t, d)
			WantError(t, err, casefile.Unavailable, test.what, "HTTP 500", "outage", "go on from here")
			WantNoText(t, err.Error(), refusalWords...)
		})
	}
}

func TestProbeAsksForOneListing(t *testing.T) {
	t.Parallel()
	d, mirror, _ := publishedShare(t, outageLimit)
	WantEqual(t, d.Probe(t.Context()), nil)
	WantEqual(t, len(mirror.Requests("")), 1)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := d.Probe(cancelled); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled probe gave %v", err)
	}
}

func TestProbeExplainsWithoutWaiting(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		handler  http.HandlerFunc
		words    []string
		requests int
	}{
		"a refusal":      {Drop, refusalWords, 3},
		"an outage":      {Reply(500, ""), []string{"HTTP 500", "outage"}, 3},
		"a wrong share":  {Reply(404, ""), []string{"HTTP 404"}, 1},
		"an empty share": {listing(1, "readme.txt"), []string{"no month"}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, mirror, _ := publishedShare(t, outageLimit)
			mirror.Route(shareFolder, test.handler)
			err := d.Probe(t.Context())
			WantError(t, err, casefile.Unavailable, test.words...)
			WantNoText(t, err.Error(), "go on from here")
			WantEqual(t, len(mirror.Requests("")), test.requests)
		})
	}
}

// zipped returns a zip of one member.
func zipped(t *testing.T, member, text string) string {
	t.Helper()
	var content strings.Builder
	archive := zip.NewWriter(&content)
	Must(io.WriteString(Must(archive.Create(member))(t), text))(t)
	WantEqual(t, archive.Close(), nil)
	return content.String()
}
