package main

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// standalone is a copy of the program that its user runs in an empty folder, with no Go on the PATH.
type standalone struct {
	t      *testing.T
	env    []string
	folder string
	// words are those that the user types before the program's own arguments.
	words []string
}

func newStandalone(t *testing.T, words ...string) standalone {
	w, _ := newUser(t)
	return standalone{t: t, env: w.with("PATH=" + t.TempDir()).env, folder: t.TempDir(), words: words}
}

func (s standalone) command(args ...string) *exec.Cmd {
	command := exec.Command(s.words[0], slices.Concat(s.words[1:], args)...)
	command.Env, command.Dir = s.env, s.folder
	return command
}

// output checks a command's exit code, and returns all that it prints.
func (s standalone) output(wantCode int, args ...string) string {
	s.t.Helper()
	command := s.command(args...)
	output, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != wantCode {
		s.t.Fatalf("%v ended with %v, want the code %d\n%s", command.Args, err, wantCode, output)
	}
	return string(output)
}

// wantWorking runs the demo, each kind of failure and the server.
func (s standalone) wantWorking(version string) {
	t := s.t
	t.Helper()
	WantText(t, s.output(0, "--version"), "mcp-dadosbr version "+version)
	WantText(t, s.output(0, "demo", "--report", "a demo.html"), "DEMO")
	WantText(t, contentOf(t, filepath.Join(s.folder, "a demo.html")), "<html", "DEMO")
	WantText(t, s.output(1, "cnpj", Bakery), "DADOSBR_OFFLINE")
	WantText(t, s.output(2, "--no-such-flag"), "unknown flag")

	c := Connect(t, s.command())
	c.Data("sequentialthinking", thought(1, "Começo.")).Want(t, "thoughtHistoryLength", 1)
	c.Close()
}

// wantSignalsObeyed checks that the server stops in good order on SIGINT and SIGTERM, and dies of SIGHUP.
func (s standalone) wantSignalsObeyed() {
	s.t.Helper()
	if runtime.GOOS == "windows" {
		return
	}
	endings := map[os.Signal]string{syscall.SIGINT: "exit status 0", syscall.SIGTERM: "exit status 0", syscall.SIGHUP: "signal: hangup"}
	if signal.Ignored(syscall.SIGHUP) {
		delete(endings, syscall.SIGHUP) // Under nohup, the server rightly ignores it too.
	}
	for sent, want := range endings {
		server := s.command()
		Connect(s.t, server)
		WantEqual(s.t, server.Process.Signal(sent), nil)
		hung := time.AfterFunc(time.Minute, func() { _ = server.Process.Kill() })
		_ = server.Wait()
		hung.Stop()
		WantEqual(s.t, server.ProcessState.String(), want)
	}
}
