// Package paging keeps the pages of a long reply as evidence, so that a page's cursor is its evidence id.
package paging

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// Keep returns the first of the pages, having had each kept with the id of the next, which is empty for the last.
// keep returns no id if it could not store the page, and the error then points to the command that needs no pages.
func Keep[T any](pages []T, command string, keep func(page *T, next string) (id string)) (first T, err error) {
	next := ""
	for i := len(pages) - 1; i >= 0; i-- {
		next = keep(&pages[i], next)
		if next == "" && i > 0 {
			return first, casefile.Errorf(casefile.Unavailable, "the result needs several pages, which cannot be stored; use `mcp-dadosbr %s`", command)
		}
	}
	return pages[0], nil
}

// Load returns the caller's page that a cursor names, if it is evidence of that kind.
func Load[T any](ctx context.Context, from *store.Store, kind, cursor string) (page T, err error) {
	evidence, found, err := from.Evidence(ctx, caller.From(ctx).Owner, cursor)
	if err != nil || !found || evidence.Kind != kind {
		return page, cmp.Or(err, toolkit.ErrBadCursor)
	}
	err = json.Unmarshal(evidence.Answer, &page)
	return page, err
}
