package screening

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/paging"
)

// A cursor is either the evidence id of a page that is ready, or that of a suspended job.
// Both are stored for their owner, so any replica can go on from them.
const (
	pagePrefix = "ev_"
	jobPrefix  = "job_"
)

// What a page holds of one row or group, and of its other lists. The output file and the command have the rest.
const (
	findingBytes = 6000
	maxChanges   = 25
	maxGroupSize = 500
	maxNamed     = 20
	// shortListRoom multiplies the room for findings in a list whose dossiers are kept.
	shortListRoom = 2
)

// paged returns the first page of the rows that need attention and of the groups, having kept
// every page as evidence. The last one has the report's own cursor.
func (s *Service) paged(ctx context.Context, report Report, digest string) (Report, error) {
	return paging.Keep(paginate(report), "screen", func(page *Report, next string) string {
		page.NextCursor = cmp.Or(next, page.NextCursor)
		evidence := evidenceOf(report, digest)
		for _, row := range filter(page.Rows, func(r Row) bool { return r.RazaoSocial != "" }) {
			evidence.Mentions = append(evidence.Mentions, row.CNPJ)
		}
		page.Evidence = s.Keeper.Keep(ctx, evidence, *page)
		return page.Evidence
	})
}

// evidenceOf describes a report, which is made of its rows' dossiers where those were kept. digest is that of the user's file.
func evidenceOf(report Report, digest string) casefile.Evidence {
	evidence := casefile.Evidence{Kind: casefile.KindScreening, SHA256: digest, FetchedAt: report.GeneratedAt}
	for _, row := range report.Rows {
		if row.Evidence != "" {
			evidence.Parts = append(evidence.Parts, row.Evidence)
		}
	}
	return evidence
}

// paginate cuts a report into pages that fit a reply: the rows that need attention, and then the groups.
func paginate(report Report) (pages []Report) {
	var rows []Row
	for _, row := range report.Attention() {
		rows = append(rows, *row)
	}
	groups := report.Groups
	report.Left, report.SetAside = first(report.Left, maxNamed), first(report.NotableAsides(), maxNamed)
	for i := range rows {
		rows[i].shorten()
	}
	for i, group := range groups {
		if len(group) > maxGroupSize {
			groups[i] = group[:maxGroupSize]
			report.Warn(fmt.Sprintf("Dos grupos com mais de %d empresas vêm só as primeiras; o arquivo de saída (out) traz todas.", maxGroupSize))
		}
	}
	for {
		page := report
		page.Rows, page.Groups = []Row{}, [][]brazil.CNPJ{}
		budget := toolkit.PageBytes - toolkit.Size(page)
		// A page takes at least one row or group, so that paging ends.
		if len(rows) > 0 {
			page.Rows = rows[:max(len(toolkit.Fit(rows, budget)), 1)]
			rows = rows[len(page.Rows):]
		}
		if len(rows) == 0 && len(groups) > 0 {
			fitting := toolkit.Fit(groups, budget-toolkit.Size(page.Rows))
			page.Groups = groups[:max(len(fitting), 1-len(page.Rows))]
			groups = groups[len(page.Groups):]
		}
		if len(rows)+len(groups) == 0 {
			return append(pages, page)
		}
		page.Warn(fmt.Sprintf("Há mais %d linha(s) que pedem atenção e %d grupo(s); continue com nextCursor.", len(rows), len(groups)))
		pages = append(pages, page)
		report.Lists, report.NotCovered, report.Left, report.SetAside = nil, nil, nil, nil
	}
}

// shorten leaves out whole findings and never cuts one, because the end of a finding is where its innocent cause is.
func (r *Row) shorten() {
	// A row of a short list stands in for a dossier.
	room := findingBytes
	if r.Evidence != "" {
		room *= shortListRoom
	}
	fitting := max(len(toolkit.Fit(r.Findings, room)), 1)
	if more := len(r.Findings) - fitting; more > 0 {
		r.Findings = r.Findings[:fitting]
		r.Reason = texts.Join(" ", r.Reason, fmt.Sprintf("Há mais %d alerta(s); o dossiê e o arquivo de saída (out) trazem todos.", more))
	}
	r.Changes = r.firstChanges(r.Changes)
	if last := r.LastChanges; last != nil {
		r.LastChanges = &DatedChanges{On: last.On, Changes: r.firstChanges(last.Changes)}
	}
}

func (r *Row) firstChanges(changes []Change) []Change {
	if more := len(changes) - maxChanges; more > 0 {
		r.Reason = texts.Join(" ", r.Reason, fmt.Sprintf("Há mais %d mudança(s); o arquivo de saída (out) traz todas.", more))
	}
	return first(changes, maxChanges)
}

func (s *Service) storedPage(ctx context.Context, cursor string) (Report, error) {
	page, err := paging.Load[Report](ctx, s.Store, casefile.KindScreening, cursor)
	page.Evidence = cursor
	return page, err
}

func jobKey(ctx context.Context, cursor string) string {
	return "screening:" + cursor + ":" + caller.From(ctx).Owner
}

func (s *Service) suspend(ctx context.Context, j *job) (cursor string, err error) {
	cursor = jobPrefix + rand.Text()
	return cursor, s.Store.Park(ctx, jobKey(ctx, cursor), j)
}

func (s *Service) resume(ctx context.Context, cursor string) (*job, error) {
	j := &job{}
	if found, err := s.Store.Parked(ctx, jobKey(ctx, cursor), j); err != nil || !found {
		return nil, cmp.Or(err, toolkit.ErrBadCursor)
	}
	j.agenda = newAgenda(j.Input.Entries)
	switch {
	case j.Request.Out == "":
		return j, nil
	case caller.From(ctx).Remote:
		return nil, errRemoteFiles
	case j.Input.RestoreRows():
		return j, nil
	}
	// Of the user's columns only what is screened is stored, so the output needs the file again.
	again, err := j.readFile(ctx)
	if err != nil {
		return nil, err
	}
	if again.SHA256 != j.Input.SHA256 || len(again.Rows) != len(j.Input.Entries) {
		return nil, invalid("%s has changed since this screening began; call again without cursor, and nothing will be fetched twice", j.Request.File)
	}
	j.Input.Header, j.Input.Rows = again.Header, again.Rows
	return j, nil
}
