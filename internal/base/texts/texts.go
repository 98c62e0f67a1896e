// Package texts puts optional pieces of text together.
package texts

import (
	"slices"
	"strings"
)

// Distinct returns the values that are not empty, each once, in order. It is never nil.
func Distinct(values ...string) []string {
	kept := []string{}
	for _, value := range values {
		if value != "" && !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	filled := slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
	return strings.Join(filled, separator)
}

// Prefixed returns text after its prefix, or nothing at all when text is empty.
func Prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
