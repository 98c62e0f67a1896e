package install

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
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

// InPackageCache reports whether the binary is where npx, pnpm, Yarn or Bun unpacked it, in a folder that
// gets cleaned or is named for a version. Of the node_modules folders, only npm's global one is known to last.
func InPackageCache(binary string) bool {
	folders := strings.Split(strings.ReplaceAll(binary, `\`, "/"), "/")
	first := slices.Index(folders, "node_modules")
	return first > 0 && folders[first-1] != "lib" && folders[first-1] != "npm"
}

// CopyBinary makes target a copy of the binary, and reports whether it was not one already.
func CopyBinary(binary, target string) (copied bool, err error) {
	content, err := os.ReadFile(binary) //nolint:gosec // It is the running program.
	if err != nil {
		return false, err
	}
	present, _ := os.ReadFile(target) //nolint:gosec // It is in the data folder. One that cannot be read is replaced.
	copied = !bytes.Equal(present, content)
	if copied {
		err = writeBinary(target, content)
	}
	if err == nil {
		err = os.Chmod(target, 0o700) //nolint:gosec // A program has to be executable.
	}
	if err != nil {
		// Windows does not let a running program be replaced.
		return false, casefile.Errorf(casefile.Unavailable,
			"the binary could not be copied to %s: %v; if a client is running that copy, quit it and try again", target, err)
	}
	return copied, nil
}

func writeBinary(target string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	return textfile.Write(target, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
