package dossier

import (
	"context"
	"fmt"
	"strconv"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/rules"
)

// maxSourcePage keeps a made-up cursor from overflowing a source's offset.
const maxSourcePage = 10_000

// RecordsRequest is the arguments of cnpj_records.
type RecordsRequest struct {
	CNPJ   string `json:"cnpj" arg:"required" desc:"The CNPJ, with or without punctuation."`
	Check  string `json:"check" arg:"required"`
	Cursor string `json:"cursor" desc:"The check's nextCursor, from a dossier or an earlier page."`
	Date   string `json:"date" desc:"The day on which to judge sanctions, as YYYY-MM-DD. Default today."`
}

// RecordsPage is one check with a page of its records.
type RecordsPage struct {
	casefile.Check
	// Owners is a page of the tree of owners, when that is what was asked for.
	Owners []casefile.Owner `json:"owners,omitzero"`
	Gaps   []casefile.Gap   `json:"gaps,omitempty"`
	casefile.Notes
}

// cursorAt points at a record within a page of the source.
func cursorAt(page, offset int) string { return fmt.Sprintf("%d.%d", page, offset) }

// Records runs one check and returns the page of its records that the cursor points at.
func (v *Vetter) Records(ctx context.Context, request RecordsRequest) (RecordsPage, error) {
	if request.Check == rules.FactOwners {
		return v.owners(ctx, request)
	}
	asked, err := v.parse(ctx, Request{CNPJ: request.CNPJ, Checks: []string{request.Check}, Date: request.Date})
	if err != nil {
		return RecordsPage{}, err
	}
	from := asked.sources[0]
	sourcePage, offset, err := toolkit.Offsets(request.Cursor)
	paged := from.Live != nil && from.Live.Paged
	if err != nil || sourcePage > maxSourcePage || (sourcePage > 0 && !paged) {
		return RecordsPage{}, toolkit.ErrBadCursor
	}

	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	batch := v.forOneCompany(ctx, asked.sources)
	batch.setTerms(ctx, asked.terms)
	s := batch.subject(ctx, asked.cnpj)
	s.page = sourcePage
	outcome := batch.ask(ctx, s, from)

	page := RecordsPage{Check: batch.checkOf(s, from, &outcome), Gaps: gapsOf(from.ID, outcome)}
	page.Warn(asked.warning)
	page.Warn(outcome.DataWarnings...)
	page.Warn(outcome.Warnings...)
	switch {
	case page.Status == casefile.None && sourcePage > 0:
		// Only an empty page can show that the full one before it was the last.
		page.Status, page.Reason = casefile.Found, "Não há mais registros além dos das páginas anteriores."
	case page.Status == casefile.None:
		page.Reason = texts.Join(" ", page.Reason, "Isto não confirma que o CNPJ existe"+toolkit.IfOffered(ctx, "cnpj_intelligence", "; cnpj_intelligence confere")+".")
	case page.Status == casefile.Found:
		var next string
		page.Records, next, err = toolkit.Page(page.Records, strconv.Itoa(offset), toolkit.PageBytes)
		if next != "" {
			page.NextCursor = cursorAt(sourcePage, offset+len(page.Records))
		}
	}
	return page, err
}

// owners returns a page of the company's tree of owners.
func (v *Vetter) owners(ctx context.Context, request RecordsRequest) (RecordsPage, error) {
	asked, err := v.parse(ctx, Request{CNPJ: request.CNPJ, Date: request.Date})
	if err != nil {
		return RecordsPage{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	batch := v.forOneCompany(ctx, nil)
	batch.setTerms(ctx, asked.terms)
	s := batch.subject(ctx, asked.cnpj)
	record, err := s.record()
	if err != nil {
		return RecordsPage{}, err
	}
	owners := s.tree().Owners()
	gaps := append(gapsOf(rules.FactPartners, partnerGaps(&record.Company)), treeGaps(s, &rules.Facts{Company: record, Today: s.today})...)
	outcome := source.Outcome{Records: make([]casefile.Record, len(owners)), Gaps: gaps, Origin: record.Provenance}

	page := RecordsPage{Check: outcome.Check(rules.FactOwners), Gaps: gaps}
	page.Records = nil
	page.Warn(asked.warning, batch.releases().Warning(s.day, s.today))
	page.Owners, page.NextCursor, err = toolkit.Page(owners, request.Cursor, toolkit.PageBytes-toolkit.Size(page))
	return page, err
}
