package cases

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
)

// Span is the life of a flag or a link within a case.
type Span struct {
	// Change is empty for a finding that the first check made and that still holds, and otherwise one of casefile's changes.
	Change string
	// FoundAt and SeenAt are when it was first and last found, and EndedAt when a check that could have found it first did not.
	FoundAt, SeenAt, EndedAt time.Time
	// Date is the day that it was last judged on.
	Date brazil.Date
	// OnOtherTerms is set when the check that ended it had another date, value or buyer.
	OnOtherTerms bool
}

// Ended reports whether the finding no longer holds.
func (s Span) Ended() bool { return !s.EndedAt.IsZero() }

// IsNew reports whether it holds, and an earlier check that could have found it did not.
func (s Span) IsNew() bool { return s.Change == casefile.ChangeNew }

// Replaced reports whether it gave way to another of its kind.
func (s Span) Replaced() bool { return s.Change == casefile.ChangeReplaced }

// Finding is a flag as it was last raised.
type Finding struct {
	casefile.Flag
	Span
	// RaisedIn has the ids of the dossiers that raised it.
	RaisedIn []string
}

// sameFlag goes by the id. A flag that was kept before there were ids has only its text, or its rule and source when it is compared with a later one.
func sameFlag(a, b casefile.Flag) bool {
	if a.ID != "" && b.ID != "" {
		return a.ID == b.ID
	}
	if a.ID == "" && b.ID == "" {
		return a.Text == b.Text
	}
	return a.Rule == b.Rule && a.Check == b.Check && a.Related == b.Related
}

func hasFlag(flags []casefile.Flag, flag casefile.Flag) bool {
	return slices.ContainsFunc(flags, func(other casefile.Flag) bool { return sameFlag(flag, other) })
}

// history follows one company through its dossiers, from the oldest to the latest.
type history struct {
	days days
	// series has the dossiers for each day that was asked about, under the key that questionOf gives.
	series   map[brazil.Date]*series
	latest   *series
	findings []Finding
	firstAt  time.Time
}

// series is the dossiers of one company that answer the same question.
type series struct {
	merged dossier.Filed
	lastAt time.Time
	// checkedAt has the time at which each check was last made in full.
	checkedAt map[string]time.Time
	// covered has the sources and facts that some dossier had in full.
	covered  map[string]bool
	failures map[string]int
}

func newHistory(caseDays days) *history {
	return &history{days: caseDays, series: map[brazil.Date]*series{}}
}

func (h *history) add(filed dossier.Filed, at time.Time) {
	question := h.days.questionOf(filed.Date, filed.GeneratedAt, at)
	if h.series[question] == nil {
		h.series[question] = &series{checkedAt: map[string]time.Time{}, covered: map[string]bool{}, failures: map[string]int{}}
	}
	h.firstAt = cmp.Or(h.firstAt, at)
	h.latest = h.series[question]
	earlier := h.latest.merged
	// The case's date may have been changed, whereas "today" moves on by itself.
	redated := question != "" && earlier.Date != filed.Date
	onSameTerms := !redated && earlier.ContractValue == filed.ContractValue && earlier.Buyer.CNPJ == filed.Buyer.CNPJ

	for _, flag := range filed.Flags {
		// A flag is news only if an earlier dossier would have raised it, had the fact been there.
		wouldHaveShown := !slices.ContainsFunc(filed.Needs(flag), func(need string) bool { return !h.latest.covered[need] })
		h.raise(flag, filed, at, onSameTerms && wouldHaveShown && !h.latest.lastAt.IsZero())
	}
	h.latest.add(filed, at, redated)
	for i := range h.findings {
		if finding := &h.findings[i]; hasFlag(earlier.Flags, finding.Flag) && !hasFlag(h.latest.merged.Flags, finding.Flag) {
			finding.EndedAt = at
			finding.OnOtherTerms = !onSameTerms
		}
	}
}

func (h *history) raise(flag casefile.Flag, filed dossier.Filed, at time.Time, isNews bool) {
	i := slices.IndexFunc(h.findings, func(finding Finding) bool { return sameFlag(finding.Flag, flag) })
	if i < 0 {
		i = len(h.findings)
		h.findings = append(h.findings, Finding{Span: Span{FoundAt: at}})
		if isNews {
			h.findings[i].Change = casefile.ChangeNew
		}
	}
	h.findings[i].Flag = flag
	h.findings[i].SeenAt, h.findings[i].Date = at, filed.Date
	h.findings[i].RaisedIn = append(h.findings[i].RaisedIn, filed.Evidence)
}

