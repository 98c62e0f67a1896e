package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/textfile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

// answering returns a command's RunE: it calls what the matching tool calls, and prints
// the reply as JSON or as show lays it out.
func answering[R any](a *app, call func(context.Context, []string) (R, error), show func(*terminal.Page, R)) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		for i, arg := range args {
			args[i] = string(a.redactor.Bytes([]byte(arg)))
		}
		reply, err := call(command.Context(), args)
		if err != nil {
			return err
		}
		return printReply(a, reply, show)
	}
}

func printReply[R any](a *app, reply R, show func(*terminal.Page, R)) error {
	if a.json {
		return a.printJSON(reply, nil)
	}
	page := terminal.Page{Palette: terminal.PaletteFor(os.Stdout, os.Getenv)}
	show(&page, reply)
	_, err := io.WriteString(a.stdout(), page.String())
	return err
}

func (a *app) printJSON(reply any, failure error) error {
	_, err := a.stdout().Write(append(toolkit.Envelope(reply, failure), '\n'))
	return err
}

func (a *app) stdout() io.Writer { return a.redactor.Writer(os.Stdout) }

// showOrigin ends a reply with where it came from and its warnings.
func showOrigin(page *terminal.Page, origin casefile.Provenance, notes casefile.Notes) {
	page.Heading("Source")
	page.Field("Name", origin.Source)
	page.Field("Data as of", cmp.Or(origin.DataDate, "not stated"))
	page.Field("Fetched", localTime(origin.FetchedAt))
	page.Field("Evidence", origin.Evidence)
	page.Warnings(notes.Warnings)
}

// showPairs lays labels and values out as a table.
func showPairs(page *terminal.Page, pairs [][2]string) {
	rows := make([][]string, len(pairs))
	for i := range pairs {
		rows[i] = pairs[i][:]
	}
	page.Table(rows)
}

func localTime(t time.Time) string { return t.Local().Format("2006-01-02 15:04 MST") }

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// writeFile writes a file that the user named, unless it is one that the program depends on.
func (a *app) writeFile(path string, write func(io.Writer) error) error {
	target, err := os.Stat(path)
	for _, name := range []string{store.FileName, store.FileName + "-wal", store.FileName + "-shm", ".env"} {
		if own, ownErr := os.Stat(filepath.Join(a.config.Home, name)); err == nil && ownErr == nil && os.SameFile(target, own) {
			return casefile.Errorf(casefile.InvalidInput, "%s belongs to the data folder; choose another file", path)
		}
	}
	if err == nil && !target.Mode().IsRegular() {
		return casefile.Errorf(casefile.InvalidInput, "%s is not a regular file", path)
	}
	return textfile.Write(path, write)
}
