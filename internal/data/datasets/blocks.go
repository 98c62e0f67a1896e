package datasets

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"sort"
	"sync"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/recent"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// cachedBlocks come to about 16 MiB.
const cachedBlocks = 1024

// blockCache searches editions, and keeps the blocks that it read last. Editions never change,
// so nothing in it goes out of date. It is safe for concurrent use.
type blockCache struct {
	store *store.Store

	mu     sync.Mutex
	blocks *recent.Map[blockKey, []byte]
}

type blockKey struct {
	edition string
	number  int
}

func newBlockCache(s *store.Store) *blockCache {
	return &blockCache{store: s, blocks: recent.New[blockKey, []byte](cachedBlocks)}
}

// block returns what follows a block's format byte.
func (c *blockCache) block(ctx context.Context, edition string, number int) ([]byte, error) {
	key := blockKey{edition, number}
	c.mu.Lock()
	data, cached := c.blocks.Get(key)
	c.mu.Unlock()
	if cached {
		return data, nil
	}

	// One read is brief, and a check that has run out of time still searches what is stored.
	data, err := c.store.Block(context.WithoutCancel(ctx), edition, number)
	if err != nil {
		return nil, err
	}
	data, err = packed.Unpack(data)
	if err != nil || len(data) == 0 || data[0] != blockFormat {
		return nil, errors.New("a part of the stored list is damaged")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.blocks.Set(key, data[1:])
	return data[1:], nil
}

// blocksOf returns the numbers of the blocks that may have records on a party.
func (c *blockCache) blocksOf(ctx context.Context, edition store.Edition, party string) (numbers []int, err error) {
	hash := hashOf(party)
	index, err := c.block(ctx, edition.ID, edition.RecordBlocks+indexBlockOf(hash, edition.IndexBlocks))
	if err != nil {
		return nil, err
	}
	count := len(index) / entryBytes
	at := func(i int) entry { return entry(binary.BigEndian.Uint64(index[i*entryBytes:])) }
	first := sort.Search(count, func(i int) bool { return at(i).hash() >= hash })
	for i := first; i < count && at(i).hash() == hash; i++ {
		numbers = append(numbers, at(i).block())
	}
	return numbers, nil
}

// records returns an edition's records on a party, in the file's order.
func (c *blockCache) records(ctx context.Context, edition store.Edition, party string) (records []casefile.Record, err error) {
	numbers, err := c.blocksOf(ctx, edition, party)
	if err != nil {
		return nil, err
	}
	for _, number := range numbers {
		block, err := c.block(ctx, edition.ID, number)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(block) {
			key, encoded, _ := bytes.Cut(line, []byte("\t"))
			if string(key) != party {
				continue
			}
			var record casefile.Record
			if err := json.Unmarshal(encoded, &record); err != nil {
				return nil, err
			}
			records = append(records, record)
		}
	}
	return records, nil
}
