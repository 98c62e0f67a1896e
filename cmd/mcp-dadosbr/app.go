package main

import (
	"io"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/metrics"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/redact"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/safejson"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/audit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/companyfind"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/nextsteps"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/screening"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/sessions"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/evidence"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/cep"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/cnpj"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/search"
)

// app holds the settings and every service. Nothing in it touches the disk or the network until it is used.
type app struct {
	json    bool
	envFile string
	user    string
	started bool
	// scratch is a temporary folder to remove at the end, if there is one.
	scratch string
	// notice is told to clients and printed on reports when the data is invented.
	notice string

	config   config.Config
	redactor redact.Redactor
	backlog  *terminal.AsyncWriter
	stderr   io.Writer
	logger   *slog.Logger

	// metrics is nil unless the transport is HTTP.
	metrics   *metrics.Metrics
	store     *store.Store
	client    *httpclient.Client
	cache     *cache.Cache
	companies *cnpj.Service
	addresses *cep.Service
	web       *search.Service
	library   *sessions.Library
	registry  *registry.Registry
	evidence  *evidence.Store
	keeper    casefile.Keeper
	lists     *datasets.ListStore
	vetter    *dossier.Vetter
	linker    *linkgraph.Service
	finder    *companyfind.Service
	screener  *screening.Service
	auditor   *audit.Service
	reviews   *reviews.Book
	cases     *cases.Reader
	guide     nextsteps.Guide
}

// start reads the settings and builds every service.
func (a *app) start(command *cobra.Command) error {
	a.started = true
	flags := map[string]string{}
	for name, variable := range map[string]string{"storage-path": "DADOSBR_HOME", "toolsets": "DADOSBR_TOOLSETS", "transport": "MCP_TRANSPORT"} {
		flags[variable], _ = command.Flags().GetString(name) // Not every command has every flag.
	}
	if err := a.configure(flags, os.Environ(), a.envFile); err != nil {
		return err
	}
	return a.actAsUser(command)
}

func (a *app) configure(flags map[string]string, environ []string, envFile string) (err error) {
	a.config, err = config.Load(flags, environ, envFile, catalog.Publishers())
	a.redactor = redact.New(a.config.Secrets...)
	if err != nil {
		return err
	}
	if err := config.ForgetPrivateKey(); err != nil {
		return err
	}

	a.backlog = terminal.NewAsyncWriter(os.Stderr)
	a.stderr = a.redactor.LogWriter(a.backlog)
	logging := &slog.HandlerOptions{Level: a.config.LogLevel}
	if a.logger = slog.New(slog.NewTextHandler(a.stderr, logging)); a.config.JSONLogs {
		a.logger = slog.New(slog.NewJSONHandler(safejson.Writer(a.stderr), logging))
	}
	for _, warning := range a.config.Warnings {
		a.logger.Warn(warning)
	}
	return a.wire()
}

func badSetting(name string, err error) error {
	return casefile.Errorf(casefile.InvalidInput, "bad setting %s: %v", name, err)
}

func (a *app) close() {
	defer os.RemoveAll(a.scratch)
	if a.store != nil {
		if err := a.store.Close(); err != nil {
			a.logger.Warn("the store was not closed cleanly", "error", err)
		}
	}
	if a.registry != nil {
		a.registry.Close()
	}
	if a.backlog != nil {
		a.backlog.Flush()
	}
}
