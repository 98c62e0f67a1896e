package pasted

import (
	"bytes"
	"regexp"
	"slices"
)

const (
	// pageBreakLines is how many lines of a footer and a header may stand between the two pieces of a number.
	pageBreakLines = 12
	// longestPiece is a CNPJ with its punctuation, and a mark on either side.
	longestPiece = len("-00.000.000/0000-00.")
)

// piece is the part of a number at the start or at the end of a line.
type piece struct{ start, end int }

// takeCut returns the numbers that start at the end of one line and go on after other lines, as
// across a page break, and blanks them out of the text. They are reported and not read, because the
// two pieces may belong to two numbers of a table.
func takeCut(plain []byte) (numbers Numbers) {
	// heads are the last words of the lines just read.
	var heads []piece
	offset := 0
	for line := range bytes.Lines(plain) {
		tail := firstWord(line, offset)
		for _, head := range heads {
			if !makeOneNumber(plain, head, tail) {
				continue
			}
			first, second := plain[head.start:head.end], bytes.TrimRight(plain[tail.start:tail.end], ".,")
			numbers = append(numbers, Number{Text: oneLine(string(first)) + "…" + oneLine(string(second)), start: head.start})
			blankOut(first)
			blankOut(second)
		}
		heads = append(heads[max(0, len(heads)-pageBreakLines):], lastWord(line, offset))
		offset += len(line)
	}
	return numbers
}

var (
	rootAndSlash = regexp.MustCompile(`\b[0-9A-Z]{2}\.?[0-9A-Z]{3}\.?[0-9A-Z]{3} ?/\s`)
	loneEnding   = regexp.MustCompile(`[\s|]0[0-9A-Z]{3} ?- ?\d\d\b`)
)

// takeWrapped returns the roots that stop at their slash while an ending stands alone within a page of them, and blanks them
// out of the text. That is how a table's cell wraps: the rest of the row comes between the two pieces.
func takeWrapped(plain []byte) (numbers Numbers) {
	const pageLength = 2000
	if !bytes.Contains(plain, []byte("/ ")) && !bytes.Contains(plain, []byte("/\n")) {
		return nil
	}
	endings := loneEnding.FindAllIndex(plain, -1)
	for _, place := range rootAndSlash.FindAllIndex(plain, -1) {
		start, end := place[0], place[1]-1 // The blank after the slash is left out.
		for len(endings) > 0 && endings[0][0] < end {
			endings = endings[1:]
		}
		root := plain[start:end]
		isEnded := len(endings) > 0 && endings[0][0] < end+pageLength
		if isEnded && slices.ContainsFunc(root, isDigit) && !continuesNumber(plain, start) {
			numbers = append(numbers, Number{Text: oneLine(string(root)), start: start})
			blankOut(root)
		}
	}
	return numbers
}

func inNumber(c byte) bool { return isAlphanumeric(c) || isMark(c) }

func firstWord(line []byte, offset int) piece {
	start := len(line) - len(bytes.TrimLeft(line, " >"))
	end := start
	for end < len(line) && inNumber(line[end]) {
		end++
	}
	return piece{offset + start, offset + end}
}

func lastWord(line []byte, offset int) piece {
	end := len(bytes.TrimRight(line, " \n"))
	start := end
	for start > 0 && inNumber(line[start-1]) {
		start--
	}
	return piece{offset + start, offset + end}
}

// makeOneNumber holds for two pieces with all of a CNPJ's marks between them, or with its label and its check digits.
func makeOneNumber(plain []byte, head, tail piece) bool {
	headLength, tailLength := head.end-head.start, tail.end-tail.start
	if headLength == 0 || tailLength == 0 || headLength+tailLength < cnpjLength || headLength+tailLength > longestPiece {
		return false
	}
	joined := append(bytes.Clone(plain[head.start:head.end]), plain[tail.start:tail.end]...)
	c, ok := candidateAt(joined, 0)
	if !ok || c.end <= headLength {
		return false
	}
	return c.usual == allMarks || (c.cnpj().Valid() && isLabelled(plain, head.start))
}
