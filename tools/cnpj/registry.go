package cnpj

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/failover"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
)

const registryName = "registry"

// Registry is a local copy of the Receita Federal's release.
type Registry interface {
	// Lookup returns a record and the SHA-256 of its rows. Its error is NotFound for a company
	// that the copy lacks, and NotConfigured when there is no copy.
	Lookup(ctx context.Context, cnpj brazil.CNPJ) (record casefile.CompanyRecord, sha256 string, err error)
}

type found = failover.Result[brazil.Company]

// find puts the registry beside the online providers. The registry's answers are not cached,
// because it is as fast as the cache and is replaced every month.
func (s *Service) find(ctx context.Context, cnpj brazil.CNPJ) (found, error) {
	local, localErr := s.fromRegistry(ctx, cnpj)
	if localErr != nil {
		return s.findOnline(ctx, cnpj, localErr)
	}
	best := local
	switch {
	case len(s.chain.Providers) == 0:
	case s.registryComesFirst(local):
		if cached, ok := s.chain.Cached(ctx, s.cacheKey(cnpj)); ok && compareAges(cached, local) > 0 {
			best = cached
		}
	default:
		online, err := s.chain.Get(ctx, s.cacheKey(cnpj), cnpj)
		if err == nil && supersedes(online, local) {
			return online, nil
		}
	}
	s.chain.Keep(ctx, cnpj, &best)
	return best, nil
}

func (s *Service) cacheKey(cnpj brazil.CNPJ) string { return "cnpj:" + s.scope + string(cnpj) }

// registryComesFirst reports whether the registry's record may be used without asking anybody.
func (s *Service) registryComesFirst(local found) bool {
	tooOld := source.TooOld(local.Provenance(), brazil.DateOf(s.options.Now()))
	return s.options.Providers[0] == registryName && local.Value.RazaoSocial != "" && (!tooOld || s.options.KeepToOldRegistry)
}

// supersedes reports whether the answer of a provider that was just asked replaces the registry's.
// A fresh answer does unless it is known to be older, and an expired one only if it is known to be newer.
func supersedes(online, local found) bool {
	if online.Stale {
		return compareAges(online, local) > 0
	}
	undated := online.DataDate == "" && !lacksLatestChange(online, local)
	return undated || local.Value.RazaoSocial == "" || compareAges(online, local) >= 0
}

// lacksLatestChange holds for a copy whose status is older than the registry's. Some providers
// date a record by when they loaded it, a release late, and then this says more than its date.
func lacksLatestChange(online, local found) bool {
	changed, latest := online.Value.DataSituacaoCadastral, local.Value.DataSituacaoCadastral
	if changed == "" || changed >= latest {
		return false
	}
	day := source.DataDay(online.Provenance())
	if day == "" {
		return true
	}
	// The Receita backdates closures, and no provider is so late as to miss an old change.
	backdatedClosure := local.Value.SituacaoCadastral == brazil.Ativa && online.Value.SituacaoCadastral != brazil.Ativa
	return !backdatedClosure && brazil.Date(local.DataDate) >= day.AddDays(-source.TooOldAfterDays)
}

// compareAges is positive when a provider's copy of a record is newer than the registry's, and negative when it is older.
func compareAges(online, local found) int {
	if lacksLatestChange(online, local) {
		return -1
	}
	// A provider that gives no date is presumed to be as out of date as a record may be.
	day := cmp.Or(online.DataDate, string(brazil.DateOf(online.FetchedAt).AddDays(-source.TooOldAfterDays)))
	day = max(day, string(online.Value.DataSituacaoCadastral))
	// A month is compared with a day by the month.
	length := min(len(day), len(local.DataDate))
	return strings.Compare(day[:length], local.DataDate[:length])
}

// findOnline is find for a company that the registry could not give. A miss in the registry does
// not count towards not_found, because its data is older than any provider's.
func (s *Service) findOnline(ctx context.Context, cnpj brazil.CNPJ, localErr error) (found, error) {
	code := casefile.CodeOf(localErr)
	if len(s.chain.Providers) == 0 {
		if code == casefile.NotFound {
			return found{}, casefile.Errorf(code, "CNPJ %s was not found (registry: %v). %s", cnpj.Formatted(), localErr, s.chain.NotFoundHint)
		}
		return found{}, localErr
	}
	online, err := s.chain.Get(ctx, s.cacheKey(cnpj), cnpj)
	if err == nil && code == casefile.Unavailable {
		online.Warnings = append(online.Warnings, fmt.Sprintf("An online source answered, because %v.", localErr))
	}
	if err != nil && code != casefile.NotConfigured {
		//nolint:errorlint,revive,staticcheck // The code is that of the online providers' error, and the text is whole sentences.
		err = fmt.Errorf("%w The local registry: %v.", err, localErr)
	}
	return online, err
}

func (s *Service) fromRegistry(ctx context.Context, cnpj brazil.CNPJ) (found, error) {
	if s.options.Registry == nil || s.options.BaseURL != "" || !slices.Contains(s.options.Providers, registryName) {
		return found{}, casefile.Errorf(casefile.NotConfigured, "there is no registry")
	}
	record, digest, err := s.options.Registry.Lookup(ctx, cnpj)
	local := found{FetchedAt: record.FetchedAt, Answer: answer{Value: record.Company, Source: registryName, DataDate: record.DataDate, URL: "registry:" + record.DataDate, SHA256: digest}}
	if local.Warnings = record.Warnings; record.RazaoSocial == "" {
		local.Warnings = append(local.Warnings, "The release has this establishment but not its company, so name, capital and legal nature are unknown.")
	}
	return local, err
}
