package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/paging"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/procurement"
)

// What the tool's pages hold. The command and the workbook have the rest.
const (
	maxFlags            = 300
	maxContractsPerFlag = 20
	maxSuppliersPerFlag = 5
	maxGaps             = 15
	maxBuyersShown      = 40
)

// brief returns the audit with its long lists cut, and says what it left out.
func (r *Result) brief() Audit {
	a := r.Audit
	a.Warnings = slices.Clone(a.Warnings)
	if more := len(a.Flags) - maxFlags; more > 0 {
		a.Warn(fmt.Sprintf("Há mais %d alerta(s), nenhum em aberto mais grave que estes; a planilha (out) traz todos.", more))
	}
	a.Flags = slices.Clone(a.Flags[:min(len(a.Flags), maxFlags)])
	for i := range a.Flags {
		flag := &a.Flags[i]
		flag.Contracts = flag.Contracts[:min(len(flag.Contracts), maxContractsPerFlag)]
		flag.Suppliers = flag.Suppliers[:min(len(flag.Suppliers), maxSuppliersPerFlag)]
	}
	a.Largest = slices.Clone(a.Largest)
	for i := range a.Largest {
		a.Largest[i].Suppliers = a.Largest[i].Suppliers[:min(len(a.Largest[i].Suppliers), maxSuppliersPerFlag)]
	}
	if more := len(a.Gaps) - maxGaps; more > 0 {
		text := fmt.Sprintf("Há mais %d lacuna(s); a planilha (out) traz todas.", more)
		a.Gaps = append(slices.Clone(a.Gaps[:maxGaps]), casefile.Gap{Code: casefile.GapOverLimit, Check: checkSuppliers, Text: text})
	}
	a.shortenBuyers()
	return a
}

func (a *Audit) shortenBuyers() {
	if more := len(a.Buyers) - maxBuyersShown; more > 0 {
		a.Buyers = slices.Clone(a.Buyers)
		slices.SortStableFunc(a.Buyers, func(x, y Buyer) int { return y.Contracts.Read - x.Contracts.Read })
		a.Buyers = a.Buyers[:maxBuyersShown]
		a.Warn(fmt.Sprintf("Há mais %d comprador(es), com menos contratos; a planilha (out) traz todos.", more))
	}
}

// paged returns the first page of an audit, having kept every page as evidence.
func (s *Service) paged(ctx context.Context, whole Audit) (Audit, error) {
	return paging.Keep(paginate(whole), "audit", func(page *Audit, next string) string {
		page.NextCursor = next
		page.Evidence = s.keep(ctx, *page)
		return page.Evidence
	})
}

// paginate gives only the first page the largest groups and what is never covered. Every page has the gaps.
func paginate(whole Audit) (pages []Audit) {
	flags := whole.Flags
	for {
		page := whole
		page.Flags = []procurement.Flag{}
		if len(flags) > 0 {
			page.Flags = flags[:max(len(toolkit.Fit(flags, toolkit.PageBytes-toolkit.Size(page))), 1)]
		}
		if flags = flags[len(page.Flags):]; len(flags) == 0 {
			return append(pages, page)
		}
		page.Warnings = slices.Clone(page.Warnings)
		page.Warn(fmt.Sprintf("Há mais %d alerta(s); continue com nextCursor.", len(flags)))
		pages = append(pages, page)
		whole.Largest, whole.NotCovered, whole.Warnings = nil, nil, nil
	}
}

// keep stores a page as evidence about its first buyer, which vouches for every company that it names.
func (s *Service) keep(ctx context.Context, page Audit) (id string) {
	evidence := casefile.Evidence{Kind: casefile.KindAudit, Source: "pncp", FetchedAt: page.GeneratedAt}
	for _, b := range page.Buyers {
		evidence.Subject = cmp.Or(evidence.Subject, b.CNPJ)
		evidence.Mentions = append(evidence.Mentions, b.CNPJ)
	}
	var named []casefile.Party
	for _, flag := range page.Flags {
		named = append(named, flag.Suppliers...)
	}
	for _, share := range page.Largest {
		named = append(named, share.Suppliers...)
	}
	for _, party := range named {
		if party.CNPJ != "" && !slices.Contains(evidence.Mentions, party.CNPJ) {
			evidence.Mentions = append(evidence.Mentions, party.CNPJ)
		}
	}
	return s.Keeper.Keep(ctx, evidence, page)
}

func (s *Service) storedPage(ctx context.Context, cursor string) (Audit, error) {
	page, err := paging.Load[Audit](ctx, s.Store, casefile.KindAudit, cursor)
	page.Evidence = cursor
	return page, err
}
