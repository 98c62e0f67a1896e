package screening

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// judge vets on a question's day. Where only the month is known, it vets on both ends of it, and returns the result of the last.
func (r *run) judge(q question, vetOn func(day brazil.Date) *dossier.Result) (*dossier.Result, []casefile.Flag) {
	atStart := vetOn(q.day)
	if !q.monthOnly {
		return atStart, atStart.Flags
	}
	lastDay := min(lastOfMonth(q.day), brazil.DateOf(r.Now()))
	if lastDay <= q.day {
		return atStart, atStart.Flags
	}
	atEnd := vetOn(lastDay)
	// A sanction can begin and end between the two days.
	if !slices.ContainsFunc(atEnd.Flags, isHigh) {
		atEnd.Warnings = append(atEnd.Warnings, filter(atStart.Warnings, func(warning string) bool { return !slices.Contains(atEnd.Warnings, warning) })...)
	}
	return atEnd, flagsOfMonth(atStart.Flags, atEnd.Flags)
}

func isHigh(flag casefile.Flag) bool { return flag.Severity == casefile.High }

func lastOfMonth(firstDay brazil.Date) brazil.Date {
	const longestMonth = 31
	nextMonth := firstDay.AddDays(longestMonth)[:len("2006-01")]
	return (nextMonth + "-01").AddDays(-1)
}

// flagsOfMonth keeps the flags that hold at both ends of a month. Any other may not hold on the invoice's day, and so accuses nobody.
func flagsOfMonth(atStart, atEnd []casefile.Flag) []casefile.Flag {
	has := func(flags []casefile.Flag, flag casefile.Flag) bool {
		return slices.ContainsFunc(flags, func(other casefile.Flag) bool { return other.Rule == flag.Rule && other.Party == flag.Party })
	}
	flags := slices.Concat(atEnd, filter(atStart, func(flag casefile.Flag) bool { return !has(atEnd, flag) }))
	for i := range flags {
		flag := &flags[i]
		if has(atStart, *flag) && has(atEnd, *flag) {
			continue
		}
		flag.Certainty = casefile.Probable
		flag.Text += " Isto vale só para parte do mês, e a chave de acesso não dá o dia: confira a data da nota."
		if isHigh(*flag) {
			flag.Severity = casefile.Medium
		}
	}
	slices.SortStableFunc(flags, func(a, b casefile.Flag) int { return rules.CompareSeverities(a.Severity, b.Severity) })
	return flags
}
