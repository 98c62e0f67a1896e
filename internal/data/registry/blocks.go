package registry

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/packed"
)

// readBlock returns the last block that starts at or before key. The data is empty if none does.
func readBlock(ctx context.Context, query *sql.Stmt, key int64) (first int64, data []byte, err error) {
	if err := ctx.Err(); err != nil {
		return 0, nil, err
	}
	// One read is brief, and watching a context would cost it a goroutine.
	err = query.QueryRowContext(context.WithoutCancel(ctx), key).Scan(&first, &data)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return first, data, err
}

// rowBlock reads and unpacks a block of rows, by root key or by doc according to query.
func (e *edition) rowBlock(ctx context.Context, query *sql.Stmt, key int64) (firstDoc int64, text string, err error) {
	firstDoc, data, err := readBlock(ctx, query, key)
	if err == nil {
		text, err = packed.UnpackText(data)
	}
	if err != nil {
		return 0, "", err
	}
	e.roots.learn(firstDoc, text)
	return firstDoc, text, nil
}

// entity returns a root's rows, of which there may be none.
func (e *edition) entity(ctx context.Context, root string) (entity, error) {
	number, _ := rootNumber(root)
	_, text, err := e.rowBlock(ctx, e.blockByKey, rootKey(number, e.summary.Partitions))
	if err != nil {
		return entity{}, err
	}
	if !strings.HasPrefix(text, root) {
		lineBreak := strings.Index(text, "\n"+root)
		if lineBreak < 0 {
			return entity{}, nil
		}
		text = text[lineBreak+1:]
	}
	found, _ := nextEntity(text)
	return found, nil
}

// establishment returns the root that holds doc, and the place of that establishment in it.
func (e *edition) establishment(ctx context.Context, doc int64) (entity, int, error) {
	firstDoc, text, err := e.rowBlock(ctx, e.blockByDoc, doc)
	if err != nil {
		return entity{}, 0, err
	}
	place := int(doc - firstDoc)
	for text != "" {
		root, rest := nextEntity(text)
		if place < len(root.establishments) {
			return root, place, nil
		}
		place -= len(root.establishments)
		text = rest
	}
	return entity{}, 0, errors.New("its index names a row that it lacks")
}

// record returns the establishment with that number.
func (e *edition) record(ctx context.Context, doc int64) (brazil.Company, error) {
	root, place, err := e.establishment(ctx, doc)
	if err != nil {
		return brazil.Company{}, err
	}
	return root.record(root.establishments[place], e.codes), nil
}

// withChecksum appends a CRC to a block of terms, where damage would otherwise read as no results.
// Blocks of rows need none, because zstd has its own.
func withChecksum(block []byte) []byte {
	return binary.BigEndian.AppendUint32(block, crc32.ChecksumIEEE(block))
}

// verifyChecksum checks and removes what withChecksum appended.
func verifyChecksum(data []byte) ([]byte, error) {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, errors.New("its index is damaged")
	}
	return data[:end], nil
}

// list returns a term's encoded postings, or nil if the index lacks the term.
func (e *edition) list(ctx context.Context, wanted term) ([]byte, error) {
	if list := e.longLists.get(wanted); list != nil {
		return list, nil
	}
	first, data, err := readBlock(ctx, e.termBlock, int64(wanted)) //nolint:gosec // A term has 48 bits.
	if first > 0 && err == nil {
		data, err = verifyChecksum(data)
	}
	current := term(first) //nolint:gosec // A term has 48 bits.
	for len(data) > 0 && current <= wanted {
		step, list, rest := nextList(data)
		current += step
		if current == wanted {
			e.longLists.keep(wanted, list)
			return list, nil
		}
		data = rest
	}
	return nil, err
}

// scan visits, in order and in batches, the postings that all the terms share.
func (e *edition) scan(ctx context.Context, terms []term, visit func([]posting)) error {
	lists := make([][]byte, len(terms))
	for i, t := range terms {
		list, err := e.list(ctx, t)
		if err != nil || list == nil {
			return err
		}
		lists[i] = list
	}
	intersect(lists, visit)
	return nil
}

// intersect is scan for encoded lists.
func intersect(lists [][]byte, visit func([]posting)) {
	// The shortest list leads, so that the fewest postings are looked up in the others.
	slices.SortFunc(lists, func(a, b []byte) int { return len(a) - len(b) })
	readers := make([]finder, len(lists))
	for i, list := range lists {
		readers[i].list = list
	}
	for len(readers[0].list) > 0 {
		batch := readers[0].batch()
		for i := 1; i < len(readers); i++ {
			batch = retain(batch, &readers[i], 0)
		}
		visit(batch)
	}
}

// matching returns the postings that all the terms share.
func (e *edition) matching(ctx context.Context, terms ...term) (found []posting, err error) {
	err = e.scan(ctx, terms, func(batch []posting) { found = append(found, batch...) })
	return found, err
}

// retain keeps, in place, the postings that the finder has, ignoring their lowest shift bits.
func retain(candidates []posting, in *finder, shift int) []posting {
	kept := candidates[:0]
	for _, p := range candidates {
		wanted := p >> shift
		if in.seek(wanted<<shift)>>shift == wanted {
			kept = append(kept, p)
		}
	}
	return kept
}
