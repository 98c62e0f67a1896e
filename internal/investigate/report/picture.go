package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
)

const (
	pictureWidth = 1000
	// maxLevelNames is the most names that fit when written level. More are turned outward like spokes.
	maxLevelNames = 12
)

type picture struct {
	Width, Height int
	Edges         []edge
	Marks         []mark
}

type edge struct{ Path, Strength string }

// mark is a company's dot and label. Angle turns the label, and Offset and Rise move it from the dot.
type mark struct {
	X, Y, Angle, Offset, Rise, Number int
	Label, Title, Anchor, Class, Fill string
}

func nodeName(node linkgraph.Node) string { return cmp.Or(node.RazaoSocial, node.CNPJ.Formatted()) }

// NodeName returns the name of a company of the graph, after its number in the picture.
func (p Page) NodeName(cnpj brazil.CNPJ) string {
	i := slices.IndexFunc(p.Graph.Nodes, func(n linkgraph.Node) bool { return n.CNPJ == cnpj })
	if i < 0 {
		return cnpj.Formatted()
	}
	return fmt.Sprintf("%d. %s", i+1, nodeName(p.Graph.Nodes[i]))
}

// draw puts the companies on a circle, group by group, with their names outside it. However
// many links there are, no name can then cover another or be crossed by a line.
func draw(graph *linkgraph.Graph) picture {
	count := len(graph.Nodes)
	radius := 270.0
	margin := 230
	if count <= maxLevelNames {
		radius = 70 + 12*float64(count)
		margin = 45
	}
	p := picture{Width: pictureWidth, Height: 2 * (int(radius) + margin)}
	group := func(node linkgraph.Node) int {
		return slices.IndexFunc(graph.Groups, func(members []brazil.CNPJ) bool { return slices.Contains(members, node.CNPJ) })
	}
	order := slices.Clone(graph.Nodes)
	// A company in no group has the index -1, which sorts last once it is unsigned.
	slices.SortStableFunc(order, func(a, b linkgraph.Node) int { return cmp.Compare(uint(group(a)), uint(group(b))) })

	fills := []string{"#ffd08a", "#a9d3f5", "#b7e4b0", "#f3b6c8", "#d3c2f0", "#f5f09a"}
	places := map[brazil.CNPJ]mark{}
	for i, node := range order {
		angle := 2*math.Pi*float64(i)/float64(count) - math.Pi/2
		m := mark{
			X:      p.Width/2 + int(math.Round(radius*math.Cos(angle))),
			Y:      p.Height/2 + int(math.Round(radius*math.Sin(angle))),
			Number: i,
			Title:  nodeName(node) + " " + node.CNPJ.Formatted(),
			Fill:   "#fff",
		}
		if node.Depth == 0 {
			m.Class = "asked"
		}
		if node.Missing {
			m.Class += " missing"
		}
		if g := group(node); g >= 0 {
			m.Fill = fills[g%len(fills)]
		}
		m.placeName(nodeName(node), angle, count > maxLevelNames)
		places[node.CNPJ] = m
		p.Marks = append(p.Marks, m)
	}

	// Each pair gets one line, bent toward the centre. The line shows the pair's first link, which is its strongest.
	drawn := map[[2]brazil.CNPJ]bool{}
	for _, link := range graph.Links {
		pair := [2]brazil.CNPJ{link.A, link.B}
		if drawn[pair] {
			continue
		}
		drawn[pair] = true
		a, b := places[link.A], places[link.B]
		bendX := (a.X + b.X + p.Width/2) / 3
		bendY := (a.Y + b.Y + p.Height/2) / 3
		path := fmt.Sprintf("M%d %dQ%d %d %d %d", a.X, a.Y, bendX, bendY, b.X, b.Y)
		p.Edges = append(p.Edges, edge{Path: path, Strength: link.Strength})
	}
	return p
}

// placeName puts the label on the outer side of a mark that stands at that angle of the circle.
func (m *mark) placeName(name string, angle float64, spokes bool) {
	m.Label = brazil.Shorten(name, 32)
	m.Anchor = "start"
	m.Offset = 15
	m.Rise = 4
	left := math.Cos(angle) < -0.01
	if left {
		m.Anchor = "end"
		m.Offset = -15
	}
	switch {
	case spokes:
		m.Label = brazil.Shorten(name, 24)
		m.Angle = int(math.Round(angle * 180 / math.Pi))
		if left {
			m.Angle -= 180 // The label would otherwise be upside down.
		}
	case math.Abs(math.Cos(angle)) <= 0.01: // The mark is at the very top or bottom.
		m.Anchor = "middle"
		m.Offset = 0
		m.Rise = 4 + int(22*math.Sin(angle))
	}
}
