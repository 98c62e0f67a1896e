package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

const share = "arquivos.receitafederal.gov.br/public.php/dav/files/YggdBLfdninEJX9/"

func listing(lengths map[string]int) http.HandlerFunc {
	const entry = `<d:response><d:href>/x/%s</d:href>` +
		`<d:propstat><d:prop><d:getcontentlength>%d</d:getcontentlength></d:prop></d:propstat></d:response>`
	body := `<?xml version="1.0"?><d:multistatus xmlns:d="DAV:">`
	for name, length := range lengths {
		body += fmt.Sprintf(entry, name, length)
	}
	return Reply(http.StatusMultiStatus, body+"</d:multistatus>")
}

func served(content string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
	}
}

// receitaWorld publishes 2026-10 whole, and 2026-11 as it is still arriving.
func receitaWorld(t *testing.T) (w *world, files map[string]string) {
	w = newWorld(t, "DADOSBR_RECEITA_RATE=0")
	dir := release(t, "2026-10-10", nil, bakery)
	files = map[string]string{}
	lengths := map[string]int{}
	for _, name := range receita.FileNames() {
		files[name] = string(Must(os.ReadFile(filepath.Join(dir, name)))(t))
		lengths[name] = len(files[name])
		w.Route(share+"2026-10/"+name, served(files[name]))
	}
	w.Route(share, listing(map[string]int{"2026-09/": 0, "2026-10/": 0, "2026-11/": 0, "cnpj.tar.gz": 64e9}))
	w.Route(share+"2026-10/", listing(lengths))
	w.Route(share+"2026-11/", listing(map[string]int{"Cnaes.zip": 100}))
	return w, files
}

func TestDownloadOutlastsAnUnreliableServer(t *testing.T) {
	t.Parallel()
	w, files := receitaWorld(t)
	cutShort := func(name string) http.HandlerFunc {
		return Reply(200, files[name][:60], "Content-Length", fmt.Sprint(len(files[name])))
	}
	for name, first := range map[string]http.HandlerFunc{
		"Cnaes.zip":     cutShort("Cnaes.zip"),
		"Paises.zip":    Reply(500, ""),
		"Naturezas.zip": OK(strings.Repeat("x", len(files["Naturezas.zip"]))),
	} {
		w.Route(share+"2026-10/"+name, InTurn(first, served(files[name])))
	}
	w.Route(share+"2026-10/Municipios.zip", InTurn(cutShort("Municipios.zip"), OK(files["Municipios.zip"]))) // It ignores the range.

	dir := filepath.Join(t.TempDir(), "new folder")
	w.json(0, "registry", "download", dir).Want(t, "data.month", "2026-10", "data.fetched", 37)
	WantEqual(t, w.Requests(share + "2026-10/Cnaes.zip")[1].Header.Get("Range"), "bytes=60-")
	for name, content := range files {
		WantEqual(t, string(Must(os.ReadFile(filepath.Join(dir, name)))(t)), content)
	}
	earlier := Must(os.ReadFile(filepath.Join(release(t, "2026-09-12", nil), "Simples.zip")))(t)
	replace(t, filepath.Join(dir, "Simples.zip"), string(earlier))
	w.json(0, "registry", "download", dir).Want(t, "data.fetched", 1)
	w.json(0, "registry", "import", dir).Want(t, "data.dataDate", "2026-10-10", "data.establishments", 1)
}

func TestDownloadNamesWhatFailed(t *testing.T) {
	t.Parallel()
	w, files := receitaWorld(t)
	dir := t.TempDir()
	w.Route(share+"2026-10/Paises.zip", OK(strings.Repeat("x", len(files["Paises.zip"]))))
	WantText(t, w.text(1, "registry", "download", dir), "Paises.zip", "damaged")
	w.Route(share+"2026-10/Paises.zip", Reply(404, ""))
	WantText(t, w.text(1, "registry", "download", dir), "Paises.zip", "404")
	WantText(t, w.text(2, "registry", "import", dir), "missing: Paises.zip")
	w.Route(share, OK("<html>"))
	WantText(t, w.text(1, "registry", "download", dir), "Receita's server")
}

func TestRecordedWebDAVListings(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "DADOSBR_RECEITA_RATE=0")
	w.Route(share, Reply(207, Recorded(t, "receita", "webdav/propfind-root.xml")))
	w.Route(share+"2026-10/", Reply(207, Recorded(t, "receita", "webdav/propfind-2026-10.xml")))
	w.Route(share+"2026-10/Cnaes.zip", Reply(404, ""))
	WantText(t, w.text(1, "registry", "download", t.TempDir()), "Cnaes.zip", "404")
	WantEqual(t, w.Requests(share)[0].Header.Get("Depth"), "1")
}
