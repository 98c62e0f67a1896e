package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/terminal"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/receita"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/mcp/login"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/cep"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/cnpj"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/search"
)

// Sources are tried on Petrobras and on São Paulo's Praça da Sé, which all of them know.
const (
	probeCNPJ = "33000167000101"
	probeCEP  = "01001000"
)

const (
	registryJob = "registry download"
	townsJob    = "audit of a town"
	loginJob    = "login"
)

type diagnosis struct {
	Version string `json:"version"`
	// Healthy is set when the data folder and a source of each lookup work, or were skipped.
	Healthy  bool             `json:"healthy"`
	Tools    []string         `json:"tools"`
	Settings []config.Setting `json:"settings"`
	Sources  []probe          `json:"sources"`
	casefile.Notes
}

type probe struct {
	Job    string `json:"job"`
	Source string `json:"source"`
	// Status is ok, failed or skipped.
	Status string `json:"status"`
	Millis int64  `json:"ms"`
	Detail string `json:"detail,omitempty"`

	try func(context.Context) error
	// untried says why it is skipped, if it is.
	untried string
	// advice says what to do about a failure, if anything is known.
	advice string
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Show the settings in force and try each source",
		Long: "Show the settings in force, with secrets hidden, and try each source. That uses a search of each paid engine,\n" +
			"and updates the bulk lists. It fails when the store is damaged or unusable, or no source of a lookup works.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			result, err := a.diagnose(command.Context())
			if err == nil {
				err = printReply(a, result, showDiagnosis)
			}
			if err == nil && !result.Healthy {
				return errReported
			}
			return err
		},
	}
}

func (a *app) diagnose(ctx context.Context) (diagnosis, error) {
	result := diagnosis{Version: buildVersion(), Healthy: true, Settings: a.config.Settings, Sources: a.probes()}
	result.Warn(a.config.Warnings...)
	tools, err := a.selectedTools()
	if err != nil {
		return result, err
	}
	result.Tools = offerOf(tools)

	var probes sync.WaitGroup
	for i := range result.Sources {
		probes.Go(func() { result.Sources[i].run(ctx, a.config.HTTP.Offline) })
	}
	probes.Wait()
	working := map[string]bool{}
	for _, p := range result.Sources {
		working[p.Job] = working[p.Job] || p.Status != "failed"
	}
	for _, p := range result.Sources {
		if !working[p.Job] {
			// A dossier stays honest without one of its checks, and only some users need the registry or audits.
			optional := catalog.Find(p.Job) != nil || p.Job == registryJob || p.Job == townsJob
			result.Healthy = result.Healthy && optional
			result.Warn(fmt.Sprintf("Nothing works for %s.", p.Job), p.advice)
		}
	}
	return result, nil
}

func (p *probe) run(ctx context.Context, offline bool) {
	if offline && p.Job != "storage" && p.Job != loginJob {
		p.untried = "DADOSBR_OFFLINE is set"
	}
	if p.untried != "" {
		p.Status, p.Detail = "skipped", p.untried
		return
	}
	started := time.Now()
	p.Status = "ok"
	if err := p.try(ctx); err != nil {
		p.Status, p.Detail = "failed", err.Error()
		if casefile.CodeOf(err) == casefile.NotFound {
			p.Detail = "it does not know an entry that every source should"
		}
		if damage, ok := errors.AsType[damagedStore](err); ok {
			p.advice = damage.advice
		}
	}
	p.Millis = time.Since(started).Milliseconds()
}

// probes asks each provider alone and with an empty cache, so that nothing else can answer for it.
func (a *app) probes() []probe {
	probes := []probe{{Job: "storage", Source: "data folder", try: a.checkStore}}
	if a.store.Shared() {
		probes[0].Source = "database"
	}
	add := func(job string, names []string, try func(ctx context.Context, only []string, empty *cache.Cache) error) {
		for _, name := range names {
			probes = append(probes, probe{Job: job, Source: name, try: func(ctx context.Context) error {
				return try(ctx, []string{name}, cache.New(cache.Options{}))
			}})
		}
	}
	add("cnpj", a.companies.Providers(), func(ctx context.Context, only []string, empty *cache.Cache) error {
		options := a.cnpjOptions()
		options.Providers = only
		service, err := cnpj.New(a.client, empty, options)
		if err == nil {
			_, err = service.Lookup(ctx, probeCNPJ)
		}
		return err
	})
	add("cep", a.addresses.Providers(), func(ctx context.Context, only []string, empty *cache.Cache) error {
		options := a.cepOptions()
		options.Providers = only
		service, err := cep.New(a.client, empty, options)
		if err == nil {
			_, err = service.Lookup(ctx, probeCEP)
		}
		return err
	})
	add("search", a.web.Providers(), func(ctx context.Context, only []string, empty *cache.Cache) error {
		options := a.searchOptions()
		options.Providers = only
		service, err := search.New(a.client, empty, options)
		if err == nil {
			_, err = service.Search(ctx, "Receita Federal CNPJ", 1)
		}
		return err
	})
	for _, check := range a.vetter.Probes(probeCNPJ) {
		probes = append(probes, probe{Job: check.Check, Source: check.Source, try: check.Try, untried: check.Untried})
	}
	probes = append(probes, probe{Job: registryJob, Source: "receita", try: receita.NewDownloader(a.client, a.config.ReceitaShare).Probe})
	probes = append(probes, probe{Job: townsJob, Source: "siconfi", try: a.probeTowns})
	if oauth := a.config.Service.OAuth; oauth.Issuer != "" {
		provider := login.New(oauth, slog.New(slog.DiscardHandler))
		probes = append(probes, probe{Job: loginJob, Source: "identity provider", try: provider.FetchKeys})
	}
	if a.library.Archive != nil {
		probes = append(probes, probe{Job: "chain", Source: "evm", try: func(ctx context.Context) error {
			if problem := a.library.Status(ctx).Error; problem != "" {
				return errors.New(problem)
			}
			return nil
		}})
	}
	return probes
}

func (a *app) probeTowns(ctx context.Context) error {
	// An audit waits minutes for a source, which is too long here.
	ctx, cancel := context.WithTimeout(ctx, 40*time.Second)
	defer cancel()
	reading := pncp.New(a.client, cache.New(cache.Options{})).Resume(&pncp.Progress{})
	_, err := reading.Towns(ctx)
	return err
}

func showDiagnosis(page *terminal.Page, result diagnosis) {
	page.Heading("mcp-dadosbr %s", result.Version)
	page.Field("Tools", strings.Join(result.Tools, ", "))
	page.Heading("Settings")
	var rows [][]string
	for _, setting := range result.Settings {
		rows = append(rows, []string{setting.Name, setting.Value, setting.Origin})
	}
	page.Table(rows)
	page.Heading("Sources")
	rows = nil
	for _, p := range result.Sources {
		rows = append(rows, []string{p.Job, p.Source, p.Status, fmt.Sprintf("%d ms", p.Millis), p.Detail})
	}
	page.Table(rows)
	page.Warnings(result.Warnings)
}
