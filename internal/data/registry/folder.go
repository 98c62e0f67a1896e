package registry

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// A file's name is its stem and a generation. A history's stem has the date of the registry that it
// completes, so that it can be put in place before that registry, and is never read with another.
const registryStem = "registry-"

func historyStem(date brazil.Date) string { return "history-" + string(date) + "-" }

var (
	registryName = regexp.MustCompile(`^registry-\d{6}\.db$`)
	historyName  = regexp.MustCompile(`^history-\d{4}-\d\d-\d\d-\d{6}\.db$`)
)

// folder has the names of the finished files, each kind in order.
type folder struct{ registries, histories []string }

func (f folder) equal(other folder) bool {
	return slices.Equal(f.registries, other.registries) && slices.Equal(f.histories, other.histories)
}

func (f folder) newestRegistry() string { return newest(f.registries, registryStem) }

// newest returns the last of the names that have a stem, or "".
func newest(names []string, stem string) string {
	for _, name := range slices.Backward(names) {
		if strings.HasPrefix(name, stem) {
			return name
		}
	}
	return ""
}

// listing remembers the folder's files, and holds while the folder's time of change stays the same.
type listing struct {
	changed time.Time
	files   folder
}

// settleTime is how old the folder's last change must be for a listing to be remembered. It is longer
// than the tick of any file system's clock, within which a second change would go unseen.
const settleTime = 3 * time.Second

func (r *Registry) files() (files folder) {
	info, err := os.Stat(r.dir)
	if err != nil {
		return folder{}
	}
	if last := r.listed.Load(); last != nil && last.changed.Equal(info.ModTime()) {
		return last.files
	}
	settled := time.Since(info.ModTime()) > settleTime
	entries, err := os.ReadDir(r.dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case registryName.MatchString(name):
			files.registries = append(files.registries, name)
		case historyName.MatchString(name):
			files.histories = append(files.histories, name)
		}
	}
	if err == nil && settled {
		r.listed.Store(&listing{info.ModTime(), files})
	}
	return files
}

// install gives a draft the name that follows those with its stem. Readers take the last name, so
// nothing that is open has to be replaced, which Windows would refuse.
func (r *Registry) install(draft, stem string, names []string) error {
	file, err := os.OpenFile(draft, os.O_RDWR, 0) //nolint:gosec // A name of ours in the data folder.
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close(), os.Chmod(draft, 0o600)); err != nil {
		return err
	}
	generation := 0
	_, _ = fmt.Sscanf(newest(names, stem), stem+"%06d.db", &generation) // The first file of a stem follows generation 0.
	return os.Rename(draft, filepath.Join(r.dir, fmt.Sprintf("%s%06d.db", stem, generation+1)))
}

func (r *Registry) remove(names []string) {
	for _, name := range names {
		// Windows cannot remove a file that is still open. The next import tries again.
		_ = os.Remove(filepath.Join(r.dir, name))
	}
}
