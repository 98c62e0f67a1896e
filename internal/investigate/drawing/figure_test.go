package drawing

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"pgregory.net/rapid"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/links"
	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func cnpj(number int) brazil.CNPJ { return brazil.UsualHeadOffice(fmt.Sprintf("9900%04d", number)) }

func graphOf(companies int) *linkgraph.Graph {
	graph := &linkgraph.Graph{Date: "2026-06-15", People: []linkgraph.Holder{}}
	for number := range companies {
		graph.Nodes = append(graph.Nodes, linkgraph.Node{CNPJ: cnpj(number), RazaoSocial: fmt.Sprint("EMPRESA ", number), Findings: linkgraph.Findings{Flags: []linkgraph.Flag{}}})
	}
	return graph
}

func holder(party casefile.Party, companies ...int) linkgraph.Holder {
	h := linkgraph.Holder{Party: party}
	for _, number := range companies {
		h.Companies = append(h.Companies, linkgraph.Seat{CNPJ: cnpj(number)})
	}
	return h
}

func person(number int) casefile.Party {
	return casefile.Party{Name: fmt.Sprint("PESSOA ", number), Document: fmt.Sprintf("***%06d**", number+1)}
}

func kinds(f *figure) map[string]int {
	counts := map[string]int{"lines": len(f.Lines)}
	for _, b := range f.Boxes {
		counts[b.Kind]++
	}
	return counts
}

func TestOnePersonInFiveCompaniesIsOneBoxAndFiveLines(t *testing.T) {
	graph := graphOf(5)
	graph.People = []linkgraph.Holder{holder(person(1), 0, 1, 2, 3, 4)}
	WantEqual(t, kinds(newFigure(graph)), map[string]int{companyBox: 5, personBox: 1, "lines": 5})
}

func TestCompaniesThatShareAThingShareItsBox(t *testing.T) {
	phone := func(a, b int) links.Link {
		return links.Link{A: cnpj(a), B: cnpj(b), Kind: links.Phone, Strength: links.Weak, Via: "(11) ****-**21"}
	}
	graph := graphOf(5)
	// The last two have another phone, which only reads the same under its mask.
	graph.Links = []links.Link{phone(0, 1), phone(0, 2), phone(1, 2), phone(3, 4)}
	WantEqual(t, kinds(newFigure(graph)), map[string]int{companyBox: 5, traitBox: 2, "lines": 5})
}

func TestAGraphOfAnEarlierReleaseIsDrawnFromItsLinksAndIsNotClean(t *testing.T) {
	graph := graphOf(2)
	graph.People, graph.Nodes[0].Flags = nil, nil
	graph.Links = []links.Link{{A: cnpj(0), B: cnpj(1), Kind: links.CommonPerson, Strength: links.Strong, Via: "ANA"}}
	f := newFigure(graph)
	WantEqual(t, kinds(f), map[string]int{companyBox: 2, traitBox: 1, "lines": 2})
	WantEqual(t, []bool{f.Boxes[0].Incomplete(), f.Boxes[1].Incomplete()}, []bool{true, false})
}

func TestACrowdIsThinnedButNobodyWhoIsFlaggedOrTiesCompaniesTogether(t *testing.T) {
	graph := graphOf(40)
	for number := range 40 {
		graph.People = append(graph.People, holder(person(number), number))
	}
	for number := 100; number < 110; number++ {
		graph.People = append(graph.People, holder(person(number), 0, 1))
	}
	graph.Nodes[7].Flags = []linkgraph.Flag{{Rule: "sanctioned_partner", Severity: casefile.Medium, Party: person(7)}}
	f := newFigure(graph)
	WantEqual(t, kinds(f), map[string]int{companyBox: 40, personBox: 1 + mostAlike, "lines": 1 + 2*mostAlike})
	WantEqual(t, []any{f.Omitted, f.Crowded, len(f.Boxes[0].Ties)}, []any{46, false, 11})
}

func TestOnlyACertainHighFlagGetsTheHeavyMark(t *testing.T) {
	for flag, want := range map[[2]string]string{{"high", "certain"}: "grave", {"high", "probable"}: "flagged", {"low", "certain"}: "flagged", {"note", "certain"}: ""} {
		b := box{Findings: linkgraph.Findings{Flags: []linkgraph.Flag{{Severity: flag[0], Certainty: flag[1]}}}}
		WantEqual(t, b.Alert(), want)
	}
}

