package testkit

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Root returns the module's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0) //nolint:dogsled // Only the file is wanted.
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// RecordedPath returns the path of a real service's recorded reply. The recordings are
// not part of the project, so without them the test is skipped.
func RecordedPath(t testing.TB, group, name string) string {
	t.Helper()
	folder := cmp.Or(os.Getenv("DADOSBR_TEST_RECORDED"), filepath.Join(Root(), "..", "shared", "sources"))
	if _, err := os.Stat(folder); err != nil {
		t.Skip("DADOSBR_TEST_RECORDED does not name a folder of recorded replies")
	}
	return filepath.Join(folder, group, "recorded", name)
}

// Recorded returns the content of the file that RecordedPath names.
func Recorded(t testing.TB, group, name string) string {
	t.Helper()
	return string(Must(os.ReadFile(RecordedPath(t, group, name)))(t))
}

// NodeTool returns a path inside the npm packages that .ci/run installs. Without it the
// test is skipped, or fails when CI is true.
func NodeTool(t testing.TB, path string) string {
	t.Helper()
	return installed(t, filepath.Join("node_modules", path))
}

// BrowserPackages is NodeTool for the folder of the packages that drive a browser.
func BrowserPackages(t testing.TB) string {
	t.Helper()
	return installed(t, filepath.Join("browser", "node_modules"))
}

// ServicePackages is NodeTool for the folder of the conformance suite, the official client and the identity provider.
func ServicePackages(t testing.TB) string {
	t.Helper()
	return installed(t, filepath.Join("service", "node_modules"))
}

// RecentNode returns a Node of version 22 or later, which those packages need.
func RecentNode(t testing.TB) string {
	t.Helper()
	return installed(t, filepath.Join("node", "bin", "node"))
}

func installed(t testing.TB, path string) string {
	t.Helper()
	full := filepath.Join(Root(), ".ci", "tools", path)
	if _, err := os.Stat(full); err != nil {
		Missing(t, path)
	}
	return full
}

// Missing skips a test for want of a program, or fails it when CI is true.
func Missing(t testing.TB, program string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", program)
	}
	t.Skipf("%s is not installed; .ci/run installs it", program)
}

// Must turns a value and an error into a function that fails the test on the error.
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// WantError fails the test unless err has the code and mentions each fragment.
func WantError(t testing.TB, err error, code casefile.Code, fragments ...string) {
	t.Helper()
	if err == nil || casefile.CodeOf(err) != code {
		t.Fatalf("got %q (%v), want %s", casefile.CodeOf(err), err, code)
	}
	WantText(t, err.Error(), fragments...)
}

// WantText fails the test unless text has each fragment.
func WantText(t testing.TB, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			t.Errorf("%q is missing from:\n%s", fragment, text)
		}
	}
}

// WantNoText fails the test if text has any of the fragments.
func WantNoText(t testing.TB, text string, fragments ...string) {
	t.Helper()
	for _, fragment := range fragments {
		if strings.Contains(text, fragment) {
			t.Errorf("%q should not be in:\n%s", fragment, text)
		}
	}
}

// WantEqual fails the test unless got equals want.
func WantEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// WriteFile creates a file in a new temporary folder and returns its path.
func WriteFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
