package textfile

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Write creates or replaces the file at path, private to the user. It appears whole or not at all.
func Write(path string, write func(io.Writer) error) error {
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
	return os.Rename(draft.Name(), path)
}
