package datasets

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// blocksWrittenAtOnce keeps each transaction to a few milliseconds.
const blocksWrittenAtOnce = 50

// draft is an edition that is being written. It holds eight bytes in memory for each record.
type draft struct {
	store   *store.Store
	edition store.Edition

	block   []byte
	index   []entry
	waiting [][]byte
	// finished counts the blocks that are written or waiting.
	finished int
}

// writeDraft returns the edition of the records that fill adds. If anything fails, it leaves nothing behind.
func (s *ListStore) writeDraft(ctx context.Context, list string, fill func(*draft) error) (store.Edition, error) {
	id, err := s.options.Store.BeginEdition(ctx, list)
	if err != nil {
		return store.Edition{}, storeFailure{err}
	}
	d := &draft{store: s.options.Store, edition: store.Edition{ID: id, List: list}, block: []byte{blockFormat}}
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
	d.index = append(d.index, entryOf(hashOf(party), d.finished))
	d.block = append(d.block, party...)
	d.block = append(d.block, '\t')
	d.block = append(d.block, encoded...)
	d.block = append(d.block, '\n')
	if len(d.block) < blockBytes {
		return nil
	}
	return d.endBlock(ctx)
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
	slices.Sort(d.index)
	entries := slices.Compact(d.index)
	d.edition.RecordBlocks = d.finished
	d.edition.IndexBlocks = len(entries)*entryBytes/blockBytes + 1
	for number := range d.edition.IndexBlocks {
		for len(entries) > 0 && indexBlockOf(entries[0].hash(), d.edition.IndexBlocks) == number {
			d.block = binary.BigEndian.AppendUint64(d.block, uint64(entries[0]))
			entries = entries[1:]
		}
		if err := d.endBlock(ctx); err != nil {
			return err
		}
	}
	return d.flush(ctx)
}
