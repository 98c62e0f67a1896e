package drawing

import (
	"math"
	"strings"
	"unicode"
)

const (
	nameSize, captionSize = 11.0, 9.5
	labelWidth            = boxWidth - 14
	// squeeze is how much wider than its box a line may be, and still be read when it is pressed into it.
	squeeze = 1.12
)

// label is one line of a box's text. The page is told its Length, so that it fits in whatever font the reader has.
type label struct {
	Text, Class string
	Y, Length   int
}

// Labels returns the box's name, on one line or two, and its caption.
func (b *box) Labels() []label {
	first, rest := firstLine(b.Name, nameSize)
	if rest == "" {
		return []label{labelOf(first, "name", nameSize, 22), labelOf(shortened(b.Caption, captionSize), "caption", captionSize, 35)}
	}
	return []label{
		labelOf(first, "name", nameSize, 14),
		labelOf(shortened(rest, nameSize), "name", nameSize, 26),
		labelOf(shortened(b.Caption, captionSize), "caption", captionSize, 38),
	}
}

func labelOf(text, class string, size float64, y int) label {
	return label{Text: text, Class: class, Y: y, Length: min(labelWidth, int(math.Ceil(widthOf(text, size))))}
}

// widthOf is about right for a sans-serif font.
func widthOf(text string, size float64) (width float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;'/()-*·IÍiíljtfr", r):
			width += 0.33
		case strings.ContainsRune("MWmw@…", r):
			width += 0.87
		case unicode.IsUpper(r):
			width += 0.68
		default:
			width += 0.56
		}
	}
	return width * size
}

// fitting returns the longest start of text that a line has room for.
func fitting(text string, size, room float64) string {
	width := 0.0
	for i, r := range text {
		if width += widthOf(string(r), size); width > room {
			return text[:i]
		}
	}
	return text
}

// firstLine breaks after a word, unless that would leave most of the line empty.
func firstLine(text string, size float64) (first, rest string) {
	first = fitting(text, size, labelWidth*squeeze)
	if first == text {
		return text, ""
	}
	if space := strings.LastIndex(text[:len(first)+1], " "); space > len(first)/3 {
		first = text[:space]
	}
	return first, strings.TrimSpace(text[len(first):])
}

func shortened(text string, size float64) string {
	if widthOf(text, size) <= labelWidth*squeeze {
		return text
	}
	return strings.TrimSpace(fitting(text, size, labelWidth*squeeze-widthOf("…", size))) + "…"
}
