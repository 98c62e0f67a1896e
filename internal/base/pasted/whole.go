package pasted

import (
	"bytes"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

const (
	cnpjLength = 14
	cpfLength  = 11
	allMarks   = 4
)

// usualMarks has the mark that comes after each of a CNPJ's first four groups, by the count of characters before it.
var usualMarks = [cnpjLength]byte{2: '.', 5: '.', 8: '/', 12: '-'}

// candidate is fourteen characters in a row, with a tally of what stands between them.
type candidate struct {
	characters [cnpjLength]byte
	end        int
	letters    int
	// marks counts the groups that end in a mark, and usual those whose mark is the usual one.
	marks, usual int
	// spaced counts the groups that end in blanks alone, and blanks all the places that have any.
	spaced, blanks int
}

func (c candidate) cnpj() brazil.CNPJ { return brazil.CNPJ(c.characters[:]) }

// takeWhole returns the numbers of fourteen characters, and blanks them out of the text.
func takeWhole(plain []byte) (numbers Numbers) {
	for start := 0; start+cnpjLength <= len(plain); start++ {
		if !mayStart(plain, start) {
			continue
		}
		c, ok := candidateAt(plain, start)
		if !ok || !c.isOneNumber(plain, start) {
			continue
		}
		number := Number{Text: oneLine(string(plain[start:c.end])), start: start}
		if c.cnpj().Valid() {
			number.CNPJ = c.cnpj()
		} else if !c.isMeantAsCNPJ(plain, start) {
			continue
		}
		numbers = append(numbers, number)
		blankOut(plain[start:c.end])
	}
	return numbers
}

func blankOut(number []byte) { copy(number, bytes.Repeat([]byte{taken}, len(number))) }

// mayStart holds at the start of a word, and at a digit that is glued to the end of one.
func mayStart(plain []byte, start int) bool {
	if !isAlphanumeric(plain[start]) {
		return false
	}
	return start == 0 || !isAlphanumeric(plain[start-1]) || (isDigit(plain[start]) && !isDigit(plain[start-1]))
}

// candidateAt reads fourteen characters, allowing marks only between groups and blanks anywhere.
func candidateAt(plain []byte, start int) (c candidate, ok bool) {
	c.end = start
	for count := range cnpjLength {
		gap := gapAt(plain, c.end)
		c.end += len(gap)
		if c.end == len(plain) || !isAlphanumeric(plain[c.end]) || !c.tally(gap, usualMarks[count]) {
			return c, false
		}
		c.characters[count] = plain[c.end]
		if !isDigit(plain[c.end]) {
			c.letters++
		}
		c.end++
	}
	endsInCheckDigits := isDigit(c.characters[12]) && isDigit(c.characters[13])
	return c, endsInCheckDigits && (c.end == len(plain) || !isDigit(plain[c.end]))
}

// gapAt returns the blanks and marks from start on. A quoted e-mail begins each line with ">".
func gapAt(plain []byte, start int) []byte {
	const longest = 8
	end := start
	for end < min(len(plain), start+longest) && (isBlank(plain[end]) || isMark(plain[end]) || plain[end] == '>') {
		end++
	}
	return plain[start:end]
}

// tally counts a gap, and reports whether it may stand where that mark is usual, or none is.
func (c *candidate) tally(gap []byte, usual byte) bool {
	if len(gap) == 0 {
		return true
	}
	marks := bytes.Trim(gap, " \n>")
	if len(marks) < len(gap) || len(marks) > 1 {
		c.blanks++
	}
	// Portuguese repeats a hyphen at the start of the next line.
	repeatsHyphen := string(bytes.ReplaceAll(marks, []byte(" "), nil)) == "-\n-"
	switch {
	case len(marks) == 0:
		if usual != 0 {
			c.spaced++
		}
		return true
	case usual == 0 || (len(marks) > 1 && !repeatsHyphen):
		return false
	case marks[0] == usual:
		c.usual++
	}
	c.marks++
	return true
}

// isOneNumber tells a number that was pulled apart from neighbours that add up to fourteen characters.
// One such run in a hundred would pass for a valid CNPJ, of a company that the text never named.
func (c candidate) isOneNumber(plain []byte, start int) bool {
	gluedBefore := start > 0 && isAlphanumeric(plain[start-1])
	gluedAfter := c.end < len(plain) && isAlphanumeric(plain[c.end])
	switch {
	case c.blanks == 0 && c.marks == c.usual && !gluedBefore && !gluedAfter:
		return true
	case c.letters > 0:
		return c.usual == allMarks && !gluedBefore
	case c.usual >= 3, c.usual >= 2 && c.marks+c.spaced == allMarks:
		return true
	case gluedAfter, c.startsWithCPF(plain, start):
		return false
	}
	inGroups := c.spaced == allMarks && c.blanks == allMarks && !bytes.Contains(plain[start:c.end], []byte("\n"))
	return (inGroups && !gluedBefore) || isLabelled(plain, start)
}

// startsWithCPF holds for a person's number that is followed by another, as under the heading "CPF/CNPJ".
func (c candidate) startsWithCPF(plain []byte, start int) bool {
	first := string(bytes.Fields(plain[start:c.end])[0])
	if len(first) != cpfLength || brazil.MaskCPFs(first) == first {
		return false
	}
	// One CNPJ in a hundred starts with digits that pass for a CPF.
	return !c.cnpj().Valid() || bytes.Contains(labelSpan(plain, start), []byte("CPF"))
}

// isMeantAsCNPJ decides whether fourteen characters with wrong check digits are worth reporting.
func (c candidate) isMeantAsCNPJ(plain []byte, start int) bool {
	switch {
	case c.usual == allMarks:
		return true
	case c.letters > 0:
		// A scanner reads a few digits as letters, such as 0 as O.
		return c.letters <= 4 && isLabelled(plain, start)
	case isLabelled(plain, start):
		return true
	}
	_, err := time.Parse("20060102150405", string(c.characters[:]))
	isTimestamp := err == nil && c.marks == 0 && c.characters[0] == '2' && c.characters[1] == '0'
	return !isTimestamp && !continuesNumber(plain, start)
}
