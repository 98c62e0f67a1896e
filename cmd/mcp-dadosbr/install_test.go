package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/pelletier/go-toml/v2"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// newUser returns a machine with no network and an empty home folder.
func newUser(t *testing.T) (w *world, home string) {
	home = t.TempDir()
	return newWorld(t, "DADOSBR_OFFLINE=true", "HOME="+home, "USERPROFILE="+home), home
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	return string(Must(os.ReadFile(path))(t))
}

func filesIn(t *testing.T, folder string) int { return len(Must(os.ReadDir(folder))(t)) }

// settingsIn reads a client's file, whether it is JSON or TOML.
func settingsIn(t *testing.T, path string) Value {
	if filepath.Ext(path) != ".toml" {
		return Parse(t, contentOf(t, path))
	}
	var settings Args
	WantEqual(t, toml.Unmarshal([]byte(contentOf(t, path)), &settings), nil)
	return Parse(t, JSON(settings))
}

// commandLine returns an entry's program and arguments, which opencode keeps in one list.
func commandLine(entry Value) (words []string) {
	values := entry.At("command").Items()
	if len(values) == 0 {
		values = append([]Value{entry.At("command")}, entry.At("args").Items()...)
	}
	for _, value := range values {
		words = append(words, value.String())
	}
	return words
}

// startEntry starts the server as a client would.
func startEntry(w *world, entry Value) *Client {
	words := commandLine(entry)
	command := exec.Command(words[0], words[1:]...)
	command.Env, command.Dir = w.env, w.t.TempDir()
	return Connect(w.t, command)
}

func TestInstallGivesEachClientAnEntryThatStarts(t *testing.T) {
	for _, test := range []struct{ client, section, kind string }{
		{"claude-desktop", "mcpServers", ""}, {"claude-code", "mcpServers", "stdio"}, {"cursor", "mcpServers", ""}, {"vscode", "servers", "stdio"},
		{"windsurf", "mcpServers", ""}, {"cline", "mcpServers", ""}, {"gemini", "mcpServers", ""},
		{"codex", "mcp_servers", ""}, {"opencode", "mcp", "local"}, {"copilot", "mcpServers", "stdio"}, {"zed", "context_servers", ""},
	} {
		t.Run(test.client, func(t *testing.T) {
			w, home := newUser(t)
			path := w.json(0, "install", test.client).Want(t, "ok", true, "data.status", "added", "data.backup", "").At("data.file").String()
			WantText(t, path, home)
			written := contentOf(t, path)
			entry := settingsIn(t, path).At(test.section+".dadosbr").Want(t, "type", test.kind)
			WantEqual(t, commandLine(entry), []string{binary})
			WantText(t, startEntry(w, entry).Request("tools/list", nil).At("result.tools.*.name").String(), "cnpj_lookup")

			WantText(t, w.text(0, "install", test.client), "unchanged", path)
			WantEqual(t, contentOf(t, path), written)
			WantEqual(t, filesIn(t, filepath.Dir(path)), 1)
		})
	}
}

func TestInstallPassesFlagsOnAndKeepsEveryBackup(t *testing.T) {
	w, home := newUser(t)
	const before = `{"numStartups": 4, "mcpServers": {"dadosbr": {"command": "mcp-dadosbr", "args": ["serve"], "env": {"LOG_LEVEL": "debug"}}}}`
	path, envFile := WriteFile(t, ".claude.json", before), WriteFile(t, "keys.env", "")
	w = w.with("CLAUDE_CONFIG_DIR=" + filepath.Dir(path))

	command := w.command("install", "claude-code", "-s", "~/dados & cia", "--env-file", "keys.env", "--toolsets", "all")
	command.Dir = filepath.Dir(envFile)
	WantText(t, string(Must(command.Output())(t)), "updated", path+".dadosbr-1.bak", "Quit Claude Code")
	between := contentOf(t, path)
	w.json(0, "install", "claude-code", "--toolsets", "cep_lookup").Want(t, "data.status", "updated", "data.backup", path+".dadosbr-2.bak")
	WantEqual(t, contentOf(t, path+".dadosbr-1.bak"), before)
	WantEqual(t, contentOf(t, path+".dadosbr-2.bak"), between)

	args := []string{"serve", "--storage-path", filepath.Join(home, "dados & cia"), "--toolsets", "cep_lookup", "--env-file", Must(filepath.EvalSymlinks(envFile))(t)}
	entry := Parse(t, contentOf(t, path)).Want(t, "numStartups", 4).At("mcpServers.dadosbr").Want(t, "args", JSON(args), "env.LOG_LEVEL", "debug")
	startEntry(w, entry).Request("tools/list", nil).Want(t, "result.tools.*.name", `["cep_lookup"]`)
}

