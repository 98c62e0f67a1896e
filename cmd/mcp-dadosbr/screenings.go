package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/screening"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

type screenings struct {
	Lists []store.Screening `json:"lists"`
}

func (a *app) screeningsCommand() *cobra.Command {
	remaining := func(ctx context.Context, _ []string) (screenings, error) {
		if err := a.store.OnDisk(); err != nil {
			return screenings{}, err
		}
		lists, err := a.store.Screenings(ctx, caller.From(ctx).Owner)
		return screenings{append([]store.Screening{}, lists...)}, err
	}
	remove := func(ctx context.Context, names []string) (screenings, error) {
		list, err := a.screener.StoredList(ctx, screening.ListName(names[0]))
		if err != nil {
			return screenings{}, err
		}
		deleted, err := a.store.DeleteScreening(ctx, caller.From(ctx).Owner, list.List)
		if err == nil && !deleted && a.store.OnDisk() == nil {
			err = casefile.Errorf(casefile.NotFound, "there is no list %q; `mcp-dadosbr screenings list` shows them", names[0])
		}
		if err != nil {
			return screenings{}, err
		}
		return remaining(ctx, nil)
	}
	return group("screenings", "Manage the history of screened lists",
		&cobra.Command{Use: "list", Short: "Show each list and its last run", Args: cobra.NoArgs, RunE: answering(a, remaining, showScreenings)},
		&cobra.Command{Use: "delete LIST", Short: "Forget a list's history, and show the lists that remain", Args: cobra.ExactArgs(1), RunE: answering(a, remove, showScreenings)},
	)
}

func showScreenings(page *terminal.Page, all screenings) {
	var rows [][]string
	for _, list := range all.Lists {
		last := "unfinished"
		if list.Runs > 0 {
			last = "last on " + localTime(list.FinishedAt)
		}
		rows = append(rows, []string{list.List, counted(list.Suppliers, "supplier"), counted(list.Runs, "run"), last})
	}
	if page.Table(rows); len(rows) == 0 {
		page.Line("There are no screened lists.")
	}
}
