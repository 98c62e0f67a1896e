package textfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// CheckTarget refuses an output file that could not be written, or that has none of the extensions, before any work is done for it.
func CheckTarget(path string, extensions ...string) error {
	if len(extensions) > 0 && !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		return casefile.Errorf(casefile.InvalidInput, "the output must end in %s, not %q", strings.Join(extensions, " or "), filepath.Base(path))
	}
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return casefile.Errorf(casefile.InvalidInput, "%s cannot be written: there is no folder %s", path, filepath.Dir(path))
	}
	if target, err := os.Stat(path); err == nil && !target.Mode().IsRegular() {
		return casefile.Errorf(casefile.InvalidInput, "%s is not a regular file", path)
	}
	return nil
}

// CheckNew refuses a path at which anything exists, for a tool that may only make new files.
func CheckNew(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return casefile.Errorf(casefile.InvalidInput, "%s already exists, and this tool overwrites no file; choose another name", path)
	}
	return nil
}
