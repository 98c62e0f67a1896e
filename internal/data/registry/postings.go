package registry

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// postings is a sorted list, as the differences between its entries.
type postings struct {
	encoded []byte
	last    posting
}

// add appends next, unless it is not above the last entry.
func (p *postings) add(next posting) {
	if len(p.encoded) == 0 || next > p.last {
		p.encoded = binary.AppendUvarint(p.encoded, uint64(next-p.last))
		p.last = next
	}
}

// join appends the lists of several partitions, whose postings do not interleave, in any order.
func (p *postings) join(lists [][]byte) {
	// Workers finish partitions in nearly their order, which is quick to sort.
	slices.SortFunc(lists, func(a, b []byte) int { return cmp.Compare(firstOf(a), firstOf(b)) })
	for _, list := range lists {
		first, size := binary.Uvarint(list)
		p.add(posting(first))
		// Only the first step changes. The others are copied, and added up to know the last posting.
		p.encoded = append(p.encoded, list[size:]...)
		for list = list[size:]; len(list) > 0; list = list[size:] {
			var step uint64
			step, size = binary.Uvarint(list)
			p.last += posting(step)
		}
	}
}

func firstOf(list []byte) uint64 {
	first, _ := binary.Uvarint(list)
	return first
}

// appendList writes one term's entry: the term, the length of its list and the list.
func appendList(data []byte, t term, list []byte) []byte {
	data = binary.AppendUvarint(data, uint64(t))
	data = binary.AppendUvarint(data, uint64(len(list)))
	return append(data, list...)
}

// nextList reads one term's entry from a spill, or from a block, where t is the step from the term before.
func nextList(data []byte) (t term, list, rest []byte) {
	value, termSize := binary.Uvarint(data)
	if termSize <= 0 {
		return 0, nil, nil
	}
	length, lengthSize := binary.Uvarint(data[termSize:])
	if lengthSize <= 0 {
		return 0, nil, nil
	}
	data = data[termSize+lengthSize:]
	if length > uint64(len(data)) {
		return 0, nil, nil
	}
	return term(value), data[:length], data[length:]
}

// cursor reads an encoded list, a batch at a time, because a common word has millions of postings.
type cursor struct {
	list    []byte
	current posting
	buffer  [512]posting
}

// batch returns the next postings, which the next call overwrites. It is empty at the end.
func (c *cursor) batch() []posting {
	list, current := c.list, c.current
	count, at := 0, 0
	for ; count < len(c.buffer) && at < len(list); count++ {
		// Nearly all steps of a long list take two bytes, so that case is decoded in line.
		if at+1 < len(list) && list[at] >= 0x80 && list[at+1] < 0x80 {
			current += posting(list[at]&0x7f) | posting(list[at+1])<<7
			at += 2
		} else {
			step, size := binary.Uvarint(list[at:])
			current += posting(step)
			at += max(size, 1)
		}
		c.buffer[count] = current
	}
	c.list, c.current = list[at:], current
	return c.buffer[:count]
}

// finder looks postings up in an encoded list, in rising order.
type finder struct {
	cursor
	ahead []posting
}

// seek returns the first posting at or after wanted, or one above all others.
func (f *finder) seek(wanted posting) posting {
	for {
		for i, p := range f.ahead {
			if p >= wanted {
				f.ahead = f.ahead[i:]
				return p
			}
		}
		f.ahead = f.batch()
		if len(f.ahead) == 0 {
			return math.MaxUint64
		}
	}
}
