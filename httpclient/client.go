// Package httpclient talks to services that time out, throttle and misbehave. Each
// source has its own pace, time limit, retries and circuit breaker, so one failing
// service never slows the others.
package httpclient

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/go-resty/resty/v2"
	"github.com/sony/gobreaker/v2"
)

const (
	defaultTimeout  = 8 * time.Second
	defaultMaxBytes = 8 << 20
)

// Options configures a Client. The zero value is ready to use.
type Options struct {
	// UserAgent identifies the program; several services refuse Go's default.
	UserAgent string
	// Mirror receives every request for https://HOST/PATH as Mirror/HOST/PATH.
	Mirror *url.URL
	// Offline makes every request fail without leaving the machine.
	Offline bool
	// Timeout, when set, replaces the time limit of every source that is not Bulk.
	Timeout time.Duration
	// URLs maps a source's name to a base URL that replaces its scheme and host.
	URLs map[string]*url.URL
	// Rates maps a source's name to a pace that replaces its policy's.
	Rates map[string]Rate
	// Ledger, when set, shares each pace with other processes.
	Ledger Ledger
	// Observe, when set, is told of each request that was sent.
	Observe func(source string, took time.Duration, err error)
	Logger  *slog.Logger
	Now     func() time.Time
}

// Client holds the connections that its sources share. It is safe for concurrent use.
type Client struct {
	options Options
	resty   *resty.Client

	mu      sync.Mutex
	pacers  map[string]*pacer
	sources []*Source
}

// New returns a Client that honours HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
func New(options Options) *Client {
	options.UserAgent = cmp.Or(options.UserAgent, "mcp-dadosbr")
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	if options.Now == nil {
		options.Now = time.Now
	}
	var transport http.RoundTripper = &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     time.Minute,
	}
	if options.Mirror != nil {
		transport = mirrorTransport{mirror: options.Mirror, next: transport}
	}
	client := resty.NewWithClient(&http.Client{Transport: transport}).
		SetRedirectPolicy(resty.RedirectPolicyFunc(checkRedirect)).
		SetDoNotParseResponse(true).
		SetDisableWarn(true).
		SetHeader("User-Agent", options.UserAgent).
		SetHeader("Accept", "application/json").
		SetHeader("Accept-Encoding", "gzip, zstd")
	return &Client{options: options, resty: client, pacers: map[string]*pacer{}}
}

// Policy says how one service is to be treated.
type Policy struct {
	Rate Rate
	// Timeout limits one attempt, reading the reply included. The default is 8 seconds.
	Timeout time.Duration
	// MaxBytes limits a reply once unpacked. The default is 8 MiB.
	MaxBytes int64
	// Bulk marks downloads, whose time limit Options.Timeout leaves alone.
	Bulk bool
	// NoRedirects hands a redirect back as the reply.
	NoRedirects bool
	// NoBreaker is for a caller with no other source to turn to and a back-off of its own.
	NoBreaker bool
	// RetryFor, when set, makes Do go on trying for this long while the source drops connections
	// or answers 5xx. It is for a service whose bad spells last some seconds.
	RetryFor time.Duration
	// Pool, when set, names a part of the service that has a pace, and refusals, of its own.
	Pool string
}

// Source returns a new handle on the named service. Handles of one name share a
// pace, as the service counts their requests together, but each has its own breaker.
func (c *Client) Source(name string, policy Policy) *Source {
	if rate, ok := c.options.Rates[name]; ok {
		policy.Rate = rate
	}
	if c.options.Timeout > 0 && !policy.Bulk {
		policy.Timeout = c.options.Timeout
	}
	policy.Timeout = cmp.Or(policy.Timeout, defaultTimeout)
	policy.MaxBytes = cmp.Or(policy.MaxBytes, defaultMaxBytes)

	c.mu.Lock()
	defer c.mu.Unlock()
	pool := strings.TrimSuffix(name+"/"+policy.Pool, "/")
	if c.pacers[pool] == nil {
		c.pacers[pool] = &pacer{source: pool, pace: paceOf(policy.Rate), ledger: c.options.Ledger, now: c.options.Now, turn: make(chan struct{}, 1)}
	}
	source := &Source{name: name, client: c, policy: policy, pacer: c.pacers[pool], breaker: newBreaker(name, policy.NoBreaker)}
	c.sources = append(c.sources, source)
	return source
}

// OpenBreakers says, by name, whether any handle on a service is shut out.
func (c *Client) OpenBreakers() map[string]bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	open := map[string]bool{}
	for _, source := range c.sources {
		open[source.name] = open[source.name] || source.breaker.circuit.State() == gobreaker.StateOpen
	}
	return open
}
