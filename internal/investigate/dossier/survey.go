package dossier

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/flight"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

const (
	// A survey is a part of another answer, so it waits little for a list's first download.
	surveyTime, surveyListWait = 10 * time.Second, 6 * time.Second
	surveysAtOnce              = 4
)

// Glance is what a survey found about one company.
type Glance struct {
	Flags []casefile.Flag
	// Unchecked has the titles of what could not be checked in full.
	Unchecked []string
}

// Survey vets some companies as a screening does, against their records and the lists, within a few seconds.
// A company for which the time does not last has everything unchecked.
func (v *Vetter) Survey(ctx context.Context, records []casefile.CompanyRecord, day brazil.Date) []Glance {
	ctx, cancel := context.WithTimeout(ctx, surveyTime)
	defer cancel()
	lists := slices.DeleteFunc(v.Defaults(ctx), func(s *source.Source) bool { return !AlwaysScreened(s) })
	b := v.newBatch(ctx, lists, surveyListWait)
	b.setTerms(ctx, casefile.Terms{Date: day})
	b.Keeper = findingsOnly{b.Keeper}

	glances := make([]Glance, len(records))
	var surveys errgroup.Group
	surveys.SetLimit(surveysAtOnce)
	for i, record := range records {
		surveys.Go(func() (err error) {
			glances[i], err = flight.Guard(func() (Glance, error) { return b.glance(ctx, record) })
			if err != nil {
				glances[i].Unchecked = []string{Title(rules.FactCompany), "Todas as listas"}
			}
			return nil
		})
	}
	_ = surveys.Wait() // Each failure is in its own place.
	var shown []reviews.Shown
	for i, glance := range glances {
		shown = append(shown, reviews.ShownFlags(glance.Flags, records[i].CNPJ)...)
	}
	b.Reviews.Mark(ctx, shown) // Should this fail, the flags show as open, which hides nothing.
	return glances
}

func (b *Batch) glance(ctx context.Context, record casefile.CompanyRecord) (Glance, error) {
	if err := ctx.Err(); err != nil {
		return Glance{}, err
	}
	if record.SoleTrader() {
		record.Company = record.WithoutContacts()
	}
	var lookupErr error
	// The lists can still name a company whose record could not be had.
	if record.Source == "" && record.RazaoSocial == "" {
		lookupErr = casefile.Errorf(casefile.Unavailable, "its record could not be had")
	}
	result := b.Vet(ctx, record, lookupErr, Contract{})
	var unchecked []string
	for _, gap := range result.Gaps {
		unchecked = append(unchecked, Title(gap.Check))
	}
	for _, s := range b.skipped() {
		if isMainList(s) {
			unchecked = append(unchecked, s.Title)
		}
	}
	return Glance{Flags: result.Flags, Unchecked: texts.Distinct(unchecked...)}, nil
}

// findingsOnly keeps no list's answer that is empty, of which a survey would otherwise write hundreds.
type findingsOnly struct{ casefile.Keeper }

func (k findingsOnly) Keep(ctx context.Context, evidence casefile.Evidence, answer any) string {
	if exhibit, isList := answer.(source.Exhibit); isList && len(exhibit.Records)+len(exhibit.Partners) == 0 {
		return ""
	}
	return k.Keeper.Keep(ctx, evidence, answer)
}
