package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// goRunBuild matches the go command's work folder, and its cache of executables.
var goRunBuild = regexp.MustCompile(`[/\\](go-build\d+[/\\]b\d+[/\\]exe|[0-9a-f]{64}-d)[/\\][^/\\]+$`)

// Binary returns the absolute path of the running program, which was started as invoked.
// A symbolic link is not resolved, because the link stays valid when an upgrade moves its target.
func Binary(invoked string) (string, error) {
	running, err := os.Executable()
	if err != nil {
		return "", err
	}
	if found, err := exec.LookPath(invoked); err == nil && sameFile(found, running) {
		return filepath.Abs(found)
	}
	return running, nil
}

// Temporary reports whether `go run` built the binary, and so will delete it.
func Temporary(binary string) bool { return goRunBuild.MatchString(binary) }

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
