package main

import (
	"path/filepath"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

func TestEveryLinkInTheManualResolves(t *testing.T) {
	for _, pattern := range []string{"README*.md", "docs/*.md"} {
		pages := Must(filepath.Glob(filepath.Join(Root(), pattern)))(t)
		if len(pages) == 0 {
			t.Errorf("no page matches %s", pattern)
		}
		for _, page := range pages {
			wantWorkingLinks(t, page)
		}
	}
}
