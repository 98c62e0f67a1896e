package datasets

import (
	"fmt"
	"io"
	"sync/atomic"
)

// progress counts the bytes of one refresh. It is safe for concurrent use.
type progress struct {
	// size grows as each further file is begun.
	size, downloaded, read atomic.Int64
}

// steps counts each byte twice, as it is downloaded and as it is read.
func (p *progress) steps() (done, total int64) {
	size := p.size.Load()
	return p.downloaded.Load() + min(p.read.Load(), size), 2 * size
}

// describe words it for analysts.
func (p *progress) describe() string {
	size, downloaded := p.size.Load(), p.downloaded.Load()
	switch {
	case downloaded == 0:
		return "nada chegou até agora"
	case downloaded < size:
		return fmt.Sprintf("chegaram %d de %d MB, ou %d%%", downloaded/1e6, size/1e6, 100*downloaded/size)
	}
	return fmt.Sprintf("chegaram %d MB, dos quais %d%% foram lidos", downloaded/1e6, 100*min(p.read.Load(), size)/max(size, 1))
}

// countedFile adds what is read of a file to a count.
type countedFile struct {
	io.ReaderAt
	count *atomic.Int64
}

func (f countedFile) ReadAt(buffer []byte, offset int64) (int, error) {
	read, err := f.ReaderAt.ReadAt(buffer, offset)
	f.count.Add(int64(read))
	return read, err
}

// stillLoading is the failure of a caller who stopped waiting for a refresh, which goes on.
type stillLoading struct {
	error
	progress string
}

func (s stillLoading) Unwrap() error { return s.error }
