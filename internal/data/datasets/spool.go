package datasets

import (
	"errors"
	"io"
	"os"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// spool holds a file until it has been read, because a zip can only be read from its end.
type spool struct {
	file *os.File
	size int64
	// filled is set once the file holds a whole reply.
	filled bool
	// failure is the disk's, which trying again would not mend.
	failure error
}

func (s *ListStore) newSpool() (*spool, error) {
	// A replica needs no data folder, and an unusable one must not keep the lists from loading into memory.
	folder := s.options.Home
	if s.options.Store.Shared() || s.options.Store.Volatile() != nil {
		folder = os.TempDir()
	}
	file, err := os.CreateTemp(folder, "download-*")
	if err != nil {
		return nil, err
	}
	// The file holds whole CPFs, so it loses its name at once, and a crash leaves nothing behind.
	// Windows refuses that while the file is open, and close removes it there.
	_ = os.Remove(file.Name())
	return &spool{file: file}, nil
}

func (s *spool) close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}

// fill starts anew, since an earlier attempt may have broken off.
func (s *spool) fill(body io.Reader) error {
	s.size = 0
	_, err := io.Copy(s, body)
	if s.failure != nil || errors.Is(err, errTooLarge) {
		return &httpclient.Error{Kind: httpclient.BadReply, Reason: err.Error()}
	}
	s.filled = err == nil
	return err
}

func (s *spool) Write(data []byte) (written int, err error) {
	if s.size+int64(len(data)) > maxFileBytes {
		return 0, errTooLarge
	}
	written, s.failure = s.file.WriteAt(data, s.size)
	s.size += int64(written)
	return written, s.failure
}
