package sheet

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
)

// Days outside these are placeholders, such as 01/01/1900 and 31/12/9999, or no dates at all.
const firstDay, lastDay brazil.Date = "1950-01-01", "2199-12-31"

// Order is how a column writes a date such as 02/03/2026.
type Order int

// With UnknownOrder, a cell that can be read both ways has no date.
const (
	DayFirst Order = iota
	MonthFirst
	UnknownOrder
)

// Days reads a column of dates, and gives "" for each cell that has none. The day comes before the month, as in
// Brazil, unless more cells can only be read the other way than only this way.
func Days(cells []Cell) (days []brazil.Date, order Order) {
	days = make([]brazil.Date, len(cells))
	swapped := make([]brazil.Date, len(cells))
	var onlyDayFirst, onlyMonthFirst, eitherWay int
	for i, cell := range cells {
		days[i], swapped[i] = cell.readings()
		switch {
		case days[i] == swapped[i]:
		case swapped[i] == "":
			onlyDayFirst++
		case days[i] == "":
			onlyMonthFirst++
		default:
			eitherWay++
		}
	}
	if onlyDayFirst >= onlyMonthFirst {
		return days, DayFirst
	}
	// Three days in five are past the twelfth, so a few such cells may only be mistyped, and the order is then unknown.
	if onlyDayFirst == 0 && onlyMonthFirst >= 2 && 2*onlyMonthFirst >= eitherWay {
		return swapped, MonthFirst
	}
	for i := range days {
		if swapped[i] != "" && days[i] != swapped[i] {
			days[i] = ""
		}
	}
	return days, UnknownOrder
}

var (
	// These patterns are of folded text, in which all punctuation is one space. A time may follow.
	yearFirst = regexp.MustCompile(`^(\d{4}) ?(\d\d?) ?(\d\d?)(?:$|[ T])`)
	yearLast  = regexp.MustCompile(`^(\d\d?)O? (?:DE )?(\d\d?|[A-Z]{3,9}) (?:DE )?(\d{4}|\d\d)(?:$| )`)
	nameFirst = regexp.MustCompile(`^([A-Z]{3,9}) (\d\d?) (\d{4})(?:$| )`)
	weekday   = regexp.MustCompile(`^([A-Z]+ FEIRA|SABADO|DOMINGO|[A-Z]+DAY) `)
	// dayCount is how a date looks once its cell has lost its format. It spans 1982 to 2063.
	dayCount = regexp.MustCompile(`^([3-5]\d{4})([.,]\d+)?$`)
	// period is of raw text, and matches a second date or the word that leads to one.
	period = regexp.MustCompile(`(?i)\d (a|à|ao|até|ate|e|to) \d|\d/\d+/\d+\D+\d+/\d|\b(19|20)\d\d\b.*\b(19|20)\d\d\b|` +
		`\d\.\d+\.\d+ ?\p{Pd} ?\d+\.\d|\d-\w+-\d+ \p{Pd} \d+-\w`)
	// compact is a year, a month and a day with nothing between them.
	compact = regexp.MustCompile(`^\d{8}$`)
)

// readings returns a cell's date with the day first and with the month first. They differ only in a date like 02/03/2026.
func (c Cell) readings() (dayFirst, monthFirst brazil.Date) {
	if c.Kind == Day || c.Kind == Moment {
		day := dayOfCount(c.Text)
		return day, day
	}
	if c.Kind == Amount || c.Kind == Percent || len(c.Text) > 60 {
		return "", ""
	}
	// A period has no one day.
	if len(c.Text) > len("02/03/2026") && period.MatchString(c.Text) {
		return "", ""
	}
	if count := dayCount.FindStringSubmatch(strings.TrimSpace(c.Text)); count != nil {
		day := dayOfCount(count[1])
		return day, day
	}
	text := weekday.ReplaceAllString(brazil.Fold(c.Text), "")
	var day brazil.Date
	if parts := yearLast.FindStringSubmatch(text); parts != nil {
		day = dateOf(parts[3], parts[2], parts[1])
		if brazil.Digits(parts[2]) != "" {
			return day, dateOf(parts[3], parts[1], parts[2])
		}
	} else if parts := nameFirst.FindStringSubmatch(text); parts != nil {
		day = dateOf(parts[3], parts[1], parts[2])
	} else if parts := yearFirst.FindStringSubmatch(text); parts != nil && (compact.MatchString(text) || strings.Count(parts[0], " ") >= 2) {
		day = dateOf(parts[1], parts[2], parts[3])
	}
	return day, day
}

func dayOfCount(count string) brazil.Date {
	value, _ := strconv.ParseFloat(count, 64) // The caller has seen that it is a number.
	when, err := excelize.ExcelDateToTime(value, false)
	if err != nil {
		return ""
	}
	return plausible(brazil.Date(when.Format(time.DateOnly)))
}

// monthNames has the first letters of each month's name in Portuguese, and then in English.
var monthNames = strings.Fields("JAN FEV MAR ABR MAI JUN JUL AGO SET OUT NOV DEZ JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC")

func dateOf(year, month, day string) brazil.Date {
	if named := slices.Index(monthNames, month[:min(len(month), 3)]); named >= 0 {
		month = strconv.Itoa(named%12 + 1)
	}
	layout := "2006 1 2"
	if len(year) == 2 {
		layout = "06 1 2"
	}
	when, err := time.Parse(layout, fmt.Sprint(year, " ", month, " ", day))
	if err != nil {
		return ""
	}
	return plausible(brazil.Date(when.Format(time.DateOnly)))
}

func plausible(day brazil.Date) brazil.Date {
	if day < firstDay || day > lastDay {
		return ""
	}
	return day
}

// DayCell returns a date as a cell that a spreadsheet can sort. An unknown date is a blank.
func DayCell(day brazil.Date) Cell {
	when, err := time.Parse(time.DateOnly, string(day))
	if err != nil {
		return Cell{}
	}
	const daysBefore1970, secondsInADay = 25_569, 24 * 60 * 60
	return Cell{Text: strconv.FormatInt(when.Unix()/secondsInADay+daysBefore1970, 10), Kind: Day}
}
