package drawing

import (
	"math"
	"math/rand/v2"
)

// grid is one connected part while it is being arranged.
type grid struct {
	columns, rows int
	at            map[cell]*box
	// upward has one line of each cycle, which cannot point down as all the others do.
	upward map[*line]bool
}

// fill makes a first layout that keeps the rule: each box takes the first free cell below all its partners.
func (g *grid) fill(part []*box) {
	entered, placed := map[*box]bool{}, map[*box]bool{}
	var put func(b *box)
	put = func(b *box) {
		if entered[b] {
			return
		}
		entered[b] = true
		row := 0
		for _, l := range b.above {
			put(l.From)
			if placed[l.From] {
				row = max(row, l.From.row+1)
			} else {
				g.upward[l] = true
			}
		}
		for i := row * g.columns; !placed[b]; i++ {
			if free := (cell{i % g.columns, i / g.columns}); g.at[free] == nil {
				b.cell, g.at[free], placed[b] = free, b, true
			}
		}
		g.rows = max(g.rows, b.row+1)
	}
	for _, b := range part {
		put(b)
	}
}

// The costs of a line, in widths of a column.
const (
	// A line that skips a row has to go round it.
	detourCost, rowCost = 1.5, 1.0
	// wrongWayCost is for a partner that is not above their company. Such a layout is passed through and never kept.
	wrongWayCost = 12.0
)

const (
	movesPerBox         = 3000
	hottest, coldest    = 6.0, 0.15
	rowsInReachWhenCool = 2
)

// anneal shortens the lines by swapping cells at random, at first even for the worse. The seed is fixed, so one graph always looks the same.
func (g *grid) anneal(part []*box) {
	// Spare cells give the boxes room to pass each other.
	g.rows = max(g.rows, len(part)*3/2/g.columns)
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // It has to be repeatable.
	best := make([]cell, len(part))
	cost, bestCost := 0.0, math.Inf(1)
	moves := movesPerBox * len(part)
	for move := range moves {
		if cost < bestCost-1e-9 && g.keepsTheRule(part) {
			bestCost = cost
			for i, b := range part {
				best[i] = b.cell
			}
		}
		heat := hottest * math.Pow(coldest/hottest, float64(move)/float64(moves))
		b := part[random.IntN(len(part))]
		reach := rowsInReachWhenCool + int(float64(g.rows)*heat/hottest)
		to := cell{random.IntN(g.columns), b.row - reach + random.IntN(2*reach+1)}
		if to.row < 0 || to.row >= g.rows {
			continue
		}
		from, other := b.cell, g.at[to]
		before := g.costAround(b) + g.costAround(other)
		g.swap(from, to)
		change := g.costAround(b) + g.costAround(other) - before
		if change > 0 && random.Float64() >= math.Exp(-change/heat) {
			g.swap(from, to)
			continue
		}
		cost += change
	}
	for i, b := range part {
		b.cell = best[i]
	}
}

func (g *grid) swap(a, b cell) {
	g.at[a], g.at[b] = g.at[b], g.at[a]
	for _, c := range [...]cell{a, b} {
		if moved := g.at[c]; moved != nil {
			moved.cell = c
		}
	}
}

func (g *grid) pointsTheWrongWay(l *line) bool { return l.To.row <= l.From.row && !g.upward[l] }

func (g *grid) keepsTheRule(part []*box) bool {
	for _, b := range part {
		for _, l := range b.below {
			if g.pointsTheWrongWay(l) {
				return false
			}
		}
	}
	return true
}

// costAround is that of all the lines of a box, and 0 for an empty cell.
func (g *grid) costAround(b *box) (cost float64) {
	if b == nil {
		return 0
	}
	for _, lines := range [...][]*line{b.above, b.below} {
		for _, l := range lines {
			cost += math.Abs(float64(l.To.column - l.From.column))
			if skipped := l.To.row - l.From.row - 1; skipped != 0 {
				cost += detourCost + rowCost*math.Abs(float64(skipped))
			}
			if g.pointsTheWrongWay(l) {
				cost += wrongWayCost
			}
		}
	}
	return cost
}
