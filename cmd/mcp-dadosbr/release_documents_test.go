package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

var (
	markdownLink    = regexp.MustCompile(`\]\(([^)#\s]*)(?:#([^)\s]*))?\)`)
	markdownHeading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	markdownCode    = regexp.MustCompile("(?s)```.*?```")
	notInAnAnchor   = regexp.MustCompile(`[^\pL\pN _-]`)
	placeholder     = regexp.MustCompile(`@[A-Z]+@`)
)

// wantDocuments checks the licences, the README and the manual of an unpacked package. The README must have the advice.
func wantDocuments(t *testing.T, folder, advice string) {
	t.Helper()
	WantEqual(t, contentOf(t, filepath.Join(folder, "LICENSE")), contentOf(t, filepath.Join(Root(), "LICENSE")))
	WantText(t, contentOf(t, filepath.Join(folder, "THIRD-PARTY-NOTICES.txt")), "==== Go: LICENSE", "==== github.com/spf13/cobra")
	readme := filepath.Join(folder, "README.md")
	text := contentOf(t, readme)
	WantText(t, text, advice)
	WantNoText(t, text, "go install", "go run", "go test")
	WantEqual(t, placeholder.FindString(text), "")
	for _, page := range append(Must(filepath.Glob(filepath.Join(folder, "docs", "*.md")))(t), readme) {
		wantWorkingLinks(t, page)
	}
}

func wantWorkingLinks(t *testing.T, page string) {
	t.Helper()
	for _, link := range markdownLink.FindAllStringSubmatch(proseOf(t, page), -1) {
		file, anchor := link[1], link[2]
		if strings.Contains(file, "://") {
			continue
		}
		target := page
		if file != "" {
			target = filepath.Join(filepath.Dir(page), file)
		}
		if _, err := os.Stat(target); err != nil {
			t.Errorf("%s links to %s, which is missing (for a package, see manual in scripts/release)", filepath.Base(page), file)
		} else if anchor != "" && !anchorsOf(t, target)[anchor] {
			t.Errorf("%s links to %s#%s, and there is no such heading", filepath.Base(page), file, anchor)
		}
	}
}

func proseOf(t *testing.T, page string) string {
	return markdownCode.ReplaceAllString(contentOf(t, page), "")
}

func anchorsOf(t *testing.T, page string) map[string]bool {
	anchors := map[string]bool{}
	for _, heading := range markdownHeading.FindAllStringSubmatch(proseOf(t, page), -1) {
		words := notInAnAnchor.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors[strings.ReplaceAll(words, " ", "-")] = true
	}
	return anchors
}

func TestReleaseNpmPackagesHaveTheirDocumentsAndNoScript(t *testing.T) {
	for file, advice := range map[string]string{
		launcherFile: "npx -y mcp-dadosbr@" + releaseVersion + " demo", platformFile(): "The launcher `mcp-dadosbr`",
	} {
		folder := unpacked(t, file)
		wantDocuments(t, folder, advice)
		// A registry's page has no files beside it.
		WantNoText(t, contentOf(t, filepath.Join(folder, "README.md")), "](")
		WantNoText(t, contentOf(t, filepath.Join(folder, "package.json")), `"scripts"`, `"dependencies"`)
	}
}
