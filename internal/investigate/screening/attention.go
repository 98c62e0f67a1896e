package screening

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// Urgency is why a row needs attention, the most pressing first.
type Urgency int

// The values of Urgency. A row has the first that applies to it.
const (
	// HasNews is for a new finding or a change.
	HasNews Urgency = iota
	// HadNewsToday is for one that an earlier run of the same day reported, which its user may not have read.
	HadNewsToday
	HasKnownFlags
	NotFullyChecked
	HasRemarks
	HasReviewedFlags
	// IsPerson is for a person whom no list has. Such a row counts as invalid, so a reply has to explain it.
	IsPerson
	InOrder
)

// Urgency returns that of one of the report's rows.
func (r *Report) Urgency(row *Row) Urgency {
	today := brazil.DateOf(r.GeneratedAt)
	findings := row.Findings
	if row.Status == Duplicate {
		findings = filter(findings, func(f Finding) bool { return f.Rule == rules.NameRule })
	}
	has := func(holds func(Finding) bool) bool { return slices.ContainsFunc(findings, holds) }
	switch {
	case len(row.Changes) > 0 || has(func(f Finding) bool { return f.New }):
		return HasNews
	case row.changedOn(today) || has(func(f Finding) bool { return f.IsNewsOn(today) }):
		return HadNewsToday
	case has(Finding.IsOpen):
		return HasKnownFlags
	case row.Status != Duplicate && row.isUnchecked():
		return NotFullyChecked
	case len(row.Found)+len(row.notices) > 0:
		return HasRemarks
	case len(findings) > 0:
		return HasReviewedFlags
	case row.Kind == Person:
		return IsPerson
	}
	return InOrder
}

func (r *Row) changedOn(day brazil.Date) bool { return r.LastChanges != nil && r.LastChanges.On == day }

// isUnchecked holds for a row on which something that could have been looked at was not.
func (r *Row) isUnchecked() bool {
	return r.Partial || r.Status == NotChecked || (r.Status == Invalid && r.Kind != Person)
}

// mostAlikeNamed is how many row numbers a row gives of those that it stands for.
const mostAlikeNamed = 30

// Attention returns the rows that need attention: those with news first, and within each urgency the most serious first.
// One row stands for all those of a supplier that differ only in their day or value.
func (r *Report) Attention() []*Row {
	type ranked struct {
		row      *Row
		urgency  Urgency
		severity string
	}
	var rows []*ranked
	standIns := map[string]*ranked{}
	for i := range r.Rows {
		row := &r.Rows[i]
		urgency := r.Urgency(row)
		if urgency == InOrder {
			continue
		}
		likeness := row.likeness()
		if standIn := standIns[likeness]; standIn != nil && likeness != "" {
			standIn.row = standIn.row.withAlike(row.Row)
			continue
		}
		rows = append(rows, &ranked{row, urgency, row.leadingSeverity()})
		standIns[likeness] = rows[len(rows)-1]
	}
	slices.SortStableFunc(rows, func(a, b *ranked) int {
		return cmp.Or(cmp.Compare(a.urgency, b.urgency), rules.CompareSeverities(a.severity, b.severity))
	})
	sorted := make([]*Row, len(rows))
	for i := range rows {
		sorted[i] = rows[i].row
	}
	return sorted
}

// withAlike leaves the report's own row as it is, and adds to a copy.
func (r *Row) withAlike(row int) *Row {
	if r.Alike == nil {
		r = new(*r)
		r.Alike = &Alike{}
	}
	r.Alike.Count++
	if len(r.Alike.Rows) < mostAlikeNamed {
		r.Alike.Rows = append(r.Alike.Rows, row)
	}
	return r
}

// likeness is equal for two rows of a supplier that came out the same. It is empty for a row with no day or value of its own.
func (r *Row) likeness() string {
	supplier := string(r.CNPJ) + r.Name
	if supplier == "" || (r.Date == "" && r.Value == "") {
		return ""
	}
	var text strings.Builder
	fmt.Fprintln(&text, supplier, r.Status, r.Reason, r.notices, r.Found)
	for _, f := range r.Findings {
		fmt.Fprintln(&text, f.ID, f.Severity, f.Certainty)
	}
	return text.String()
}

// leadingSeverity is that of the row's most serious finding among its most pressing ones. A change weighs as much as a low finding.
func (r *Row) leadingSeverity() string {
	severities := []string{casefile.Note}
	if len(r.Changes) > 0 {
		severities = append(severities, casefile.Low)
	}
	for _, f := range r.Findings {
		if f.New || (len(r.Changes) == 0 && f.novelty() == r.Findings[0].novelty()) {
			severities = append(severities, f.Severity)
		}
	}
	return slices.MinFunc(severities, rules.CompareSeverities)
}