func (s *series) add(filed dossier.Filed, at time.Time, redated bool) {
	if redated || at.Sub(s.lastAt) > CurrentFor {
		// Warnings and failures are about the sources as they were then, and about that date.
		s.merged.Warnings = nil
		clear(s.failures)
	}
	if s.lastAt.IsZero() {
		s.merged = filed
	} else {
		s.expire(at, redated)
		// A value that was compared with another record says nothing of this one.
		before, now := s.merged.Company, filed.Company
		if now.RazaoSocial != "" && (before.CapitalSocial != now.CapitalSocial || before.Porte != now.Porte) {
			s.merged.ContractValue = ""
		}
		s.merged = dossier.Merge(s.merged, filed)
	}
	s.lastAt = at
	for _, name := range filed.Covered {
		s.covered[name] = true
	}
	for _, check := range filed.Checks {
		if !check.Open() {
			s.checkedAt[check.Check] = at
		}
	}
	s.countFailures(filed)
}

// countFailures counts a dossier against each check that it tried and that is still open. Every dossier tries the facts, such as the record.
func (s *series) countFailures(filed dossier.Filed) {
	failures := map[string]int{}
	for _, check := range s.merged.Checks {
		if !check.Open() {
			continue
		}
		failures[check.Check] = s.failures[check.Check]
		tried := slices.ContainsFunc(filed.Checks, func(other casefile.Check) bool { return other.Check == check.Check })
		if tried || catalog.Find(check.Check) == nil {
			failures[check.Check]++
		}
	}
	s.failures = failures
}

// expire keeps a check that was made on another day, or for another date, from passing for part of a dossier that was made now.
func (s *series) expire(now time.Time, redated bool) {
	for _, check := range s.merged.Checks {
		if at := s.checkedAt[check.Check]; !check.Open() && (redated || now.Sub(at) > CurrentFor) {
			s.merged = s.merged.Expired(check.Check, brazil.DateOf(at))
		}
	}
}

func (s *series) oldestCheck() time.Time {
	oldest := s.lastAt
	for _, check := range s.merged.Checks {
		if at := s.checkedAt[check.Check]; !check.Open() && at.Before(oldest) {
			oldest = at
		}
	}
	return oldest
}

// sumUp gives a subject the dossier for the case's day, or else the latest, with the flags that only other days have.
func (h *history) sumUp(subject *Subject) {
	main := h.latest
	if forCase := h.series[h.days.present]; forCase != nil && h.days.present != "" {
		main = forCase
	}
	vetted := main.merged.Dossier
	for _, day := range slices.Sorted(maps.Keys(h.series)) {
		vetted = dossier.WithOtherDay(vetted, h.series[day].merged.Dossier)
	}
	subject.Dossier = &vetted
	if vetted.Company.RazaoSocial != "" {
		subject.Company = vetted.Company.Company
	}
	subject.triedAt = main.oldestCheck()
	subject.Failures = main.failures
	subject.firstVettedAt, subject.lastVettedAt = h.firstAt, main.lastAt

	subject.Findings = slices.Clone(h.findings)
	for i := range subject.Findings {
		subject.Findings[i].judge(vetted.Flags)
	}
	subject.CheckedAt = subject.triedAt
	for _, flag := range main.merged.Flags {
		if seenAt := subject.FindingOf(flag).SeenAt; seenAt.Before(subject.CheckedAt) {
			subject.CheckedAt = seenAt
		}
	}
}

// judge says whether the finding is among the flags that hold now, and if not, whether one of them took its place.
func (f *Finding) judge(holding []casefile.Flag) {
	sameKind := func(flag casefile.Flag) bool { return flag.Rule == f.Rule && flag.Party.Key() == f.Party.Key() }
	switch {
	case hasFlag(holding, f.Flag):
		f.EndedAt = time.Time{}
	case slices.ContainsFunc(holding, sameKind):
		f.Change = casefile.ChangeReplaced
	default:
		f.Change = casefile.ChangeEnded
	}
}
