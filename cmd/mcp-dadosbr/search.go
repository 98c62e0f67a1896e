package main

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/search"
)

func (a *app) searchCommand() *cobra.Command {
	const defaultResults = 5
	var maxResults int
	command := &cobra.Command{
		Use:     "search QUERY",
		Short:   "Search the web, with site:, -site:, filetype: and phrases",
		Example: `  mcp-dadosbr search '"33.000.167/0001-01" site:gov.br'`,
		Args:    cobra.MinimumNArgs(1),
		RunE: answering(a, func(ctx context.Context, args []string) (search.Result, error) {
			return a.web.Search(ctx, strings.Join(args, " "), cmp.Or(maxResults, defaultResults))
		}, showHits),
	}
	command.Flags().IntVarP(&maxResults, "max-results", "n", defaultResults, "how many results, from 1 to 20")
	return command
}

func showHits(page *terminal.Page, result search.Result) {
	page.Heading("%s for %s", counted(result.Count, "result"), result.Query)
	for i, hit := range result.Results {
		page.Heading("%d. %s", i+1, hit.Title)
		page.Unbroken("   " + hit.URL)
		if hit.Snippet != "" {
			page.Line("   %s", hit.Snippet)
		}
	}
	showOrigin(page, result.Provenance, result.Notes)
}

var exclusion = regexp.MustCompile(`^-[\pL"(][\pL"]`)

// protectExclusions keeps a search's -site:x or -word from being read as the flag -s or -w.
func protectExclusions(args []string) []string {
	args = slices.Clone(args)
	command := slices.Index(args, "search")
	if command < 0 {
		return args
	}
	for i := command + 1; i < len(args); i++ {
		if exclusion.MatchString(args[i]) {
			args[i] = " " + args[i]
		}
	}
	return args
}
