package registry

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

// shareRows returns the table rows that one share of a spill gives.
type shareRows func(share int) ([][]any, error)

// inOrder computes each share's rows on all workers, and inserts them in the order of the
// shares, which keeps SQLite appending.
func (b *build) inOrder(ctx context.Context, shares int, weight float64, statement string, compute shareRows) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(b.workers)
	// Each share waits for the channel that the one before it closes.
	lastDone := make(chan struct{})
	close(lastDone)
	for share := 0; share < shares && ctx.Err() == nil; share++ {
		previousDone, done := lastDone, make(chan struct{})
		lastDone = done
		group.Go(func() error {
			defer close(done)
			rows, err := compute(share)
			<-previousDone
			if err != nil || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			}
			b.mu.Lock()
			defer b.mu.Unlock()
			b.advance(float64(b.textBytes) * weight / float64(shares))
			return b.insert(ctx, statement, rows)
		})
	}
	// Wait cancels ctx, so a cancellation that cut the loop short has to be read first.
	stopped := ctx.Err()
	return cmp.Or(group.Wait(), stopped)
}

const insertRows = "INSERT INTO row_blocks VALUES (?, ?, ?)"

func (b *build) newPacker() (*zstd.Encoder, error) {
	return zstd.NewWriter(nil, zstd.WithEncoderConcurrency(b.workers), zstd.WithWindowSize(1<<17), zstd.WithEncoderLevel(zstd.SpeedFastest))
}

// gatherRows sorts each partition, packs it into blocks and indexes it.
func (b *build) gatherRows(ctx context.Context) error {
	packer, err := b.newPacker()
	if err != nil {
		return err
	}
	firstDocs := make([]int64, b.summary.Partitions+1)
	for i := range b.establishments {
		firstDocs[i+1] = firstDocs[i] + b.establishments[i].Load()
	}
	if firstDocs[b.summary.Partitions] == 0 {
		return casefile.Errorf(casefile.InvalidInput, "the release has no establishments that can be read")
	}
	return b.inOrder(ctx, b.summary.Partitions, gatherWeight, insertRows, func(partition int) ([][]any, error) {
		return b.indexPartition(partition, func(text string, x *index) [][]any { return b.pack(text, firstDocs[partition], x, packer) })
	})
}

// indexPartition gives pack a partition's sorted rows and an empty index, and spills what it has added to that.
func (b *build) indexPartition(partition int, pack func(text string, x *index) [][]any) ([][]any, error) {
	text, err := b.rows.Take(partition)
	if err != nil {
		return nil, err
	}
	x := <-b.indexes
	defer func() { b.indexes <- x }()
	x.codes = b.codes
	blocks := pack(sortRows(string(text)), x)
	return blocks, x.spillTo(b.terms)
}

// sortRows sorts stored rows. It drops repeated rows, and keeps one establishment row for each CNPJ.
func sortRows(text string) string {
	rows := slices.Sorted(strings.Lines(text))
	const cnpjPrefix = len("00000000D 0001 00")
	rows = slices.CompactFunc(rows, func(a, b string) bool {
		return a == b || (a[rootLength] == establishmentRow && strings.HasPrefix(b, a[:cnpjPrefix]))
	})
	return strings.Join(rows, "")
}

// pack cuts a partition's sorted rows into blocks, never inside a root, and adds them to x. Its
// establishments are numbered from doc.
func (b *build) pack(text string, doc int64, x *index, packer *zstd.Encoder) (blocks [][]any) {
	var counts Summary
	var block []byte
	firstDoc := doc
	for text != "" {
		e, rest := nextEntity(text)
		rows := text[:len(text)-len(rest)]
		text = rest
		if len(e.establishments) == 0 {
			counts.Unattached += strings.Count(rows, "\n")
		} else {
			x.addEntity(e, doc)
			block = append(block, rows...)
			doc += int64(len(e.establishments))
			counts.count(e)
		}
		if len(block) >= rowBlockBytes || (text == "" && len(block) > 0) {
			root, _ := rootNumber(string(block[:rootLength]))
			blocks = append(blocks, []any{firstDoc, rootKey(root, b.summary.Partitions), packer.EncodeAll(block, nil)})
			block = block[:0]
			firstDoc = doc
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.summary.add(counts)
	return blocks
}

func (s *Summary) count(e entity) {
	s.Companies++
	s.Establishments += len(e.establishments)
	s.Partners += len(e.partners)
	if e.company == "" {
		s.Nameless += len(e.establishments)
	}
}

func (s *Summary) add(other Summary) {
	s.Companies += other.Companies
	s.Establishments += other.Establishments
	s.Partners += other.Partners
	s.Unattached += other.Unattached
	s.Nameless += other.Nameless
}

// gatherTerms joins the partitions' lists of each term, and packs them into blocks.
func (b *build) gatherTerms(ctx context.Context) error {
	const statement = "INSERT INTO term_blocks VALUES (?, ?)"
	return b.inOrder(ctx, b.terms.Shares(), termsWeight, statement, func(share int) ([][]any, error) {
		data, err := b.terms.Take(share)
		return packTerms(data), err
	})
}

// packTerms turns one share of the spilled lists into blocks of terms.
func packTerms(data []byte) (blocks [][]any) {
	// A piece is one partition's list of a term. It is sorted as its term and its place in data.
	var pieces []indexEntry
	for rest := data; len(rest) > 0; {
		place := len(data) - len(rest)
		var t term
		t, _, rest = nextList(rest)
		pieces = append(pieces, indexEntry{t, posting(place)}) //nolint:gosec // A place is not negative.
	}
	pieces = sortByTerm(pieces, make([]indexEntry, len(pieces)))

	var block []byte
	var first, previous term
	var joined postings
	var lists [][]byte
	emit := func() {
		blocks = append(blocks, []any{int64(first), withChecksum(block)}) //nolint:gosec // A term has 48 bits.
		block = nil
	}
	for i, p := range pieces {
		_, list, _ := nextList(data[p.posting:])
		lists = append(lists, list)
		if i+1 < len(pieces) && pieces[i+1].term == p.term {
			continue
		}
		joined.join(lists)
		lists = lists[:0]
		if len(block) > 0 && len(block)+len(joined.encoded) > termBlockBytes {
			emit()
		}
		if len(block) == 0 {
			first, previous = p.term, p.term
		}
		block = appendList(block, p.term-previous, joined.encoded)
		previous = p.term
		joined = postings{encoded: joined.encoded[:0]}
	}
	if len(block) > 0 {
		emit()
	}
	return blocks
}
