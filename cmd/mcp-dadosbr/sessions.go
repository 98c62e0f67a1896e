package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/sessions"
)

func (a *app) sessionsCommand() *cobra.Command {
	return group("sessions", "Work with saved thinking sessions, each named by its key or id",
		a.sessionsList(), a.sessionsShow(), a.sessionsExport(), a.sessionsVerify(),
		a.sessionsImport(), a.sessionsDelete(), a.sessionsPrune(), a.sessionsSync())
}

func (a *app) sessionsList() *cobra.Command {
	request := sessions.ListRequest{IncludePortalLinks: true}
	command := &cobra.Command{
		Use:   "list [WORD...]",
		Short: "List sessions, newest first, or only those with all the words",
		RunE: answering(a, func(ctx context.Context, words []string) (sessions.Listing, error) {
			request.Query = strings.Join(append(words, request.Query), " ")
			return a.library.List(ctx, request)
		}, func(page *terminal.Page, listing sessions.Listing) {
			page.Heading("%s", counted(listing.Count, "session"))
			rows := make([][]string, len(listing.Sessions))
			for i, s := range listing.Sessions {
				state := "open"
				if s.Finished {
					state = "finished"
				}
				rows[i] = []string{s.Key, localTime(s.CreatedAt), counted(s.ThoughtCount, "thought"), state, s.Title}
			}
			page.Table(rows)
			if listing.NextCursor != "" {
				page.Line("There are more: add --cursor %s", listing.NextCursor)
			}
			page.Warnings(listing.Warnings)
		}),
	}
	command.Flags().StringVar(&request.Query, "query", "", "only sessions with all these `words`")
	command.Flags().StringVar(&request.Cursor, "cursor", "", "go on from an earlier page")
	return command
}

func (a *app) sessionsShow() *cobra.Command {
	return &cobra.Command{
		Use:   "show SESSION",
		Short: "Print a session's thoughts",
		Args:  cobra.ExactArgs(1),
		RunE: answering(a, func(ctx context.Context, args []string) (sessions.Transcript, error) {
			return a.library.Whole(ctx, args[0])
		}, func(page *terminal.Page, t sessions.Transcript) {
			page.Heading("%s", t.Key)
			page.Field("Id", t.SessionID)
			page.Field("Started", localTime(t.Content.CreatedAt))
			page.Field("Transaction", t.TxHash, t.PortalLink)
			for _, thought := range t.Content.Thoughts {
				page.Thought(thought.Thought)
			}
			showCase(page, t.Investigation)
			page.Warnings(t.Warnings)
		}),
	}
}

func showCase(page *terminal.Page, investigation *casefile.Investigation) {
	if investigation == nil {
		return
	}
	page.Heading("Companies")
	for _, s := range investigation.Subjects {
		page.Line("  %s  %s", s.CNPJ.Formatted(), s.RazaoSocial)
		if !s.CheckedAt.IsZero() {
			page.Field("Checked", localTime(s.CheckedAt))
		}
		page.Field("Flags", strings.Join(s.Flags, ", "))
		page.Field("Not checked", strings.Join(s.Open, ", "))
	}
}

func (a *app) sessionsVerify() *cobra.Command {
	return &cobra.Command{
		Use:   "verify [SESSION...]",
		Short: "Check that no thought was changed or removed after it was saved",
		RunE: answering(a, func(ctx context.Context, args []string) (sessions.Verified, error) {
			return a.library.Verify(ctx, args)
		}, func(page *terminal.Page, verified sessions.Verified) {
			page.Heading("%s intact", counted(verified.Count, "session"))
			rows := make([][]string, len(verified.Sessions))
			for i, s := range verified.Sessions {
				rows[i] = []string{s.Key, counted(s.ThoughtCount, "thought"), s.Head}
			}
			page.Table(rows)
			page.Warnings(verified.Warnings)
		}),
	}
}

