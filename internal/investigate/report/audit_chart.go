package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// The plot's edges, in the units of the chart's viewBox, which audit.html has too.
const plotLeft, plotRight, plotTop, plotBottom = 90.0, 790.0, 12.0, 232.0

const (
	// The plot is this many limits high, so that one huge purchase does not flatten the rest.
	limitsHigh = 2.0
	sumsDrawn  = 8
)

// chart is one year's small waivers under one limit.
type chart struct {
	Title, Caveat string
	Limit         procurement.Limit
	LimitY        float64
	Dots          []dot
	// Sums are the points of a line for each suspected split, which climbs with each of its purchases.
	Sums []string

	year string
}

type tick struct {
	X    float64
	Name string
}

// dot is a purchase. Severity is that of its most serious flag about the limit.
type dot struct {
	X, Y                float64
	Severity, Text, URL string
}

// Charts returns one for each year, item and limit, in that order.
func (p auditPage) Charts() (charts []*chart) {
	severities := map[pncp.ID]string{}
	for _, flag := range p.Flags {
		for _, id := range flag.Contracts {
			if flag.AboutTheLimit() && severities[id] != casefile.Medium {
				severities[id] = flag.Severity
			}
		}
	}
	byTitle, waivers := map[string]*chart{}, map[pncp.ID]*pncp.Purchase{}
	chartOf := func(waiver *pncp.Purchase) *chart {
		drawn := newChart(waiver, p.Facts.LimitOf(waiver))
		key := drawn.Title + drawn.Limit.Act
		byTitle[key] = cmp.Or(byTitle[key], drawn)
		return byTitle[key]
	}
	for _, waiver := range procurement.Pointers(p.Facts.Waivers) {
		waivers[waiver.ID] = waiver
		chartOf(waiver).addDot(waiver, severities[waiver.ID])
	}
	for _, flag := range p.Flags {
		if flag.Rule != rules.SplitPurchases || flag.Severity != casefile.Medium {
			continue
		}
		var pieces []*pncp.Purchase
		var awarded procurement.Cents
		for _, id := range flag.Contracts {
			if waivers[id] != nil {
				pieces, awarded = append(pieces, waivers[id]), awarded+procurement.Counted(waivers[id].Awarded)
			}
		}
		// Where the group got only a part of some waiver, a line through whole waivers would overstate the flag.
		if awarded.Money() == flag.Value {
			chartOf(pieces[0]).addSum(pieces)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byTitle)) {
		charts = append(charts, byTitle[key])
	}
	return charts
}

var itemNames = map[string]string{pncp.Works: "obras, engenharia e manutenção de veículos", pncp.Goods: "outras compras e serviços"}

func newChart(waiver *pncp.Purchase, limit procurement.Limit) *chart {
	c := &chart{Limit: limit, Caveat: limit.Caveat(), year: string(waiver.Published[:len("2006")])}
	c.Title, c.LimitY = fmt.Sprintf("%s, inciso %s: %s", c.year, waiver.Item, itemNames[waiver.Item]), c.y(limit.Value)
	return c
}

// Months returns a tick at the start of each.
func (c *chart) Months() (ticks []tick) {
	for i, name := range strings.Fields("jan fev mar abr mai jun jul ago set out nov dez") {
		ticks = append(ticks, tick{c.x(brazil.Date(fmt.Sprintf("%s-%02d-01", c.year, i+1))), name})
	}
	return ticks
}

func (c *chart) x(day brazil.Date) float64 {
	const longestYear = 366
	when, _ := time.Parse(time.DateOnly, string(day)) // Every small waiver has a real day.
	return plotLeft + (plotRight-plotLeft)*float64(when.YearDay()-1)/longestYear
}

func (c *chart) y(value procurement.Cents) float64 {
	return plotBottom - (plotBottom-plotTop)*min(float64(value)/float64(c.Limit.Value)/limitsHigh, 1)
}

// addDot puts a flagged one last, where no other covers it.
func (c *chart) addDot(waiver *pncp.Purchase, severity string) {
	text := fmt.Sprintf("%s, %s: %s", waiver.Published.Formatted(), waiver.Awarded.Formatted(), brazil.Shorten(waiver.Object, 120))
	added := dot{X: c.x(waiver.Published), Y: c.y(procurement.Counted(waiver.Awarded)), Severity: severity, Text: text, URL: waiver.ID.URL()}
	if severity == "" {
		c.Dots = slices.Insert(c.Dots, 0, added)
	} else {
		c.Dots = append(c.Dots, added)
	}
}

func (c *chart) addSum(pieces []*pncp.Purchase) {
	if len(c.Sums) == sumsDrawn {
		return
	}
	slices.SortStableFunc(pieces, func(a, b *pncp.Purchase) int { return cmp.Compare(a.Published, b.Published) })
	var points []string
	var total procurement.Cents
	for i, piece := range pieces {
		if i > 0 {
			points = append(points, fmt.Sprintf("%.1f,%.1f", c.x(piece.Published), c.y(total)))
		}
		total += procurement.Counted(piece.Awarded)
		points = append(points, fmt.Sprintf("%.1f,%.1f", c.x(piece.Published), c.y(total)))
	}
	c.Sums = append(c.Sums, strings.Join(points, " "))
}
