package search

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/wire"
)

const (
	maxTitleLength   = 200
	maxSnippetLength = 500
	maxURLLength     = 2000
)

// sift keeps the web pages that the query allows, each once, with their text cleaned.
func (q query) sift(raw []Hit, warnings ...string) (answer, error) {
	found := answer{Value: []Hit{}, Warnings: warnings}
	outside := 0
	for _, hit := range raw {
		page, err := url.Parse(strings.TrimSpace(hit.URL))
		if err != nil || (page.Scheme != "http" && page.Scheme != "https") || page.Host == "" || len(hit.URL) > maxURLLength {
			continue
		}
		if !q.allows(page) {
			outside++
			continue
		}
		clean := Hit{
			Title:   cmp.Or(excerpt(hit.Title, maxTitleLength), page.Host),
			URL:     brazil.MaskURL(hit.URL),
			Snippet: excerpt(hit.Snippet, maxSnippetLength),
		}
		if len(found.Value) < q.limit && !slices.ContainsFunc(found.Value, func(h Hit) bool { return h.URL == clean.URL }) {
			found.Value = append(found.Value, clean)
		}
	}
	switch {
	case len(found.Value) > 0 || len(raw) == 0:
	case outside == 0:
		return answer{}, wire.ErrUnknownShape
	default:
		found.Warnings = append(found.Warnings, fmt.Sprintf("All %d results broke the site: filter and were dropped. "+
			"The engine may have ignored it, so this does not show that those sites have nothing.", outside))
	}
	return found, nil
}

func (q query) allows(page *url.URL) bool {
	holdsPage := func(s site) bool { return s.holds(page) }
	return (len(q.sites) == 0 || slices.ContainsFunc(q.sites, holdsPage)) && !slices.ContainsFunc(q.excludedSites, holdsPage)
}

// excerpt masks before it cuts, so that a cut cannot leave most of a CPF showing.
func excerpt(text string, limit int) string {
	return brazil.Shorten(brazil.MaskCPFs(brazil.CleanText(text)), limit)
}

// unconfirmed warns of hits that do not show the query's CNPJ and phrases: engines
// fill an empty search with pages that are merely related.
func (q query) unconfirmed(hits []Hit) string {
	var exact []string
	for _, t := range q.terms {
		if t.wanted() && (t.phrase || len(brazil.FindCNPJs(t.text)) > 0) {
			exact = append(exact, brazil.Squeeze(brazil.MaskCPFs(t.text)))
		}
	}
	count := 0
	for _, hit := range hits {
		shown := brazil.Squeeze(hit.Title + hit.Snippet + hit.URL)
		missing := slices.DeleteFunc(slices.Clone(exact), func(text string) bool { return strings.Contains(shown, text) })
		if len(missing) > 0 && (len(missing) == len(exact) || !q.hasAlternatives()) {
			count++
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d results do not show the CNPJ or phrase searched for, and may be about someone else; open a page before relying on it.",
		count, len(hits))
}
