package registry

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// The costs of the forms in which the index may have a typed word. They only choose which rows are
// read; match.Compare then judges each name.
const (
	costSame, costSpaced, costSlip, costStem, costAbsent = 0, 0, 2, 2, 5
	// mostNearWords is how many typed words are looked up.
	mostNearWords = 10
	mostInitials  = 5
	// mostNearNames bounds the memory of a search in which even the rarest word is in millions of names. Its matches are then only some of many.
	mostNearNames = 2_000_000
)

// form is one way in which a name may have a typed word: as all of some terms.
type form struct {
	cost  int
	terms []term
	lists [][]byte
}

// typedWord is a word with those of its forms that the index has.
type typedWord struct {
	forms []form
	// bytes is about how long their lists are.
	bytes int
	// optional is set when a name may have the word in a form that the index cannot find.
	optional bool
}

func wholeWord(field byte, word string) form {
	return form{cost: costSame, terms: []term{termOf(field, word)}}
}

// formsOf returns the forms of the word at a place among the typed ones.
func formsOf(field byte, words []string, place int, withSlips bool) []form {
	word := words[place]
	of := func(cost int, pieces ...string) form {
		f := form{cost: cost}
		for _, piece := range pieces {
			f.terms = append(f.terms, termOf(field, piece))
		}
		return f
	}
	forms := []form{wholeWord(field, word)}
	for cut := 1; cut < len(word); cut++ {
		forms = append(forms, of(costSpaced, word[:cut], word[cut:]))
	}
	if len(word) > 2 && len(word) <= mostInitials {
		forms = append(forms, of(costSpaced, strings.Split(word, "")...))
	}
	for start := max(place-1, 0); start <= place && start+1 < len(words); start++ {
		forms = append(forms, of(costSpaced, words[start]+words[start+1]))
	}
	for _, stem := range stemsOf(word) {
		// A word as short as its stem is indexed only as itself.
		forms = append(forms, form{cost: costStem, terms: []term{stemTerm(field, stem)}}, of(costStem, stem))
	}
	if len(word) > stemLength {
		// The register may have cut the word to three letters, as in IND.
		forms = append(forms, of(costStem, word[:stemLength-1]))
	}
	if withSlips {
		for _, slip := range earlySlipsOf(word) {
			forms = append(forms, of(costSlip, slip))
		}
	}
	return forms
}

const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// stemsOf returns the stems of the words that may start like this one.
func stemsOf(word string) (stems []string) {
	if len(word) >= stemLength {
		return []string{word[:stemLength]}
	}
	if len(word) == stemLength-1 {
		for _, letter := range alphabet {
			stems = append(stems, word+string(letter))
		}
	}
	return stems
}

// earlySlipsOf returns the words that are one slip away within the stem. A later slip leaves the stem, which finds it.
func earlySlipsOf(word string) (slips []string) {
	if len(word) < stemLength-1 {
		return nil
	}
	for i := range min(len(word), stemLength) {
		before, after := word[:i], word[i+1:]
		slips = append(slips, before+after)
		if after != "" {
			slips = append(slips, before+after[:1]+word[i:i+1]+after[1:])
		}
		for _, letter := range alphabet {
			slips = append(slips, before+string(letter)+after, before+string(letter)+word[i:])
		}
	}
	return slips
}

// lookUp keeps the forms whose terms the index has, with their lists.
func (e *edition) lookUp(ctx context.Context, forms []form) (word typedWord, err error) {
	for _, f := range forms {
		for _, t := range f.terms {
			list, err := e.list(ctx, t)
			if err != nil {
				return typedWord{}, err
			}
			if list == nil {
				break
			}
			f.lists = append(f.lists, list)
		}
		if len(f.lists) == len(f.terms) {
			word.forms = append(word.forms, f)
			word.bytes += len(slices.MinFunc(f.lists, func(a, b []byte) int { return cmp.Compare(len(a), len(b)) }))
		}
	}
	return word, nil
}

