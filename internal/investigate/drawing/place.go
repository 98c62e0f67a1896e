package drawing

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/unionfind"
)

// cell is a place on the grid, counted from the top left.
type cell struct{ column, row int }

// leastColumns is as many as fit a page at full size. A larger picture keeps about the shape of a page.
const leastColumns = 5

// place gives every box a cell of its own, with each partner above their companies wherever no cycle forbids it.
func place(boxes []*box) {
	columns := max(leastColumns, int(math.Round(math.Sqrt(float64(len(boxes))/1.8))))
	taken := map[cell]bool{}
	for _, part := range connectedParts(boxes) {
		size := arrange(part, columns)
		corner := firstRoom(taken, size, columns)
		for _, b := range part {
			b.column += corner.column
			b.row += corner.row
		}
		for _, c := range cellsOf(corner, size) {
			taken[c] = true
		}
	}
}

// connectedParts returns the sets of boxes that lines join, the largest first.
func connectedParts(boxes []*box) (parts [][]*box) {
	var sets unionfind.Sets[*box]
	for _, b := range boxes {
		for _, l := range b.below {
			sets.Join(b, l.To)
		}
	}
	places := map[*box]int{}
	for _, b := range boxes {
		leader := sets.Leader(b)
		if _, started := places[leader]; !started {
			places[leader] = len(parts)
			parts = append(parts, nil)
		}
		parts[places[leader]] = append(parts[places[leader]], b)
	}
	slices.SortStableFunc(parts, func(a, b []*box) int { return cmp.Compare(len(b), len(a)) })
	return parts
}

func cellsOf(corner, size cell) (cells []cell) {
	for row := range size.row {
		for column := range size.column {
			cells = append(cells, cell{corner.column + column, corner.row + row})
		}
	}
	return cells
}

// firstRoom returns the corner of the first free rectangle of that size.
func firstRoom(taken map[cell]bool, size cell, columns int) cell {
	for i := 0; ; i++ {
		corner := cell{i % columns, i / columns}
		fits := corner.column+size.column <= columns
		if fits && !slices.ContainsFunc(cellsOf(corner, size), func(c cell) bool { return taken[c] }) {
			return corner
		}
	}
}

// arrange lays out one connected part from the corner of the grid, and returns its size.
func arrange(part []*box, columns int) cell {
	g := &grid{columns: min(columns, len(part)), at: map[cell]*box{}, upward: map[*line]bool{}}
	g.fill(part)
	g.anneal(part)
	return cell{
		column: closeUp(part, func(b *box) *int { return &b.column }),
		row:    closeUp(part, func(b *box) *int { return &b.row }),
	}
}

// closeUp takes out the empty columns, or rows, and returns how many are left.
func closeUp(part []*box, coordinate func(*box) *int) int {
	used := map[int]bool{}
	for _, b := range part {
		used[*coordinate(b)] = true
	}
	kept := slices.Sorted(maps.Keys(used))
	for _, b := range part {
		*coordinate(b) = slices.Index(kept, *coordinate(b))
	}
	return len(kept)
}
