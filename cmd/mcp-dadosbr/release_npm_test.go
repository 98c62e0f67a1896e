//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/sample"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// npmRegistry serves what is published to it, one version of each package.
type npmRegistry struct {
	// files has each package's description under its name, and its tarball under the tarball's.
	files sync.Map
}

func (r *npmRegistry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	name := path.Base(request.URL.Path)
	if request.Method == http.MethodPut {
		if err := r.publish(name, request.Body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	} else if content, ok := r.files.Load(name); ok {
		_, _ = w.Write(content.([]byte))
	} else {
		http.NotFound(w, request)
	}
}

func (r *npmRegistry) publish(name string, body io.Reader) error {
	var upload struct {
		Versions json.RawMessage                  `json:"versions"`
		Tags     json.RawMessage                  `json:"dist-tags"`
		Tarballs map[string]struct{ Data []byte } `json:"_attachments"`
	}
	if err := json.NewDecoder(body).Decode(&upload); err != nil {
		return err
	}
	for file, tarball := range upload.Tarballs {
		r.files.Store(file, tarball.Data)
	}
	r.files.Store(name, []byte(JSON(Args{"name": name, "versions": upload.Versions, "dist-tags": upload.Tags})))
	return nil
}

// npmUser has Node and a shell but no Go. Its npm has a new cache and no settings of the machine's, and asks only its own registry.
type npmUser struct {
	standalone
	bin string
}

func newNpmUser(t *testing.T) npmUser {
	u := npmUser{standalone: newStandalone(t), bin: t.TempDir()}
	for _, program := range []string{"node", "npm", "npx", "sh"} {
		found, err := exec.LookPath(program)
		if err != nil {
			Missing(t, program)
		}
		WantEqual(t, os.Symlink(found, filepath.Join(u.bin, program)), nil)
	}
	registry := httptest.NewServer(&npmRegistry{})
	t.Cleanup(registry.Close)
	const form = "registry=http://%[1]s/\n//%[1]s/:_authToken=invented\nupdate-notifier=false\naudit=false\n"
	settings := fmt.Sprintf(form, registry.Listener.Addr())
	u.env = append(u.env, "PATH="+u.bin, "npm_config_cache="+t.TempDir(),
		"npm_config_userconfig="+WriteFile(t, "user", settings), "npm_config_globalconfig="+WriteFile(t, "global", ""))
	return u
}

// typing returns the user about to type a command line that starts with one of Node's programs.
func (u npmUser) typing(program string, words ...string) standalone {
	u.words = append([]string{filepath.Join(u.bin, program)}, words...)
	return u.standalone
}

func TestReleaseRunsByNpxOncePublished(t *testing.T) {
	dist, u := builtRelease(t), newNpmUser(t)
	t.Parallel()
	for _, file := range []string{platformFile(), launcherFile} {
		WantNoText(t, u.typing("npm", "publish", "--tag", "latest").output(0, filepath.Join(dist, file)), "auto-corrected")
	}
	npx := u.typing("npx", "-y", "mcp-dadosbr")
	npx.wantWorking(releaseVersion)

	t.Run("Ctrl-C", func(t *testing.T) {
		wantDemoStopped(t, npx, func(id int) error { return syscall.Kill(-id, syscall.SIGINT) })
	})
	t.Run("SIGTERM to npx alone", func(t *testing.T) {
		wantDemoStopped(t, npx, func(id int) error { return syscall.Kill(id, syscall.SIGTERM) })
	})

	// The advice for a missing binary is followed to the letter.
	cache := t.TempDir()
	complaint := u.typing("npx", "-y", "--omit=optional", "--cache", cache, "mcp-dadosbr").output(1, "--version")
	WantText(t, complaint, platformName()+"@"+releaseVersion, "--include=optional")
	copies := Must(filepath.Glob(filepath.Join(cache, "_npx", "*", "node_modules", "mcp-dadosbr")))(t)
	WantEqual(t, len(copies), 1)
	for _, folder := range copies {
		WantText(t, complaint, folder+`", and run`)
		WantEqual(t, os.RemoveAll(folder), nil)
	}
	WantText(t, u.typing("npx", "-y", "--include=optional", "--cache", cache, "mcp-dadosbr").output(0, "--version"), releaseVersion)
}

// wantDemoStopped starts the demo's server in a process group of its own, and keeps its input open, so that only stop can end it.
func wantDemoStopped(t *testing.T, s standalone, stop func(id int) error) {
	t.Helper()
	temporary := t.TempDir()
	server := s.command("demo", "--serve")
	server.Env = append(server.Environ(), "TMPDIR="+temporary)
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	errs, writer, err := os.Pipe()
	WantEqual(t, err, nil)
	defer errs.Close()
	server.Stderr = writer
	Connect(t, server).Data("cnpj_lookup", Args{"cnpj": sample.Bidders()[0]})
	_ = writer.Close()
	scratch := filepath.Join(temporary, "mcp-dadosbr-demo-*")
	WantEqual(t, len(Must(filepath.Glob(scratch))(t)), 1)

	WantEqual(t, stop(server.Process.Pid), nil)
	// The pipe ends when every process has, and the deadline only ends a test that would hang.
	WantEqual(t, errs.SetReadDeadline(time.Now().Add(time.Minute)), nil)
	Must(io.ReadAll(errs))(t)
	// Only a demo that stops in good order removes its data.
	WantEqual(t, len(Must(filepath.Glob(scratch))(t)), 0)
}

func TestReleaseInstallsFromItsNpmFilesAlone(t *testing.T) {
	dist, u := builtRelease(t), newNpmUser(t)
	t.Parallel()
	launcher, platform, prefix := filepath.Join(dist, launcherFile), filepath.Join(dist, platformFile()), t.TempDir()
	npx := u.typing("npx", "-y", "--offline", "-p", launcher, "-p", platform, "mcp-dadosbr")
	WantText(t, npx.output(0, "demo", "--report", "demo.html"), "DEMO")

	u.typing("npm", "install", "--global", "--offline", "--prefix", prefix).output(0, launcher, platform)
	u.words = []string{filepath.Join(prefix, "bin", "mcp-dadosbr")}
	u.wantWorking(releaseVersion)
	u.wantSignalsObeyed()
}
