package nextsteps

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	// currentFor is how long a check counts as done: the lists change daily.
	currentFor = 24 * time.Hour
	// These keep a reply small.
	maxNamed      = 12
	maxSubjects   = 20
	maxListed     = 20
	maxUnverified = 100
	maxNextSteps  = 3
)

// Guide advises thinking sessions.
type Guide struct {
	Store *store.Store
	// Offers reports whether a tool is on, so that no step names one that is not.
	Offers func(tool string) bool
	// HasRegistry reports whether companies can be searched by partner.
	HasRegistry func() bool
	// Defaults returns the sources that a dossier checks when none is named.
	Defaults func(context.Context) []*source.Source
	Now      func() time.Time
}

// Advise returns where the inquiry stands, or nil if it names no company, and its warnings.
func (g Guide) Advise(ctx context.Context, inquiry casefile.Inquiry) (*casefile.Investigation, []string) {
	var notes casefile.Notes
	investigation, err := g.advise(ctx, inquiry, &notes)
	if err != nil {
		return nil, []string{fmt.Sprintf("The evidence could not be read, so take nothing as checked: %v.", err)}
	}
	if len(inquiry.Named) == 0 {
		return nil, notes.Warnings
	}
	return &investigation, notes.Warnings
}

func (g Guide) advise(ctx context.Context, inquiry casefile.Inquiry, notes *casefile.Notes) (investigation casefile.Investigation, err error) {
	investigation.UnknownEvidence, err = g.unknown(ctx, inquiry.Latest.Citations())
	if err != nil {
		return investigation, err
	}
	if len(investigation.UnknownEvidence) > 0 {
		notes.Warn("No tool has returned this evidence, so it supports nothing: " + strings.Join(investigation.UnknownEvidence, ", ") + ".")
	}
	investigation.Unverified, err = g.unverified(ctx, inquiry.Named)
	if err != nil {
		return investigation, err
	}

	named := inquiry.Named
	if len(named) > maxNamed {
		// The first is usually what the session is about, and the last are what it is about now.
		named = append(named[:1:1], named[len(named)-maxNamed+1:]...)
		notes.Warn(fmt.Sprintf("The thoughts name %d companies, and only %d are followed here; take the others as not checked.", len(inquiry.Named), maxNamed))
	}
	evidence := reader{store: g.Store, from: g.Now().Add(-currentFor), to: g.Now().Add(time.Minute)}
	subjects, unvetted, err := evidence.subjects(ctx, named, maxSubjects)
	if err != nil {
		return investigation, err
	}
	var defaults []string
	if len(subjects) > 0 {
		defaults = source.IDs(g.Defaults(ctx))
	}
	for _, s := range subjects {
		investigation.Subjects = append(investigation.Subjects, s.summary(defaults))
	}
	if !inquiry.Latest.NextThoughtNeeded {
		notes.Warn(openChecks(investigation.Subjects), unvettedPartners(unvetted), uncitedFlags(subjects, inquiry.Cited))
	}
	investigation.NextSteps, err = g.nextSteps(ctx, evidence, subjects, unvetted, defaults)
	return investigation, err
}

func (g Guide) unknown(ctx context.Context, ids []string) (unknown []string, err error) {
	for _, id := range ids {
		_, found, err := g.Store.Evidence(ctx, caller.From(ctx).Owner, id)
		if err != nil {
			return nil, err
		}
		if !found && len(unknown) < maxListed {
			unknown = append(unknown, brazil.Shorten(id, 60))
		}
	}
	return unknown, nil
}

func (g Guide) unverified(ctx context.Context, named []brazil.CNPJ) ([]brazil.CNPJ, error) {
	unverified := []brazil.CNPJ{}
	for i := 0; i < len(named) && len(unverified) < maxUnverified; i++ {
		mentioned, err := g.Store.Mentioned(ctx, caller.From(ctx).Owner, named[i])
		if err != nil {
			return nil, err
		}
		if !mentioned {
			unverified = append(unverified, named[i])
		}
	}
	return unverified, nil
}

func (s Subject) summary(defaults []string) casefile.Subject {
	summary := casefile.Subject{CNPJ: s.Company.CNPJ, RazaoSocial: brazil.Shorten(s.Company.RazaoSocial, 150), PartnerOf: s.PartnerOf}
	summary.Checked, summary.Open = s.progress(defaults)
	if s.Dossier != nil {
		for _, check := range s.Dossier.Checks {
			if check.Status == casefile.Found {
				summary.Found = append(summary.Found, check.Check)
			}
		}
	}
	for _, flag := range s.flags() {
		if !slices.Contains(summary.Flags, flag.Rule) {
			summary.Flags = append(summary.Flags, flag.Rule)
		}
	}
	return summary
}

func warningOf(opening string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return opening + ": " + strings.Join(items[:min(len(items), maxListed)], "; ") + "."
}

func openChecks(subjects []casefile.Subject) string {
	var items []string
	for _, s := range subjects {
		if len(s.Open) > 0 {
			items = append(items, fmt.Sprintf("%s (%s)", s.CNPJ, strings.Join(s.Open, ", ")))
		}
	}
	return warningOf("The reasoning ends with checks still open, so do not present these as clear", items)
}

func unvettedPartners(partners []Subject) string {
	var items []string
	for _, partner := range partners {
		items = append(items, fmt.Sprintf("%s, of %s", partner.Company.CNPJ, partner.PartnerOf))
	}
	return warningOf("These corporate partners were not vetted in their own right", items)
}

func uncitedFlags(subjects []Subject, cited []string) string {
	var items []string
	for _, s := range subjects {
		for _, flag := range s.flags() {
			if flag.Severity != casefile.High || len(flag.Evidence) == 0 {
				continue
			}
			if !slices.ContainsFunc(cited, func(id string) bool { return id == flag.Evidence[0] || slices.Contains(s.raisedIn[flag.Rule], id) }) {
				items = append(items, fmt.Sprintf("%s on %s (evidence %s)", flag.Rule, s.Company.CNPJ, flag.Evidence[0]))
			}
		}
	}
	return warningOf("No thought cited these high flags; account for them in the answer", items)
}
