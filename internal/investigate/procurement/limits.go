package procurement

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
)

// yearLimits are what a purchase must stay below to need no tender, under art. 75 of Lei 14.133.
type yearLimits struct {
	year         string
	works, goods Cents
	act          string
}

// limitTable gets a row at the top each January.
var limitTable = []yearLimits{
	{"2026", 130_984_20, 65_492_11, "Decreto 12.807/2025"},
	{"2025", 125_451_15, 62_725_59, "Decreto 12.343/2024"},
	{"2024", 119_812_02, 59_906_02, "Decreto 11.871/2023"},
	{"2023", 114_416_65, 57_208_33, "Decreto 11.317/2022"},
	{"2022", 108_040_82, 54_020_41, "Decreto 10.922/2021"},
	{"2021", 100_000_00, 50_000_00, "Lei 14.133/2021"},
}

// Limit is that of one item of art. 75 in one year.
type Limit struct {
	Value Cents
	Act   string
	// From is the table's last year, if the year that was asked for is beyond it. The true limit is then probably a little higher.
	From string
}

// LimitOn returns the limit in a day's year. A year before the law gets its first limit.
func LimitOn(day brazil.Date, item string, doubled bool) Limit {
	row := limitTable[len(limitTable)-1]
	if i := slices.IndexFunc(limitTable, func(limits yearLimits) bool { return limits.year <= yearOf(day) }); i >= 0 {
		row = limitTable[i]
	}
	limit := Limit{Value: row.goods, Act: row.act}
	if item == pncp.Works {
		limit.Value = row.works
	}
	if doubled {
		limit.Value, limit.Act = 2*limit.Value, limit.Act+", em dobro para consórcio público"
	}
	if yearOf(day) > row.year {
		limit.From = row.year
	}
	return limit
}

// Caveat is empty for a year that the table has.
func (l Limit) Caveat() string {
	if l.From == "" {
		return ""
	}
	return "O programa só conhece os limites de dispensa até " + l.From + ", e usou os desse ano; os reajustados devem ser um pouco maiores."
}
