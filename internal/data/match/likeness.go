package match

import (
	"slices"
	"strings"
)

// Likeness says how a typed name differs from an official one.
type Likeness struct {
	// Matched counts the typed words that the official name has in some form, and Missing the others.
	Matched, Missing int
	// Changes is 0 for words that are the same, and grows with each that is joined, shortened or mistyped.
	Changes int
	// Extra counts the official words that were not typed.
	Extra int
	// Shared is set when something distinctive is in both, even if only as a part of a word.
	Shared bool
	// OtherNumber is set when both have CPF digits, or both a root, and these differ.
	OtherNumber bool

	// firm is set when some word matched by more than its first letters.
	firm bool
	// replaced is set when a missing word stands in place of a distinctive one, as in two companies of a kind.
	replaced  bool
	otherForm bool
}

// Close holds when the typed name may well stand for the official one: it has at most one word too many.
func (l Likeness) Close() bool {
	oneTooMany := l.Missing == 1 && l.Matched >= 2 && l.Shared && !l.replaced
	return l.firm && !l.OtherNumber && (l.Missing == 0 || oneTooMany)
}

// Distance orders close names, the nearest lowest. One small change is 2, and another legal form is 1.
func (l Likeness) Distance() int {
	distance := 2*l.Changes + 4*l.Extra + 8*l.Missing
	if l.otherForm {
		distance++
	}
	return distance
}

// Same holds when the names differ at most in legal form, spacing, order and documents.
func (l Likeness) Same() bool { return l.Close() && l.Changes+l.Extra+l.Missing == 0 }

// Compare pairs the words of two names, in any order, the surest kinds of pair first.
func Compare(typed, official Name) Likeness {
	p := pairing{typed: sideOf(typed), official: sideOf(official)}
	p.OtherNumber = differ(typed.CPF, official.CPF) || differ(typed.Root, official.Root)
	p.otherForm = differ(typed.form, official.form)
	p.pairWords(0, func(a, b string) bool { return inDigits(a) == inDigits(b) })
	p.pairRuns(p.typed, p.official)
	p.pairRuns(p.official, p.typed)
	p.pairWords(1, func(a, b string) bool { return len(a) >= 3 && strings.HasPrefix(b, a) })
	p.pairWords(2, isSlip)
	p.pairWords(2, soundAlike)
	p.pairWords(2, differInEnding)
	// The register abbreviates too.
	p.pairWords(2, func(a, b string) bool { return abbreviates(a, b) || (len(b) >= 3 && abbreviates(b, a)) })
	p.pairInitials(p.typed, p.official)
	p.pairInitials(p.official, p.typed)

	p.Missing, p.Extra = p.typed.unpaired(), p.official.unpaired()
	p.replaced = p.Missing > 0 && p.official.lacksDistinctive()
	p.Matched = len(typed.Words) - p.Missing
	p.Shared = p.Shared || sharePart(typed.Words, official.Words)
	return p.Likeness
}

// differ holds for two values that are both known and are not the same.
func differ(a, b string) bool { return a != "" && b != "" && a != b }

// side is one name while its words are being paired.
type side struct {
	Name
	paired []bool
}

func sideOf(name Name) side { return side{Name: name, paired: make([]bool, len(name.Words))} }

func (s side) unpaired() (count int) {
	for _, paired := range s.paired {
		if !paired {
			count++
		}
	}
	return count
}

// lacksDistinctive holds when a distinctive word has found no pair.
func (s side) lacksDistinctive() bool {
	for i, word := range s.Words {
		if !s.paired[i] && isDistinctive(word) {
			return true
		}
	}
	return false
}

func (s side) take(from, to int) {
	for i := from; i < to; i++ {
		s.paired[i] = true
	}
}

type pairing struct {
	Likeness
	typed, official side
}

// leastWordPart is the shortest part of a word that says anything by itself, and longWord the shortest word that few others are a slip away from.
const leastWordPart, longWord = 4, 7

func (p *pairing) pairWords(changes int, alike func(typed, official string) bool) {
	for i, typed := range p.typed.Words {
		for j, official := range p.official.Words {
			// II is the start of III, and is another number.
			otherNumber := differ(romanNumerals[typed], romanNumerals[official])
			if p.typed.paired[i] || p.official.paired[j] || otherNumber || !alike(typed, official) {
				continue
			}
			p.typed.paired[i], p.official.paired[j] = true, true
			p.Changes += changes
			// PORTO is a slip away from POSTO, so only a long word says anything in spite of one. sharePart sees to abbreviations.
			telling := typed == official || min(len(typed), len(official)) >= longWord
			p.firm = p.firm || typed == official || len(typed) >= 3
			p.Shared = p.Shared || (telling && isDistinctive(typed) && isDistinctive(official))
		}
	}
}

// pairRuns pairs each word of one side that is several of the other's run together, as NUTRIKIDS is.
func (p *pairing) pairRuns(joined, apart side) {
	for i, word := range joined.Words {
		for start := 0; start < len(apart.Words) && !joined.paired[i]; start++ {
			if end := apart.runEnd(start, word); end > 0 {
				joined.paired[i] = true
				apart.take(start, end)
				p.firm, p.Shared = true, p.Shared || isDistinctive(word)
			}
		}
	}
}

// runEnd returns where the unpaired words from start on have spelt word, with or without their linking words. It is 0 if they do not.
func (s side) runEnd(start int, word string) int {
	for i := start; i < len(s.Words) && !s.paired[i]; i++ {
		rest, found := strings.CutPrefix(word, s.linked[i]+s.Words[i])
		if !found {
			rest, found = strings.CutPrefix(word, s.Words[i])
		}
		switch {
		case !found:
			return 0
		case rest == "":
			return i + 1
		}
		word = rest
	}
	return 0
}

// pairInitials pairs each word of one side that is made of the initials of the other's. Those words may
// have been typed too, as in AGENCIA DE AGUAS - AA.
func (p *pairing) pairInitials(short, long side) {
	var initials strings.Builder
	for _, word := range long.Words {
		initials.WriteByte(word[0])
	}
	for i, word := range short.Words {
		start := strings.Index(initials.String(), word)
		end := start + len(word)
		if start < 0 && len(word) > 2 && strings.HasPrefix(long.initials, word) {
			start, end = 0, min(len(word)-1, len(long.Words))
		}
		if short.paired[i] || len(word) < 2 || start < 0 {
			continue
		}
		short.paired[i] = true
		long.take(start, end)
		p.Changes += 2
		p.Shared = p.Shared || isDistinctive(word)
	}
}

// sharePart holds when a distinctive word of either name stands inside one of the other's, or opens that name.
func sharePart(typed, official []string) bool {
	whole := strings.Join(official, "")
	return slices.ContainsFunc(typed, func(word string) bool {
		inside := func(other string) bool {
			longEnough := min(len(word), len(other)) >= leastWordPart
			return longEnough && isDistinctive(other) && (strings.Contains(word, other) || strings.Contains(other, word))
		}
		return isDistinctive(word) && (strings.HasPrefix(whole, word) || slices.ContainsFunc(official, inside))
	})
}
