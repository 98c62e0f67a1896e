package datasets

import (
	"hash/fnv"
)

// An edition is a series of blocks, each packed with zstd and starting with the byte blockFormat.
//
// A block of records has lines of a party's key, a tab and the JSON of a casefile.Record, in the
// file's order. A block of the index has sorted entries of eight bytes, big-endian: the hash of a
// key, followed by the number of a block that has that key. Hashes are spread evenly over the
// index's blocks, so a search for a party that is not listed reads one block, and no record.
//
// Nothing in this file may change without a new blockFormat.
const (
	blockFormat = 1

	hashBits   = 40
	numberBits = 64 - hashBits
	entryBytes = 8
)

// A block of either kind has about this many bytes when unpacked.
const blockBytes = 16 << 10

// hashOf returns the hash of a party's key. The few keys that collide cost only time, because
// each line has the key itself.
func hashOf(party string) uint64 {
	digest := fnv.New64a()
	_, _ = digest.Write([]byte(party)) // A hash never fails.
	// The multiplication mixes the low bits, in which FNV differs most, into the high ones.
	return digest.Sum64() * 0x9E3779B97F4A7C15 >> numberBits
}

// entry is one entry of the index.
type entry uint64

func entryOf(hash uint64, block int) entry {
	return entry(hash<<numberBits | uint64(block)) //nolint:gosec // A block's number is not negative.
}

func (e entry) hash() uint64 { return uint64(e) >> numberBits }
func (e entry) block() int   { return int(e & (1<<numberBits - 1)) }

// indexBlockOf returns which of an index's blocks has the entries of a hash.
func indexBlockOf(hash uint64, indexBlocks int) int {
	return int(hash * uint64(indexBlocks) >> hashBits) //nolint:gosec // The result is below indexBlocks.
}
