// Command mcp-dadosbr is an MCP server and a command line for investigating Brazilian companies.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

// version is set with -ldflags "-X main.version=...".
var version string

const (
	exitFailure  = 1
	exitBadInput = 2
)

// errReported is a failure that the command's own output has already described.
var errReported = errors.New("failed")

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	a := &app{}
	defer a.close()
	root := a.rootCommand()
	root.SetArgs(protectExclusions(os.Args[1:]))
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return exitFailure
	case !a.started && casefile.CodeOf(err) == casefile.Internal:
		// Cobra's own errors come before any command starts, and before --json may have been parsed.
		err = casefile.Errorf(casefile.InvalidInput, "%v; see `%s --help`", err, command.CommandPath())
		a.json = slices.Contains(os.Args, "--json")
	}
	return a.fail(toolkit.Explain(err))
}

func (a *app) fail(err error) int {
	if a.json {
		_ = a.printJSON(nil, err) // The exit code still tells.
	} else {
		fmt.Fprintln(a.redactor.LogWriter(os.Stderr), "mcp-dadosbr:", terminal.Sanitize(err.Error()))
	}
	if code := casefile.CodeOf(err); code == casefile.InvalidInput || code == casefile.TooLarge {
		return exitBadInput
	}
	return exitFailure
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "mcp-dadosbr",
		Short: "Investigate Brazilian companies, from an MCP client or the command line",
		Long: "Investigate Brazilian companies, from an MCP client or the command line.\n" +
			"With no command it is the MCP server, on standard input and output.",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if err := cmp.Or(command.ValidateRequiredFlags(), command.ValidateFlagGroups()); err != nil {
				return err
			}
			return a.start(command)
		},
		RunE: a.serve,
	}
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print the reply as JSON, as the MCP tool gives it")
	flags.StringVar(&a.envFile, "env-file", "", "read settings from this `file` instead of .env in the data folder")
	flags.StringVar(&a.user, "user", caller.Local, "act on the sessions and lists of the token with this `name`")
	flags.StringP("storage-path", "s", "", "the data `folder` (DADOSBR_HOME)")
	flags.String("toolsets", "", "the toolsets or tools to offer, as a comma `list`, or all (DADOSBR_TOOLSETS)")
	addServeFlags(root)
	root.AddCommand(
		a.serveCommand(), a.cnpjCommand(), a.cepCommand(), a.searchCommand(), a.investigateCommand(), a.personCommand(), a.linksCommand(), a.findCommand(),
		a.screenCommand(), a.auditCommand(), a.screeningsCommand(), a.reviewCommand(), a.listsCommand(), a.registryCommand(), a.sessionsCommand(), a.storeCommand(),
		a.installCommand(), a.doctorCommand(), a.demoCommand(),
	)
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}

// group is a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: func(command *cobra.Command, args []string) error {
		return cmp.Or(cobra.NoArgs(command, args), errors.New("a subcommand is needed"))
	}, Run: func(*cobra.Command, []string) {}}
	command.AddCommand(commands...)
	return command
}