func TestInstallKeepsLinksAndModes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes, and links need a privilege")
	}
	w, home := newUser(t)
	target := WriteFile(t, "dotfile.json", "{}")
	link, dangling, program := filepath.Join(home, ".claude.json"), filepath.Join(home, "dangling.json"), filepath.Join(home, "mcp-dadosbr")
	if err := errors.Join(os.Chmod(target, 0o440), os.Symlink(target, link), os.Symlink("later.json", dangling), os.Symlink(binary, program)); err != nil {
		t.Fatal(err)
	}
	WantText(t, w.text(2, "install", "claude-code"), "read-only")
	WantEqual(t, os.Chmod(target, 0o640), nil)

	command := w.command("install", "claude-code")
	command.Args[0] = program
	Must(command.Output())(t)
	Parse(t, contentOf(t, target)).Want(t, "mcpServers.dadosbr.command", program)
	WantEqual(t, Must(os.Readlink(link))(t), target)
	WantEqual(t, Must(os.Stat(target))(t).Mode(), 0o640)
	WantEqual(t, Must(os.Stat(link+".dadosbr-1.bak"))(t).Mode(), 0o600)
	WantEqual(t, filesIn(t, filepath.Dir(target)), 1)

	w.run(0, "install", "cursor", "--config", dangling)
	WantText(t, contentOf(t, filepath.Join(home, "later.json")), "dadosbr")
}

func TestInstallPrintsTheEntryForABrokenFile(t *testing.T) {
	w, _ := newUser(t)
	const broken = "{\n  \"servers\": {\"a\": {} \"b\": {}}\n}"
	path := WriteFile(t, "mcp.json", broken)
	stdout, stderr := w.run(2, "install", "vscode", "--config", path)
	Parse(t, stdout).Want(t, "servers.dadosbr.command", binary)
	WantText(t, stderr, path, "left alone", "line 2")
	WantText(t, w.json(2, "install", "vscode", "--config", path).Want(t, "code", "invalid_input").At("error").String(), `{"servers":{"dadosbr":`)
	WantEqual(t, contentOf(t, path), broken)
	WantEqual(t, filesIn(t, filepath.Dir(path)), 1)
}

func TestInstallWritesNothingWhenPrintingOrRefusing(t *testing.T) {
	w, home := newUser(t)
	stdout, stderr := w.run(0, "install", "cursor", "--print", "--toolsets", "all")
	Parse(t, stdout).Want(t, "mcpServers.dadosbr.args", `["--toolsets","all"]`)
	WantText(t, stderr, filepath.Join(home, ".cursor", "mcp.json"))
	w.json(0, "install", "cursor", "--print").Want(t, "data.status", "printed", "data.snippet.mcpServers.dadosbr.command", binary)

	WantText(t, w.text(2, "install"), "install --help")
	WantText(t, w.text(2, "install", "emacs"), "not a known client", "claude-desktop")
	WantText(t, w.text(2, "install", "cursor", "--toolsets", "everything"), "everything")
	WantText(t, w.text(2, "install", "cursor", "--env-file", filepath.Join(home, "missing.env")), "missing.env")
	WantText(t, w.text(2, "install", "cursor", "--config", home), "not a regular file")
	WantEqual(t, filesIn(t, home), 0)
}

func TestInstallPrintsCodexsEntryAsTOML(t *testing.T) {
	w, _ := newUser(t)
	want := "[mcp_servers.dadosbr]\ncommand = '" + binary + "'\nargs = ['--toolsets', 'all']\n"
	stdout, _ := w.run(0, "install", "codex", "--print", "--toolsets", "all")
	WantEqual(t, stdout, want)
	w.json(0, "install", "codex", "--print", "--toolsets", "all").Want(t, "data.toml", want, "data.snippet.mcp_servers.dadosbr.command", binary)

	broken := WriteFile(t, "config.toml", "model = 'x'\n[mcp_servers\n")
	stdout, stderr := w.run(2, "install", "codex", "--config", broken, "--toolsets", "all")
	WantEqual(t, stdout, want)
	WantText(t, stderr, "left alone", "line 2")
	WantText(t, w.json(2, "install", "codex", "--config", broken).At("error").String(), "[mcp_servers.dadosbr]")
}

