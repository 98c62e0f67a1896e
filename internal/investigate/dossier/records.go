package dossier

import (
	"context"
	"fmt"
	"strconv"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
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
	Gaps []casefile.Gap `json:"gaps,omitempty"`
	casefile.Notes
}

// cursorAt points at a record within a page of the source.
func cursorAt(page, offset int) string { return fmt.Sprintf("%d.%d", page, offset) }

// Records runs one check and returns the page of its records that the cursor points at.
func (v *Vetter) Records(ctx context.Context, request RecordsRequest) (RecordsPage, error) {
	asked, err := Request{CNPJ: request.CNPJ, Checks: []string{request.Check}, Date: request.Date}.parse()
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
	s := batch.subject(ctx, asked.cnpj, asked.day)
	s.page = sourcePage
	outcome := batch.ask(ctx, s, from)

	page := RecordsPage{Check: batch.checkOf(s, from, outcome), Gaps: gapsOf(from.ID, outcome)}
	page.Warn(asked.warning)
	page.Warn(outcome.DataWarnings...)
	page.Warn(outcome.Warnings...)
	switch {
	case page.Status == casefile.None && sourcePage > 0:
		// Only an empty page can show that the full one before it was the last.
		page.Status, page.Reason = casefile.Found, "Não há mais registros além dos das páginas anteriores."
	case page.Status == casefile.None:
		page.Reason = texts.Join(" ", page.Reason, "Isto não confirma que o CNPJ existe; cnpj_intelligence confere.")
	case page.Status == casefile.Found:
		var next string
		page.Records, next, err = toolkit.Page(page.Records, strconv.Itoa(offset), toolkit.PageBytes)
		if next != "" {
			page.NextCursor = cursorAt(sourcePage, offset+len(page.Records))
		}
	}
	return page, err
}
