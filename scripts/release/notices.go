package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)

// notices gathers the licences of Go and of the modules that the targets' binaries link.
func notices(targets ...target) (file, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	var lines []string
	for _, t := range targets {
		listing, err := t.goCommand("list", "-deps", "-f", format, mainPackage)
		if err != nil {
			return file{}, err
		}
		lines = append(lines, strings.Split(listing, "\n")...)
	}
	goRoot, err := targets[0].goCommand("env", "GOROOT")
	if err != nil {
		return file{}, err
	}
	// Homebrew moves Go's licence one folder up.
	if _, err := os.Stat(filepath.Join(goRoot, "LICENSE")); err != nil {
		goRoot = filepath.Dir(goRoot)
	}
	// A package may carry a licence of its own, beside its module's.
	folders := map[string][]string{"Go": {goRoot}}
	for _, line := range lines {
		if fields := strings.Split(line, "\t"); len(fields) == 3 {
			folders[fields[0]] = append(folders[fields[0]], fields[1:]...)
		}
	}
	text := []byte(program + " includes the software below, under these terms.\n")
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		terms, err := termsOf(module, slices.Compact(slices.Sorted(slices.Values(folders[module]))))
		if err != nil {
			return file{}, err
		}
		text = append(text, terms...)
	}
	return file{name: "THIRD-PARTY-NOTICES.txt", content: text}, nil
}

// termsOf returns the notices in a module's folders, of which the first is its root.
func termsOf(module string, folders []string) ([]byte, error) {
	var text []byte
	for _, folder := range folders {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !noticeName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			path := filepath.Join(folder, entry.Name())
			content, err := os.ReadFile(filepath.Clean(path))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "\n==== %s: %s ====\n\n%s", module, filepath.ToSlash(path[len(folders[0])+1:]), content)
		}
	}
	if text == nil {
		return nil, fmt.Errorf("%s has no licence file in %s", module, folders[0])
	}
	return text, nil
}
