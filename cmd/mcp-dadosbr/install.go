package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/mcp/install"
)

const temporaryBinary = "this binary is a temporary build by `go run`, which the client would soon not find; " +
	"run `go install ./cmd/mcp-dadosbr`, and install with that one"

func (a *app) installCommand() *cobra.Command {
	var printOnly bool
	var file string
	command := &cobra.Command{
		Use:   "install " + strings.Join(install.Names(), "|"),
		Short: "Add this server to an MCP client's configuration",
		Long: "Add this server to an MCP client's configuration, after backing it up. The rest of the file stays as it is.\n" +
			"--storage-path, --toolsets and --env-file go into the entry.",
		Example:   "  mcp-dadosbr install claude-desktop\n  mcp-dadosbr install vscode --toolsets all --print",
		Args:      cobra.ExactArgs(1),
		ValidArgs: install.Names(),
		RunE: func(command *cobra.Command, args []string) error {
			client, err := install.Find(args[0])
			if err != nil {
				return err
			}
			server, err := a.serverToInstall(command)
			if err != nil {
				return err
			}
			path, warnings, err := clientFile(client, file)
			if err != nil {
				return err
			}
			if printOnly {
				return a.printEntry(client, path, server, warnings)
			}
			return a.installEntry(client, path, server, warnings)
		},
	}
	command.Flags().BoolVar(&printOnly, "print", false, "print the entry, and change nothing")
	command.Flags().StringVar(&file, "config", "", "edit this `file` instead of the client's usual one")
	return command
}

// serverToInstall makes paths absolute, since a client starts the server in any folder and without a shell.
func (a *app) serverToInstall(command *cobra.Command) (server install.Server, err error) {
	if server.Binary, err = install.Binary(os.Args[0]); err != nil {
		return server, err
	}
	for _, flag := range []install.Flag{{Long: "--storage-path", Short: "-s"}, {Long: "--toolsets"}, {Long: "--env-file"}} {
		if flag.Value = command.Flag(flag.Long[2:]).Value.String(); strings.TrimSpace(flag.Value) == "" {
			continue
		}
		if flag.Long == "--toolsets" {
			_, err = a.selectedTools()
		} else {
			flag.Value, err = absolutePath(flag.Value)
		}
		if err != nil {
			return server, err
		}
		server.Flags = append(server.Flags, flag)
	}
	return server, nil
}

func clientFile(client install.Client, chosen string) (path string, warnings []string, err error) {
	if chosen == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", nil, casefile.Errorf(casefile.NotConfigured, "%v; name the client's file with --config", err)
		}
		chosen, warnings = client.Locate(install.Machine{OS: runtime.GOOS, Home: home, Getenv: os.Getenv})
	}
	path, err = absolutePath(chosen)
	return path, warnings, err
}

// absolutePath also expands the ~ that a shell leaves in --flag=~/path.
func absolutePath(path string) (string, error) {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		home, err := os.UserHomeDir()
		return filepath.Join(home, path[1:]), err
	}
	return filepath.Abs(path)
}

// printEntry puts only the JSON on standard output, so that it can be piped.
func (a *app) printEntry(client install.Client, path string, server install.Server, warnings []string) error {
	result := client.Preview(path, server)
	result.Warn(warnings...)
	if install.Temporary(server.Binary) {
		result.Warn("Do not use this path: " + temporaryBinary + ".")
	}
	if !a.json {
		var aside terminal.Page
		aside.Unbroken("For " + path)
		aside.Warnings(result.Warnings)
		fmt.Fprint(a.redactor.Writer(os.Stderr), aside.String())
	}
	return printReply(a, result, showSnippet)
}

func (a *app) installEntry(client install.Client, path string, server install.Server, warnings []string) error {
	if install.Temporary(server.Binary) {
		return casefile.Errorf(casefile.InvalidInput, "%s", temporaryBinary)
	}
	result, err := client.Install(path, server)
	if err != nil {
		if a.json {
			return casefile.Errorf(casefile.CodeOf(err), "%v. The entry to add by hand: %s", err, result.Snippet)
		}
		_ = printReply(a, result, showSnippet) // The first failure is the one to tell.
		return casefile.Errorf(casefile.CodeOf(err), "%v. Put that right and try again, or add the entry above by hand", err)
	}
	result.Warn(warnings...)
	return printReply(a, result, func(page *terminal.Page, result install.Result) {
		page.Unbroken(fmt.Sprintf("Entry dadosbr %s: %s", result.Status, result.File))
		if result.Backup != "" {
			page.Unbroken("Backup: " + result.Backup)
		}
		if result.Status != install.Unchanged {
			page.Line("Quit %s and start it again to load the server.", client.Title)
		}
		page.Warnings(result.Warnings)
	})
}

func showSnippet(page *terminal.Page, result install.Result) {
	var indented bytes.Buffer
	_ = json.Indent(&indented, result.Snippet, "", "  ") // It is valid: the program encoded it.
	for line := range strings.SplitSeq(indented.String(), "\n") {
		page.Unbroken(line)
	}
}
