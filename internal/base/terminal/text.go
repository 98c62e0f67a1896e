// Package terminal writes for people: boxes, aligned fields and outlines, in which
// outside text can never act as a control sequence.
package terminal

import (
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// Sanitize drops control and text-direction characters, keeping line breaks.
func Sanitize(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\u2028', r == '\u2029':
			return '\n'
		case r == '\t':
			return ' '
		case unicode.IsControl(r), r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
}

// Color is an ANSI style. The empty Color is plain text.
type Color string

// The styles in use.
const (
	Blue   Color = "34"
	Green  Color = "32"
	Yellow Color = "33"
	Red    Color = "31"
	Bold   Color = "1"
)

// Palette is true when output is to be coloured.
type Palette bool

// PaletteFor colours a terminal, and anything else under FORCE_COLOR, unless NO_COLOR is set.
func PaletteFor(file *os.File, getenv func(string) string) Palette {
	return choosePalette(getenv, func() bool { return IsTerminal(file) && enableEscapes(file) })
}

// choosePalette calls prepare, which readies a terminal for colour and reports whether it could, even when colour is forced.
func choosePalette(getenv func(string) string, prepare func() bool) Palette {
	if getenv("NO_COLOR") != "" {
		return false
	}
	ready := prepare()
	if force := getenv("FORCE_COLOR"); force != "" {
		return force != "0"
	}
	return Palette(ready && getenv("TERM") != "dumb")
}

// IsTerminal reports whether a person is at the other end of file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Paint returns text in the colour.
func (p Palette) Paint(color Color, text string) string {
	if !p || color == "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

// width returns how many columns text takes.
func width(text string) int {
	columns := 0
	for i, r := range text {
		// A Latin letter takes one column. Any other character may join the one before it,
		// so uniseg measures the rest of the text from that earlier character on.
		if r >= 0x250 || r == '\u00ad' || r == '©' || r == '®' {
			_, previousSize := utf8.DecodeLastRuneInString(text[:i])
			if previousSize > 0 {
				columns--
			}
			return columns + uniseg.StringWidth(text[i-previousSize:])
		}
		columns++
	}
	return columns
}

// wrap breaks sanitized text into lines of at most columns, between words where it can.
// The continuation of a line has the same indentation.
func wrap(text string, columns int) []string { return wrapWith(split, text, columns) }

// wrapAroundLinks is wrap for text that needs no straight edge. A link stays whole, so that it can be copied.
func wrapAroundLinks(text string, columns int) []string {
	return wrapWith(func(word string, columns int) []string {
		if strings.Contains(word, "://") {
			return []string{word}
		}
		return split(word, columns)
	}, text, columns)
}

func wrapWith(cut func(word string, columns int) []string, text string, columns int) []string {
	var lines []string
	for paragraph := range strings.SplitSeq(Sanitize(text), "\n") {
		if len(paragraph) <= columns && plainlySpaced(paragraph) {
			lines = append(lines, paragraph)
			continue
		}
		leadingSpaces := len(paragraph) - len(strings.TrimLeft(paragraph, " "))
		indent := paragraph[:min(leadingSpaces, columns/2)]
		line, used := indent, len(indent)
		for word := range strings.FieldsSeq(paragraph) {
			for _, piece := range cut(word, columns-len(indent)) {
				size := width(piece)
				if used > len(indent) && used+1+size > columns {
					lines = append(lines, line)
					line, used = indent, len(indent)
				} else if used > len(indent) {
					line, used = line+" ", used+1
				}
				line, used = line+piece, used+size
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// plainlySpaced reports whether wrapping would leave the spaces of a line as they are.
func plainlySpaced(line string) bool {
	if strings.HasSuffix(line, " ") || strings.Contains(line, "  ") {
		return false
	}
	return !strings.ContainsFunc(line, func(r rune) bool { return r != ' ' && unicode.IsSpace(r) })
}

// split cuts a word that is wider than columns, never inside a character and its marks.
func split(word string, columns int) []string {
	if len(word) <= columns {
		return []string{word}
	}
	var pieces []string
	start, used := 0, 0
	characters := uniseg.NewGraphemes(word)
	for characters.Next() {
		from, _ := characters.Positions()
		if used+characters.Width() > columns && from > start {
			pieces = append(pieces, word[start:from])
			start, used = from, 0
		}
		used += characters.Width()
	}
	return append(pieces, word[start:])
}
