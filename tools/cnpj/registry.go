package cnpj

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/failover"
)

const registryName = "registry"

// Registry is a local copy of the Receita Federal's release.
type Registry interface {
	// Lookup returns a record and the SHA-256 of its rows. Its error is NotFound for a company
	// that the copy lacks, and NotConfigured when there is no copy.
	Lookup(ctx context.Context, cnpj brazil.CNPJ) (record casefile.CompanyRecord, sha256 string, err error)
}

type found = failover.Result[brazil.Company]

// find puts the registry beside the online providers. It is not cached, being as fast as the
// cache and replaced every month, and its miss is no witness: it is the oldest copy of all.
func (s *Service) find(ctx context.Context, cnpj brazil.CNPJ) (found, error) {
	local, localErr := s.fromRegistry(ctx, cnpj)
	if localErr == nil && s.options.Providers[0] == registryName && local.Value.RazaoSocial != "" {
		s.chain.Keep(ctx, cnpj, &local)
		return local, nil
	}
	err := localErr
	if len(s.chain.Providers) > 0 {
		var online found
		if online, err = s.chain.Get(ctx, "cnpj:"+s.scope+string(cnpj), cnpj); err == nil && (!online.Stale || localErr != nil) {
			if casefile.CodeOf(localErr) == casefile.Unavailable {
				online.Warnings = append(online.Warnings, fmt.Sprintf("An online source answered, because %v.", localErr))
			}
			return online, nil
		}
	}
	switch code := casefile.CodeOf(localErr); {
	case localErr == nil:
		s.chain.Keep(ctx, cnpj, &local)
		return local, nil
	case code == casefile.NotFound && len(s.chain.Providers) == 0:
		err = casefile.Errorf(code, "CNPJ %s was not found (registry: %v). %s", cnpj.Formatted(), localErr, s.chain.NotFoundHint)
	case code != casefile.NotConfigured && len(s.chain.Providers) > 0:
		err = fmt.Errorf("%w The local registry: %v.", err, localErr) //nolint:errorlint,revive,staticcheck // The code is the online providers', and the text is sentences.
	}
	return found{}, err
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
