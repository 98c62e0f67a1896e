package vetting

import (
	"context"
	"sync"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/flight"
)

const (
	maxOwnerDepth = 3
	maxOwners     = 12
	// ownersLimit is short because the chain of owners only ever raises a note.
	ownersLimit = 5 * time.Second
)

// relatives are the other records that the rules need.
type relatives struct {
	// headOffice is the company itself unless that is a branch, and empty when unknown.
	headOffice casefile.CompanyRecord
	// owners are the corporate partners, and theirs in turn, by root.
	owners map[string]casefile.CompanyRecord
	// cutShort is set when the chain of owners was not followed to its end.
	cutShort bool
}

func (v *Vetter) relatives(ctx context.Context, s *subject) relatives {
	record, err := s.record()
	if err != nil {
		return relatives{}
	}
	kin := relatives{headOffice: record, owners: map[string]casefile.CompanyRecord{record.CNPJ.Root(): record}}
	var lookups sync.WaitGroup
	if record.MatrizFilial == brazil.Filial {
		lookups.Go(func() {
			// Establishment 0001 is only usually the head office; its own record says whether it is.
			if kin.headOffice = v.lookupAll(ctx, brazil.UsualHeadOffice(record.CNPJ.Root()))[0]; kin.headOffice.MatrizFilial != brazil.Matriz {
				kin.headOffice = casefile.CompanyRecord{}
			}
		})
	}
	kin.cutShort = !v.climb(ctx, record, kin.owners)
	lookups.Wait()
	return kin
}

// climb adds the company's owners, level by level, and reports whether it reached them all.
func (v *Vetter) climb(ctx context.Context, record casefile.CompanyRecord, owners map[string]casefile.CompanyRecord) (complete bool) {
	ctx, cancel := context.WithTimeout(ctx, ownersLimit)
	defer cancel()
	complete = true
	level := []casefile.CompanyRecord{record}
	for depth := 0; len(level) > 0; depth++ {
		var wanted []brazil.CNPJ
		for _, company := range level {
			for _, partner := range company.QSA {
				cnpj, isCompany := partner.Company()
				if _, seen := owners[cnpj.Root()]; !isCompany || seen || abroad(partner) {
					continue
				}
				if depth == maxOwnerDepth || len(owners) > maxOwners {
					complete = false
					continue
				}
				owners[cnpj.Root()], wanted = casefile.CompanyRecord{}, append(wanted, cnpj)
			}
		}
		level = v.lookupAll(ctx, wanted...)
		for i, owner := range level {
			owners[wanted[i].Root()], complete = owner, complete && owner.CNPJ != ""
		}
	}
	return complete
}

// lookupAll leaves empty the records that could not be had.
func (v *Vetter) lookupAll(ctx context.Context, cnpjs ...brazil.CNPJ) []casefile.CompanyRecord {
	records := make([]casefile.CompanyRecord, len(cnpjs))
	var lookups sync.WaitGroup
	for i, cnpj := range cnpjs {
		lookups.Go(func() {
			records[i], _ = flight.Guard(func() (casefile.CompanyRecord, error) { return v.Lookup(ctx, string(cnpj)) })
		})
	}
	lookups.Wait()
	return records
}
