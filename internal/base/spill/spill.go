// Package spill sorts more data than memory holds into shares, each of which then fits.
package spill

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
)

// Spill keeps all its shares in one file, so their number is not bounded by open files. It is safe for concurrent use.
type Spill struct {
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

// New returns a Spill into an empty file, which stays the caller's. budget is the memory that its buffers share.
func New(file *os.File, shares, budget int) *Spill {
	return &Spill{file: file, shares: make([]share, shares), bufferBytes: min(budget/shares, 256<<10)}
}

// Shares returns their number.
func (s *Spill) Shares() int { return len(s.shares) }

// Add appends data, which is kept in one piece, to a share.
func (s *Spill) Add(number int, data []byte) error {
	share := &s.shares[number]
	share.mu.Lock()
	defer share.mu.Unlock()
	share.bytes += len(data)
	if len(share.buffer)+len(data) <= s.bufferBytes {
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

// Take returns all of a share, once nothing more is being added, and forgets it.
func (s *Spill) Take(number int) ([]byte, error) {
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