func TestInstallAsksForStdioBesideAnHTTPService(t *testing.T) {
	w := newWorld(t)
	w.place([]byte("MCP_TRANSPORT=http"), ".env")
	w.json(0, "install", "cursor", "--print", "--config", "mcp.json").
		Want(t, "data.snippet.mcpServers.dadosbr.args", `["--transport","stdio"]`)

	demo := WriteFile(t, "mcp.json", `{"mcpServers": {"dadosbr": {"command": "mcp-dadosbr", "args": ["demo", "--serve"]}}}`)
	w.text(0, "install", "cursor", "--config", demo)
	Parse(t, string(Must(os.ReadFile(demo))(t))).Want(t, "mcpServers.dadosbr.args", `["demo","--serve"]`)
}

func TestInstallMentionsFolderTrustWhereItMatters(t *testing.T) {
	w, home := newUser(t)
	for _, client := range []string{"claude-code", "gemini"} {
		WantText(t, w.text(0, "install", client), "until you trust")
		WantText(t, w.json(0, "install", client, "--print").At("data.trust").String(), "until you trust")
	}
	for _, client := range []string{"codex", "copilot", "zed"} {
		WantNoText(t, w.text(0, "install", client), "until you trust")
		WantText(t, w.text(0, "install", client, "--config", filepath.Join(home, "project", client)), "until you trust")
	}
}

func TestInstallFromNpxOutlivesItsCache(t *testing.T) {
	w, home := newUser(t)
	cache := filepath.Join(t.TempDir(), "_npx")
	w.program = filepath.Join(cache, "0a1b2c", "node_modules", "mcp-dadosbr-linux-x64", filepath.Base(binary))
	if err := errors.Join(os.MkdirAll(filepath.Dir(w.program), 0o700), os.Link(binary, w.program)); err != nil {
		t.Fatal(err)
	}
	kept := filepath.Join(w.home, "bin", filepath.Base(binary))

	stdout, stderr := w.run(0, "install", "cursor", "--print")
	Parse(t, stdout).Want(t, "mcpServers.dadosbr.command", kept)
	WantText(t, stderr, "package cache")
	WantEqual(t, filesIn(t, filepath.Dir(w.home)), 0)

	w.json(0, "install", "cursor").Want(t, "data.status", "added", "data.copy", kept)
	WantNoText(t, w.text(0, "install", "cursor"), "copied", "Quit")

	WantEqual(t, os.WriteFile(kept, []byte("an older version"), 0o600), nil)
	WantText(t, w.text(0, "install", "cursor"), "unchanged", "copied to: "+kept, "Quit Cursor")

	blocked := WriteFile(t, "not-a-folder", "")
	WantText(t, w.text(1, "install", "zed", "-s", blocked), "could not be copied")
	WantEqual(t, filesIn(t, home), 1)

	WantEqual(t, os.RemoveAll(cache), nil)
	entry := settingsIn(t, filepath.Join(home, ".cursor", "mcp.json")).At("mcpServers.dadosbr").Want(t, "command", kept)
	WantText(t, startEntry(w, entry).Request("tools/list", nil).At("result.tools.*.name").String(), "cnpj_lookup")
}

func TestInstallRefusesAGoRunBuild(t *testing.T) {
	w, home := newUser(t)
	temporary := filepath.Join(t.TempDir(), "go-build123", "b001", "exe", filepath.Base(binary))
	if err := errors.Join(os.MkdirAll(filepath.Dir(temporary), 0o700), os.Link(binary, temporary)); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(temporary, "install", "cursor")
	command.Env = w.env
	output, _ := command.CombinedOutput()
	WantEqual(t, command.ProcessState.ExitCode(), 2)
	WantText(t, string(output), "go run", "go install")
	WantEqual(t, filesIn(t, home), 0)
}
