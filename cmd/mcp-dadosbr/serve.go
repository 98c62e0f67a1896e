package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/texts"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/mcp/login"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/mcp/server"
)

func (a *app) serveCommand() *cobra.Command {
	command := &cobra.Command{Use: "serve", Short: "Run the MCP server (the default)", Args: cobra.NoArgs, RunE: a.serve}
	addServeFlags(command)
	return command
}

func addServeFlags(command *cobra.Command) {
	command.Flags().String("transport", "", "how clients connect: stdio or http (MCP_TRANSPORT)")
}

func (a *app) serve(command *cobra.Command, _ []string) error {
	mcp, err := a.newServer()
	if err != nil {
		return err
	}
	// A client that closes stderr must not end the server.
	signal.Ignore(syscall.SIGPIPE)
	if !a.config.OverHTTP && terminal.IsTerminal(os.Stdin) {
		a.logger.Info("waiting for an MCP client on standard input; `mcp-dadosbr --help` lists the commands for people")
	}

	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(command.Context())
	defer stop()
	if archive := a.library.Archive; archive != nil {
		background.Go(func() { archive.Retry(ctx, a.logger) })
	}
	if a.config.OverHTTP {
		return a.listen(ctx, mcp, &background)
	}
	return mcp.ServeStdio(ctx, os.Stdin, os.Stdout)
}

func (a *app) listen(ctx context.Context, mcp *server.Server, background *sync.WaitGroup) error {
	service := a.config.Service
	if err := refuseOpenService(service); err != nil {
		return err
	}
	if service.HasFormerKey && !service.AsksForToken() {
		// This is logged as an error, since a server in production often hides warnings.
		a.logger.Error("MCP_API_KEY is ignored, so this service lets everybody in; set DADOSBR_HTTP_TOKENS")
	}
	// A service that saved nothing would only be found out by its users.
	if err := a.store.Ping(ctx); err != nil {
		return err
	}
	var provider *login.Provider
	if service.OAuth.Issuer != "" {
		provider = login.New(service.OAuth, a.logger)
		// Any other failure has been logged and may pass. Fixed tokens work meanwhile.
		if err := provider.FetchKeys(ctx); errors.Is(err, login.ErrOtherIssuer) {
			return badSetting("DADOSBR_OAUTH_ISSUER", err)
		}
		background.Go(func() { provider.KeepFresh(ctx) })
	}
	a.metrics.OpenBreakers = a.client.OpenBreakers
	return mcp.Listen(ctx, service, provider, a.store, a.metrics)
}

// refuseOpenService keeps a service that asks for no token from being offered to other machines.
func refuseOpenService(service config.Service) error {
	const reachable = "other machines can reach %s, so DADOSBR_HTTP_TOKENS or DADOSBR_OAUTH_ISSUER is needed"
	switch {
	case service.AsksForToken():
		return nil
	case !config.IsLoopback(service.Host):
		return badSetting("MCP_HTTP_HOST", fmt.Errorf(reachable, service.Host))
	case service.PublicURL != nil && !config.IsLoopback(service.PublicURL.Hostname()):
		return badSetting("DADOSBR_PUBLIC_URL", fmt.Errorf(reachable, service.PublicURL.Host))
	}
	return nil
}

// observeCall logs no argument and no reply, which hold thoughts and names.
func (a *app) observeCall(ctx context.Context, tool string, code casefile.Code, took time.Duration) {
	a.metrics.Call(tool, code, took)
	a.logger.InfoContext(ctx, "call", "user", caller.From(ctx).Owner, "tool", tool, "code", cmp.Or(code, "ok"), "ms", took.Milliseconds())
}

func (a *app) newServer() (*server.Server, error) {
	tools, err := a.selectedTools()
	if err != nil {
		return nil, err
	}
	offered := offerOf(tools)
	options := server.Options{
		Version: buildVersion(), Instructions: texts.Join(" ", a.notice, offered.instructions()), Tools: tools, Prompts: offered.prompts(),
		Templates: a.evidence.Templates(), Redactor: a.redactor, Logger: a.logger,
	}
	if a.metrics != nil {
		options.Observe = a.observeCall
	}
	return server.New(options), nil
}
