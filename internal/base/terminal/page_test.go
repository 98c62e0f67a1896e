package terminal

import (
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

func TestPageLayout(t *testing.T) {
	var page Page
	page.Heading("Padaria %s", "Exemplo")
	page.Field("Sócios", "Ana", " ", "Rui")
	page.Field("E-mail", "")
	page.Warnings(nil)
	page.Heading("Filiais")
	page.Table([][]string{{"São Paulo", "SP"}, {"Itu", "SP", ""}})
	page.Warnings([]string{"100% old"})
	want(t, page.String(), `Padaria Exemplo
  Sócios              Ana
                      Rui

Filiais
  São Paulo  SP
  Itu        SP

Warning: 100% old
`)
}

func TestOnlyUnbrokenTextPassesThePageWidth(t *testing.T) {
	long := strings.Repeat("x", pageColumns)
	var page Page
	page.Line("%sy", long)
	page.Unbroken(long + "\ny")
	want(t, page.String(), long+"\ny\n"+long+" y\n")
}

func TestNoPartOfAPageLetsAControlCharacterThrough(t *testing.T) {
	const text = "a\x1b[2J\u202e"
	var page Page
	page.Heading("%s", text)
	page.Line("%s", text)
	page.Unbroken(text)
	page.Field(text, text)
	page.Table([][]string{{text}})
	page.Warnings([]string{text})
	page.Thought(casefile.Thought{Thought: text, BranchID: text, Evidence: []string{text}})
	want(t, strings.Count(page.String(), "a[2J"), 10)
	want(t, strings.ContainsAny(page.String(), "\x1b\u202e"), false)
}

func TestBoxColoursOnlyItsTitleAndSkipsEmptySections(t *testing.T) {
	want(t, Palette(true).Box(Blue, "💭", "", "ação\n"), ""+
		"┌──────┐\n"+
		"│ \x1b[34m💭\x1b[0m   │\n"+
		"├──────┤\n"+
		"│ ação │\n"+
		"└──────┘\n")
}

func TestBoxIsAtMostEightyColumnsAndHasStraightSides(t *testing.T) {
	box := Palette(false).Box("", "title", strings.Repeat("漢", 100), "\u0301a", strings.Repeat("pão ", 50))
	for line := range strings.Lines(box) {
		want(t, uniseg.StringWidth(line), 80)
	}
}

func TestOutline(t *testing.T) {
	type partner struct {
		Name string `json:"name"`
	}
	want(t, Outline(struct{}{}), "")
	want(t, Outline(struct {
		Zip      int64     `json:"zip"`
		Partners []partner `json:"partners"`
		Tags     []string  `json:"tags"`
	}{11222333000181, []partner{{"Ana"}}, []string{"a<b"}}), "zip: 11222333000181\npartners:\n  -\n    name: Ana\ntags:\n  - a<b\n")
}

func TestThoughtTitle(t *testing.T) {
	for _, c := range []struct {
		thought casefile.Thought
		title   string
		color   Color
	}{
		{casefile.Thought{NextThoughtNeeded: true}, "💭 Thought 3/5", Blue},
		{casefile.Thought{NeedsMoreThoughts: true}, "💭 Thought 3/5 (needs more thoughts, final)", Blue},
		{casefile.Thought{BranchFromThought: 1, BranchID: "b"}, "🌿 Branch 3/5 (from thought 1, ID: b, final)", Green},
		{casefile.Thought{IsRevision: true, RevisesThought: 2, BranchID: "b"}, "🔄 Revision 3/5 (revising thought 2, ID: b, final)", Yellow},
	} {
		c.thought.ThoughtNumber, c.thought.TotalThoughts = 3, 5
		title, color := ThoughtTitle(c.thought)
		want(t, title, c.title)
		want(t, color, c.color)
	}
}
