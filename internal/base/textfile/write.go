package textfile

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Write creates or replaces the file at path, private to the user. It appears whole or not at all.
func Write(path string, write func(io.Writer) error) error { return publish(path, write, os.Rename) }

// Create is Write that never replaces a file, even one that appears meanwhile.
func Create(path string, write func(io.Writer) error) error {
	return publish(path, write, func(draft, path string) error {
		err := os.Link(draft, path)
		if err == nil {
			return nil
		}
		if _, err := os.Lstat(path); err != nil {
			return os.Rename(draft, path) // Nothing is in the way, so the link failed because the file system has no hard links.
		}
		return casefile.Errorf(casefile.InvalidInput, "%s already exists; choose another name", path)
	})
}

// publish writes a draft beside path, and has place give it its name once it is complete.
func publish(path string, write func(io.Writer) error, place func(draft, path string) error) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".mcp-dadosbr-*")
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return casefile.Errorf(casefile.InvalidInput, "%s cannot be written: %v", path, failure.Err)
	} else if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) // After the rename there is nothing to remove.
	buffered := bufio.NewWriter(draft)
	if err := errors.Join(write(buffered), buffered.Flush(), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return place(draft.Name(), path)
}

// Absolute returns the full form of a path that a tool was given, in which ~/ stands for the home folder.
func Absolute(path string) string {
	if path == "" {
		return ""
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(path), "~/") {
		path = filepath.Join(home, path[2:])
	}
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
