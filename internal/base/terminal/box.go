package terminal

import "strings"

// boxColumns makes a box 80 columns wide at most.
const boxColumns = 76

// Box draws a title in the colour, and below it each section that is not empty.
func (p Palette) Box(color Color, title string, sections ...string) string {
	blocks := [][]string{wrap(title, boxColumns)}
	for _, section := range sections {
		if section != "" {
			blocks = append(blocks, wrap(strings.TrimRight(section, "\n"), boxColumns))
		}
	}
	inner := 0
	for _, block := range blocks {
		for _, line := range block {
			inner = max(inner, width(line))
		}
	}

	var box strings.Builder
	rule := strings.Repeat("─", inner+2)
	for i, block := range blocks {
		if i == 0 {
			box.WriteString("┌" + rule + "┐\n")
		} else {
			box.WriteString("├" + rule + "┤\n")
			color = ""
		}
		for _, line := range block {
			// The line is measured with the space before it, because a leading combining mark joins that space.
			padding := strings.Repeat(" ", max(inner+1-width(" "+line), 0))
			box.WriteString("│ " + p.Paint(color, line) + padding + " │\n")
		}
	}
	return box.String() + "└" + rule + "┘\n"
}
