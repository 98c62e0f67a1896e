package main

import (
	"context"
	"errors"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/cache"
	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/metrics"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/catalog"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/datasets"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/pncp"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/registry"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/data/source"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/audit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/cases"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/companyfind"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/dossier"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/linkgraph"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/nextsteps"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/reviews"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/investigate/screening"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/sessions"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/sessions/evm"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/evidence"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/cep"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/cnpj"
	"github.com/mcp-dadosbr/mcp-dadosbr/tools/search"
)

// wireGround builds what every service stands on.
func (a *app) wireGround() error {
	c := a.config
	a.store = store.New(store.Options{Dir: c.Home, DatabaseURL: c.DatabaseURL, KeyPrefix: c.Recall.LogPrefix, Logger: a.logger})
	caching := cache.Options{MaxEntries: c.CacheSize, Lasting: a.store, BeforeUse: a.store.NoticeLoss, Logger: a.logger}
	c.HTTP.UserAgent, c.HTTP.Logger = "mcp-dadosbr/"+buildVersion(), a.logger
	if a.store.Shared() {
		if err := store.CheckURL(c.DatabaseURL); err != nil {
			return badSetting("DADOSBR_DATABASE_URL", err)
		}
		c.HTTP.Ledger = a.store
	}
	if c.OverHTTP {
		a.metrics = metrics.New()
		c.HTTP.Observe, caching.Observe = a.metrics.Request, a.metrics.Cache
	}
	a.client, a.cache = httpclient.New(c.HTTP), cache.New(caching)
	return nil
}

func (a *app) wire() (err error) {
	if err := a.wireGround(); err != nil {
		return err
	}
	a.registry = registry.New(a.config.Home)
	a.evidence = evidence.NewStore(a.store, a.logger)
	a.keeper = evidence.Checked{Store: a.evidence}
	a.reviews = &reviews.Book{Store: a.store, Now: time.Now}

	companies, addresses, web := a.cnpjOptions(), a.cepOptions(), a.searchOptions()
	companies.Keeper, addresses.Keeper, web.Keeper = a.keeper, a.keeper, a.keeper
	if a.companies, err = cnpj.New(a.client, a.cache, companies); err != nil {
		return badSetting("DADOSBR_CNPJ_PROVIDERS", err)
	}
	if a.addresses, err = cep.New(a.client, a.cache, addresses); err != nil {
		return badSetting("DADOSBR_CEP_PROVIDERS", err)
	}
	if a.web, err = search.New(a.client, a.cache, web); err != nil {
		return badSetting("DADOSBR_SEARCH_PROVIDERS", err)
	}
	if err := a.wireVetting(); err != nil {
		return err
	}
	// A long screening keeps its result as evidence, and not each of its thousands of records. No
	// screening sends them out in place of an old registry.
	inBulk := a.cnpjOptions()
	inBulk.KeepToOldRegistry = true
	unkept, err := cnpj.New(a.client, a.cache, inBulk)
	if err != nil {
		return err
	}
	inBulk.Keeper = a.keeper
	kept, err := cnpj.New(a.client, a.cache, inBulk)
	if err != nil {
		return err
	}
	a.screener = &screening.Service{
		Lookup: unkept.LookupWithContacts, KeptLookup: kept.LookupWithContacts,
		Vetter: a.vetter, Reviews: a.reviews, Store: a.store, Keeper: a.keeper, Now: time.Now,
	}
	a.auditor = &audit.Service{
		PNCP: pncp.New(a.client, a.cache), Lookup: unkept.LookupWithContacts,
		Vetter: a.vetter, Registry: a.registry, Reviews: a.reviews, Store: a.store, Keeper: a.keeper, Now: time.Now,
	}
	return a.wireSessions()
}

