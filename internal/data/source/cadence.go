package source

import (
	"regexp"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Cadence says how soon a list goes out of date.
type Cadence struct {
	Name string
	// RefreshAfter is how long a download is used before the next is tried.
	RefreshAfter time.Duration
	// Data older than WarnAfterDays gets a warning, and data older than GapAfterDays is a gap.
	WarnAfterDays, GapAfterDays int
	// ByMonth is set when each file describes the end of a month, and has that month in its name.
	ByMonth bool
}

const week = 7 * 24 * time.Hour

// Daily is the cadence of a list that may change on any day.
func Daily() Cadence {
	return Cadence{Name: "daily", RefreshAfter: 24 * time.Hour, WarnAfterDays: 7, GapAfterDays: 30}
}

// Weekly is the cadence of a list that changes slowly, or costs much to download.
func Weekly() Cadence {
	return Cadence{Name: "weekly", RefreshAfter: week, WarnAfterDays: 14, GapAfterDays: 30}
}

// Monthly is the cadence of a list whose file appears by the end of the next month. It warns
// when it is one file behind, and is a gap at two.
func Monthly() Cadence {
	return Cadence{Name: "monthly", RefreshAfter: week, WarnAfterDays: 62, GapAfterDays: 93, ByMonth: true}
}

// Quarterly is Monthly for a file that appears within two months of a quarter's end.
func Quarterly() Cadence {
	return Cadence{Name: "quarterly", RefreshAfter: week, WarnAfterDays: 153, GapAfterDays: 245, ByMonth: true}
}

var (
	dayInName   = regexp.MustCompile(`20\d\d-?\d\d-?\d\d`)
	monthInName = regexp.MustCompile(`(?:^|\D)(20\d\d)(0[1-9]|1[0-2])(?:\D|$)`)
)

// DateInName returns the last date in a file's name, or "" if it has none. A month gives its last day.
func (c Cadence) DateInName(name string) brazil.Date {
	if months := monthInName.FindAllStringSubmatch(name, -1); len(months) > 0 && c.ByMonth {
		last := months[len(months)-1]
		return MonthEnd(brazil.Date(last[1] + "-" + last[2] + "-01"))
	}
	if days := dayInName.FindAllString(name, -1); len(days) > 0 {
		return brazil.ParseDate(days[len(days)-1])
	}
	return ""
}

// MonthStart returns the first day of a day's month.
func MonthStart(day brazil.Date) brazil.Date { return day[:len("2006-01")] + "-01" }

// MonthEnd returns the last day of a day's month.
func MonthEnd(day brazil.Date) brazil.Date {
	return MonthStart(MonthStart(day).AddDays(31)).AddDays(-1)
}

// AddYears returns the same day that many years later, or "" if the day is unknown.
func AddYears(day brazil.Date, years int) brazil.Date {
	parsed, err := time.Parse(time.DateOnly, string(day))
	if err != nil {
		return ""
	}
	return brazil.Date(parsed.AddDate(years, 0, 0).Format(time.DateOnly))
}

// WithinYears reports whether a date is known, and at most that many years before a day.
func WithinYears(years int, date, day brazil.Date) bool { return day <= AddYears(date, years) }
