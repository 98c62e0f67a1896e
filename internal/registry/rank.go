package registry

import (
	"cmp"
	"context"
	"math"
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
		found, err = e.search(ctx, partnerName, q.Partner, q.Document, false, math.MaxInt)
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
		found = retain(found, &finder{cursor: cursor{list: list}}, 8)
	}
	return found, err
}

func (e *edition) byName(ctx context.Context, q Query) ([]scored, error) {
	// With nothing left to rule a name out, only the first of each rank can reach the page.
	perRank := math.MaxInt
	if len(q.filters()) == 0 && q.Partner+q.Document == "" {
		perRank = q.docsWanted() + 1
	}
	legal, err := e.search(ctx, legalName, q.Name, "", q.UF+q.Municipio+q.CNAE == "", perRank)
	if err != nil {
		return nil, err
	}
	trade, err := e.search(ctx, tradeName, q.Name, "", false, perRank)
	merged := make([]scored, 0, len(legal)+len(trade))
	for len(legal) > 0 && len(trade) > 0 {
		if legal[0] < trade[0] {
			merged, legal = append(merged, legal[0]), legal[1:]
		} else {
			merged, trade = append(merged, trade[0]), trade[1:]
		}
	}
	return append(append(merged, legal...), trade...), err
}

// search returns, in order of doc, the names of a field that have all the words.
func (e *edition) search(ctx context.Context, field byte, text, document string, headOfficesOnly bool, perRank int) (found []scored, err error) {
	_, words := wordsOf(text)
	var terms []term
	for _, word := range words {
		terms = append(terms, termOf(field, word))
	}
	if document != "" {
		terms = append(terms, termOf(partnerID, documentKey(document)))
	}
	var opening finder
	if len(words) > 0 {
		if opening.list, err = e.list(ctx, termOf(field|0x20, words[0])); err != nil {
			return nil, err
		}
	}
	var ranks [2][256]int
	for traits := range 256 {
		branch := field != partnerName && traits&branchBit != 0
		ranks[0][traits], ranks[1][traits] = rank(traits, len(words), false, branch), rank(traits, len(words), true, branch)
	}
	var counts [256]int
	nextOpening := opening.seek(0)
	err = e.scan(ctx, terms, func(batch []posting) {
		for _, p := range batch {
			value := ranks[0][p.traits()]
			if nextOpening < p {
				nextOpening = opening.seek(p)
			}
			if nextOpening == p {
				value = ranks[1][p.traits()]
			}
			if branch := value&1 != 0; counts[value] < perRank && (!branch || !headOfficesOnly) {
				counts[value]++
				found = append(found, postingOf(p.doc(), value))
			}
		}
	})
	return found, err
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
