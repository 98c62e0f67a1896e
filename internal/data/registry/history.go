package registry

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

// openHistory returns the history of a registry of that date, or nil if it has none.
func (r *Registry) openHistory(ctx context.Context, files folder, date brazil.Date) (*edition, error) {
	name := newest(files.histories, historyStem(date))
	if name == "" {
		return nil, nil
	}
	path := filepath.Join(r.dir, name)
	history, err := openEdition(ctx, path, historyFormat)
	if err != nil {
		return nil, unreadableHistory(path, err)
	}
	return history, nil
}

func unreadableHistory(path string, cause error) error {
	return casefile.Errorf(casefile.Unavailable,
		"the history of partners cannot be read (%v); delete %s, and add the months again with `mcp-dadosbr registry history`", cause, path)
}

// allReleases returns the releases of a registry's history. Without one, the registry's own is the only release.
func (e *edition) allReleases() tenure.Releases {
	if e.history != nil {
		return e.history.summary.History
	}
	return tenure.Releases{e.summary.release(e.summary.DataDate, e.summary.Partners)}
}

// releases leaves out those after the registry's own, which a history has only when an older release was imported by force.
func (e *edition) releases() tenure.Releases {
	all := e.allReleases().Judged()
	place, _ := placeOf(all, e.summary.DataDate)
	return all[:place+1]
}

// Releases returns those whose partners are known. Without a registry there are none, which is no error.
func (r *Registry) Releases(ctx context.Context) (tenure.Releases, error) {
	if !r.Exists() {
		return nil, nil
	}
	return use(ctx, r, func(e *edition) (tenure.Releases, error) { return e.releases(), e.historyErr })
}

// Tenures returns all who are or were partners of a record's company. Without a registry, and
// also with an error, it returns those that the record itself shows.
func (r *Registry) Tenures(ctx context.Context, record casefile.CompanyRecord) ([]tenure.Tenure, error) {
	if record.CNPJ == "" || !r.Exists() {
		return tenure.OfRecord(record.Company), nil
	}
	past, err := use(ctx, r, func(e *edition) (tenure.Past, error) { return e.past(ctx, record) })
	return tenure.Of(record.Company, source.KnownDay(record.Provenance), past), err
}

// past has no entries when it could add nothing to the record.
func (e *edition) past(ctx context.Context, record casefile.CompanyRecord) (_ tenure.Past, err error) {
	if e.historyErr != nil {
		return tenure.Past{}, e.historyErr
	}
	var changed, present entity
	if e.history != nil {
		if changed, err = e.history.entity(ctx, record.CNPJ.Root()); err != nil {
			return tenure.Past{}, unreadableHistory(e.history.path, err)
		}
	}
	if len(changed.partners) == 0 {
		if origin := e.summary.Origin(); record.Source == origin.Source && record.DataDate == origin.DataDate {
			return tenure.Past{}, nil
		}
		if present, err = e.entity(ctx, record.CNPJ.Root()); err != nil {
			return tenure.Past{}, err
		}
	}
	releases := e.releases()
	facts := presenceOf(changed.partners, present.partners, len(releases))
	return tenure.Past{Releases: releases, Entries: facts.entries(len(releases), e.codes)}, nil
}

// Stake is a company, with the stays in it of one partner.
type Stake struct {
	Company brazil.Company
	Stays   []tenure.Tenure
}

// Stakes are the companies in which a partner is or was.
type Stakes struct {
	// Found has those that list the partner now before the others.
	Found []Stake
	// Present and Former count both kinds, beyond the limit too.
	Present, Former int
	// PastUnknown is set when the history cannot be read, so that only the present is found.
	PastUnknown bool
}

// Stakes returns up to limit companies that have a partner, and as many that once had: the same root, or the
// same name and CPF digits. wanted, if set, picks the roots to return, which spares building the records of the others.
func (r *Registry) Stakes(ctx context.Context, partner brazil.Partner, limit int, wanted func(root string) bool) (Stakes, error) {
	key := partner.Key()
	if key == "" {
		return Stakes{}, nil
	}
	return use(ctx, r, func(e *edition) (Stakes, error) {
		present, err := e.holdings(ctx, partner, limit, wanted)
		if err != nil {
			return Stakes{}, err
		}
		former, err := e.formerHoldings(ctx, key, limit, wanted)
		stakes := Stakes{Present: present.Total, Former: former.Total, PastUnknown: err != nil}
		seen := map[brazil.CNPJ]bool{}
		for _, company := range slices.Concat(present.Companies, former.Companies) {
			if seen[company.CNPJ] {
				// The partner is still there, and only their row has changed.
				stakes.Former--
				continue
			}
			seen[company.CNPJ] = true
			past, err := e.past(ctx, casefile.CompanyRecord{Company: company, Provenance: e.summary.Origin()})
			stakes.PastUnknown = stakes.PastUnknown || err != nil
			stays := slices.DeleteFunc(tenure.Of(company, e.summary.DataDate, past), func(stay tenure.Tenure) bool { return !stay.Has(key) })
			if len(stays) > 0 {
				stakes.Found = append(stakes.Found, Stake{Company: company, Stays: stays})
			}
		}
		return stakes, ctx.Err()
	})
}

// formerHoldings returns the head offices of the companies in which an earlier release has a row of the partner that the present one lacks.
func (e *edition) formerHoldings(ctx context.Context, key string, limit int, wanted func(root string) bool) (Related, error) {
	if e.history == nil {
		return Related{}, e.historyErr
	}
	found, err := e.history.matching(ctx, termOf(partnerID, key))
	related := Related{Total: len(found)}
	for _, rootKey := range found[:min(len(found), limit)] {
		root := rootOfKey(int64(rootKey)) //nolint:gosec // A key is positive.
		if wanted != nil && !wanted(root) {
			continue
		}
		company, err := e.entity(ctx, root)
		if err != nil {
			return Related{}, err
		}
		if len(company.establishments) > 0 {
			related.Companies = append(related.Companies, company.record(company.establishments[company.headOffice()], e.codes))
		}
	}
	return related, err
}