func TestALinesTimelineGivesItsLookOnEveryDay(t *testing.T) {
	l := line{periods: []tenure.Period{{Since: "2020-01-01", Until: "2026-01-10", LeftBy: "2026-02-10"}, {CameAfter: "2026-03-10", Since: "2026-04-10"}}}
	WantEqual(t, strings.Split(l.Timeline(), ","), []string{
		" later medium", "2020-01-01 held strong", "2026-01-11 uncertain medium", "2026-02-10 later medium", "2026-03-11 uncertain medium", "2026-04-10 held strong",
	})
}

func TestNamesStayText(t *testing.T) {
	const name = `"><img src=x onerror=alert(1)></title></svg><script>`
	graph := graphOf(2)
	graph.Nodes[0].RazaoSocial, graph.Warnings = name, []string{name}
	graph.People = []linkgraph.Holder{holder(casefile.Party{Name: name, Document: "***123456**"}, 0, 1)}
	page := Must(goquery.NewDocumentFromReader(strings.NewReader(Must(render("chat", graph))(t))))(t)
	WantEqual(t, page.Find("img, script, [onerror]").Length(), 0)
	WantText(t, page.Find("section h4").Text(), name)
}

func TestALabelIsWrappedAndThenCut(t *testing.T) {
	for name, want := range map[string][]string{
		"ANA":                       {"ANA"},
		"CONSTRUTORA EXEMPLAR LTDA": {"CONSTRUTORA", "EXEMPLAR LTDA"},
		strings.Repeat("Ã", 60):     {strings.Repeat("Ã", 18), strings.Repeat("Ã", 16) + "…"},
	} {
		var got []string
		labels := (&box{Name: name}).Labels()
		for _, label := range labels[:len(labels)-1] {
			got = append(got, label.Text)
		}
		WantEqual(t, got, want)
	}
}

// segment is a straight piece of a line, with its ends in order.
type segment struct {
	from, to point
	source   *box
}

var straightPiece = regexp.MustCompile(`(\d+) (\d+)L(\d+) (\d+)`)

func segmentsOf(l *line) (segments []segment) {
	for _, match := range straightPiece.FindAllStringSubmatch(l.Path, -1) {
		var n [4]int
		for i := range n {
			n[i], _ = strconv.Atoi(match[i+1])
		}
		segments = append(segments, segment{point{min(n[0], n[2]), min(n[1], n[3])}, point{max(n[0], n[2]), max(n[1], n[3])}, l.From})
	}
	return segments
}

func (s segment) crosses(b *box) bool {
	return s.from.x < b.X+boxWidth && s.to.x > b.X && s.from.y < b.Y+boxHeight && s.to.y > b.Y
}

func (s segment) runsAlong(other segment) bool {
	width := min(s.to.x, other.to.x) - max(s.from.x, other.from.x)
	height := min(s.to.y, other.to.y) - max(s.from.y, other.from.y)
	return width >= 0 && height >= 0 && width+height > 0
}

func randomGraph(t *rapid.T, cycles bool) *linkgraph.Graph {
	companies := rapid.IntRange(2, 14).Draw(t, "companies")
	graph := graphOf(companies)
	some := func(below int) []int {
		return slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.IntRange(0, below-1), 0, min(below, 4), rapid.ID).Draw(t, "seats")))
	}
	for number := 1; number < companies; number++ {
		graph.Owners = append(graph.Owners, holder(casefile.Party{CNPJ: cnpj(number)}, some(map[bool]int{true: companies, false: number}[cycles])...))
		graph.People = append(graph.People, holder(person(number), some(companies)...))
	}
	return graph
}

func TestNothingIsCoveredAndOwnersStandAbove(t *testing.T) {
	Check(t, func(t *rapid.T) {
		cycles := rapid.Bool().Draw(t, "cycles")
		f := newFigure(randomGraph(t, cycles))
		var segments []segment
		for _, l := range f.Lines {
			segments = append(segments, segmentsOf(l)...)
			if !cycles && l.From.Y >= l.To.Y {
				t.Fatalf("%s is not above %s", l.From.Name, l.To.Name)
			}
		}
		for i, b := range f.Boxes {
			outside := b.X < 0 || b.Y < 0 || b.X+boxWidth > f.Width || b.Y+boxHeight > f.Height
			covers := func(other *box) bool { return abs(b.X-other.X) < boxWidth && abs(b.Y-other.Y) < boxHeight }
			if outside || slices.ContainsFunc(f.Boxes[:i], covers) || slices.ContainsFunc(segments, func(s segment) bool { return s.crosses(b) }) {
				t.Fatalf("%s is cut or covered", b.Name)
			}
		}
		for i, s := range segments {
			if slices.ContainsFunc(segments[:i], func(other segment) bool { return other.source != s.source && s.runsAlong(other) }) {
				t.Fatalf("a line of %s runs along another's, at %v", s.source.Name, s.from)
			}
		}
	})
}
