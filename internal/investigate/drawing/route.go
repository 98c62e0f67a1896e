package drawing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Sizes, in the units of the picture.
const (
	boxWidth, boxHeight = 136, 48
	trackGap            = 7
	// A channel has room at its top for the badges of the boxes above it, and at its bottom for arrowheads.
	channelTop, channelBottom = 16, 12
	gutterSide                = 8
	cornerRadius              = 5
	// Lines enter a box at most portGap apart, and within portSpan of its middle.
	portGap, portSpan = 14, 48
)

// lane is the free strip before a row, called a channel, or before a column, called a gutter. Each
// bundle that runs along it has a track, which no other bundle uses over the same stretch.
type lane struct {
	tracks [][]stretch
	// start is where its first track lies in the picture.
	start int
}

// stretch includes both ends. Along a channel it is in halves of a column: gutter g is 2g, and column c is 2c+1.
type stretch struct{ from, to int }

func (s stretch) with(point int) stretch { return stretch{min(s.from, point), max(s.to, point)} }

// track is a bundle's place in a lane.
type track struct {
	lane   *lane
	number int
}

func (l *lane) reserve(wanted stretch) track {
	overlaps := func(s stretch) bool { return s.from <= wanted.to && wanted.from <= s.to }
	number := slices.IndexFunc(l.tracks, func(used []stretch) bool { return !slices.ContainsFunc(used, overlaps) })
	if number < 0 {
		number = len(l.tracks)
		l.tracks = append(l.tracks, nil)
	}
	l.tracks[number] = append(l.tracks[number], wanted)
	return track{l, number}
}

func (t track) position() int { return t.lane.start + t.number*trackGap }

// bundle is all the lines that leave one box. They share their course until they part.
type bundle struct {
	// gutter takes the lines that do not end in the next row.
	gutter int
	down   track
	// across has the bundle's track in each channel that it uses.
	across map[int]track
}

// router lays the lines of boxes that have their cells.
type router struct {
	channels, gutters []lane
	taken             map[cell]bool
	bundles           map[*box]bundle
}

// route gives each box its position and each line its path, and the figure its size.
func (f *figure) route() {
	r := router{taken: map[cell]bool{}, bundles: map[*box]bundle{}}
	var size cell
	for _, b := range f.Boxes {
		r.taken[b.cell] = true
		size = cell{max(size.column, b.column+1), max(size.row, b.row+1)}
	}
	r.channels, r.gutters = make([]lane, size.row+1), make([]lane, size.column+1)
	for _, b := range f.Boxes {
		r.bundles[b] = r.reserve(b)
	}
	lefts, width := spread(r.gutters, boxWidth, gutterSide, gutterSide)
	tops, height := spread(r.channels, boxHeight, channelTop, channelBottom)
	f.Width, f.Height = width, height
	for _, b := range f.Boxes {
		b.X, b.Y = lefts[b.column], tops[b.row]
	}
	for _, b := range f.Boxes {
		for l, offset := range r.ports(b) {
			l.Path = rounded(r.course(l, offset))
		}
	}
}

// spread makes each lane as wide as its tracks need. It returns where the boxes after each lane start, and the whole length.
func spread(lanes []lane, boxSize, before, after int) (starts []int, length int) {
	for i := range lanes {
		lanes[i].start = length + before
		length += before + max(len(lanes[i].tracks)-1, 0)*trackGap + after
		starts = append(starts, length)
		length += boxSize
	}
	return starts, length - boxSize
}

// straight holds for a line that can drop to its company with no box in the way.
func (r *router) straight(l *line) bool {
	if l.From.column != l.To.column || l.To.row <= l.From.row {
		return false
	}
	for row := l.From.row + 1; row < l.To.row; row++ {
		if r.taken[cell{l.To.column, row}] {
			return false
		}
	}
	return true
}

func (r *router) detours(l *line) bool { return l.To.row != l.From.row+1 && !r.straight(l) }

func middleOf(b *box) int { return 2*b.column + 1 }

