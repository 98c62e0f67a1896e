package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

func (a *app) storeCommand() *cobra.Command {
	return group("store", "Erase stored answers, repair the store, or copy it into PostgreSQL",
		a.storeCopy(), a.storeErase(), a.storeRepair())
}

func (a *app) storeCopy() *cobra.Command {
	return &cobra.Command{
		Use:   "copy",
		Short: "Copy the data folder's store into the PostgreSQL of DADOSBR_DATABASE_URL",
		Long: "Copy sessions, evidence, lists, screening history and the cache into PostgreSQL, all or nothing. What the\n" +
			"database has stays, and so does the data folder. With --user, the local user's data becomes that user's.",
		Args: cobra.NoArgs,
		RunE: answering(a, a.copyStore, func(page *terminal.Page, copied store.Copied) {
			page.Heading("Rows now in the database too")
			showRowCounts(page, copied.Rows)
			page.Warnings(copied.Warnings)
		}),
	}
}

func showRowCounts(page *terminal.Page, rows map[string]int) {
	for _, table := range slices.Sorted(maps.Keys(rows)) {
		page.Field(table, fmt.Sprint(rows[table]))
	}
}

func (a *app) copyStore(ctx context.Context, _ []string) (store.Copied, error) {
	if !a.store.Shared() {
		return store.Copied{}, casefile.Errorf(casefile.InvalidInput, "set DADOSBR_DATABASE_URL to the database to copy into")
	}
	if _, err := os.Stat(filepath.Join(a.config.Home, store.FileName)); err != nil {
		return store.Copied{}, casefile.Errorf(casefile.InvalidInput, "there is no store to copy: %v", err)
	}
	embedded := store.New(store.Options{Dir: a.config.Home, Logger: a.logger})
	defer embedded.Close()
	return embedded.CopyTo(ctx, a.store, func(owner string) string {
		if owner == caller.Local {
			return caller.From(ctx).Owner
		}
		return owner
	})
}
