package sheet

// Section is a part of a summary: a title, and lines of a label and a value.
type Section struct {
	Title string
	Lines [][2]string
}

// Paragraphs returns a section whose lines have no labels.
func Paragraphs(title string, paragraphs []string) Section {
	section := Section{Title: title}
	for _, paragraph := range paragraphs {
		section.Lines = append(section.Lines, [2]string{"", paragraph})
	}
	return section
}

// HasLines holds for a section that is worth showing.
func (s Section) HasLines() bool { return len(s.Lines) > 0 }

// Rows lays the section out as text in two columns, under its title.
func (s Section) Rows() [][]Cell {
	rows := [][]Cell{{{Text: s.Title, Tone: Heading}, {Tone: Heading}}}
	for _, line := range s.Lines {
		rows = append(rows, []Cell{{Text: line[0]}, {Text: line[1]}})
	}
	return rows
}
