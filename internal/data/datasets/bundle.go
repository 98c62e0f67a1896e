package datasets

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/disk"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

// bundle is the user's files of one edition. Only a list with a reader of its own has several.
type bundle struct {
	// list is nil for a table, which its header will tell.
	list    *source.Source
	paths   []string
	files   []source.File
	savedAt time.Time
}

func (b bundle) names() string {
	names := make([]string, len(b.files))
	for i, file := range b.files {
		names[i] = file.Name
	}
	return strings.Join(names, ", ")
}

// bundle sorts the files of an import into editions.
func (s *ListStore) bundle(into *scratch, paths []string) (bundles []bundle, err error) {
	for _, path := range paths {
		file, savedAt, err := copyUsersFile(into, path)
		if err != nil {
			return nil, err
		}
		list := s.customListOf(file)
		i := slices.IndexFunc(bundles, func(b bundle) bool { return list != nil && b.list == list })
		if i < 0 {
			i = len(bundles)
			bundles = append(bundles, bundle{list: list, savedAt: savedAt})
		}
		bundles[i].paths = append(bundles[i].paths, path)
		bundles[i].files = append(bundles[i].files, file)
	}
	return bundles, nil
}

// customListOf returns the list with a reader of its own that a file belongs to, or nil.
func (s *ListStore) customListOf(file source.File) *source.Source {
	for document, err := range file.Documents() {
		// Whatever keeps a file from being read is reported when it is read as a table.
		if err != nil {
			return nil
		}
		start, _ := io.ReadAll(io.LimitReader(document, 4096))
		for _, list := range s.options.Lists {
			if custom := list.Bulk.Custom; custom != nil && custom.Recognises(document.Name, start) {
				return list
			}
		}
		break
	}
	return nil
}

// copyUsersFile copies a file, which may be a pipe or may still be growing, so that what is read
// and what is hashed are the same bytes.
func copyUsersFile(into *scratch, path string) (source.File, time.Time, error) {
	fail := func(code casefile.Code, cause any) (source.File, time.Time, error) {
		return source.File{}, time.Time{}, casefile.Errorf(code, "%s was not imported: %v", path, cause)
	}
	const tooLarge = "it is over the limit of 4 GiB"
	original, err := os.Open(path) //nolint:gosec // The user names the file.
	if err != nil {
		return fail(casefile.InvalidInput, err)
	}
	defer original.Close()
	info, err := original.Stat()
	if err != nil {
		return fail(casefile.InvalidInput, err)
	}
	if info.Size() > maxFileBytes {
		return fail(casefile.TooLarge, tooLarge)
	}
	if err := disk.Require(into.folder, 2*info.Size()); err != nil {
		return fail(casefile.Unavailable, err)
	}

	copied, err := into.temporary()
	if err != nil {
		return fail(casefile.Unavailable, err)
	}
	size, err := io.Copy(copied, io.LimitReader(original, maxFileBytes+1))
	switch {
	case err != nil:
		return fail(casefile.InvalidInput, err)
	case size > maxFileBytes:
		return fail(casefile.TooLarge, tooLarge)
	}
	return source.File{Name: filepath.Base(path), Content: io.NewSectionReader(copied, 0, size)}, info.ModTime(), nil
}
