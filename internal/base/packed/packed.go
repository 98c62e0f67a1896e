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
