// Package metrics counts what the server does, for Prometheus. No label names a user or a company.
package metrics

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

var (
	bucketSeconds = []float64{0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 45}
	outcomeLabels = map[httpclient.Kind]string{
		httpclient.Unreachable: "unreachable", httpclient.Throttled: "throttled", httpclient.TimedOut: "timed_out",
		httpclient.BadReply: "bad_reply", httpclient.Unauthorized: "unauthorized", httpclient.Blocked: "blocked",
	}
)

// Metrics holds the counters, and serves them over HTTP. It is safe for concurrent use.
type Metrics struct {
	set *metrics.Set
	// OpenBreakers is asked, at each scrape, which sources are shut out.
	OpenBreakers func() map[string]bool
}

// New returns Metrics at zero.
func New() *Metrics {
	metrics.ExposeMetadata(true)
	return &Metrics{set: metrics.NewSet()}
}

func (m *Metrics) count(format string, labels ...any) {
	m.set.GetOrCreateCounter(fmt.Sprintf(format, labels...)).Inc()
}

func (m *Metrics) observe(format, label string, took time.Duration) {
	m.set.GetOrCreatePrometheusHistogramExt(fmt.Sprintf(format, label), bucketSeconds).Update(took.Seconds())
}

// Call counts a tool call, whose code is empty when it succeeded.
func (m *Metrics) Call(tool string, code casefile.Code, took time.Duration) {
	m.count("dadosbr_tool_calls_total{code=%q,tool=%q}", cmp.Or(code, "ok"), tool)
	m.observe("dadosbr_tool_call_duration_seconds{tool=%q}", tool, took)
}

// Cache counts a lookup in the cache.
func (m *Metrics) Cache(result string) { m.count("dadosbr_cache_lookups_total{result=%q}", result) }

// Request counts a request to a source.
func (m *Metrics) Request(source string, took time.Duration, err error) {
	outcome := "ok"
	if err != nil {
		outcome = cmp.Or(outcomeLabels[httpclient.KindOf(err)], "cancelled")
	}
	m.count("dadosbr_source_requests_total{outcome=%q,source=%q}", outcome, source)
	m.observe("dadosbr_source_request_duration_seconds{source=%q}", source, took)
}

// Responses returns a handler that counts the responses of next, by status.
func (m *Metrics) Responses(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		recorder := &statusRecorder{w, http.StatusOK}
		next.ServeHTTP(recorder, r)
		m.count(`dadosbr_http_responses_total{code="%d"}`, recorder.status)
	})
}

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (s *statusRecorder) WriteHeader(status int) {
	s.status = status
	s.ResponseWriter.WriteHeader(status)
}

func (s *statusRecorder) Unwrap() http.ResponseWriter { return s.ResponseWriter }

func (m *Metrics) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	open := m.OpenBreakers()
	for _, source := range slices.Sorted(maps.Keys(open)) {
		gauge := m.set.GetOrCreateGauge(fmt.Sprintf("dadosbr_source_breaker_open{source=%q}", source), nil)
		gauge.Set(0)
		if open[source] {
			gauge.Set(1)
		}
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	m.set.WritePrometheus(w)
	metrics.WriteProcessMetrics(w)
}
