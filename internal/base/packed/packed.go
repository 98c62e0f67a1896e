// Package packed compresses stored values with zstd.
package packed

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

const maxUnpacked = 256 << 20

// Both are built on first use, to keep start-up fast. Their options are constants, so
// construction cannot fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<18), zstd.WithLowerEncoderMem(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxUnpacked))
		return d
	})
)

// Pack compresses value.
func Pack(value []byte) []byte { return encoder().EncodeAll(value, nil) }

// Unpack reverses Pack, and fails on damaged data.
func Unpack(value []byte) ([]byte, error) { return decoder().DecodeAll(value, nil) }

// scratch holds the buffers of UnpackText.
var scratch = sync.Pool{New: func() any { return new([]byte) }}

// UnpackText is Unpack for a caller that wants a string. It makes half the garbage of converting one.
func UnpackText(value []byte) (string, error) {
	buffer, _ := scratch.Get().(*[]byte) // The pool holds nothing else.
	defer scratch.Put(buffer)
	unpacked, err := decoder().DecodeAll(value, (*buffer)[:0])
	if err != nil {
		return "", err
	}
	*buffer = unpacked
	return string(unpacked), nil
}
