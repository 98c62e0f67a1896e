//go:build unix

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// modules is a node_modules folder with the launcher for some targets. Scripts stand in for the binaries, so that a test can
// see each signal that arrives. The tests in cmd/mcp-dadosbr run the real one.
type modules struct {
	t      *testing.T
	folder string
}

func installLauncher(t *testing.T, targetList string) modules {
	if _, err := exec.LookPath("node"); err != nil {
		Missing(t, "node")
	}
	m := modules{t, filepath.Join(t.TempDir(), "José & cia", "node_modules")}
	m.unpack(program, Must(launcherPackage(Must(parseTargets(targetList))(t), "1.0.0", nil))(t))
	return m
}

// installScript installs the launcher, and a shell script as every target's binary.
func installScript(t *testing.T, script string) modules {
	m := installLauncher(t, allTargets)
	for _, target := range Must(parseTargets(allTargets))(t) {
		m.addBinary(target, "1.0.0", file{name: target.binaryName(), content: []byte("#!/bin/sh\n" + script), executable: true})
	}
	return m
}

func (m modules) addBinary(t target, version string, binary file) {
	m.unpack(t.npmName(), Must(platformPackage(t, version, []file{binary}))(m.t))
}

func (m modules) unpack(name string, tgz file) {
	folder := filepath.Join(m.folder, name)
	WantEqual(m.t, os.MkdirAll(folder, 0o700), nil)
	tar := exec.Command("tar", "-xzf", "-", "-C", folder, "--strip-components=1")
	tar.Stdin = bytes.NewReader(tgz.content)
	Must(tar.Output())(m.t)
}

func (m modules) launcher() string { return filepath.Join(m.folder, program, launcherName) }

// runOn runs the launcher with Node claiming to be on another system.
func (m modules) runOn(platform, arch string) (output string, code int) {
	claim := fmt.Sprintf(`Object.defineProperties(process, {platform: {value: %q}, arch: {value: %q}})`, platform, arch)
	command := exec.Command("node", "--require", WriteFile(m.t, "claim.cjs", claim), m.launcher())
	printed, _ := command.CombinedOutput()
	return string(printed), command.ProcessState.ExitCode()
}

func TestTheLauncherRunsEachSystemsOwnBinary(t *testing.T) {
	m := installScript(t, `echo "$0"; exit 7`)
	for platform, binary := range map[string]string{"linux": "mcp-dadosbr", "darwin": "mcp-dadosbr", "win32": "mcp-dadosbr.exe"} {
		for _, arch := range []string{"x64", "arm64"} {
			name := "mcp-dadosbr-" + platform + "-" + arch
			output, code := m.runOn(platform, arch)
			WantText(t, output, name+"/"+binary+"\n")
			WantEqual(t, code, 7)
			manifest := Parse(t, string(Must(os.ReadFile(filepath.Join(m.folder, name, "package.json")))(t)))
			manifest.Want(t, "name", name, "os", JSON([]string{platform}), "cpu", JSON([]string{arch}))
		}
	}
}

func TestTheLauncherSaysWhyItHasNoBinary(t *testing.T) {
	m := installLauncher(t, "linux/amd64,linux/arm64,darwin/arm64")
	m.addBinary(target{"linux", "arm64"}, "0.9.0", file{name: program, executable: true})
	m.addBinary(target{"darwin", "arm64"}, "1.0.0", file{name: program, executable: false})
	for _, test := range []struct{ platform, arch, cause string }{
		{"win32", "x64", "no binary for win32-x64, only for darwin-arm64, linux-arm64, linux-x64"},
		{"linux", "x64", "mcp-dadosbr-linux-x64@1.0.0, which holds the binary, is not installed"},
		{"linux", "arm64", "this is version 1.0.0, but mcp-dadosbr-linux-arm64 is 0.9.0"},
		{"darwin", "arm64", "mcp-dadosbr-darwin-arm64/mcp-dadosbr EACCES"},
	} {
		output, code := m.runOn(test.platform, test.arch)
		WantText(t, output, test.cause)
		WantEqual(t, strings.Count(output, "\n"), 1)
		WantEqual(t, code, 1)
	}
}

func TestTheLauncherTouchesNoArgumentAndNoByte(t *testing.T) {
	m := installScript(t, `printf '[%s]' "$@" >&2; exec cat`)
	input := strings.Repeat("\ufeffação\r\n\x00\xff", 100_000)
	var output, errs strings.Builder
	command := exec.Command(m.launcher(), "--version", "", `a "b" $HOME *`, "--", "São João")
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &output, &errs
	WantEqual(t, command.Run(), nil)
	WantEqual(t, errs.String(), `[--version][][a "b" $HOME *][--][São João]`)
	WantEqual(t, output.String() == input, true)
}

