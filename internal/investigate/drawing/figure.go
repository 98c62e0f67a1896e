// Package drawing turns a graph of companies and people into one picture, for print, for the report and for the chat.
//
// The layout is computed here, so the picture needs no script. Boxes stand on a grid and lines run
// only between its rows and columns, which is why no label can be covered however large the graph.
package drawing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
)

// Kinds of box, which are also their classes in the page.
const (
	// companyBox is a node of the graph, and holdingBox an organisation above one.
	companyBox = "company"
	holdingBox = "holding"
	personBox  = "person"
	// traitBox is something that companies share, such as an address.
	traitBox = "trait"
)

// figure is all that is drawn of one graph.
type figure struct {
	*linkgraph.Graph
	Boxes         []*box
	Lines         []*line
	Width, Height int
	// Omitted counts the partners that were left out to keep the picture legible. Crowded is set if some links went with them.
	Omitted int
	Crowded bool
}

type box struct {
	ID, Kind string
	// Name is wrapped into the first lines of the box, and Caption is its last.
	Name, Caption string
	// Expand is the box as the argument expand of cnpj_links takes it.
	Expand string
	// Node is set for a company. Group is the letter of its group, and Tint the number of that group's colour.
	Node  *linkgraph.Node
	Group string
	Tint  int
	// Findings are a company's own. A person's are the flags of companies that name them.
	linkgraph.Findings
	// Ties word all that the box is joined to, drawn or not.
	Ties []string

	// above are the lines that come into it, and below those that leave it.
	above, below []*line
	cell
	X, Y int
}

func newFigure(graph *linkgraph.Graph) *figure {
	f := &figure{Graph: graph}
	byRoot := f.addCompanies()
	f.addHolders(byRoot)
	f.thin()
	f.addTraits()
	place(f.Boxes)
	f.route()
	return f
}

// Large holds for a picture whose names would be too small to read on A4.
func (f *figure) Large() bool {
	const widest, tallest = 1100, 1350
	return f.Width > widest || f.Height > tallest
}

// addCompanies returns the first box of each root.
func (f *figure) addCompanies() map[string]*box {
	byRoot := map[string]*box{}
	for i := range f.Nodes {
		node := &f.Nodes[i]
		b := &box{
			ID: string(node.CNPJ), Kind: companyBox, Node: node, Findings: node.Findings, Expand: string(node.CNPJ),
			Name: fmt.Sprintf("%d. %s", i+1, cmp.Or(node.RazaoSocial, "Cadastro não obtido")), Caption: node.CNPJ.Formatted(),
		}
		if group := slices.IndexFunc(f.Groups, func(members []brazil.CNPJ) bool { return slices.Contains(members, node.CNPJ) }); group >= 0 {
			b.Group, b.Tint = GroupLetter(group), 1+group%tints
		}
		f.Boxes = append(f.Boxes, b)
		byRoot[node.CNPJ.Root()] = cmp.Or(byRoot[node.CNPJ.Root()], b)
	}
	return byRoot
}

// tints is how many colours of groups the style sheet has.
const tints = 6

// GroupLetter names the group at that place in a graph's list: A to Z, and then A2.
func GroupLetter(place int) string {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letter := letters[place%len(letters):][:1]
	if round := place / len(letters); round > 0 {
		return fmt.Sprint(letter, round+1)
	}
	return letter
}

// addHolders adds a box for each partner that is no node, and a line to each company in which a partner has a seat.
func (f *figure) addHolders(byRoot map[string]*box) {
	holders := slices.Concat(f.Owners, f.People)
	boxes := make([]*box, len(holders))
	for i, holder := range holders {
		if boxes[i] = byRoot[holder.CNPJ.Root()]; boxes[i] != nil {
			continue
		}
		b := &box{Kind: personBox, Name: holder.Name, Caption: holder.CNPJ.Formatted() + holder.Document, Findings: holder.Findings}
		if b.Flags == nil {
			b.Flags = f.flagsAbout(holder.Party)
			b.Partial = i < len(f.Owners)
		}
		if len(holder.AlsoWritten) > 0 {
			b.Ties = []string{"Também grafado " + strings.Join(holder.AlsoWritten, "; ")}
		}
		if i < len(f.Owners) {
			b.Kind = holdingBox
		}
		if holder.Key() != "" {
			b.Expand = cmp.Or(string(holder.CNPJ), holder.Name+" "+holder.Document)
		}
		// The page keeps a box selected, by its id, while the graph around it grows.
		b.ID = cmp.Or(string(holder.CNPJ), holder.Key(), fmt.Sprint("unknown", i))
		if holder.CNPJ != "" {
			byRoot[holder.CNPJ.Root()] = b
		}
		boxes[i] = b
		f.Boxes = append(f.Boxes, b)
	}
	for i, holder := range holders {
		for _, seat := range holder.Companies {
			if company := byRoot[seat.CNPJ.Root()]; company != nil {
				f.addSeat(boxes[i], company, seat)
			}
		}
	}
}

// flagsAbout returns those flags of the nodes that name one of their owners, each fact once.
func (f *figure) flagsAbout(owner casefile.Party) (flags []linkgraph.Flag) {
	key := owner.Key()
	for i := range f.Nodes {
		for _, flag := range f.Nodes[i].Flags {
			named := flag.Party == owner || (key != "" && flag.Party.Key() == key)
			if named && !slices.ContainsFunc(flags, func(other linkgraph.Flag) bool { return other.ID == flag.ID }) {
				flags = append(flags, flag)
			}
		}
	}
	return flags
}

func (f *figure) addSeat(holder, company *box, seat linkgraph.Seat) {
	stay := texts.Join(" ", texts.Join(", ", seat.Role, seat.Describe()), seat.Standing.Note())
	holder.Ties = append(holder.Ties, texts.Join(": ", "Em "+company.Name, stay))
	company.Ties = append(company.Ties, texts.Join(": ", texts.Join(" ", holder.Name, holder.Caption), stay))
	// A company that holds its own shares gets no line to itself.
	if holder == company {
		return
	}
	// Somebody who left and came back has two seats, and one line.
	if last := len(holder.below) - 1; last < 0 || holder.below[last].To != company {
		f.join(holder, company)
	}
	l := holder.below[len(holder.below)-1]
	l.periods = append(l.periods, seat.Period)
}

func (f *figure) join(from, to *box) *line {
	l := &line{From: from, To: to, day: f.Date}
	from.below = append(from.below, l)
	to.above = append(to.above, l)
	f.Lines = append(f.Lines, l)
	return l
}

// Alert returns the class of the box's mark. Only a flag that is both high and certain gets the
// heavy one, so that a guess never looks like a debarment. Notes get none.
func (b *box) Alert() (class string) {
	for _, flag := range b.Flags {
		switch {
		case flag.Severity == casefile.High && flag.Certainty == casefile.Certain:
			return "grave"
		case flag.Severity != casefile.Note:
			class = "flagged"
		}
	}
	return class
}

// Incomplete holds for an organisation whose flags are incomplete, or were never looked for.
func (b *box) Incomplete() bool { return (b.Kind == companyBox || b.Kind == holdingBox) && !b.Vetted() }
