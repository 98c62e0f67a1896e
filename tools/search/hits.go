package search

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/httpjson"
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
		page, ok := webPage(hit.URL)
		if !ok {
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
		repeated := slices.ContainsFunc(found.Value, func(h Hit) bool { return h.URL == clean.URL })
		if len(found.Value) < q.limit && !repeated {
			found.Value = append(found.Value, clean)
		}
	}
	if len(found.Value) > 0 || len(raw) == 0 {
		return found, nil
	}
	// Results of which none has a usable address mean that the engine's format has changed.
	if outside == 0 {
		return answer{}, httpjson.ErrUnknownShape
	}
	found.Warnings = append(found.Warnings, fmt.Sprintf("All %d results broke the site: filter and were dropped. "+
		"The engine may have ignored it, so this does not show that those sites have nothing.", outside))
	return found, nil
}

// webPage parses a result's address, and reports whether it is that of a page worth showing.
func webPage(address string) (*url.URL, bool) {
	page, err := url.Parse(strings.TrimSpace(address))
	if err != nil || len(address) > maxURLLength {
		return nil, false
	}
	return page, (page.Scheme == "http" || page.Scheme == "https") && page.Host != ""
}

func (q query) allows(page *url.URL) bool {
	holdsPage := func(s site) bool { return s.holds(page) }
	included := len(q.sites) == 0 || slices.ContainsFunc(q.sites, holdsPage)
	return included && !slices.ContainsFunc(q.excludedSites, holdsPage)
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
		// With OR in the query, a hit that shows any one of the terms is confirmed.
		if len(missing) > 0 && (len(missing) == len(exact) || !q.hasAlternatives()) {
			count++
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d results do not show the CNPJ or phrase searched for, and may be about someone else; "+
		"open a page before relying on it.", count, len(hits))
}