func TestTheLauncherEndsAsTheBinaryEnds(t *testing.T) {
	m := installScript(t, `eval "$1"`)
	for script, want := range map[string]string{
		"exit 0": "exit status 0", "exit 2": "exit status 2", "kill -PIPE $$": "exit status 141", "kill -KILL $$": "signal: killed",
		"kill -INT $$": "signal: interrupt", "kill -TERM $$": "signal: terminated", "kill -HUP $$": "signal: hangup",
	} {
		command := exec.Command(m.launcher(), script)
		_ = command.Run()
		WantEqual(t, command.ProcessState.String(), want)
	}
}

// signalPrinter prints its id and then each signal. It outlives its input, and SIGTERM ends it with the code 3.
const signalPrinter = `exec node -e '
	for (const signal of ["SIGINT", "SIGHUP", "SIGQUIT"]) process.on(signal, () => console.log(signal));
	process.on("SIGTERM", () => { console.log("SIGTERM"); process.exit(3); });
	setTimeout(() => {}, 120_000);
	console.log(process.pid)'`

// job is a command in a process group of its own, as a terminal starts it.
type job struct {
	*exec.Cmd
	t        *testing.T
	output   *bufio.Reader
	binaryID string
}

func startJob(t *testing.T, command *exec.Cmd) job {
	reader, writer, err := os.Pipe()
	WantEqual(t, err, nil)
	WantEqual(t, reader.SetReadDeadline(time.Now().Add(time.Minute)), nil) // This only ends a test that would hang.
	command.Stdout, command.SysProcAttr = writer, &syscall.SysProcAttr{Setpgid: true}
	WantEqual(t, command.Start(), nil)
	_ = writer.Close()
	t.Cleanup(func() { _, _, _ = command.Process.Kill(), command.Wait(), reader.Close() })
	j := job{Cmd: command, t: t, output: bufio.NewReader(reader)}
	j.binaryID = j.line()
	return j
}

func (j job) line() string { return strings.TrimSpace(Must(j.output.ReadString('\n'))(j.t)) }

// rest returns when every process of the job has ended.
func (j job) rest() string { return string(Must(io.ReadAll(j.output))(j.t)) }

func (j job) signal(signal syscall.Signal) { WantEqual(j.t, j.Process.Signal(signal), nil) }

func (j job) signalGroup(signal syscall.Signal) {
	WantEqual(j.t, syscall.Kill(-j.Process.Pid, signal), nil)
}

// awaitStop returns once the launcher has stopped.
func (j job) awaitStop() {
	var status syscall.WaitStatus
	Must(syscall.Wait4(j.Process.Pid, &status, syscall.WUNTRACED, nil))(j.t)
}

func TestEachSignalReachesTheBinaryOnce(t *testing.T) {
	m := installScript(t, signalPrinter)
	j := startJob(t, exec.Command(m.launcher()))
	for signal, name := range map[syscall.Signal]string{syscall.SIGINT: "SIGINT", syscall.SIGHUP: "SIGHUP", syscall.SIGQUIT: "SIGQUIT"} {
		j.signalGroup(signal)
		WantEqual(t, j.line(), name)
		// This is the copy that npx sends.
		j.signal(signal)
		j.signalGroup(signal)
	}
	j.signal(syscall.SIGTERM)
	WantEqual(t, j.rest(), "SIGTERM\n")
	_ = j.Wait()
	WantEqual(t, j.ProcessState.ExitCode(), 3)
}

func TestCtrlZStopsTheBinaryUntilItIsResumed(t *testing.T) {
	if _, err := exec.LookPath("ps"); err != nil {
		t.Skip("ps is not installed")
	}
	j := startJob(t, exec.Command(installScript(t, signalPrinter).launcher()))
	j.signalGroup(syscall.SIGTSTP)
	j.awaitStop()
	// The loop fails when the binary gives up waiting, two minutes later.
	for !bytes.Contains(Must(exec.Command("ps", "-o", "state=", "-p", j.binaryID).Output())(t), []byte("T")) {
		time.Sleep(10 * time.Millisecond)
	}
	j.signalGroup(syscall.SIGCONT)
	j.signal(syscall.SIGTERM)
	WantEqual(t, j.rest(), "SIGTERM\n")
}

func TestNoBinaryOutlivesItsLauncher(t *testing.T) {
	m := installScript(t, signalPrinter)
	t.Run("its group is killed", func(t *testing.T) {
		j := startJob(t, exec.Command(m.launcher()))
		// An answer shows that the launcher has finished starting.
		j.signal(syscall.SIGINT)
		WantEqual(t, j.line(), "SIGINT")
		j.signalGroup(syscall.SIGKILL)
		WantEqual(t, j.rest(), "SIGTERM\n")
	})
	t.Run("the shell of npx dies", func(t *testing.T) {
		shell := exec.Command("sh", "-c", `"$0"; exit`, m.launcher())
		shell.Env = append(os.Environ(), "npm_lifecycle_event=npx")
		j := startJob(t, shell)
		j.signal(syscall.SIGTERM)
		WantEqual(t, j.rest(), "SIGTERM\n")
	})
}
