// Package nextsteps works out where an investigation stands from the user's evidence alone.
// It never asks an outside source.
package nextsteps

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	maxPartnerDepth = 3
	dossiersMerged  = 30
)

// Subject is what the evidence says of one company.
type Subject struct {
	// Company has only its CNPJ until a record has been seen.
	Company brazil.Company
	// PartnerOf is the subject through which this one was reached, if it was.
	PartnerOf brazil.CNPJ
	// Dossier is nil until the company has been vetted. Several are merged into one.
	Dossier *casefile.Dossier

	depth int
	// failures counts, for each check still open, the dossiers in a row that it failed in.
	failures map[string]int
	// raisedIn has, for each rule, the ids of the dossiers that raised it.
	raisedIn map[string][]string
}

// reader reads the calling user's evidence from a span of time.
type reader struct {
	store    *store.Store
	from, to time.Time
}

func (r reader) about(ctx context.Context, cnpj brazil.CNPJ, kind string, limit int) ([]casefile.Evidence, error) {
	return r.store.EvidenceAbout(ctx, caller.From(ctx).Owner, cnpj, kind, r.from, r.to, limit)
}

// has reports whether there is evidence of that kind, or of a failed attempt at it.
func (r reader) has(ctx context.Context, cnpj brazil.CNPJ, kind string) (bool, error) {
	found, err := r.about(ctx, cnpj, kind, 1)
	if err == nil && len(found) == 0 {
		found, err = r.about(ctx, cnpj, kind+casefile.FailureSuffix, 1)
	}
	return len(found) > 0, err
}

func (r reader) subject(ctx context.Context, cnpj brazil.CNPJ) (Subject, error) {
	s := Subject{Company: brazil.Company{CNPJ: cnpj}, failures: map[string]int{}, raisedIn: map[string][]string{}}
	dossiers, err := r.about(ctx, cnpj, casefile.KindDossier, dossiersMerged)
	if err != nil {
		return s, err
	}
	byDay := map[brazil.Date]dossier.Filed{}
	for _, evidence := range slices.Backward(dossiers) {
		filed, err := dossier.ReadFiled(evidence)
		if err != nil {
			return s, err
		}
		s.note(filed.Dossier)
		if earlier, sameDay := byDay[filed.Date]; sameDay {
			filed = dossier.Merge(earlier, filed)
		}
		byDay[filed.Date] = filed
		s.Dossier, s.Company = &filed.Dossier, filed.Company.Company
	}
	for _, day := range slices.Sorted(maps.Keys(byDay)) {
		s.Dossier = new(dossier.WithOtherDay(*s.Dossier, byDay[day].Dossier))
	}
	if s.Company.RazaoSocial != "" {
		return s, nil
	}
	records, err := r.about(ctx, cnpj, casefile.KindCompany, 1)
	if len(records) > 0 {
		err = json.Unmarshal(records[0].Answer, &s.Company)
	}
	return s, err
}

// note counts a dossier's failed checks, and remembers the rules that it raised.
func (s Subject) note(vetted casefile.Dossier) {
	for _, check := range vetted.Checks {
		if check.Open() {
			s.failures[check.Check]++
		} else {
			delete(s.failures, check.Check)
		}
	}
	for _, flag := range vetted.Flags {
		s.raisedIn[flag.Rule] = append(s.raisedIn[flag.Rule], vetted.Evidence)
	}
}

// subjects returns the named companies and then the corporate partners that have been
// vetted, up to most in all. Partners that are yet to be vetted come apart.
func (r reader) subjects(ctx context.Context, named []brazil.CNPJ, most int) (subjects, unvetted []Subject, err error) {
	for _, cnpj := range named {
		s, err := r.subject(ctx, cnpj)
		if err != nil {
			return nil, nil, err
		}
		subjects = append(subjects, s)
	}
	for i := 0; i < len(subjects); i++ {
		for _, partner := range partnersToFollow(subjects[i]) {
			same := func(s Subject) bool { return s.Company.CNPJ.Root() == partner.Company.CNPJ.Root() }
			if known := slices.IndexFunc(subjects, same); known > i && subjects[known].PartnerOf == "" {
				subjects[known].PartnerOf = partner.PartnerOf
			}
			if slices.ContainsFunc(subjects, same) || slices.ContainsFunc(unvetted, same) || len(subjects)+len(unvetted) >= most {
				continue
			}
			s, err := r.subject(ctx, partner.Company.CNPJ)
			if err != nil {
				return nil, nil, err
			}
			s.PartnerOf, s.depth = partner.PartnerOf, partner.depth
			if s.Dossier != nil {
				subjects = append(subjects, s)
			} else {
				unvetted = append(unvetted, partner)
			}
		}
	}
	return subjects, unvetted, nil
}

// partnersToFollow returns a subject's corporate partners, those that a flag is about first.
func partnersToFollow(s Subject) []Subject {
	if s.depth >= maxPartnerDepth {
		return nil
	}
	var flagged, others []Subject
	for _, partner := range s.Company.QSA {
		cnpj, isCompany := partner.Company()
		next := Subject{Company: brazil.Company{CNPJ: cnpj, RazaoSocial: partner.Nome}, PartnerOf: s.Company.CNPJ, depth: s.depth + 1}
		switch {
		case !isCompany:
		case slices.ContainsFunc(s.flags(), func(flag casefile.Flag) bool { return flag.Related == cnpj }):
			flagged = append(flagged, next)
		default:
			others = append(others, next)
		}
	}
	return append(flagged, others...)
}

func (s Subject) flags() []casefile.Flag {
	if s.Dossier == nil {
		return nil
	}
	return s.Dossier.Flags
}

// progress sorts the record, the default checks and any others that were run into done and open.
func (s Subject) progress() (checked, open []string) {
	done := map[string]bool{casefile.KindCompany: s.Company.RazaoSocial != ""}
	names := append([]string{casefile.KindCompany}, source.IDs(catalog.Defaults())...)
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
