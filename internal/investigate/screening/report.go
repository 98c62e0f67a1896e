package screening

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/match"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// report returns the rows up to the first that has no result yet, with their reviews and what is new in them.
// It also returns what the list will have seen once the run is finished.
func (s *Service) report(ctx context.Context, j *job) (Report, *seen, error) {
	// A caller whose time has just run out still gets what was found.
	ctx = context.WithoutCancel(ctx)
	now := s.Now()
	j.throttled = slices.ContainsFunc(j.Results, func(r *result) bool { return r.Throttled })
	report := j.rows(now)
	report.Warn(s.Reviews.Mark(ctx, shownFlags(report.Rows)))
	memory, err := s.markNews(ctx, j, &report)
	if err != nil {
		return Report{}, nil, err
	}
	report.SimilarList, err = s.similarList(ctx, j)
	report.Headline = report.headline()
	own := report.Warnings
	report.Warnings = nil
	report.Warn(slices.Concat(j.limits(&report), own, j.Input.Warnings, j.Warnings, j.ages(brazil.DateOf(now)))...)
	return report, memory, err
}

// rows returns a report that has yet to be compared with the last run's.
func (j *job) rows(now time.Time) Report {
	report := Report{
		List: j.List, PreviousRun: j.PreviousRun, Layout: j.Input.Layout, Lists: j.Lists, NotCovered: j.NotCovered, Complete: true,
		GeneratedAt: now.UTC().Truncate(time.Millisecond), Rows: make([]Row, 0, len(j.Input.Entries)), Groups: [][]brazil.CNPJ{},
		Date: j.Terms.Date, ContractValue: j.Terms.ContractValue, Buyer: casefile.Party{Name: j.BuyerName, CNPJ: j.Terms.Buyer},
		Invoices: j.Input.Invoices,
	}
	maker := rowMaker{job: j, suppliers: j.suppliers(), firstRows: make([]int, len(j.Results))}
	var warning string
	maker.namePlaces, warning = j.Input.ConfirmedNames(maker.nameFits)
	report.Layout.NameColumns = pick(report.Layout.NameColumns, maker.namePlaces)
	report.Warn(warning)

	for i := range j.Input.Entries {
		switch e := &j.Input.Entries[i]; {
		case e.Aside != "":
			report.SetAside = append(report.SetAside, Aside{Row: e.Row, Input: e.Input, Kind: e.Aside, Reason: e.Problem})
		case report.Pending > 0 || j.agenda.places[i] >= len(j.Results):
			report.Pending++
		default:
			report.add(maker.row(i))
		}
	}
	report.SetAsideCount = len(report.SetAside)
	report.Counts.NotChecked += report.Pending
	if report.Pending == 0 {
		report.group(maker.suppliers)
	}
	report.Complete = report.Complete && report.Pending == 0 && len(report.Rows) > 0
	return report
}

// suppliers returns the leading result of each company that has one yet.
func (j *job) suppliers() map[brazil.CNPJ]*result {
	suppliers := map[brazil.CNPJ]*result{}
	for place, found := range j.Results {
		if cnpj := j.agenda.questions[place].cnpj; cnpj != "" && j.agenda.leads(place) {
			suppliers[cnpj] = found
		}
	}
	return suppliers
}

// nameFits is the judge of which columns hold the suppliers' names.
func (m *rowMaker) nameFits(cnpj brazil.CNPJ, written string) (known, fits bool) {
	found := m.suppliers[cnpj]
	if found == nil || found.RazaoSocial == "" {
		return false, false
	}
	// A partner's name is no sign of the right column, since a column of contacts has those too.
	return true, match.Resembles(written, found.RazaoSocial, found.NomeFantasia)
}

func (r *Report) add(row Row) {
	r.Rows = append(r.Rows, row)
	if row.Repaired {
		r.Repaired++
	}
	if row.Kind == Person {
		r.People++
	}
	switch row.Status {
	case Duplicate:
		r.Counts.Duplicate++
		if row.hasOwnFlag() {
			r.Flagged++
		}
		return
	case Screened:
		r.Counts.Screened++
	case Invalid:
		r.Counts.Invalid++
	case NotChecked:
		r.Counts.NotChecked++
	}
	r.Flagged += min(len(row.Flags), 1)
	r.Changed += min(len(row.Changes), 1)
	r.Complete = r.Complete && row.Status == Screened && !row.Partial
}

// hasOwnFlag holds for a duplicate with a flag that its first row need not have.
func (r *Row) hasOwnFlag() bool { return slices.Contains(r.Flags, rules.NameRule) }
