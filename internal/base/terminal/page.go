package terminal

import (
	"fmt"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

const (
	pageColumns  = 100
	labelColumns = 22
)

// Page collects a command's readable output. All text given to it is sanitized.
type Page struct {
	Palette Palette
	text    strings.Builder
}

func (p *Page) String() string { return p.text.String() }

// Heading starts a section.
func (p *Page) Heading(format string, args ...any) {
	if p.text.Len() > 0 {
		p.text.WriteByte('\n')
	}
	p.Colored(Bold, format, args...)
}

// Line adds text, wrapped.
func (p *Page) Line(format string, args ...any) { p.Colored("", format, args...) }

// Colored is Line in a colour.
func (p *Page) Colored(color Color, format string, args ...any) {
	for _, line := range wrapAroundLinks(fmt.Sprintf(format, args...), pageColumns) {
		p.text.WriteString(p.Palette.Paint(color, line) + "\n")
	}
}

// Unbroken adds one line that must stay whole to be copied, such as a URL.
func (p *Page) Unbroken(text string) {
	p.text.WriteString(strings.ReplaceAll(Sanitize(text), "\n", " ") + "\n")
}

// Thought adds a thought's box.
func (p *Page) Thought(thought casefile.Thought) { p.text.WriteString(p.Palette.ThoughtBox(thought)) }

// Field adds a label with its values one below the other, or nothing if all are empty.
func (p *Page) Field(label string, values ...string) {
	label = Sanitize(label)
	for _, value := range values {
		if strings.TrimSpace(value) == "" {
			continue
		}
		for _, line := range wrapAroundLinks(value, pageColumns-labelColumns) {
			gap := strings.Repeat(" ", max(labelColumns-2-width(label), 1))
			p.text.WriteString("  " + label + gap + line + "\n")
			label = ""
		}
	}
}

// Table adds rows in aligned columns, one line each.
func (p *Page) Table(rows [][]string) {
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(Sanitize(cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString("  " + cell + strings.Repeat(" ", widths[i]-width(Sanitize(cell))))
		}
		p.Unbroken(strings.TrimRight(line.String(), " "))
	}
}

// Warnings adds a reply's warnings, set apart.
func (p *Page) Warnings(warnings []string) {
	if len(warnings) > 0 {
		p.text.WriteByte('\n')
	}
	for _, warning := range warnings {
		p.Colored(Yellow, "Warning: %s", warning)
	}
}