// nearNames returns, in order of doc, the names of a field that have the words in some form, each with its cost as
// its rank. A thorough search takes far longer: it also tries slips in the first letters, and allows one word too many.
func (e *edition) nearNames(ctx context.Context, field byte, words []string, thorough bool) ([]scored, error) {
	typed := make([]typedWord, min(len(words), mostNearWords))
	for place := range typed {
		word, err := e.lookUp(ctx, formsOf(field, words, place, thorough))
		if err != nil {
			return nil, err
		}
		// The index cannot find the word behind an initial or a contraction such as SRA, nor any abbreviation if it has no stems.
		text := words[place]
		contracted := len(text) == 3 && !strings.ContainsAny(text[1:2], "AEIOU")
		word.optional = len(text) <= 2 || contracted || (e.summary.Format == 1 && len(words) > 1)
		typed[place] = word
	}
	spare := 0
	// Of two words, one can be absent only as the acronym of several.
	mayBeAcronym := func(word string) bool { return len(word) <= mostInitials }
	if thorough && (len(words) > 2 || (len(words) == 2 && slices.ContainsFunc(words, mayBeAcronym))) {
		spare = 1
	}
	// A name that lacks only spare words has at least one of the spare+1 rarest. A word that no name has is the rarest of all.
	leading := 1 + spare
	for _, word := range typed {
		if word.bytes == 0 && !word.optional {
			leading--
		}
	}
	names := namesWithRarest(typed, max(leading, 0))
	tallies := make([]tally, len(names))
	for _, word := range typed {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		word.addTo(tallies, names)
	}
	found := names[:0]
	for i, name := range names {
		if tallies[i].absent <= spare {
			extra := max(name.traits()&wordsMask-len(words), 0)
			found = append(found, postingOf(name.doc(), nearRank(tallies[i].cost+extra, name.traits())))
		}
	}
	return found, nil
}

// tally adds up the costs of one name's forms, and counts the words that it must have and lacks.
type tally struct{ cost, absent int }

// nearRank prefers, after a lower cost, an active company and then a head office.
func nearRank(cost, traits int) int {
	value := min(cost, 63) << 2
	if traits&inactiveBit != 0 {
		value |= 2
	}
	if traits&branchBit != 0 {
		value |= rankBranch
	}
	return value
}

// namesWithRarest returns the names that have any of that many of the rarest words.
func namesWithRarest(typed []typedWord, leading int) (names []posting) {
	rarest := slices.DeleteFunc(slices.Clone(typed), func(word typedWord) bool { return word.bytes == 0 })
	// An optional word leads only when there is nothing else.
	if required := slices.DeleteFunc(slices.Clone(rarest), func(word typedWord) bool { return word.optional }); len(required) > 0 {
		rarest = required
	}
	slices.SortStableFunc(rarest, func(a, b typedWord) int { return cmp.Compare(a.bytes, b.bytes) })
	for _, word := range rarest[:min(len(rarest), leading)] {
		for _, f := range word.forms {
			intersect(f.lists, func(batch []posting) { names = append(names, batch[:min(len(batch), mostNearNames-len(names))]...) })
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// addTo adds, to the tally of each name, the cheapest form in which it has the word.
func (w typedWord) addTo(tallies []tally, names []posting) {
	if len(names) == 0 {
		return
	}
	cheapest := slices.Repeat([]int{costAbsent}, len(names))
	for _, f := range w.forms {
		place := 0
		intersect(f.lists, func(batch []posting) {
			for _, p := range batch {
				if place < len(names) && names[place] < p {
					skipped, _ := slices.BinarySearch(names[place:], p)
					place += skipped
				}
				if place < len(names) && names[place] == p {
					cheapest[place] = min(cheapest[place], f.cost)
				}
			}
		})
	}
	for i, cost := range cheapest {
		tallies[i].cost += cost
		if cost == costAbsent && !w.optional {
			tallies[i].absent++
		}
	}
}
