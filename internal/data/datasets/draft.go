package datasets

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/spill"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	// blocksWrittenAtOnce keeps each transaction to a few milliseconds.
	blocksWrittenAtOnce = 50
	// The index is sorted in this many shares, by the first byte of each entry.
	indexShares = 256
	indexBudget = 4 << 20
)

// draft is an edition that is being written. Its memory does not grow with its size.
type draft struct {
	store   *store.Store
	scratch *scratch
	edition store.Edition

	block   []byte
	waiting [][]byte
	// finished counts the blocks that are written or waiting.
	finished int

	index   *spill.Spill
	entries int
	// latest is the last entry, which the next record of the same party would repeat.
	latest entry
}

// writeDraft returns the edition of the records that fill adds. If anything fails, it leaves nothing behind.
func (s *ListStore) writeDraft(ctx context.Context, list string, fill func(*draft) error) (store.Edition, error) {
	d := &draft{store: s.options.Store, scratch: s.newScratch(), edition: store.Edition{List: list}, block: []byte{blockFormat}}
	defer d.scratch.close()
	indexFile, err := d.scratch.temporary()
	if err != nil {
		return store.Edition{}, err
	}
	d.index = spill.New(indexFile, indexShares, indexBudget)
	if d.edition.ID, err = s.options.Store.BeginEdition(ctx, list); err != nil {
		return store.Edition{}, storeFailure{err}
	}
	err = fill(d)
	if err == nil {
		err = d.finish(ctx)
	}
	if err != nil {
		s.discard(ctx, d.edition)
		return store.Edition{}, err
	}
	return d.edition, nil
}

// discard drops an edition that was not put in use. What it fails to drop goes with a later update.
func (s *ListStore) discard(ctx context.Context, edition store.Edition) {
	if err := s.options.Store.DropEdition(context.WithoutCancel(ctx), edition.ID); err != nil {
		s.options.Logger.WarnContext(ctx, "an unused edition could not be dropped", "list", edition.List, "error", err)
	}
}

// publish puts a draft in use, and returns the editions in use before it and with it.
func (s *ListStore) publish(ctx context.Context, edition store.Edition, force bool) (before, after []store.Edition, err error) {
	err = s.options.Store.ChangeEditions(ctx, edition.List, func(inUse []store.Edition) []store.Edition {
		before, after = inUse, admit(s.updaters[edition.List].list, inUse, edition, force)
		return after
	})
	if err != nil {
		s.discard(ctx, edition)
		return nil, nil, storeFailure{err}
	}
	if err := s.options.Store.DropRetiredEditions(ctx, edition.List); err != nil {
		s.options.Logger.WarnContext(ctx, "old editions could not be dropped", "list", edition.List, "error", err)
	}
	return before, after, nil
}

// add files a record under the key of its party.
func (d *draft) add(ctx context.Context, party string, record casefile.Record) error {
	encoded, err := json.Marshal(record)
	if err != nil {
		return err
	}
	if err := d.addEntry(entryOf(hashOf(party), d.finished)); err != nil {
		return storeFailure{err}
	}
	d.block = append(d.block, party...)
	d.block = append(d.block, '\t')
	d.block = append(d.block, encoded...)
	d.block = append(d.block, '\n')
	if len(d.block) < blockBytes {
		return nil
	}
	return d.endBlock(ctx)
}

func (d *draft) addEntry(e entry) error {
	if d.entries > 0 && e == d.latest {
		return nil
	}
	d.latest = e
	d.entries++
	var encoded [entryBytes]byte
	binary.BigEndian.PutUint64(encoded[:], uint64(e))
	return d.index.Add(int(encoded[0]), encoded[:])
}

func (d *draft) endBlock(ctx context.Context) error {
	d.waiting = append(d.waiting, packed.Pack(d.block))
	d.finished++
	d.block = d.block[:1] // The next block starts with the same format byte.
	if len(d.waiting) < blocksWrittenAtOnce {
		return nil
	}
	return d.flush(ctx)
}

func (d *draft) flush(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := d.store.AddBlocks(ctx, d.edition.ID, d.finished-len(d.waiting), d.waiting); err != nil {
		return storeFailure{err}
	}
	d.waiting = nil
	return nil
}

// finish writes the last records, and then the index.
func (d *draft) finish(ctx context.Context) error {
	if err := d.endBlock(ctx); err != nil {
		return err
	}
	d.edition.RecordBlocks = d.finished
	d.edition.IndexBlocks = d.entries*entryBytes/blockBytes + 1
	for share := range indexShares {
		entries, err := d.sortedEntries(share)
		if err != nil {
			return storeFailure{err}
		}
		for _, e := range entries {
			if err := d.endIndexBlocksBefore(ctx, indexBlockOf(e.hash(), d.edition.IndexBlocks)); err != nil {
				return err
			}
			d.block = binary.BigEndian.AppendUint64(d.block, uint64(e))
		}
	}
	if err := d.endIndexBlocksBefore(ctx, d.edition.IndexBlocks); err != nil {
		return err
	}
	return d.flush(ctx)
}

func (d *draft) sortedEntries(share int) ([]entry, error) {
	data, err := d.index.Take(share)
	entries := make([]entry, len(data)/entryBytes)
	for i := range entries {
		entries[i] = entry(binary.BigEndian.Uint64(data[i*entryBytes:]))
	}
	slices.Sort(entries)
	return slices.Compact(entries), err
}

func (d *draft) endIndexBlocksBefore(ctx context.Context, number int) error {
	for d.finished < d.edition.RecordBlocks+number {
		if err := d.endBlock(ctx); err != nil {
			return err
		}
	}
	return nil
}
