package registry

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
)

// spillBudget is the memory that all of a spill's buffers share.
const spillBudget = 48 << 20

// spill sorts more data than memory holds into shares, each of which then fits. All shares
// go to one file, so their number is not bounded by open files. It is safe for concurrent use.
type spill struct {
	file        *os.File
	end         atomic.Int64
	shares      []share
	bufferBytes int
}

type share struct {
	mu      sync.Mutex
	buffer  []byte
	extents []extent
	bytes   int
}

// extent is where one compressed piece of a share lies in the file.
type extent struct {
	offset int64
	length int
}

func newSpill(path string, shares int) (*spill, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR|os.O_TRUNC, 0o600) //nolint:gosec // A name of ours in the data folder.
	return &spill{file: file, shares: make([]share, shares), bufferBytes: min(spillBudget/shares, 256<<10)}, err
}

// add appends data, which is kept in one piece, to a share.
func (s *spill) add(number int, data []byte) error {
	share := &s.shares[number]
	share.mu.Lock()
	defer share.mu.Unlock()
	share.bytes += len(data)
	if len(share.buffer)+len(data) <= s.bufferBytes {
		if share.buffer == nil {
			share.buffer = make([]byte, 0, s.bufferBytes)
		}
		share.buffer = append(share.buffer, data...)
		return nil
	}
	packed := s2.Encode(nil, slices.Concat(share.buffer, data))
	// The space is reserved atomically, so that shares can write to the file at the same time.
	end := s.end.Add(int64(len(packed)))
	where := extent{offset: end - int64(len(packed)), length: len(packed)}
	share.extents = append(share.extents, where)
	share.buffer = share.buffer[:0]
	_, err := s.file.WriteAt(packed, where.offset)
	return err
}

// take returns all of a share, once nothing more is being added, and forgets it.
func (s *spill) take(number int) ([]byte, error) {
	share := &s.shares[number]
	data := make([]byte, 0, share.bytes)
	var packed []byte
	for _, where := range share.extents {
		packed = slices.Grow(packed[:0], where.length)[:where.length]
		if _, err := s.file.ReadAt(packed, where.offset); err != nil {
			return nil, err
		}
		// data has room for the whole share, so each piece is decoded in place at its end.
		piece, err := s2.Decode(data[len(data):cap(data)], packed)
		if err != nil {
			return nil, err
		}
		data = data[:len(data)+len(piece)]
	}
	data = append(data, share.buffer...)
	share.buffer, share.extents = nil, nil
	return data, nil
}

func (s *spill) remove() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name()) // What is left is removed by the next import.
}
