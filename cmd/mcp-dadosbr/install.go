package main

import (
	"bytes"
	"cmp"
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

// installation is an entry to add to a client's file, with what the user should be told of it.
type installation struct {
	client install.Client
	server install.Server
	file   string
	// cached is the running binary, if it is in a package cache. The entry then runs a copy of it.
	cached   string
	trust    string
	warnings []string
}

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
			job := installation{client: client, server: server, file: path, warnings: warnings, trust: client.TrustAdvice(file != "")}
			if install.InPackageCache(server.Binary) {
				job.cached = server.Binary
				if job.server.Binary, err = filepath.Abs(filepath.Join(a.config.Home, "bin", filepath.Base(job.cached))); err != nil {
					return err
				}
			}
			if printOnly {
				return a.printEntry(job)
			}
			return a.installEntry(job)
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
	// The client's server would read the same .env, and listen on a port instead of answering.
	if a.config.OverHTTP {
		server.Flags = append(server.Flags, install.Flag{Long: "--transport", Value: "stdio"})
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

// printEntry puts only the entry on standard output, so that it can be piped.
func (a *app) printEntry(job installation) error {
	result := job.client.Preview(job.file, job.server)
	result.Trust = job.trust
	result.Warn(job.warnings...)
	if install.Temporary(job.server.Binary) {
		result.Warn("Do not use this path: " + temporaryBinary + ".")
	}
	if job.cached != "" {
		result.Warn("This binary is in a package cache, so the entry runs a copy of it. Only install without --print makes that copy.")
	}
	if !a.json {
		var aside terminal.Page
		aside.Unbroken("For " + job.file)
		showAdvice(&aside, result)
		fmt.Fprint(a.redactor.Writer(os.Stderr), aside.String())
	}
	return printReply(a, result, showSnippet)
}

func (a *app) installEntry(job installation) (err error) {
	if install.Temporary(job.server.Binary) {
		return casefile.Errorf(casefile.InvalidInput, "%s", temporaryBinary)
	}
	// The copy comes first, so that an entry that has to be added by hand works too.
	copied := false
	if job.cached != "" {
		if copied, err = install.CopyBinary(job.cached, job.server.Binary); err != nil {
			return err
		}
	}
	result, err := job.client.Install(job.file, job.server)
	if err != nil {
		if a.json {
			entry := cmp.Or(result.TOML, string(result.Snippet))
			return casefile.Errorf(casefile.CodeOf(err), "%v. The entry to add by hand: %s", err, entry)
		}
		_ = printReply(a, result, showSnippet) // The first failure is the one to tell.
		return casefile.Errorf(casefile.CodeOf(err), "%v. Put that right and try again, or add the entry above by hand", err)
	}
	if copied {
		result.Copy = job.server.Binary
	}
	result.Trust = job.trust
	result.Warn(job.warnings...)
	return printReply(a, result, func(page *terminal.Page, result install.Result) {
		page.Unbroken(fmt.Sprintf("Entry dadosbr %s: %s", result.Status, result.File))
		if result.Backup != "" {
			page.Unbroken("Backup: " + result.Backup)
		}
		if copied {
			page.Unbroken("Binary copied to: " + result.Copy)
			page.Line("The entry runs that copy, since package caches get cleaned. To update it, run a newer version's install.")
		}
		if copied || result.Status != install.Unchanged {
			page.Line("Quit %s and start it again to load the server.", job.client.Title)
		}
		showAdvice(page, result)
	})
}

func showAdvice(page *terminal.Page, result install.Result) {
	if result.Trust != "" {
		page.Line("%s", result.Trust)
	}
	page.Warnings(result.Warnings)
}

func showSnippet(page *terminal.Page, result install.Result) {
	var indented bytes.Buffer
	_ = json.Indent(&indented, result.Snippet, "", "  ") // It is valid: the program encoded it.
	for line := range strings.Lines(cmp.Or(result.TOML, indented.String())) {
		page.Unbroken(strings.TrimSuffix(line, "\n"))
	}
}
