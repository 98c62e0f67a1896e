package screening

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// seen is what a list's finished runs have shown. It is stored as JSON, to which fields are only ever added.
type seen struct {
	// Suppliers are the last run's. It is nil if that run was made by a release that kept none of this.
	Suppliers []brazil.CNPJ `json:"suppliers"`
	// Flags are by findingKey. One that a run lacks stays, since its list may only have been missing.
	Flags map[string]sighting `json:"flags,omitempty"`
	// Left are the suppliers that went missing on the day LeftOn.
	Left   []brazil.CNPJ `json:"left,omitempty"`
	LeftOn brazil.Date   `json:"leftOn,omitempty"`
}

// sighting is the day on which a finding was first shown, and the most serious that it has been.
type sighting struct {
	On       brazil.Date `json:"on"`
	Severity string      `json:"severity"`
	// AgainOn is the last day on which it was news once more.
	AgainOn brazil.Date `json:"againOn,omitempty"`
}

// findingKey has the supplier, because a partner's known sanction is news again when it reaches another of them.
func findingKey(row *Row, finding *Finding) string { return row.CNPJ.Root() + ":" + finding.ID }

func shownFlags(rows []Row) (shown []reviews.Shown) {
	for i := range rows {
		for k := range rows[i].Findings {
			f := &rows[i].Findings[k]
			shown = append(shown, reviews.Shown{ID: f.ID, Rule: f.Rule, Severity: f.Severity, Party: f.Party, Company: rows[i].CNPJ, Reviewed: &f.Reviewed})
		}
	}
	return shown
}

// markNews tells the new findings from the known ones, and names the suppliers that left. It returns what the list has seen after this run.
func (s *Service) markNews(ctx context.Context, j *job, report *Report) (*seen, error) {
	before, err := s.seenBefore(ctx, j, report)
	if err != nil {
		return nil, err
	}
	today := brazil.DateOf(report.GeneratedAt)
	report.markFindings(before.Flags)
	after := &seen{Suppliers: j.agenda.companies(0, len(j.agenda.questions)), Flags: report.addSightings(before.Flags, today), LeftOn: today}

	gone := before.Suppliers
	// A second run on one day still says who left.
	if before.LeftOn == today {
		gone = slices.Concat(before.Left, gone)
	}
	present := make(map[brazil.CNPJ]bool, len(after.Suppliers))
	for _, cnpj := range after.Suppliers {
		present[cnpj] = true
	}
	after.Left = filter(gone, func(cnpj brazil.CNPJ) bool { return !present[cnpj] })
	report.LeftCount = len(after.Left)
	report.Left, err = s.named(ctx, j.List, first(after.Left, mostLeftNamed))
	return after, err
}

const mostLeftNamed = 200

func (s *Service) seenBefore(ctx context.Context, j *job, report *Report) (before seen, err error) {
	if j.List == "" || j.Number == 1 {
		return seen{}, nil
	}
	owner := caller.From(ctx).Owner
	if err := s.Store.Seen(ctx, owner, j.List, &before); err != nil || before.Suppliers != nil {
		return before, err
	}
	report.Warn("A triagem anterior não guardou os seus alertas, então todos os não revisados aparecem como novos desta vez.")
	before.Suppliers, err = s.Store.SuppliersOf(ctx, owner, j.List)
	return before, err
}

// named gives each company the name that the list last knew it by.
func (s *Service) named(ctx context.Context, list string, cnpjs []brazil.CNPJ) (parties []casefile.Party, err error) {
	if len(cnpjs) == 0 {
		return nil, nil
	}
	stored, err := s.Store.Suppliers(ctx, caller.From(ctx).Owner, list, cnpjs)
	for _, cnpj := range cnpjs {
		var k known
		_ = json.Unmarshal([]byte(stored[cnpj]), &k) // A supplier without a readable history is still named by its CNPJ.
		parties = append(parties, casefile.Party{Name: k.Record.RazaoSocial, CNPJ: cnpj})
	}
	return parties, err
}

// markFindings also counts the findings, and puts each row's new ones first and its reviewed ones last.
func (r *Report) markFindings(sightings map[string]sighting) {
	lastRun := brazil.DateOf(r.PreviousRun)
	novelties := map[string]novelty{}
	for i := range r.Rows {
		row := &r.Rows[i]
		for k := range row.Findings {
			f := &row.Findings[k]
			key := findingKey(row, f)
			earlier, wasShown := sightings[key]
			grew := wasShown && rules.CompareSeverities(f.Severity, earlier.Severity) < 0
			justExpired := f.ExpiredReview != nil && f.ExpiredReview.Until >= lastRun
			f.New = f.Review == nil && (!wasShown || grew || justExpired)
			f.FirstSeen, f.wasNewOn = earlier.On, max(earlier.On, earlier.AgainOn)
			if counted, isCounted := novelties[key]; !isCounted || f.novelty() < counted {
				novelties[key] = f.novelty()
			}
		}
		slices.SortStableFunc(row.Findings, func(a, b Finding) int { return cmp.Compare(a.novelty(), b.novelty()) })
	}
	counts := map[novelty]int{}
	for _, n := range novelties {
		counts[n]++
	}
	r.Alerts = Alerts{New: counts[newFinding], Known: counts[knownFinding], Reviewed: counts[reviewedFinding]}
}

// addSightings adds the report's findings to sightings, which may be nil, and returns them.
func (r *Report) addSightings(sightings map[string]sighting, today brazil.Date) map[string]sighting {
	if sightings == nil {
		sightings = map[string]sighting{}
	}
	for i := range r.Rows {
		for _, f := range r.Rows[i].Findings {
			key := findingKey(&r.Rows[i], &f)
			latest, wasShown := sightings[key]
			if !wasShown || rules.CompareSeverities(f.Severity, latest.Severity) < 0 {
				latest.On, latest.Severity = cmp.Or(latest.On, today), f.Severity
			}
			if f.New && latest.On != today {
				latest.AgainOn = today
			}
			sightings[key] = latest
		}
	}
	return sightings
}

// novelty is where a finding stands with the user, the most pressing first.
type novelty int

const (
	newFinding novelty = iota
	knownFinding
	reviewedFinding
)

func (f Finding) novelty() novelty {
	switch {
	case f.New:
		return newFinding
	case f.Review == nil:
		return knownFinding
	}
	return reviewedFinding
}

// IsOpen holds for a finding that still asks for a decision.
func (f Finding) IsOpen() bool { return f.Review == nil }

// IsNewsOn holds for an open finding that is new, or that an earlier run of that day showed as new.
func (f Finding) IsNewsOn(day brazil.Date) bool { return f.New || (f.IsOpen() && f.wasNewOn == day) }
