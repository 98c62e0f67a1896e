package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
)

func (a *app) listsCommand() *cobra.Command {
	return group("lists", "Manage the government's bulk lists, which are otherwise fetched on first use and kept fresh",
		a.listsUpdate(),
		a.listsImport(),
		&cobra.Command{
			Use:   "status",
			Short: "Show the date and size of each stored list",
			Args:  cobra.NoArgs,
			RunE:  answering(a, func(ctx context.Context, _ []string) (datasets.Inventory, error) { return a.lists.Status(ctx) }, showInventory),
		})
}

func showInventory(page *terminal.Page, inventory datasets.Inventory) {
	rows := [][]string{{"List", "Status", "Data as of", "Rows", "Stored", "Unmatchable"}}
	for _, entry := range inventory.Lists {
		row := []string{entry.List, entry.Status}
		if entry.Doubtful {
			row[1] += ", doubtful"
		}
		if entry.Large && entry.Rows == 0 {
			row[1] += ", large"
		}
		if entry.Rows > 0 {
			row = append(row, string(entry.DataDate), fmt.Sprint(entry.Rows), localTime(entry.FetchedAt), fmt.Sprint(entry.Unmatchable))
		}
		rows = append(rows, row)
	}
	page.Table(rows)
	page.Warnings(inventory.Warnings)
}

func (a *app) listsUpdate() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:   "update [LIST...]",
		Short: "Download the lists now; a large one only if it is named or already stored",
		RunE: answering(a, func(ctx context.Context, names []string) (datasets.Inventory, error) {
			bar := terminal.NewBar(os.Stderr, "Updating", false)
			defer bar.Close()
			return a.lists.Update(ctx, names, force, bar.Set)
		}, showInventory),
	}
	command.Flags().BoolVar(&force, "force", false, "trust each download, even if it is smaller or older than the stored list")
	return command
}

func (a *app) listsImport() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:     "import FILE...",
		Short:   "Store lists that were downloaded by hand, as published or as a spreadsheet saved them; each is known by its header",
		Example: "  mcp-dadosbr lists import 20261224_CEIS.zip cadastro_de_empregadores.csv",
		Args:    cobra.MinimumNArgs(1),
		RunE: answering(a, func(ctx context.Context, paths []string) (datasets.Inventory, error) {
			return a.lists.Import(ctx, paths, force)
		}, showInventory),
	}
	command.Flags().BoolVar(&force, "force", false, "trust each file, even if it is smaller or older than the stored list")
	return command
}
