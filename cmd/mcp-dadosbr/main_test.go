package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

var (
	update = flag.Bool("update", false, "rewrite the snapshots and the generated reference")
	// binary is the program under test, built once. Under -race it has the detector too.
	binary       string
	raceDetector bool
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "mcp-dadosbr-test")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "mcp-dadosbr"+map[string]string{"windows": ".exe"}[runtime.GOOS])
	build := []string{"build", "-o", binary}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		build, raceDetector = append(build, "-race"), true
	}
	code := 1
	if output, err := exec.Command("go", append(build, ".")...).CombinedOutput(); err != nil {
		fmt.Printf("%s%v\n", output, err)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// world is one user's machine: a data folder, and a mirror in place of the internet.
type world struct {
	*Mirror
	t       testing.TB
	program string
	home    string
	env     []string
}

func newWorld(t testing.TB, env ...string) *world {
	t.Helper()
	w := &world{Mirror: NewMirror(t), t: t, program: binary, home: filepath.Join(t.TempDir(), "data")}
	w.env = append([]string{
		"DADOSBR_HOME=" + w.home, "DADOSBR_MIRROR=" + w.URL, "DADOSBR_DUCKDUCKGO_RATE=0", "GORACE=halt_on_error=1 atexit_sleep_ms=0",
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
	}, env...)
	return w
}

// with returns the same machine with more settings.
func (w *world) with(env ...string) *world {
	changed := *w
	changed.env = append(slices.Clip(w.env), env...)
	return &changed
}

func (w *world) command(args ...string) *exec.Cmd {
	w.Sync()
	command := exec.Command(w.program, args...)
	command.Env, command.Dir = w.env, os.TempDir()
	return command
}

func (w *world) connect(args ...string) *Client {
	w.t.Helper()
	return Connect(w.t, w.command(args...))
}

// run checks a command's exit code, and returns its standard output followed by its errors.
func (w *world) run(wantCode int, args ...string) (stdout, stderr string) {
	w.t.Helper()
	var out, errs strings.Builder
	command := w.command(args...)
	command.Stdout, command.Stderr = &out, &errs
	_ = command.Run()
	if code := command.ProcessState.ExitCode(); code != wantCode {
		w.t.Fatalf("%v exited %d, want %d\n%s%s", args, code, wantCode, &out, &errs)
	}
	return out.String(), errs.String()
}

// text returns all that a command prints.
func (w *world) text(wantCode int, args ...string) string {
	w.t.Helper()
	stdout, stderr := w.run(wantCode, args...)
	return stdout + stderr
}

// json returns the envelope of a command run with --json.
func (w *world) json(wantCode int, args ...string) Value {
	w.t.Helper()
	stdout, _ := w.run(wantCode, append(args, "--json")...)
	return Parse(w.t, stdout)
}

// stored returns all that can be read in the data folder.
func (w *world) stored() string { return Stored(w.t, w.home) }

// thought returns the arguments of a thought that is not the last, with more merged in.
func thought(number int, text string, more ...Args) Args {
	args := Args{"thought": text, "thoughtNumber": number, "totalThoughts": 5, "nextThoughtNeeded": true}
	for _, extra := range more {
		maps.Copy(args, extra)
	}
	return args
}

var final = Args{"nextThoughtNeeded": false}

// wantSnapshot compares content with the file at path, or with -update writes it there.
func wantSnapshot(t *testing.T, path, content string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if saved := strings.ReplaceAll(string(Must(os.ReadFile(path))(t)), "\r\n", "\n"); saved != content {
		t.Errorf("%s is stale; run: go test ./cmd/mcp-dadosbr -run Snapshot -update", path)
	}
}
