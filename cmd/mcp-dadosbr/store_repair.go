package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	repairAdvice = "To keep what can be kept, close your MCP clients, stop any mcp-dadosbr server, and run `mcp-dadosbr store repair`. " +
		"It moves all that can still be read into a new store, and keeps the damaged file."
	restoreAdvice = "Restore the database from its backup. To keep the sessions made since, first try " +
		"`mcp-dadosbr sessions export --all --out sessions.bundle` with each --user, or sessions.jsonl if the evidence cannot be read, " +
		"and afterwards `mcp-dadosbr sessions import`."
)

// damagedStore is the failure of a store that has lost data, as against one that cannot be reached.
type damagedStore struct{ damage, advice string }

func (d damagedStore) Error() string { return "the store is damaged: " + d.damage }

// checkStore fails unless the store is whole and takes writes.
func (a *app) checkStore(ctx context.Context) error {
	damage, err := a.store.Damage(ctx)
	switch {
	case damage == "":
		return cmp.Or(a.store.Ping(ctx), err)
	case a.store.Shared():
		return damagedStore{damage: damage, advice: restoreAdvice}
	}
	return damagedStore{damage: damage, advice: repairAdvice}
}

func (a *app) storeRepair() *cobra.Command {
	return &cobra.Command{
		Use:   "repair",
		Short: "Replace a damaged store with one that has all that can still be read",
		Long: "Replace the data folder's store, if it is damaged, with one that has all that can still be read, of every user.\n" +
			"The damaged file is kept beside it. No other process may have the store open.",
		Args: cobra.NoArgs,
		RunE: answering(a, a.repairStore, showRepaired),
	}
}

func (a *app) repairStore(ctx context.Context, _ []string) (store.Repaired, error) {
	if a.store.Shared() {
		return store.Repaired{}, casefile.Errorf(casefile.InvalidInput,
			"only the data folder's store can be repaired, and DADOSBR_DATABASE_URL is set. %s", restoreAdvice)
	}
	return store.Repair(ctx, a.config.Home)
}

func showRepaired(page *terminal.Page, repaired store.Repaired) {
	if repaired.Damage == "" {
		page.Line("The store is not damaged, so nothing was changed.")
		return
	}
	page.Line("The store was damaged: %s.", repaired.Damage)
	page.Heading("Rows kept")
	showRowCounts(page, repaired.Rows)
	if len(repaired.Rows) == 0 {
		page.Line("  None. The new store is empty.")
	}
	page.Heading("The damaged file is now")
	page.Unbroken("  " + repaired.DamagedFile)
	page.Warnings(repaired.Warnings)
}
