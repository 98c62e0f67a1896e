package registry

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// scored is a doc followed by a byte of rank, the lowest being the best.
type scored = posting

// The bits of a rank. Each counts against a name, and a higher one outweighs all below it.
const (
	rankBranch = 1 << 0
	// The three bits from here count the name's other words.
	rankExtraShift   = 1
	rankInactive     = 1 << 4
	rankOtherOpening = 1 << 5
	rankInexact      = 1 << 6
)

// nameSearch asks for the names of one field that have all the words of text.
type nameSearch struct {
	field byte
	text  string
	// document, if set, must be that of the partner with the name.
	document        string
	headOfficesOnly bool
	// perRank is how many names of each rank are kept.
	perRank int
}

// candidates returns the query's docs in order, with their ranks.
func (e *edition) candidates(ctx context.Context, q Query) ([]scored, error) {
	if q.Name == "" && !q.byPartner() {
		return e.matching(ctx, q.filters()...)
	}
	found, err := e.byNameAndPartner(ctx, q)
	if err != nil {
		return nil, err
	}
	return e.filtered(ctx, q, found)
}

// filtered keeps, in place, those of some docs in order that are of the query's place, activity and status.
func (e *edition) filtered(ctx context.Context, q Query, found []scored) ([]scored, error) {
	for _, filter := range q.filters() {
		list, err := e.list(ctx, filter)
		if err != nil {
			return nil, err
		}
		found = retain(found, &finder{cursor: cursor{list: list}}, traitBits)
	}
	return found, nil
}

// byNameAndPartner searches for whichever of the two the query has. With both, the name gives the rank.
func (e *edition) byNameAndPartner(ctx context.Context, q Query) ([]scored, error) {
	if !q.byPartner() {
		return e.byName(ctx, q)
	}
	withPartner, err := e.search(ctx, nameSearch{field: partnerName, text: q.Partner, document: q.Document, perRank: math.MaxInt})
	if err != nil || q.Name == "" {
		return withPartner, err
	}
	named, err := e.byName(ctx, q)
	compareDoc := func(p scored, doc int64) int { return cmp.Compare(p.doc(), doc) }
	return slices.DeleteFunc(named, func(s scored) bool {
		_, hasPartner := slices.BinarySearchFunc(withPartner, s.doc(), compareDoc)
		return !hasPartner
	}), err
}

// byName merges the matches of legal and trade names, in order of doc.
func (e *edition) byName(ctx context.Context, q Query) ([]scored, error) {
	// With nothing left to rule a name out, only the first of each rank can reach the page.
	perRank := math.MaxInt
	if len(q.filters()) == 0 && !q.byPartner() {
		perRank = q.docsWanted() + 1
	}
	legal, err := e.search(ctx, nameSearch{field: legalName, text: q.Name, headOfficesOnly: !q.byPlaceOrActivity(), perRank: perRank})
	if err != nil {
		return nil, err
	}
	trade, err := e.search(ctx, nameSearch{field: tradeName, text: q.Name, perRank: perRank})
	merged := make([]scored, 0, len(legal)+len(trade))
	for len(legal) > 0 && len(trade) > 0 {
		if legal[0] < trade[0] {
			merged = append(merged, legal[0])
			legal = legal[1:]
		} else {
			merged = append(merged, trade[0])
			trade = trade[1:]
		}
	}
	merged = append(merged, legal...)
	return append(merged, trade...), err
}

// search returns the matching names with their ranks, in order of doc.
func (e *edition) search(ctx context.Context, s nameSearch) (found []scored, err error) {
	_, words := wordsOf(s.text)
	var terms []term
	for _, word := range words {
		terms = append(terms, termOf(s.field, word))
	}
	if s.document != "" {
		terms = append(terms, termOf(partnerID, documentKey(s.document)))
	}
	var opening finder
	if len(words) > 0 {
		if opening.list, err = e.list(ctx, openingTerm(s.field, words[0])); err != nil {
			return nil, err
		}
	}
	// A rank depends only on the traits and on whether the name opens with the first word, so the
	// scan reads it from one of two tables.
	var ranks, openingRanks [256]int
	for traits := range 256 {
		branch := s.field != partnerName && traits&branchBit != 0 // A partner's name uses that bit for its place.
		ranks[traits] = rank(traits, len(words), false, branch)
		openingRanks[traits] = rank(traits, len(words), true, branch)
	}
	var counts [256]int
	nextOpening := opening.seek(0)
	err = e.scan(ctx, terms, func(batch []posting) {
		for _, p := range batch {
			value := ranks[p.traits()]
			if nextOpening < p {
				nextOpening = opening.seek(p)
			}
			if nextOpening == p {
				value = openingRanks[p.traits()]
			}
			unwantedBranch := s.headOfficesOnly && value&rankBranch != 0
			if counts[value] < s.perRank && !unwantedBranch {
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
	value := extra << rankExtraShift
	if branch {
		value |= rankBranch
	}
	if traits&inactiveBit != 0 {
		value |= rankInactive
	}
	if !opens {
		value |= rankOtherOpening
	}
	if extra > 0 {
		value |= rankInexact
	}
	return value
}

// bestFirst keeps each doc's best rank and returns the first few, and how many there are. It
// sorts by counting, because a common word has millions of docs.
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