func (a *app) sessionsImport() *cobra.Command {
	return &cobra.Command{
		Use:     "import FILE|FOLDER...",
		Short:   "Import a bundle, exported JSONL, Recall's JSONL, or think-strategies' session.json",
		Example: "  mcp-dadosbr sessions import ~/Documents/thinking",
		Args:    cobra.MinimumNArgs(1),
		RunE: answering(a, func(ctx context.Context, paths []string) (sessions.Imported, error) {
			return a.library.Import(ctx, paths)
		}, func(page *terminal.Page, imported sessions.Imported) {
			page.Heading("%s read", counted(imported.Count, "session"))
			rows := make([][]string, len(imported.Sessions))
			for i, s := range imported.Sessions {
				rows[i] = []string{s.Key, s.ID, counted(s.ThoughtCount, "thought"), fmt.Sprintf("%d new", s.Added)}
				if s.Evidence > 0 {
					rows[i] = append(rows[i], counted(s.Evidence, "piece")+" of evidence")
				}
			}
			page.Table(rows)
			page.Warnings(imported.Warnings)
		}),
	}
}

// namedOrAll refuses a command line that names no session, so that "all" is never implied.
func namedOrAll(command *cobra.Command) {
	all := command.Flags().Bool("all", false, "every session")
	command.Args = func(_ *cobra.Command, args []string) error {
		if (len(args) > 0) == *all {
			return errors.New("name one or more sessions, or give --all")
		}
		return nil
	}
}

func (a *app) sessionsDelete() *cobra.Command {
	command := &cobra.Command{
		Use:   "delete SESSION...",
		Short: "Delete sessions",
		RunE: answering(a, func(ctx context.Context, args []string) (sessions.Deletion, error) {
			deletion, err := a.library.Delete(ctx, args)
			return deletion, errors.Join(err, a.reports().RemoveOrphans(ctx))
		}, showDeletion),
	}
	namedOrAll(command)
	return command
}

func (a *app) sessionsPrune() *cobra.Command {
	var olderThan string
	command := &cobra.Command{
		Use:     "prune --older-than AGE",
		Short:   "Delete the sessions whose last thought is older than an age",
		Example: "  mcp-dadosbr sessions prune --older-than 90d",
		Args:    cobra.NoArgs,
		RunE: answering(a, func(ctx context.Context, _ []string) (sessions.Deletion, error) {
			age, err := parseAge(olderThan)
			if err != nil {
				return sessions.Deletion{}, err
			}
			deletion, err := a.library.Prune(ctx, age)
			return deletion, errors.Join(err, a.reports().RemoveOrphans(ctx))
		}, showDeletion),
	}
	command.Flags().StringVar(&olderThan, "older-than", "", "an `age` in days or hours, such as 90d or 12h")
	return command
}

// parseAge takes no minutes: whoever types 6m means months, and would lose everything.
func parseAge(text string) (time.Duration, error) {
	for suffix, unit := range map[string]time.Duration{"d": 24 * time.Hour, "h": time.Hour, "s": time.Second} {
		if digits, ok := strings.CutSuffix(text, suffix); ok {
			if count, err := strconv.ParseUint(digits, 10, 16); err == nil {
				return time.Duration(count) * unit, nil
			}
		}
	}
	return 0, casefile.Errorf(casefile.InvalidInput, "--older-than needs an age in days or hours, such as 90d or 12h, not %q", text)
}

func showDeletion(page *terminal.Page, deletion sessions.Deletion) {
	page.Line("%s deleted.", counted(deletion.Deleted, "session"))
	page.Warnings(deletion.Warnings)
}

func (a *app) sessionsSync() *cobra.Command {
	return &cobra.Command{
		Use:   "sync",
		Short: "Write waiting sessions to the chain, and fetch those never seen here",
		Args:  cobra.NoArgs,
		RunE: answering(a, func(ctx context.Context, _ []string) (sessions.Synced, error) {
			return a.library.Sync(ctx)
		}, func(page *terminal.Page, synced sessions.Synced) {
			page.Line("%d written, %d fetched.", synced.Written, synced.Fetched)
			page.Field("Bucket", synced.BucketAddress)
		}),
	}
}
