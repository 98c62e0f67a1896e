package drawing

import (
	"slices"
	"strings"
)

const (
	// roomyBoxes is up to how many boxes a picture also shows the partners who tie nothing together.
	roomyBoxes = 30
	// mostAlike is how many partners are drawn who all sit in the very same companies.
	mostAlike = 3
	// mostHolders and mostTraits keep the largest picture legible on one page.
	mostHolders, mostTraits = 70, 30
)

// thin takes out the partners that would crowd the picture. Each is still named in the Ties of its companies.
func (f *figure) thin() {
	alike := map[string]int{}
	f.omit(func(b *box) bool {
		seats := b.seats()
		alike[seats]++
		return alike[seats] > mostAlike && len(b.above) == 0 && b.Alert() == ""
	})
	// Without its own partners a holding may tie nothing together either, so this goes round again.
	for before := 0; len(f.Boxes) > roomyBoxes && len(f.Boxes) != before; {
		before = len(f.Boxes)
		f.omit(func(b *box) bool { return len(b.above)+len(b.below) <= 1 && b.Alert() == "" })
	}
	holders := 0
	f.omit(func(*box) bool {
		holders++
		return holders > mostHolders
	})
	f.Crowded = holders > mostHolders
}

// seats is the same for two boxes whose lines go to the same companies and look the same.
func (b *box) seats() string {
	var seats strings.Builder
	for _, l := range b.below {
		seats.WriteString(l.To.ID + l.Look().Class)
	}
	return seats.String()
}

// omit takes out the unwanted boxes and their lines. It is never asked about the graph's own companies.
func (f *figure) omit(unwanted func(*box) bool) {
	gone := map[*box]bool{}
	f.Boxes = slices.DeleteFunc(f.Boxes, func(b *box) bool {
		if b.Kind != companyBox && unwanted(b) {
			gone[b] = true
		}
		return gone[b]
	})
	loose := func(l *line) bool { return gone[l.From] || gone[l.To] }
	f.Lines = slices.DeleteFunc(f.Lines, loose)
	for _, b := range f.Boxes {
		b.above, b.below = slices.DeleteFunc(b.above, loose), slices.DeleteFunc(b.below, loose)
	}
	f.Omitted += len(gone)
}
