// Package config reads the settings once, from flags, the environment and a .env file,
// and refuses a bad value by name.
package config

import (
	"log/slog"
	"math/big"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// PrivateKeyVariable is the setting that can spend money, so it gets more care than the other secrets.
const PrivateKeyVariable = "RECALL_PRIVATE_KEY"

// Config is every setting, checked.
type Config struct {
	Home     string
	Toolsets []string
	LogLevel slog.Level
	JSONLogs bool

	OverHTTP    bool
	Service     Service
	DatabaseURL string

	CNPJProviders, CEPProviders, SearchProviders []string
	CNPJBaseURL, CEPBaseURL, SearXNGURL          string
	// BaseURLHeader goes to CNPJBaseURL and CEPBaseURL alone.
	BaseURLHeader                                        http.Header
	TavilyKey, BraveKey, PerplexityKey, TransparenciaKey string

	HTTP         httpclient.Options
	ReceitaShare string
	ShowContacts bool
	// SkipChecks are taken out of the defaults.
	SkipChecks []string
	// CacheSize and CacheTTL are zero for the default and negative for none.
	CacheSize int
	CacheTTL  time.Duration

	QuietThoughts bool
	MaxHistory    int
	Recall        Recall

	// Settings are the values in force, with secrets hidden.
	Settings []Setting
	// Secrets must never be shown.
	Secrets  []string
	Warnings []string
}

// Recall configures the on-chain copy of sessions, which is on when RPCURL is set.
type Recall struct {
	RPCURL, ExplorerURL       string
	PrivateKey                []byte
	Alias, LogPrefix, Network string
	ChainID                   uint64
	MaxFeeWei                 *big.Int
}

// Setting is one value in force and where it came from.
type Setting struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Origin string `json:"origin"`
}

// lookupServices are those outside the catalogue that DADOSBR_<SOURCE>_URL and _RATE can name.
func lookupServices() []string {
	return strings.Fields(`opencnpj minhareceita cnpja brasilapi receitaws cnpjws opencep viacep
		tavily brave perplexity searxng duckduckgo receita siconfi`)
}

// read declares every setting, in the order that doctor shows them.
func (r *reader) read(publishers []string) Config {
	c := Config{
		Home:     r.home(),
		Toolsets: r.list("DADOSBR_TOOLSETS", "core,investigate"),
		LogLevel: r.level("LOG_LEVEL"),
		JSONLogs: r.choice("DADOSBR_LOG_FORMAT", "text", "json") == "json",

		OverHTTP:    r.choice("MCP_TRANSPORT", "stdio", "http") == "http",
		Service:     r.service(),
		DatabaseURL: r.database("DADOSBR_DATABASE_URL"),

		CNPJProviders:   r.list("DADOSBR_CNPJ_PROVIDERS", "registry,opencnpj,minhareceita,cnpja,brasilapi"),
		CEPProviders:    r.list("DADOSBR_CEP_PROVIDERS", "opencep,viacep,brasilapi"),
		SearchProviders: r.list("DADOSBR_SEARCH_PROVIDERS", ""),
		CNPJBaseURL:     r.address("CNPJ_API_BASE_URL"),
		CEPBaseURL:      r.address("CEP_API_BASE_URL"),
		BaseURLHeader:   r.header("API_KEY_HEADER", "API_KEY_VALUE"),

		TavilyKey:        r.secret("TAVILY_API_KEY"),
		BraveKey:         r.secret("BRAVE_API_KEY"),
		PerplexityKey:    r.secret("PERPLEXITY_API_KEY"),
		TransparenciaKey: r.secret("TRANSPARENCIA_API_KEY"),

		HTTP: httpclient.Options{
			Mirror:  r.base("DADOSBR_MIRROR"),
			Offline: r.boolean("DADOSBR_OFFLINE"),
			Timeout: time.Duration(r.number("MCP_API_TIMEOUT", "", 1)) * time.Millisecond,
			URLs:    map[string]*url.URL{},
			Rates:   map[string]httpclient.Rate{},
		},
		ReceitaShare: r.text("DADOSBR_RECEITA_SHARE", "YggdBLfdninEJX9"),
		ShowContacts: r.boolean("DADOSBR_SHOW_CONTACTS"),
		SkipChecks:   r.list("DADOSBR_SKIP_CHECKS", ""),
		CacheSize:    r.number("MCP_CACHE_SIZE", "1000", 0),
		CacheTTL:     time.Duration(r.number("MCP_CACHE_TTL", "", 0)) * time.Millisecond,

		QuietThoughts: r.boolean("DISABLE_THOUGHT_LOGGING"),
		MaxHistory:    r.number("MAX_HISTORY_SIZE", "1000", 1),
		Recall:        r.recall(),
	}
	for _, source := range append(lookupServices(), publishers...) {
		prefix := "DADOSBR_" + strings.ToUpper(source)
		if base := r.base(prefix + "_URL"); base != nil && source == "searxng" {
			c.SearXNGURL = base.String() // It has no default host to replace.
		} else if base != nil {
			c.HTTP.URLs[source] = base
		}
		if rate, ok := r.rate(prefix + "_RATE"); ok {
			c.HTTP.Rates[source] = rate
		}
	}
	return c
}

func (r *reader) recall() Recall {
	recall := Recall{
		RPCURL:      r.secretAddress("RECALL_RPC_URL"),
		PrivateKey:  r.privateKey(PrivateKeyVariable),
		Alias:       r.text("RECALL_BUCKET_ALIAS", "sequential-thinking-logs"),
		LogPrefix:   r.text("RECALL_LOG_PREFIX", "sequential-"),
		Network:     r.text("RECALL_NETWORK", ""),
		ExplorerURL: r.address("RECALL_EXPLORER_URL"),
		ChainID:     uint64(r.number("RECALL_CHAIN_ID", "", 1)), //nolint:gosec // It is at least 1, or 0 when unset.
		MaxFeeWei:   r.coins("RECALL_MAX_FEE", "0.02"),
	}
	if recall.RPCURL != "" && !r.has(PrivateKeyVariable) {
		r.fail(PrivateKeyVariable, "it is needed when RECALL_RPC_URL is set")
	}
	return recall
}
