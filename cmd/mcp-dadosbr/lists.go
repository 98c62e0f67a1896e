package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/internal/lists"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/terminal"
)

func (a *app) listsCommand() *cobra.Command {
	return group("lists", "Manage the government's bulk lists, which are otherwise fetched on first use and refreshed daily",
		&cobra.Command{
			Use:   "update [LIST...]",
			Short: "Download the lists now",
			RunE:  answering(a, func(ctx context.Context, names []string) (lists.Inventory, error) { return a.shelf.Update(ctx, names) }, showInventory),
		},
		a.listsImport(),
		&cobra.Command{
			Use:   "status",
			Short: "Show the date and size of each stored list",
			Args:  cobra.NoArgs,
			RunE:  answering(a, func(ctx context.Context, _ []string) (lists.Inventory, error) { return a.shelf.Status(ctx) }, showInventory),
		})
}

func showInventory(page *terminal.Page, inventory lists.Inventory) {
	rows := [][]string{{"List", "Status", "Data as of", "Rows", "Stored"}}
	for _, entry := range inventory.Lists {
		row := []string{entry.List, entry.Status}
		if entry.Rows > 0 {
			row = append(row, string(entry.DataDate), fmt.Sprint(entry.Rows), localTime(entry.FetchedAt))
		}
		rows = append(rows, row)
	}
	page.Table(rows)
	page.Warnings(inventory.Warnings)
}

func (a *app) listsImport() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:     "import FILE...",
		Short:   "Store lists that were downloaded by hand, as CSV or zip; each is known by its header",
		Example: "  mcp-dadosbr lists import 20261224_CEIS.zip cadastro_de_empregadores.csv",
		Args:    cobra.MinimumNArgs(1),
		RunE: answering(a, func(ctx context.Context, paths []string) (lists.Inventory, error) {
			return a.shelf.Import(ctx, paths, force)
		}, showInventory),
	}
	command.Flags().BoolVar(&force, "force", false, "accept a file with under half the rows of the stored list")
	return command
}
