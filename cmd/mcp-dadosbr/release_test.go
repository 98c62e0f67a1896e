package main

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// outputIn runs a program, which must succeed, in folder. A nil env is the test's own.
func outputIn(t *testing.T, folder string, env []string, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && !filepath.IsAbs(program) {
		Missing(t, program)
	}
	command := exec.Command(program, args...)
	command.Dir, command.Env = folder, env
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
	return string(output)
}

const (
	releaseVersion = "1.2.3-test"
	releaseStem    = "mcp-dadosbr_" + releaseVersion + "_" + runtime.GOOS + "_" + runtime.GOARCH
	launcherFile   = "mcp-dadosbr-" + releaseVersion + ".tgz"
)

var buildRelease = sync.OnceValues(func() (string, error) {
	dist, target := filepath.Join(filepath.Dir(binary), "dist"), runtime.GOOS+"/"+runtime.GOARCH
	command := exec.Command("go", "run", "./scripts/release", "-version", "v"+releaseVersion, "-targets", target, "-out", dist)
	command.Dir = Root()
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return dist, nil
})

// builtRelease returns the folder of this system's release, which is built once and which no test changes.
func builtRelease(t *testing.T) string {
	t.Helper()
	if raceDetector {
		t.Skip("A release has no race detector.")
	}
	return Must(buildRelease())(t)
}

func archiveFile() string {
	if runtime.GOOS == "windows" {
		return releaseStem + ".zip"
	}
	return releaseStem + ".tar.gz"
}

// platformName is the npm package that holds this system's binary.
func platformName() string {
	return strings.NewReplacer("windows", "win32", "amd64", "x64").Replace("mcp-dadosbr-" + runtime.GOOS + "-" + runtime.GOARCH)
}

func platformFile() string { return platformName() + "-" + releaseVersion + ".tgz" }

// unpacked returns a new folder with the content of one of the release's files, less its top folder.
func unpacked(t *testing.T, file string) string {
	t.Helper()
	folder := t.TempDir()
	outputIn(t, folder, nil, "tar", "-xf", filepath.Join(builtRelease(t), file), "--strip-components=1")
	return folder
}

func TestReleaseHasAChecksumForEachFile(t *testing.T) {
	dist := builtRelease(t)
	var checksums string
	for _, file := range []string{archiveFile(), releaseStem + ".mcpb", platformFile(), launcherFile} {
		checksums += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(contentOf(t, filepath.Join(dist, file)))), file)
	}
	WantEqual(t, contentOf(t, filepath.Join(dist, "mcp-dadosbr_"+releaseVersion+"_checksums.txt")), checksums)
	WantEqual(t, filesIn(t, dist), 5)
}

func TestReleaseArchive(t *testing.T) {
	folder := unpacked(t, archiveFile())
	program := filepath.Join(folder, filepath.Base(binary))
	wantDocuments(t, folder, "."+string(filepath.Separator)+filepath.Base(binary)+" demo")
	info := Must(buildinfo.ReadFile(program))(t)
	WantText(t, info.String(), "CGO_ENABLED=0", "-trimpath=true")
	notices := contentOf(t, filepath.Join(folder, "THIRD-PARTY-NOTICES.txt"))
	for _, module := range info.Deps {
		WantText(t, notices, "==== "+module.Path+" "+module.Version)
	}
	s := newStandalone(t, program)
	s.wantWorking(releaseVersion)
	s.wantSignalsObeyed()
}

func TestReleaseBundle(t *testing.T) {
	mcpb, folder := NodeTool(t, "@anthropic-ai/mcpb/dist/cli/cli.js"), t.TempDir()
	outputIn(t, builtRelease(t), nil, "node", mcpb, "unpack", releaseStem+".mcpb", folder)
	wantDocuments(t, folder, "Open the `.mcpb` file")
	WantText(t, outputIn(t, folder, nil, "node", mcpb, "validate", "manifest.json"), "passes")
	manifest := Parse(t, contentOf(t, filepath.Join(folder, "manifest.json")))
	manifest.Want(t, "version", releaseVersion, "server.entry_point", filepath.Base(binary), "user_config.tavily_api_key.sensitive", true)

	// The bundle format's own library fills in the entry, for a user who sets one option.
	const fill = `const [library, folder] = process.argv.slice(1);
		import(require("url").pathToFileURL(library)).then(mcpb => mcpb.getMcpConfigForManifest({
			manifest: require(folder + "/manifest.json"), extensionPath: folder, pathSeparator: require("path").sep,
			userConfig: {toolsets: "cep_lookup"},
		})).then(entry => console.log(JSON.stringify(entry)))`
	entry := Parse(t, outputIn(t, folder, nil, "node", "-e", fill, NodeTool(t, "@anthropic-ai/mcpb/dist/shared/config.js"), folder))
	WantNoText(t, entry.String(), "${")
	w, _ := newUser(t)
	variables := []string{"DADOSBR_TOOLSETS", "TAVILY_API_KEY", "BRAVE_API_KEY", "PERPLEXITY_API_KEY", "TRANSPARENCIA_API_KEY"}
	for _, variable := range variables {
		w = w.with(variable + "=" + entry.At("env."+variable).String())
	}
	startEntry(w, entry).Request("tools/list", nil).Want(t, "result.tools.*.name", `["cep_lookup"]`)
}

func TestReleaseRefusesBadFlags(t *testing.T) {
	for flags, want := range map[string]string{
		"-version latest": "must be like 1.0.0", "-version 1.0.0 -targets plan9/386": "choose from linux/amd64",
	} {
		dist := t.TempDir()
		command := exec.Command("go", append([]string{"run", "./scripts/release", "-out", dist}, strings.Fields(flags)...)...)
		command.Dir = Root()
		output, _ := command.CombinedOutput()
		WantText(t, string(output), want)
		WantEqual(t, command.ProcessState.Success(), false)
		WantEqual(t, filesIn(t, dist), 0)
	}
}

// A clone has only what was committed, so this catches an embedded file that git ignores.
func TestGoInstallFromAClone(t *testing.T) {
	if _, err := os.Stat(filepath.Join(Root(), ".git")); err != nil {
		Missing(t, "a git checkout")
	}
	clone, bin := t.TempDir(), t.TempDir()
	origin := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(Root()), "/")}
	outputIn(t, clone, nil, "git", "clone", "--quiet", "--depth=1", origin.String(), ".")
	// With the release's settings, Go compiles again only what differs from the checkout.
	outputIn(t, clone, append(os.Environ(), "GOBIN="+bin, "CGO_ENABLED=0"), "go", "install", "-trimpath", "./cmd/mcp-dadosbr")
	WantEqual(t, os.RemoveAll(clone), nil)
	program := filepath.Join(bin, filepath.Base(binary))
	// Go stamps the commit as the version, unless GOFLAGS has -buildvcs=false.
	version := strings.Replace(Must(buildinfo.ReadFile(program))(t).Main.Version, "(devel)", "dev", 1)
	s := newStandalone(t, program)
	s.wantWorking(version)
	s.wantSignalsObeyed()
}
