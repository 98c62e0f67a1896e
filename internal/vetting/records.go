package vetting

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/toolkit"
)

const (
	recordsPerCheck = 5
	partnersShown   = 20
	// maxSourcePage keeps a made-up cursor from overflowing a source's offset.
	maxSourcePage = 10_000
)

// RecordsRequest is the arguments of cnpj_records.
type RecordsRequest struct {
	CNPJ   string `json:"cnpj" arg:"required" desc:"The CNPJ, with or without punctuation."`
	Check  string `json:"check" arg:"required,enum=ceis|cnep|cepim|forced_labour|tcu|cvm|leniency|contracts|gazettes|court_notices|domain|web"`
	Cursor string `json:"cursor" desc:"The check's nextCursor, from a dossier or an earlier page."`
	Date   string `json:"date" desc:"The day on which to judge sanctions, as YYYY-MM-DD. Default today."`
}

// RecordsPage is one check with a page of its records.
type RecordsPage struct {
	casefile.Check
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
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	s := v.subject(ctx, asked.cnpj, asked.day)
	pageText, offsetText, _ := strings.Cut(request.Cursor, ".")
	paged := slices.Contains([]string{checkContracts, checkGazettes, checkCourtNotices}, asked.checks[0])
	s.page, err = toolkit.Offset(pageText)
	offset, offsetErr := toolkit.Offset(offsetText)
	if err != nil || offsetErr != nil || s.page > maxSourcePage || (s.page > 0 && !paged) {
		return RecordsPage{}, toolkit.ErrBadCursor
	}

	result := v.run(ctx, s, asked.checks[0])
	page := RecordsPage{Check: result.Check}
	page.Warn(asked.warning, result.warning)
	if result.more {
		page.NextCursor = cursorAt(s.page+1, 0)
	}
	switch {
	case page.Status == casefile.None && s.page > 0: // The page after a full one.
		page.Status, page.Reason = casefile.Found, "Não há mais registros além dos das páginas anteriores."
	case page.Status == casefile.None:
		page.Check = result.noting("Isto não confirma que o CNPJ existe; cnpj_intelligence confere.").Check
	case page.Status == casefile.Found:
		var next string
		if page.Records, next, err = toolkit.Page(page.Records, offsetText, toolkit.PageBytes); next != "" {
			page.NextCursor = cursorAt(s.page, offset+len(page.Records))
		}
	}
	return page, err
}

// Brief returns the dossier cut to fit a tool's reply, saying how to get the rest.
func Brief(dossier casefile.Dossier) casefile.Dossier {
	const budget = toolkit.MaxReplyBytes - 2000
	if total := len(dossier.Company.QSA); total > partnersShown {
		dossier.Company.QSA = dossier.Company.QSA[:partnersShown]
		dossier.Warn(fmt.Sprintf("company.qsa mostra %d de %d sócios, mas todos foram considerados; cnpj_lookup traz a lista inteira.", partnersShown, total))
	}
	dossier.Checks = slices.Clone(dossier.Checks)
	for most := recordsPerCheck; most >= 0 && (most == recordsPerCheck || toolkit.Size(dossier) > budget); most-- {
		for i := range dossier.Checks {
			if check := &dossier.Checks[i]; len(check.Records) > most {
				check.Records, check.NextCursor = check.Records[:most], cursorAt(0, most)
			}
		}
	}
	if slices.ContainsFunc(dossier.Checks, func(c casefile.Check) bool { return c.NextCursor != "" }) {
		dossier.Warn("As verificações com nextCursor têm mais registros; cnpj_records traz os demais.")
	}
	if toolkit.Size(dossier) > budget {
		dossier.Company.CNAEsSecundarios, dossier.Company.QSA, dossier.Flags = nil, nil, slices.Clone(dossier.Flags)
		for i := range dossier.Flags {
			dossier.Flags[i].Text = brazil.Shorten(dossier.Flags[i].Text, 400)
		}
		dossier.Warn("Os alertas foram encurtados, e sócios e atividades omitidos, para caber na resposta; a evidência do dossiê tem tudo.")
	}
	return dossier
}
