package cases

import (
	"context"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// Subject is what a case's evidence says of one company.
type Subject struct {
	// Company has only its CNPJ until a record has been seen.
	Company brazil.Company
	// Named is set unless it is only an owner that was vetted. Bidder is set unless it came up in another subject's dossier.
	Named, Bidder bool
	// Path leads from the subject that this one owns, through any companies between them. It is empty if it owns none.
	Path []casefile.Party
	// Dossier is nil until the company has been vetted. Several are merged into one.
	Dossier *casefile.Dossier
	// CheckedAt is the time of the oldest thing that is known of it: a check that still counts, or a flag that no later check could confirm.
	CheckedAt time.Time
	// Findings has each flag that any of its dossiers raised, whether or not it still holds.
	Findings []Finding
	// Failures counts, for each check still open, the dossiers in a row that it failed in.
	Failures map[string]int

	// LeftOut are recent dossiers of the company that are not the session's, most often for their terms.
	LeftOut []casefile.Dossier

	// firstVettedAt and lastVettedAt are the times of its first and latest dossiers, and triedAt that of its oldest check that still counts.
	firstVettedAt, lastVettedAt, triedAt time.Time
}

// PartnerOf returns the company of which this one is a direct partner, if it was reached that way.
func (s Subject) PartnerOf() brazil.CNPJ {
	if len(s.Path) == 0 {
		return ""
	}
	return s.Path[len(s.Path)-1].CNPJ
}

// Flags returns those that still hold, the most serious first.
func (s Subject) Flags() []casefile.Flag {
	if s.Dossier == nil {
		return nil
	}
	return s.Dossier.Flags
}

// IsSerious holds for a high or a medium flag.
func IsSerious(flag casefile.Flag) bool {
	return flag.Severity == casefile.High || flag.Severity == casefile.Medium
}

// WorstFlag returns the most serious flag, or nil if none is at least medium.
func (s Subject) WorstFlag() *casefile.Flag {
	if flags := s.Flags(); len(flags) > 0 && IsSerious(flags[0]) {
		return &flags[0]
	}
	return nil
}

// StaleAt reports whether the subject's checks were too old at some time to be relied on.
func (s Subject) StaleAt(now time.Time) bool {
	return s.Dossier != nil && now.Sub(s.CheckedAt) > CurrentFor
}

// DueAt is StaleAt for a subject that has not been tried again since, in vain.
func (s Subject) DueAt(now time.Time) bool {
	return s.Dossier != nil && now.Sub(s.triedAt) > CurrentFor
}

// UnconfirmedSince returns when a flag was last found, if a check of a later day could neither confirm nor end it.
func (s Subject) UnconfirmedSince(flag casefile.Flag) time.Time {
	if seenAt := s.FindingOf(flag).SeenAt; s.lastVettedAt.Sub(seenAt) > CurrentFor {
		return seenAt
	}
	return time.Time{}
}

// OtherDayOf returns the day that a flag was judged on, unless that is the day of the subject's dossier.
func (s Subject) OtherDayOf(flag casefile.Flag) brazil.Date {
	if day := s.FindingOf(flag).Date; day != s.Dossier.Date {
		return day
	}
	return ""
}

// Progress sorts the record, the wanted checks and any others that were run into done and open.
func (s Subject) Progress(wanted []string) (checked, open []string) {
	done := map[string]bool{casefile.KindCompany: s.Company.RazaoSocial != ""}
	names := append([]string{casefile.KindCompany}, wanted...)
	if s.Dossier != nil {
		for _, check := range s.Dossier.Checks {
			done[check.Check] = !check.Open()
			if !slices.Contains(names, check.Check) {
				names = append(names, check.Check)
			}
		}
	}
	checked, open = []string{}, []string{}
	for _, name := range names {
		if done[name] {
			checked = append(checked, name)
		} else {
			open = append(open, name)
		}
	}
	return checked, open
}

// OffTerms reports whether a subject was vetted, but not on the case's terms, so that a flag may be missing or misjudged.
func (c *Case) OffTerms(s Subject) bool {
	if s.Dossier == nil {
		return false
	}
	otherDay := c.Terms.Date != "" && s.Dossier.Date != c.Terms.Date
	otherValue := s.Bidder && c.Terms.ContractValue != "" && s.Dossier.ContractValue != c.Terms.ContractValue
	// The buyer changes only how a debarment is judged.
	debarred := slices.ContainsFunc(s.Flags(), func(flag casefile.Flag) bool { return flag.Rule == "debarred" || flag.BindsBuyer != "" })
	otherBuyer := debarred && c.Terms.Buyer != "" && s.Dossier.Buyer.CNPJ != c.Terms.Buyer
	return otherDay || otherValue || otherBuyer
}

// readDossiers gives a subject all that the session's dossiers of it add up to.
func (o *opening) readDossiers(ctx context.Context, subject *Subject, exhibits []store.Exhibit) error {
	past := newHistory(days{present: o.Terms.Date, former: o.inquiry.FormerTerms})
	for _, exhibit := range exhibits {
		if exhibit.Kind != casefile.KindDossier || (!exhibit.Owned && o.claims.timingOf(exhibit) == apart) {
			continue
		}
		kept, err := o.answer(ctx, exhibit.ID)
		if err != nil {
			return err
		}
		if kept.filed == nil {
			continue
		}
		vetted := kept.filed.Dossier
		matches := hasTerms(vetted, o.TermsFor(*subject)) || hasTerms(vetted, o.claims.termsAt(exhibit.StoredAt))
		owned, err := o.takeJudged(ctx, exhibit, termsOf(vetted), matches)
		if err != nil {
			return err
		}
		if !owned {
			subject.LeftOut = append(subject.LeftOut, vetted)
			continue
		}
		o.exhibits = append(o.exhibits, exhibit)
		past.add(*kept.filed, exhibit.StoredAt)
		// The subject is summed up at each step, because the terms of its dossiers so far decide which of the next are its own.
		past.sumUp(subject)
	}
	return nil
}
