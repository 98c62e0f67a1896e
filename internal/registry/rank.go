package registry

import (
	"cmp"
	"context"
	"slices"
)

// scored is a doc followed by a byte of rank, the lowest being the best.
type scored = posting

// candidates returns the query's docs in order, with their ranks.
func (e *edition) candidates(ctx context.Context, q Query) ([]scored, error) {
	var found []scored
	var err error
	filters := q.filters()
	byPartner := q.Partner+q.Document != ""
	if byPartner {
		found, err = e.search(ctx, partnerName, q.Partner, q.Document, false)
	}
	switch {
	case err != nil:
	case q.Name != "":
		var named []scored
		if named, err = e.byName(ctx, q); byPartner {
			named = slices.DeleteFunc(named, func(s scored) bool {
				_, ok := slices.BinarySearchFunc(found, s.doc(), func(p scored, doc int64) int { return cmp.Compare(p.doc(), doc) })
				return !ok
			})
		}
		found = named
	case !byPartner:
		found, err = e.matching(ctx, filters...)
		filters = nil
	}
	for i := 0; i < len(filters) && err == nil; i++ {
		var list []byte
		list, err = e.list(ctx, filters[i])
		found = retain(found, list, 8)
	}
	return found, err
}

func (e *edition) byName(ctx context.Context, q Query) ([]scored, error) {
	legal, err := e.search(ctx, legalName, q.Name, "", q.UF+q.Municipio+q.CNAE == "")
	if err != nil {
		return nil, err
	}
	trade, err := e.search(ctx, tradeName, q.Name, "", false)
	if len(trade) > len(legal) {
		legal, trade = trade, legal
	}
	// Merging from the end needs no second copy of the longer list.
	merged := append(legal, trade...) //nolint:gocritic // legal is read only below what is written.
	for i, j := len(legal)-1, len(trade)-1; j >= 0; {
		if i >= 0 && merged[i] > trade[j] {
			merged[i+j+1] = merged[i]
			i--
		} else {
			merged[i+j+1] = trade[j]
			j--
		}
	}
	return merged, err
}

// search returns, in order of doc, the names of a field that have all the words.
func (e *edition) search(ctx context.Context, field byte, text, document string, headOfficesOnly bool) ([]scored, error) {
	_, words := wordsOf(text)
	var terms []term
	for _, word := range words {
		terms = append(terms, termOf(field, word))
	}
	if document != "" {
		terms = append(terms, termOf(partnerID, documentKey(document)))
	}
	found, err := e.matching(ctx, terms...)
	var opening cursor
	if len(words) > 0 && len(found) > 0 {
		opening.list, err = e.list(ctx, termOf(field|0x20, words[0]))
	}
	var ranks [2][256]int
	for traits := range 256 {
		branch := field != partnerName && traits&branchBit != 0
		ranks[0][traits], ranks[1][traits] = rank(traits, len(words), false, branch), rank(traits, len(words), true, branch)
	}
	kept := found[:0]
	for _, p := range found {
		for more := true; more && opening.current < p; {
			more = opening.next()
		}
		value := ranks[0][p.traits()]
		if opening.current == p {
			value = ranks[1][p.traits()]
		}
		if branch := value&1 != 0; !branch || !headOfficesOnly {
			kept = append(kept, postingOf(p.doc(), value))
		}
	}
	return kept, err
}

// rank prefers, in this order: no other words; starting with the first word; active; fewer
// other words; the head office.
func rank(traits, words int, opens, branch bool) int {
	extra := max(traits&wordsMask-words, 0)
	value := extra << 1
	for bit, worse := range [...]bool{0: branch, 4: traits&inactiveBit != 0, 5: !opens, 6: extra > 0} {
		if worse {
			value |= 1 << bit
		}
	}
	return value
}

// bestFirst keeps each doc's best rank and returns the first few, and how many there are. It
// sorts by counting, as a common word has millions.
func bestFirst(found []scored, wanted int) (docs []int64, total int) {
	unique := found[:0]
	for _, s := range found {
		if last := len(unique) - 1; last >= 0 && unique[last].doc() == s.doc() {
			unique[last] = min(unique[last], s)
		} else {
			unique = append(unique, s)
		}
	}
	var starts [257]int
	for _, s := range unique {
		starts[s.traits()+1]++
	}
	for i := range 256 {
		starts[i+1] += starts[i]
	}
	docs = make([]int64, min(len(unique), wanted))
	for _, s := range unique {
		if place := starts[s.traits()]; place < len(docs) {
			docs[place] = s.doc()
			starts[s.traits()]++
		}
	}
	return docs, len(unique)
}
