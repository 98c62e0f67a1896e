package main

import (
	"embed"
	"os"
	"path/filepath"
	"strings"
)

// The repository's README is for a clone, so each kind of package has its own. Those for npm have no
// links, because a registry's page can resolve them only against a public repository.
//
//go:embed readme
var readmes embed.FS

// readme returns the README for a kind of package. The replacements are pairs of a placeholder and its value.
func readme(kind string, replacements ...string) (file, error) {
	template, err := readmes.ReadFile("readme/" + kind + ".md")
	filled := strings.NewReplacer(replacements...).Replace(string(template))
	return file{name: "README.md", content: []byte(filled)}, err
}

// manual returns the pages, their pictures and the one source file that a page links to.
func manual() ([]file, error) {
	return filesMatching("docs/*.md", "docs/*.png", "internal/sessions/evm/contract/Bucket.sol")
}

// filesMatching reads files of the repository, which keep their paths so that links between them work.
func filesMatching(patterns ...string) ([]file, error) {
	var files []file
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		if err != nil {
			return nil, err
		}
		if len(paths) == 0 {
			return nil, &os.PathError{Op: "find", Path: pattern, Err: os.ErrNotExist}
		}
		for _, path := range paths {
			content, err := os.ReadFile(filepath.Clean(path))
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: filepath.ToSlash(path), content: content})
		}
	}
	return files, nil
}
