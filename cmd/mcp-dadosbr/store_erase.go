package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// erasureReply says what store erase deleted, and what it left.
type erasureReply struct {
	Deleted struct {
		store.Erased
		Reports int `json:"reports"`
	} `json:"deleted"`
	Left struct {
		store.Holdings
		Reports int `json:"reports"`
	} `json:"left"`
	// SessionsAffected counts those that owned some of the evidence.
	SessionsAffected int `json:"sessionsAffected"`
	casefile.Notes
}

func (a *app) storeErase() *cobra.Command {
	var olderThan string
	var all, allUsers bool
	command := &cobra.Command{
		Use:   "erase --all|--older-than AGE",
		Short: "Delete stored evidence and the cache",
		Long: "Delete a user's evidence, even what sessions cite, with the reports in the data folder that show it, and the\n" +
			"cache, which all users share. Sessions, reviews, screening history, lists and the registry stay.",
		Example: "  mcp-dadosbr store erase --all\n  mcp-dadosbr store erase --older-than 90d --all-users",
		Args: func(command *cobra.Command, args []string) error {
			switch {
			case all == command.Flags().Changed("older-than"):
				return errors.New("give either --all or --older-than")
			case allUsers && command.Flags().Changed("user"):
				return errors.New("give either --user or --all-users")
			}
			return cobra.NoArgs(command, args)
		},
		RunE: answering(a, func(ctx context.Context, _ []string) (erasureReply, error) {
			var erasure store.Erasure
			if !allUsers {
				erasure.Owner = caller.From(ctx).Owner
			}
			if !all {
				age, err := parseAge(olderThan)
				if err != nil {
					return erasureReply{}, err
				}
				erasure.Before = time.Now().Add(-age)
			}
			return a.erase(ctx, erasure)
		}, showErasure),
	}
	command.Flags().BoolVar(&all, "all", false, "whatever its age")
	command.Flags().StringVar(&olderThan, "older-than", "", "only what was last received over this `age` ago, such as 90d or 12h")
	command.Flags().BoolVar(&allUsers, "all-users", false, "the evidence of every user")
	return command
}

func (a *app) erase(ctx context.Context, erasure store.Erasure) (reply erasureReply, err error) {
	reply.Deleted.Erased, err = a.store.Erase(ctx, erasure)
	if err != nil {
		return reply, err
	}
	reply.SessionsAffected = len(reply.Deleted.Sessions)
	reply.Deleted.Reports, reply.Left.Reports, err = a.reports().Erase(ctx, erasure, reply.Deleted.Sessions)
	if err := errors.Join(err, a.store.Scrub(ctx)); err != nil {
		return reply, casefile.Errorf(casefile.Unavailable,
			"the evidence and the cache were deleted, but copies may still be in the data folder (%v); give the command again", err)
	}
	if a.store.Shared() {
		reply.Warn("PostgreSQL keeps deleted rows' bytes in its files until VACUUM FULL, and for longer in its log and backups.")
		if _, err := os.Stat(filepath.Join(a.config.Home, store.FileName)); err == nil {
			reply.Warn("The data folder has a store of its own, which was left. To erase it too, give the command without DADOSBR_DATABASE_URL.")
		}
	}
	if damaged := store.DamagedFiles(a.config.Home); len(damaged) > 0 {
		reply.Warn("These damaged stores in the data folder still hold answers, until you delete them: " + strings.Join(damaged, ", ") + ".")
	}
	reply.Left.Holdings, err = a.store.Holdings(ctx, erasure.Owner)
	return reply, err
}

func showErasure(page *terminal.Page, reply erasureReply) {
	deleted, left := reply.Deleted, reply.Left
	page.Heading("Deleted")
	page.Table([][]string{
		{"Evidence", fmt.Sprint(deleted.Evidence)},
		{"Cached answers", fmt.Sprint(deleted.Cached)},
		{"Notes of flags shown", fmt.Sprint(deleted.ShownFlags)},
		{"Reports", fmt.Sprint(deleted.Reports)},
	})
	page.Heading("Left")
	page.Table([][]string{
		{"Newer evidence", fmt.Sprint(left.Evidence)},
		{"Newer cached answers", fmt.Sprint(left.Cached)},
		{"Newer reports", fmt.Sprint(left.Reports)},
		{"Other users' evidence", fmt.Sprint(left.OthersEvidence), "--user and --all-users reach it"},
		{"Sessions", fmt.Sprint(left.Sessions), fmt.Sprintf("%d lost evidence; `sessions delete` removes them", reply.SessionsAffected)},
		{"Screening histories", fmt.Sprint(left.Screenings), "`screenings delete` removes them"},
		{"Reviews", fmt.Sprint(left.Reviews)},
	})
	page.Line("The public lists, the registry and the files that you saved elsewhere were left too.")
	page.Warnings(reply.Warnings)
}
