package report

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// savedName matches the names that save gives: an id and a time. Any other file in the folder is the user's own.
var savedName = regexp.MustCompile(`^[\w-]+\.\d{17}\.html$`)

// Erase deletes the reports in the data folder that may show erased evidence: those that are as old as
// it, and those of the sessions that owned it. It counts the reports that it deleted and those that it left.
func (s *Service) Erase(ctx context.Context, erasure store.Erasure, sessions []string) (deleted, left int, err error) {
	folder := s.userFolder(ctx)
	if erasure.Owner == "" {
		folder = s.Folder
	}
	root, err := os.OpenRoot(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, 0, nil
	}
	if err != nil {
		return 0, 0, err
	}
	defer root.Close()
	err = fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !savedName.MatchString(entry.Name()) {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		id, _, _ := strings.Cut(entry.Name(), ".")
		isRecent := !erasure.Before.IsZero() && !info.ModTime().Before(erasure.Before)
		if isRecent && !slices.Contains(sessions, id) {
			left++
			return nil
		}
		deleted++
		return root.Remove(path)
	})
	return deleted, left, err
}
