package screening

import (
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// judge vets on a question's day. Where only the month is known, it vets on each day of it on which the answer can
// change. It then returns the result of the last day, with the flags of them all.
func (r *run) judge(q question, vetOn func(day brazil.Date) *dossier.Result) *dossier.Result {
	vetted := vetOn(q.day)
	if !q.monthOnly {
		return vetted
	}
	flagsByDay := [][]casefile.Flag{vetted.Flags}
	for _, day := range turningDays(vetted, q.day, min(source.MonthEnd(q.day), brazil.DateOf(r.Now()))) {
		vetted = vetOn(day)
		flagsByDay = append(flagsByDay, vetted.Flags)
	}
	vetted.Flags = flagsOfMonth(flagsByDay)
	return vetted
}

// turningDays returns the last day, and those after the first on which a record of the supplier or of an owner starts or has just ended.
func turningDays(vetted *dossier.Result, firstDay, lastDay brazil.Date) []brazil.Date {
	days := []brazil.Date{lastDay}
	for _, check := range vetted.Checks {
		outcome := vetted.Outcome(check.Check)
		if outcome == nil {
			continue
		}
		records := slices.Clone(outcome.Records)
		for _, owner := range outcome.Partners {
			records = append(records, owner.Records...)
		}
		for _, record := range records {
			for _, period := range append([]casefile.Period{{Start: record.Start, End: record.End}}, record.EarlierPeriods...) {
				days = append(days, period.Start, period.End.AddDays(1))
			}
		}
	}
	days = filter(days, func(day brazil.Date) bool { return firstDay < day && day <= lastDay })
	slices.Sort(days)
	return slices.Compact(days)
}

// flagsOfMonth keeps whole the flags that hold on every day. Any other may not hold on the invoice's day, and so accuses nobody.
func flagsOfMonth(flagsByDay [][]casefile.Flag) (flags []casefile.Flag) {
	for _, ofDay := range slices.Backward(flagsByDay) {
		later := slices.Clone(flags)
		flags = append(flags, filter(ofDay, func(flag casefile.Flag) bool { return !slices.ContainsFunc(later, sameKindAs(flag)) })...)
	}
	for i, flag := range flags {
		lacksIt := func(ofDay []casefile.Flag) bool { return !slices.ContainsFunc(ofDay, sameKindAs(flag)) }
		if !slices.ContainsFunc(flagsByDay, lacksIt) {
			continue
		}
		flags[i].Certainty = casefile.Probable
		flags[i].Text += " Isto vale só para parte do mês, e a chave de acesso não dá o dia: confira a data da nota."
		if flag.Severity == casefile.High {
			flags[i].Severity = casefile.Medium
		}
	}
	rules.Sort(flags)
	return flags
}

// sameKindAs does not compare ids, since one sanction may follow another without a day between them.
func sameKindAs(flag casefile.Flag) func(casefile.Flag) bool {
	return func(other casefile.Flag) bool {
		return other.Rule == flag.Rule && other.Party == flag.Party && other.Severity == flag.Severity
	}
}
