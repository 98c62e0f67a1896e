package dossier

import (
	"context"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
)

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
