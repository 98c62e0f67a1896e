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
)

type registryStatus struct {
	registry.Summary
	casefile.Notes
}

func (a *app) registryCommand() *cobra.Command {
	return group("registry", "Keep the Receita Federal's whole release on this machine, for offline lookups and search by name or partner",
		a.registryDownloadCommand(), a.registryImportCommand(), a.registryStatusCommand())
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
			return statusOf(a.registry.Summary(ctx))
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
			return statusOf(a.registry.Import(ctx, args[0], force, bar.Set))
		}, showRegistry),
	}
	command.Flags().BoolVar(&force, "force", false, "accept a release older than the current registry, or under half its size")
	return command
}

func statusOf(summary registry.Summary, err error) (registryStatus, error) {
	status := registryStatus{Summary: summary}
	status.Warn(summary.Losses()...)
	if summary.Origin().Old(brazil.DateOf(time.Now())) {
		status.Warn(fmt.Sprintf("The release is over %d days old; download and import a newer one.", casefile.OldAfterDays))
	}
	return status, err
}

func showRegistry(page *terminal.Page, status registryStatus) {
	page.Heading("Registry of %s", status.DataDate)
	page.Field("Establishments", humanize.Comma(int64(status.Establishments)))
	page.Field("Companies", humanize.Comma(int64(status.Companies)))
	page.Field("Partners", humanize.Comma(int64(status.Partners)))
	page.Field("On disk", humanize.SIWithDigits(float64(status.Bytes), 1, "B"))
	page.Field("Imported", localTime(status.ImportedAt))
	page.Warnings(status.Warnings)
}
