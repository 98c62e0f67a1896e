package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

// While releases are merged, a partnerRow is of the one being added. These are the rows of what was known before.
const (
	oldHistoryRow  = 'H'
	oldRegistryRow = 'R'
)

// partnerRowBytes is about what a partner's row takes.
const partnerRowBytes = 90

// errUnreadableRows tells damage in a stored file from a failure to write the new one.
var errUnreadableRows = errors.New("its rows cannot be read")

// addition is a release that is being added to a history.
type addition struct {
	date brazil.Date
	// partners is about how many it has.
	partners int
	// scatter spills its partner rows, and counts the unreadable ones in the build's summary.
	scatter func(*build) error
}

// merge is the build of a history that has one release more than the old one.
type merge struct {
	*build
	slot
	// current is the place of the release that the registry will be of.
	current int
	// oldReleases is their number before, and added counts the partner rows of the new one.
	oldReleases int
	added       atomic.Int64
}

// mergeHistory writes at path the history of a registry of that date. It has the releases of old and one more.
func mergeHistory(ctx context.Context, old *edition, next addition, date brazil.Date, path string, progress func(done, total int64)) error {
	rows := old.summary.Partners + next.partners
	if old.history != nil {
		rows += old.history.summary.Partners
	}
	m := &merge{build: newBuild(Summary{Format: historyFormat, DataDate: date}, int64(rows)*partnerRowBytes, progress)}
	releases := slices.Clone(old.allReleases())
	m.oldReleases = len(releases)
	m.place, m.replaces = placeOf(releases, next.date)
	if !m.replaces {
		releases = slices.Insert(releases, m.place, tenure.Release{})
	}
	releases[m.place] = tenure.Release{Date: next.date}
	m.releases = len(releases)
	m.current, _ = placeOf(releases, date)

	return m.run(ctx, path, func() error {
		if err := next.scatter(m.build); err != nil {
			return err
		}
		if err := m.scatterStored(ctx, old, oldRegistryRow); err != nil {
			return err
		}
		if old.history != nil {
			if err := m.scatterStored(ctx, old.history, oldHistoryRow); err != nil {
				return err
			}
		}
		if err := m.gatherChanges(ctx); err != nil {
			return err
		}
		releases[m.place] = m.summary.release(next.date, int(m.added.Load()))
		m.summary.History = releases
		return nil
	})
}

func placeOf(releases tenure.Releases, date brazil.Date) (place int, found bool) {
	return slices.BinarySearchFunc(releases, date, func(release tenure.Release, date brazil.Date) int { return cmp.Compare(release.Date, date) })
}

// release describes the partners that a build has read, as those of that date.
func (s Summary) release(date brazil.Date, partners int) tenure.Release {
	release := tenure.Release{Date: date, Partners: partners, LostPartnersOf: s.LostPartnersOf, Unreadable: -len(s.LostPartnersOf)}
	for name, rows := range s.Unreadable {
		if strings.HasPrefix(name, receita.Partners) {
			release.Unreadable += rows
		}
	}
	return release
}

// scatterStored spills the partner rows of a finished file, as rows of that kind.
func (b *build) scatterStored(ctx context.Context, from *edition, kind byte) error {
	unreadable := func(cause error) error {
		return cmp.Or(ctx.Err(), fmt.Errorf("%s: %w: %w", from.path, errUnreadableRows, cause))
	}
	blocks, err := from.db.QueryContext(ctx, "SELECT data FROM row_blocks")
	if err != nil {
		return unreadable(err)
	}
	defer blocks.Close()
	for blocks.Next() {
		var data []byte
		if err := blocks.Scan(&data); err != nil {
			return unreadable(err)
		}
		text, err := packed.UnpackText(data)
		if err != nil {
			return unreadable(err)
		}
		if err := b.scatterPartners(text, kind); err != nil {
			return err
		}
	}
	if err := blocks.Err(); err != nil {
		return unreadable(err)
	}
	return nil
}

func (b *build) scatterPartners(block string, kind byte) error {
	var row []byte
	spilled := 0
	for line := range strings.Lines(block) {
		if line[rootLength] != partnerRow {
			continue
		}
		row = append(row[:0], line...)
		row[rootLength] = kind
		root, _ := rootNumber(line[:rootLength])
		if err := b.rows.Add(partitionOf(root, b.summary.Partitions), row); err != nil {
			return err
		}
		spilled += len(row)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.advance(float64(spilled) * scatterWeight)
	return nil
}

// gatherChanges packs and indexes the roots whose partners differ between the releases.
func (m *merge) gatherChanges(ctx context.Context) error {
	packer, err := m.newPacker()
	if err != nil {
		return err
	}
	return m.inOrder(ctx, m.summary.Partitions, gatherWeight, insertRows, func(partition int) ([][]any, error) {
		return m.indexPartition(partition, func(text string, x *index) [][]any { return m.packChanges(text, x, packer) })
	})
}

func (m *merge) packChanges(text string, x *index, packer *zstd.Encoder) (blocks [][]any) {
	var counts Summary
	var block []byte
	for text != "" {
		root := text[:rootLength]
		var facts presence
		facts, text = m.mergeRoot(text)
		if facts.changed() {
			block = m.appendRoot(block, root, facts, x)
			counts.Companies++
			counts.Partners += len(facts)
		}
		if len(block) >= rowBlockBytes || (text == "" && len(block) > 0) {
			// A history has no establishments to number, so a block's first doc is its first key.
			key := m.keyOf(string(block[:rootLength]))
			blocks = append(blocks, []any{key, key, packer.EncodeAll(block, nil)})
			block = block[:0]
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.summary.add(counts)
	return blocks
}

func (m *merge) keyOf(root string) int64 {
	number, _ := rootNumber(root)
	return rootKey(number, m.summary.Partitions)
}

// mergeRoot reads the rows of the first root in text. It may return no facts for a root that never changed.
func (m *merge) mergeRoot(text string) (facts presence, rest string) {
	root := text[:rootLength]
	var added, history, registry []string
	for strings.HasPrefix(text, root) {
		var row string
		row, text, _ = strings.Cut(text, "\n")
		switch row[rootLength] {
		case partnerRow:
			added = append(added, row)
		case oldHistoryRow:
			history = append(history, row)
		case oldRegistryRow:
			registry = append(registry, row)
		}
	}
	m.added.Add(int64(len(added)))
	// Nearly every root is as it was, byte for byte, and needs no closer look.
	sameRow := func(a, b string) bool { return a[rootLength+1:] == b[rootLength+1:] }
	if len(history) == 0 && slices.EqualFunc(added, registry, sameRow) {
		return nil, text
	}
	facts = presenceOf(history, registry, m.oldReleases)
	facts.add(m.slot, added)
	return facts, text
}

// appendRoot writes a root's rows, and indexes the partners that the registry will not lead to.
func (m *merge) appendRoot(block []byte, root string, facts presence, x *index) []byte {
	for _, fact := range facts.facts() {
		marks := facts[fact]
		block = fmt.Appendf(block, "%s%c%s%s%s\n", root, partnerRow, fact, fieldMark, marks)
		if marks[m.current] == listed {
			continue
		}
		if partner, _ := partnerOf(fact, nil); partner.Key() != "" {
			x.add(termOf(partnerID, partner.Key()), posting(m.keyOf(root))) //nolint:gosec // A key is positive.
		}
	}
	return block
}
