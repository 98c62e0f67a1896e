// Package textfile reads text files as people save them, and writes files whole.
package textfile

import (
	"io"
	"os"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// Read returns a file's bytes, or a coded error when it is unreadable or over limit.
func Read(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path) //nolint:gosec // The user names the file.
	if err != nil {
		return nil, casefile.Errorf(casefile.InvalidInput, "%v", err)
	}
	defer file.Close()
	return readAtMost(file, path, limit)
}

// Stdin is the argument of a command that stands for its standard input.
const Stdin = "-"

// ReadArgument is Read for a command's argument, which may be Stdin.
func ReadArgument(path string, limit int64) ([]byte, error) {
	if path == Stdin {
		return readAtMost(os.Stdin, "the input", limit)
	}
	return Read(path, limit)
}

func readAtMost(file io.Reader, name string, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, casefile.Errorf(casefile.InvalidInput, "%v", err)
	}
	if int64(len(content)) > limit {
		return nil, casefile.Errorf(casefile.TooLarge, "%s is over the limit of %d MiB", name, limit>>20)
	}
	return content, nil
}
