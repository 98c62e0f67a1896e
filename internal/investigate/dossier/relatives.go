package dossier

import (
	"context"
	"sync"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

const (
	maxOwnerDepth = 3
	maxOwners     = 12
	ownerTimeout  = 5 * time.Second
)

// gatherRecords gets the company's own record, its head office's and its owners'.
func (b *Batch) gatherRecords(ctx context.Context, s *subject, r *Result) {
	record, err := s.record()
	if err != nil {
		r.facts.Company.CNPJ = s.cnpj
		return
	}
	r.facts.Company = record
	r.facts.HeadOffice = s.headOffice()
	b.climb(ctx, r)
}

// isHeadOffice goes by the number only where the provider does not say.
func isHeadOffice(company *brazil.Company) bool {
	if company.MatrizFilial == "" {
		return company.CNPJ == brazil.UsualHeadOffice(company.CNPJ.Root())
	}
	return company.MatrizFilial == brazil.Matriz
}

// findHeadOffice returns a record only if it is that of the head office. Without the registry,
// establishment 0001 is the only one to try, and it is not always the head office.
func (b *Batch) findHeadOffice(ctx context.Context, s *subject) casefile.CompanyRecord {
	record, err := s.record()
	if err != nil {
		return casefile.CompanyRecord{}
	}
	if isHeadOffice(&record.Company) {
		return record
	}
	if candidate := b.Registry.HeadOffice(ctx, brazil.UsualHeadOffice(s.cnpj.Root())); candidate != s.cnpj {
		if head, err := b.lookUp(ctx, candidate); err == nil && isHeadOffice(&head.Company) {
			return head
		}
	}
	return casefile.CompanyRecord{}
}

// climb finds the company's corporate partners, and theirs in turn, level by level.
func (b *Batch) climb(ctx context.Context, r *Result) {
	ctx, cancel := context.WithTimeout(ctx, ownerTimeout)
	defer cancel()
	r.facts.Owners = map[string]casefile.CompanyRecord{}
	seen := map[string]bool{r.facts.Company.CNPJ.Root(): true}
	partners := r.facts.Company.QSA
	for depth := 0; len(partners) > 0; depth++ {
		var wanted []casefile.Party
		for _, partner := range partners {
			party := rules.PartnerParty(partner)
			if party.CNPJ == "" || seen[party.Key()] || rules.Abroad(partner) {
				continue
			}
			if depth == maxOwnerDepth || len(seen) > maxOwners {
				r.ownersPastLimit = true
				continue
			}
			if onlyRoot := partner.Documento == party.CNPJ.Root(); onlyRoot {
				party.CNPJ = b.Registry.HeadOffice(ctx, party.CNPJ)
			}
			seen[party.Key()] = true
			wanted = append(wanted, party)
		}
		partners = b.lookUpOwners(ctx, wanted, r)
	}
}

// lookUpOwners adds the records of one level of owners, or a gap for each that failed, and returns their partners.
func (b *Batch) lookUpOwners(ctx context.Context, owners []casefile.Party, r *Result) (partners []brazil.Partner) {
	records := make([]casefile.CompanyRecord, len(owners))
	failures := make([]error, len(owners))
	var lookups sync.WaitGroup
	for i, owner := range owners {
		lookups.Go(func() { records[i], failures[i] = b.lookUp(ctx, owner.CNPJ) })
	}
	lookups.Wait()

	for i, owner := range owners {
		if failures[i] != nil {
			text := "O cadastro da sócia " + owner.Name + " (" + owner.CNPJ.Formatted() + ") não foi obtido, então não se sabe quem são os donos dela."
			r.ownerGaps = append(r.ownerGaps, casefile.Gap{Code: lookupGapCode(failures[i]), Check: rules.FactOwners, Party: owner, Text: text})
			continue
		}
		r.facts.Owners[owner.Key()] = records[i]
		partners = append(partners, records[i].QSA...)
	}
	return partners
}
