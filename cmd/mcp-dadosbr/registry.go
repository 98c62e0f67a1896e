package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/tenure"
)

type registryStatus struct {
	registry.Summary
	// Added has the dates of the releases that `registry history` has just added.
	Added []brazil.Date `json:"added,omitempty"`
	casefile.Notes
}

func (a *app) registryCommand() *cobra.Command {
	return group("registry", "Keep the Receita Federal's whole release on this machine, for offline lookups and search by name or partner",
		a.registryDownloadCommand(), a.registryImportCommand(), a.registryHistoryCommand(), a.registryStatusCommand())
}

func (a *app) registryDownloadCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "download DIR",
		Short: "Download the newest complete month, about 8 GB; run it again to resume",
		Args:  cobra.ExactArgs(1),
		RunE: answering(a, func(ctx context.Context, args []string) (receita.Downloaded, error) {
			bar := terminal.NewBar(os.Stderr, "Downloading", true)
			defer bar.Close()
			return receita.NewDownloader(a.client, a.config.ReceitaShare).Download(ctx, args[0], bar.Set)
		}, func(page *terminal.Page, d receita.Downloaded) {
			page.Line("The release of %s is complete: %s, %d fetched now.", d.Month, counted(d.Files, "file"), d.Fetched)
			page.Unbroken("Next: mcp-dadosbr registry import " + d.Dir)
		}),
	}
}

func (a *app) registryStatusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show the date and size of the registry",
		Args:  cobra.NoArgs,
		RunE: answering(a, func(ctx context.Context, _ []string) (registryStatus, error) {
			return a.registryStatus(ctx)
		}, showRegistry),
	}
}

func (a *app) registryImportCommand() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:   "import DIR",
		Short: "Build the registry from a downloaded release; the current one serves until it is done",
		Args:  cobra.ExactArgs(1),
		RunE: answering(a, func(ctx context.Context, args []string) (registryStatus, error) {
			bar := terminal.NewBar(os.Stderr, "Importing", false)
			defer bar.Close()
			if _, err := a.registry.Import(ctx, args[0], force, bar.Set); err != nil {
				return registryStatus{}, err
			}
			return a.registryStatus(ctx)
		}, showRegistry),
	}
	command.Flags().BoolVar(&force, "force", false, "accept a release older than the current registry, or under half its size, or one that loses the history")
	return command
}

func (a *app) registryHistoryCommand() *cobra.Command {
	var from string
	command := &cobra.Command{
		Use:   "history {--from YYYY-MM | DIR}",
		Short: "Add earlier months' partners, to know who owned a company on a past day",
		Long: "Add earlier months' partners, in any order. --from downloads each month that is missing, about 0.6 GB at a time;\n" +
			"run it again to resume. DIR is a folder with one month's zips, from Socios0.zip to Socios9.zip.",
		Example: "  mcp-dadosbr registry history --from " + tenure.FirstMonth,
		Args:    cobra.MaximumNArgs(1),
		RunE: answering(a, func(ctx context.Context, args []string) (registryStatus, error) {
			fetched, err := a.addHistory(ctx, from, args)
			if err != nil {
				return registryStatus{}, err
			}
			status, err := a.registryStatus(ctx)
			status.Added = fetched.Added
			status.Warn(fetched.Skipped...)
			return status, err
		}, showRegistry),
	}
	command.Flags().StringVar(&from, "from", "", "the first `month` to download from the Receita's share")
	return command
}

func (a *app) addHistory(ctx context.Context, from string, dirs []string) (registry.Fetched, error) {
	stage := func(title string, countsBytes bool) (func(done, total int64), func()) {
		bar := terminal.NewBar(os.Stderr, title, countsBytes)
		return bar.Set, bar.Close
	}
	switch {
	case (from == "") == (len(dirs) == 0):
		return registry.Fetched{}, casefile.Errorf(casefile.InvalidInput, "give either --from YYYY-MM or a folder with one month's Socios zips")
	case from != "":
		return a.registry.FetchHistory(ctx, receita.NewDownloader(a.client, a.config.ReceitaShare), from, stage)
	}
	progress, end := stage("Adding", false)
	defer end()
	added, err := a.registry.AddMonth(ctx, dirs[0], progress)
	return registry.Fetched{Added: []brazil.Date{added}}, err
}

func (a *app) registryStatus(ctx context.Context) (registryStatus, error) {
	summary, err := a.registry.Summary(ctx)
	if err != nil {
		return registryStatus{}, err
	}
	status := registryStatus{Summary: summary}
	status.Warn(summary.Losses()...)
	status.Warn(summary.Outdated())
	if summary.Origin().Old(brazil.DateOf(time.Now())) {
		status.Warn(fmt.Sprintf("The release is over %d days old; download and import a newer one.", casefile.OldAfterDays))
	}
	if status.History, err = a.registry.Releases(ctx); err != nil {
		status.Warn(err.Error())
	}
	for _, release := range status.History {
		if release.Damaged {
			status.Warn(fmt.Sprintf("The release of %s seems to have lost partners, so nobody's absence from it counts as a departure.", release.Date))
		}
	}
	for _, hole := range status.History.Holes() {
		status.Warn(fmt.Sprintf("The history has no sound release between %s and %s; `registry history --from` fills it.", hole.After, hole.Before))
	}
	return status, nil
}

func showRegistry(page *terminal.Page, status registryStatus) {
	page.Heading("Registry of %s", status.DataDate)
	page.Field("Establishments", humanize.Comma(int64(status.Establishments)))
	page.Field("Companies", humanize.Comma(int64(status.Companies)))
	page.Field("Partners", humanize.Comma(int64(status.Partners)))
	page.Field("On disk", humanize.SIWithDigits(float64(status.Bytes), 1, "B"))
	page.Field("Imported", localTime(status.ImportedAt))
	if len(status.History) > 0 {
		page.Field("History", counted(len(status.History), "release")+", since "+string(status.History[0].Date))
	}
	if len(status.Added) > 0 {
		page.Field("Added now", counted(len(status.Added), "release"))
	}
	page.Warnings(status.Warnings)
}
