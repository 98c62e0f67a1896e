// Package nextsteps tells a thinking session where its case stands, what to do next, and what its conclusion leaves out.
package nextsteps

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/inquiry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
)

// These keep a reply small.
const (
	maxSubjects   = 20
	maxUnknown    = 20
	maxChanges    = 20
	maxUnverified = 100
	maxNextSteps  = 3
)

// Guide advises thinking sessions. It never asks an outside source.
type Guide struct {
	Cases *cases.Reader
	// HasRegistry reports whether companies can be searched by partner.
	HasRegistry func() bool
	// Offline is set when no outside source can be asked.
	Offline bool
	// Defaults returns the sources that a dossier checks when none is named.
	Defaults func(context.Context) []*source.Source
	Now      func() time.Time
}

// advice is one call of Advise.
type advice struct {
	Guide
	*cases.Case
	defaults []*source.Source
	now      time.Time
	casefile.Notes
}

// Advise returns where the inquiry stands, or nil if it is about no company, and its warnings.
func (g Guide) Advise(ctx context.Context, asked casefile.Inquiry) (*casefile.Investigation, []string) {
	a := &advice{Guide: g, now: g.Now()}
	investigation, err := a.advise(ctx, asked)
	if err != nil {
		return nil, []string{fmt.Sprintf("The evidence could not be read, so take nothing as checked: %v.", err)}
	}
	if len(a.Subjects)+len(a.PublicBodies)+len(a.Unreadable) == 0 {
		return nil, a.Warnings
	}
	return investigation, a.Warnings
}

func (a *advice) advise(ctx context.Context, asked casefile.Inquiry) (_ *casefile.Investigation, err error) {
	isFinal := !asked.Latest.NextThoughtNeeded
	scope := cases.Latest
	if isFinal {
		scope = cases.Whole
	}
	a.Case, err = a.Cases.Open(ctx, asked, scope)
	if err != nil {
		return nil, err
	}
	if len(a.Subjects) > 0 {
		a.defaults = a.Defaults(ctx)
	}

	investigation := &casefile.Investigation{
		Subjects: a.summaries(), Terms: a.Terms, Unreadable: a.Unreadable, Groups: a.Groups, ComparedAt: a.ComparedAt, Changes: a.changes(),
	}
	investigation.UnknownEvidence, err = a.unknown(ctx, asked.Latest.Citations())
	if err != nil {
		return nil, err
	}
	investigation.Unverified, err = a.Cases.Unverified(ctx, asked, maxUnverified)
	if err != nil {
		return nil, err
	}
	investigation.NextSteps, err = a.nextSteps(ctx)
	a.warnOfTheCase(asked, investigation.UnknownEvidence)
	if isFinal {
		a.warnOfLooseEnds()
		for i := range investigation.NextSteps {
			investigation.NextSteps[i].Rationale += " The session is concluded, so this counts only once another thought with its sessionId follows."
		}
	}
	return investigation, err
}

// unknown returns the ids that are neither the user's evidence nor a flag of the case.
func (a *advice) unknown(ctx context.Context, ids []string) (unknown []string, err error) {
	for _, id := range ids {
		exists, err := a.Cases.Exists(ctx, id)
		if err != nil {
			return nil, err
		}
		isFlag := strings.HasPrefix(id, inquiry.FlagPrefix) && a.HasFlag(id)
		if !exists && !isFlag && len(unknown) < maxUnknown {
			unknown = append(unknown, brazil.Shorten(id, 60))
		}
	}
	return unknown, nil
}

// summaries describes the subjects in their order. If there are too many, the flagged ones are those that stay.
func (a *advice) summaries() []casefile.Subject {
	roomForOthers := maxSubjects
	for _, s := range a.Subjects {
		if s.WorstFlag() != nil {
			roomForOthers--
		}
	}
	summaries := []casefile.Subject{}
	for _, s := range a.Subjects {
		if s.WorstFlag() == nil {
			roomForOthers--
		}
		if len(summaries) < maxSubjects && (s.WorstFlag() != nil || roomForOthers >= 0) {
			summaries = append(summaries, a.summary(s))
		}
	}
	if len(summaries) < len(a.Subjects) {
		a.Warn(fmt.Sprintf("subjects shows %d of %d companies, the flagged ones first; the steps and the final warnings cover them all.", len(summaries), len(a.Subjects)))
	}
	return summaries
}

func (a *advice) summary(s cases.Subject) casefile.Subject {
	summary := casefile.Subject{
		CNPJ: s.Company.CNPJ, RazaoSocial: brazil.Shorten(s.Company.RazaoSocial, 150), PartnerOf: s.PartnerOf(),
		CheckedAt: s.CheckedAt, Stale: s.StaleAt(a.now),
	}
	summary.Checked, summary.Open = s.Progress(source.IDs(a.defaults))
	if s.Dossier == nil {
		return summary
	}
	summary.Evidence = s.Dossier.Evidence
	for _, check := range s.Dossier.Checks {
		if check.Status == casefile.Found {
			summary.Found = append(summary.Found, check.Check)
		}
	}
	for _, flag := range s.Flags() {
		if !slices.Contains(summary.Flags, flag.Rule) {
			summary.Flags = append(summary.Flags, flag.Rule)
		}
	}
	return summary
}

// changes returns the flags and then the links that came or went.
func (a *advice) changes() (changes []casefile.Change) {
	add := func(span cases.Span, change casefile.Change) {
		if span.Change != "" {
			change.Change, change.FoundAt, change.EndedAt = span.Change, span.FoundAt, span.EndedAt
			changes = append(changes, change)
		}
	}
	for _, s := range a.Subjects {
		for _, finding := range s.Findings {
			add(finding.Span, casefile.Change{CNPJ: s.Company.CNPJ, Flag: finding.Rule, ID: finding.ID})
		}
	}
	for _, link := range a.Links {
		add(link.Span, casefile.Change{CNPJ: link.A, With: link.B, Link: link.Kind})
	}
	if len(changes) > maxChanges {
		a.Warn(fmt.Sprintf("changes shows %d of %d; the session's report has them all.", maxChanges, len(changes)))
	}
	return changes[:min(len(changes), maxChanges)]
}

// Companies returns all that a session's case is about, its public bodies too.
func (g Guide) Companies(ctx context.Context, asked casefile.Inquiry) (companies []brazil.Company, err error) {
	opened, err := g.Cases.Open(ctx, asked, cases.Whole)
	if err != nil {
		return nil, err
	}
	for _, s := range opened.Subjects {
		companies = append(companies, s.Company)
	}
	for _, body := range append(opened.PublicBodies, opened.Buyer()) {
		companies = append(companies, brazil.Company{CNPJ: body.CNPJ, RazaoSocial: body.Name})
	}
	return companies, nil
}
