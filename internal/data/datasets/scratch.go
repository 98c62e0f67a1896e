package datasets

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// scratch holds the files of one update or import until they have been read, because a zip can
// only be read from its end.
type scratch struct {
	folder string
	files  []*os.File
}

func (s *ListStore) newScratch() *scratch {
	// A replica needs no data folder, and an unusable one must not keep the lists from loading into memory.
	if s.options.Store.Shared() || s.options.Store.Volatile() != nil {
		return &scratch{folder: os.TempDir()}
	}
	return &scratch{folder: s.options.Home}
}

// temporary returns a file that nothing outlives.
func (s *scratch) temporary() (*os.File, error) {
	file, err := os.CreateTemp(s.folder, "download-*")
	if err != nil {
		return nil, storeFailure{err}
	}
	// The file may hold whole CPFs, so it loses its name at once, and a crash leaves nothing behind.
	// Windows refuses that while the file is open, and close removes it there.
	_ = os.Remove(file.Name())
	s.files = append(s.files, file)
	return file, nil
}

const partSuffix = ".part"

// part returns the file in which a download from that address was begun, if one was, or else a new one.
func (s *scratch) part(list, url string) (*os.File, error) {
	digest := sha256.Sum256([]byte(url))
	path := filepath.Join(s.folder, fmt.Sprintf("mcp-dadosbr-%s-%x%s", list, digest[:8], partSuffix))
	// In a shared folder, somebody else may have put a link at that name.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return s.temporary()
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600) //nolint:gosec // The name is ours.
	if err != nil {
		return nil, storeFailure{err}
	}
	s.files = append(s.files, file)
	return file, nil
}

// close removes all the files but the parts.
func (s *scratch) close() {
	for _, file := range slices.Backward(s.files) {
		_ = file.Close()
		if filepath.Ext(file.Name()) != partSuffix {
			_ = os.Remove(file.Name())
		}
	}
	s.files = nil
}

// dropParts removes all of a list's parts, also those of a file that is no longer the newest.
func (s *scratch) dropParts(list string) {
	s.close()
	entries, _ := os.ReadDir(s.folder) // What cannot be seen now goes with the next update.
	for _, entry := range entries {
		if isPart, _ := filepath.Match("mcp-dadosbr-"+list+"-*"+partSuffix, entry.Name()); isPart {
			_ = os.Remove(filepath.Join(s.folder, entry.Name()))
		}
	}
}
