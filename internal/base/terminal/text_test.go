package terminal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rivo/uniseg"
)

func want[T any](t *testing.T, got, wanted T) {
	t.Helper()
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// plainFile returns a file that is not a terminal.
func plainFile(t *testing.T) *os.File {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "output"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	return file
}

func TestSanitize(t *testing.T) {
	want(t, Sanitize("a\x1b[2Jb\a\r\x00\u009b"), "a[2Jb")
	want(t, Sanitize("a\u202eb\u2066c"), "abc")
	want(t, Sanitize("ação\t💭\n\u2028\u2029"), "ação 💭\n\n\n")
}

func TestPaletteFor(t *testing.T) {
	file := plainFile(t)
	painted := func(env map[string]string) string {
		return PaletteFor(file, func(name string) string { return env[name] }).Paint(Red, "a")
	}
	want(t, painted(nil), "a")
	want(t, painted(map[string]string{"FORCE_COLOR": "1"}), "\x1b[31ma\x1b[0m")
	want(t, painted(map[string]string{"FORCE_COLOR": "0"}), "a")
	want(t, painted(map[string]string{"FORCE_COLOR": "1", "NO_COLOR": "1"}), "a")
}

func TestWidthAgreesWithUniseg(t *testing.T) {
	for _, text := range []string{"", "ação", "e\u0301x", "\u0301", "a💭b", "a漢字", "©\ufe0f", "a\u00adb", "a👩‍👩‍👧"} {
		if got, wanted := width(text), uniseg.StringWidth(text); got != wanted {
			t.Errorf("%q takes %d columns, want %d", text, got, wanted)
		}
	}
}

func TestWrap(t *testing.T) {
	want(t, wrap("pão de açúcar mascavo", 13), []string{"pão de açúcar", "mascavo"})
	want(t, wrap("  one two three", 10), []string{"  one two", "  three"})
	want(t, wrap("a   b \n\nc", 10), []string{"a b", "", "c"})
	want(t, wrap("abcdefghij", 4), []string{"abcd", "efgh", "ij"})
	want(t, wrapAroundLinks("at https://a.example abcdefg", 4), []string{"at", "https://a.example", "abcd", "efg"})
	want(t, wrap("漢字漢", 5), []string{"漢字", "漢"})
	want(t, wrap(strings.Repeat("e\u0301", 3), 2), []string{"e\u0301e\u0301", "e\u0301"})
	want(t, wrap(strings.Repeat(" ", 20)+"a", 6), []string{"   a"})
}