func (a *app) wireVetting() error {
	var skipped []string
	for _, name := range a.config.SkipChecks {
		check, err := dossier.CheckNamed(name)
		if err != nil {
			return badSetting("DADOSBR_SKIP_CHECKS", err)
		}
		skipped = append(skipped, check.ID)
	}
	a.lists = datasets.New(datasets.Options{
		Lists: catalog.Lists(), Skipped: skipped, Client: a.client, Store: a.store, Home: a.config.Home, Logger: a.logger, Now: time.Now,
	})
	a.finder = &companyfind.Service{
		Registry: a.registry, Keeper: a.keeper, Now: time.Now,
		Lists: a.lists, Recent: a.evidence.Recent, Search: a.searchRecords, Lookup: a.companies.Lookup,
	}
	a.vetter = dossier.New(dossier.Services{
		Services:  source.Services{Client: a.client, Search: a.searchRecords, TransparenciaKey: a.config.TransparenciaKey},
		Lookup:    a.companies.Lookup,
		Providers: a.companies.Providers(),
		Lists:     a.lists,
		Registry:  a.registry,
		Keeper:    a.evidence,
		Reviews:   a.reviews,
		Cache:     a.cache,
		TTL:       a.config.CacheTTL,
		Now:       time.Now,
	})
	a.linker = &linkgraph.Service{
		Lookup: a.companies.LookupWithContacts, Registry: a.registry, Vetter: a.vetter, Keeper: a.keeper, Now: time.Now,
	}
	a.cases = cases.NewReader(a.store)
	a.store.OnLoss(a.cache.Forget, a.evidence.Forget, a.cases.Forget)
	a.guide = nextsteps.Guide{Cases: a.cases, Now: time.Now, HasRegistry: a.registry.Exists, Offline: a.config.HTTP.Offline, Defaults: a.vetter.Defaults}
	return nil
}

func (a *app) searchRecords(ctx context.Context, query string) ([]casefile.Record, casefile.Provenance, error) {
	result, err := a.web.Search(ctx, query, 10)
	if err == nil && result.Count == 0 && len(result.Warnings) > 0 {
		err = errors.New(result.Warnings[0]) // An empty result that comes with a doubt is no result.
	}
	records := make([]casefile.Record, len(result.Results))
	for i, hit := range result.Results {
		records[i] = casefile.Record{Name: hit.Title, Text: hit.Snippet, URL: hit.URL}
	}
	return records, result.Provenance, err
}

func (a *app) cnpjOptions() cnpj.Options {
	c := a.config
	return cnpj.Options{
		Providers: c.CNPJProviders, Registry: a.registry, BaseURL: c.CNPJBaseURL, Header: c.BaseURLHeader, TTL: c.CacheTTL, ShowContacts: c.ShowContacts,
	}
}

func (a *app) cepOptions() cep.Options {
	c := a.config
	return cep.Options{Providers: c.CEPProviders, BaseURL: c.CEPBaseURL, Header: c.BaseURLHeader, TTL: c.CacheTTL}
}

func (a *app) searchOptions() search.Options {
	c := a.config
	return search.Options{
		Providers: c.SearchProviders, TavilyKey: c.TavilyKey, BraveKey: c.BraveKey, PerplexityKey: c.PerplexityKey,
		SearXNGURL: c.SearXNGURL, TTL: c.CacheTTL,
	}
}

func (a *app) wireSessions() error {
	recall := a.config.Recall
	a.library = &sessions.Library{
		Store: a.store, Redactor: a.redactor, Cases: a.guide, Now: time.Now,
		Settings: sessions.Settings{Alias: recall.Alias, LogPrefix: recall.LogPrefix, Network: recall.Network, HasKey: len(recall.PrivateKey) > 0},
	}
	if recall.RPCURL == "" {
		return nil
	}
	account, err := evm.NewAccount(recall.PrivateKey, recall.Alias)
	if err != nil {
		return badSetting(config.PrivateKeyVariable, err)
	}
	client := &evm.Client{Account: account, Node: evm.NewNode(a.client, recall.RPCURL), MaxFee: recall.MaxFeeWei}
	a.library.Archive = sessions.NewArchive(a.store, client, recall.ChainID, recall.ExplorerURL)
	return nil
}
