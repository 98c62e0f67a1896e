// Package nextsteps works out where an investigation stands from the user's evidence alone.
// It never asks an outside source.
package nextsteps

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/ownership"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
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

// Named holds for a company that the user asked about, as against an owner that was followed.
func (s Subject) Named() bool { return s.depth == 0 }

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
	// A named company that is also an owner of another is shown as that.
	for i := range named {
		owners, err := r.ownersOf(ctx, subjects[i], most)
		if err != nil {
			return nil, nil, err
		}
		for _, owner := range owners {
			same := func(s Subject) bool { return s.Company.CNPJ.Root() == owner.Company.CNPJ.Root() }
			if known := slices.IndexFunc(subjects, same); known > i && subjects[known].PartnerOf == "" {
				subjects[known].PartnerOf = owner.PartnerOf
			}
			switch {
			case slices.ContainsFunc(subjects, same) || slices.ContainsFunc(unvetted, same) || len(subjects)+len(unvetted) >= most:
			case owner.Dossier != nil:
				subjects = append(subjects, owner)
			default:
				unvetted = append(unvetted, owner)
			}
		}
	}
	return subjects, unvetted, nil
}

// ownersOf climbs through the evidence to a subject's corporate owners. Those on the path of a flag come first.
func (r reader) ownersOf(ctx context.Context, s Subject, most int) (owners []Subject, err error) {
	onFlagsPath := func(cnpj brazil.CNPJ) bool {
		return slices.ContainsFunc(s.flags(), func(flag casefile.Flag) bool { return flag.Related == cnpj || slices.Contains(flag.Path, cnpj) })
	}
	flaggedFirst := func(a, b brazil.CNPJ) int { return cmp.Compare(rank(onFlagsPath(b)), rank(onFlagsPath(a))) }
	// The climb stops at its limit, which must not leave a flagged partner out.
	company := s.Company
	company.QSA = slices.Clone(company.QSA)
	slices.SortStableFunc(company.QSA, func(a, b brazil.Partner) int {
		return flaggedFirst(rules.PartnerParty(a).CNPJ, rules.PartnerParty(b).CNPJ)
	})
	ownership.Climb(company, ownership.Limits{Levels: maxPartnerDepth + 1, Companies: most}, func(companies []ownership.Holder) []ownership.Fetched {
		fetched := make([]ownership.Fetched, len(companies))
		for i, holder := range companies {
			owner, failure := r.subject(ctx, headOfficeIn(s.Dossier, holder.CNPJ))
			err = cmp.Or(err, failure)
			fetched[i].Record.Company = owner.Company
			owner.Company.RazaoSocial = cmp.Or(owner.Company.RazaoSocial, holder.Nome)
			owner.PartnerOf, owner.depth = holder.Of(), holder.Level()
			owners = append(owners, owner)
		}
		return fetched
	})
	slices.SortStableFunc(owners, func(a, b Subject) int { return flaggedFirst(a.Company.CNPJ, b.Company.CNPJ) })
	return owners, err
}

func rank(first bool) int {
	if first {
		return 1
	}
	return 0
}

// headOfficeIn returns the CNPJ under which a dossier's own climb found a company, which is not always establishment 0001.
func headOfficeIn(vetted *casefile.Dossier, cnpj brazil.CNPJ) brazil.CNPJ {
	if vetted != nil {
		for _, owner := range vetted.Owners {
			if owner.CNPJ.Root() == cnpj.Root() {
				return owner.CNPJ
			}
		}
	}
	return cnpj
}

func (s Subject) flags() []casefile.Flag {
	if s.Dossier == nil {
		return nil
	}
	return s.Dossier.Flags
}

// progress sorts the record, the default checks and any others that were run into done and open.
func (s Subject) progress(defaults []string) (checked, open []string) {
	done := map[string]bool{casefile.KindCompany: s.Company.RazaoSocial != ""}
	names := append([]string{casefile.KindCompany}, defaults...)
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
