package report

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/audit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
)

var (
	//go:embed audit.html
	auditLayout string
	//go:embed audit.css
	auditStyle string
)

// What the page shows of its long lists. The workbook has them whole.
const (
	flagsSpeltOut  = 200
	contractsNamed = 12
	sharesDrawn    = 15
	gapsListed     = 40
)

// auditPage is what the report of an audit shows.
type auditPage struct {
	*audit.Result
	// Graph is nil if no suppliers are linked, and also if GraphFailed.
	Graph           *linkgraph.Graph
	GraphFailed     bool
	Version, Notice string
	WrittenAt       time.Time

	contracts map[pncp.ID]*pncp.Contract
}

// WriteAudit renders an audit.
func (s *Service) WriteAudit(ctx context.Context, w io.Writer, result *audit.Result) error {
	page := auditPage{Result: result, Version: s.Version, Notice: s.Notice, WrittenAt: s.Now(), contracts: map[pncp.ID]*pncp.Contract{}}
	for _, contract := range procurement.Pointers(result.Facts.Contracts) {
		page.contracts[contract.ID] = contract
	}
	// The findings stand without their picture.
	if graph, err := s.Auditor.Graph(ctx, result); err == nil {
		page.Graph = graph
	} else {
		page.GraphFailed = true
	}
	parsed, err := newTemplate(style + auditStyle).Funcs(template.FuncMap{
		"gap": audit.DescribeGap, "party": audit.DescribeParty, "names": procurement.Names, "howToRead": audit.HowToRead,
	}).Parse(auditLayout)
	if err != nil {
		return err
	}
	return parsed.Execute(w, page)
}

// shown is the first few of a list, and how many More it has.
type shown[T any] struct {
	First []T
	More  int
}

func firstOf[T any](items []T, most int) shown[T] {
	return shown[T]{items[:min(len(items), most)], max(len(items)-most, 0)}
}

// ShownFlags returns the most serious.
func (p auditPage) ShownFlags() shown[*procurement.Flag] {
	return firstOf(procurement.Pointers(p.Flags), flagsSpeltOut)
}

// ShownGaps returns those of PNCP's lists first.
func (p auditPage) ShownGaps() shown[casefile.Gap] { return firstOf(p.Gaps, gapsListed) }

// mention is a link to a contract or a purchase.
type mention struct{ URL, Text string }

// Mentions returns a link to each of a flag's contracts, with its day and its value.
func (p auditPage) Mentions(flag *procurement.Flag) shown[mention] {
	ids := firstOf(flag.Contracts, contractsNamed)
	mentions := shown[mention]{More: ids.More}
	for _, id := range ids.First {
		text := "compra " + string(id[len(id.Buyer())+len("-1-"):])
		if !id.IsPurchase() {
			deal := p.contracts[id]
			text = fmt.Sprintf("contrato de %s, %s", deal.Day.Formatted(), deal.Value.Formatted())
		}
		mentions.First = append(mentions.First, mention{id.URL(), text})
	}
	return mentions
}

// bar is one owner group's money.
type bar struct {
	procurement.Share
	// Width is a percentage of the largest group's. Severity is that of the group's most serious open flag.
	Width    float64
	Severity string
}

// Bars returns the largest groups.
func (p auditPage) Bars() shown[bar] {
	worst := map[string]string{}
	for _, flag := range p.Flags {
		for _, supplier := range flag.Suppliers {
			if key := procurement.SupplierKey(supplier); worst[key] == "" && flag.Review == nil && !flag.AboutTheLimit() {
				worst[key] = flag.Severity
			}
		}
	}
	shares := firstOf(p.Shares, sharesDrawn)
	bars := shown[bar]{More: shares.More}
	for _, share := range shares.First {
		drawn := bar{Share: share, Width: 100 * float64(share.Total()) / float64(max(p.Shares[0].Total(), 1))}
		for _, severity := range []string{casefile.Low, casefile.Medium, casefile.High} {
			for _, supplier := range share.Suppliers {
				if worst[procurement.SupplierKey(supplier)] == severity {
					drawn.Severity = severity
				}
			}
		}
		bars.First = append(bars.First, drawn)
	}
	return bars
}