// gutterFor returns the gutter that is nearest to a box and to the companies that its lines must go round to.
func (r *router) gutterFor(b *box) int {
	best, least := 0, -1
	for gutter := range r.gutters {
		// A gutter's tracks widen the whole picture, so of two that are as near the emptier one is taken.
		cost := len(r.gutters[gutter].tracks) + 10*abs(2*gutter-middleOf(b))
		for _, l := range b.below {
			if r.detours(l) {
				cost += 10 * abs(2*gutter-middleOf(l.To))
			}
		}
		if least < 0 || cost < least {
			best, least = gutter, cost
		}
	}
	return best
}

func abs(n int) int { return max(n, -n) }

func (r *router) reserve(b *box) bundle {
	bun := bundle{gutter: r.gutterFor(b), across: map[int]track{}}
	first := b.row + 1
	stretches := map[int]stretch{}
	cross := func(channel, from, to int) {
		if _, started := stretches[channel]; !started {
			stretches[channel] = stretch{from, from}
		}
		stretches[channel] = stretches[channel].with(from).with(to)
	}
	down := stretch{first, first}
	for _, l := range b.below {
		switch {
		case r.detours(l):
			cross(first, middleOf(b), 2*bun.gutter)
			cross(l.To.row, 2*bun.gutter, middleOf(l.To))
			down = down.with(l.To.row)
		case !r.straight(l):
			cross(first, middleOf(b), middleOf(l.To))
		}
	}
	for channel, wanted := range stretches {
		bun.across[channel] = r.channels[channel].reserve(wanted)
	}
	if down.from != down.to {
		bun.down = r.gutters[bun.gutter].reserve(down)
	}
	return bun
}

// ports returns how far from the middle of a box each line enters it. The middle is kept for a line
// that drops straight, because any other would run into the one that leaves the box above.
func (r *router) ports(b *box) map[*line]int {
	ports := map[*line]int{}
	sides := map[int][]*line{}
	for _, l := range b.above {
		from := middleOf(l.From)
		if r.detours(l) {
			from = 2 * r.bundles[l.From].gutter
		}
		side := cmp.Compare(from, middleOf(b))
		sides[side] = append(sides[side], l)
	}
	for side, lines := range sides {
		if side != 0 {
			// The line on the highest track goes nearest to the middle, so that it passes over the others' ends.
			slices.SortStableFunc(lines, func(x, y *line) int {
				return cmp.Compare(r.bundles[x.From].across[b.row].number, r.bundles[y.From].across[b.row].number)
			})
		}
		for i, l := range lines {
			ports[l] = side * min(portGap*(i+1), portSpan*(i+1)/len(lines))
		}
	}
	return ports
}

type point struct{ x, y int }

func (r *router) course(l *line, port int) []point {
	start := point{l.From.X + boxWidth/2, l.From.Y + boxHeight}
	end := point{l.To.X + boxWidth/2 + port, l.To.Y}
	if r.straight(l) {
		return []point{start, end}
	}
	bun := r.bundles[l.From]
	out, in := bun.across[l.From.row+1].position(), bun.across[l.To.row].position()
	if !r.detours(l) {
		return []point{start, {start.x, out}, {end.x, out}, end}
	}
	x := bun.down.position()
	return []point{start, {start.x, out}, {x, out}, {x, in}, {end.x, in}, end}
}

// rounded writes a course with curved corners, by which the eye tells a line that turns from two that cross.
func rounded(course []point) string {
	towards := func(from, to point) point {
		return point{from.x + cornerRadius*cmp.Compare(to.x, from.x), from.y + cornerRadius*cmp.Compare(to.y, from.y)}
	}
	var path strings.Builder
	fmt.Fprintf(&path, "M%d %d", course[0].x, course[0].y)
	last := len(course) - 1
	for i := 1; i < last; i++ {
		corner, in, out := course[i], towards(course[i], course[i-1]), towards(course[i], course[i+1])
		fmt.Fprintf(&path, "L%d %dQ%d %d %d %d", in.x, in.y, corner.x, corner.y, out.x, out.y)
	}
	fmt.Fprintf(&path, "L%d %d", course[last].x, course[last].y)
	return path.String()
}
