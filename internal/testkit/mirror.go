// Package testkit is what the tests share: a loopback stand-in for every outside
// service, invented companies, and an MCP client for the built binary.
package testkit

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
)

// Mirror is a loopback server for DADOSBR_MIRROR. An address without a route answers 503.
type Mirror struct {
	URL string

	mu       sync.Mutex
	routes   map[string]http.HandlerFunc
	requests []Received
}

// Received is one request that a Mirror received. Target is HOST/PATH, still escaped.
type Received struct {
	Target string
	Query  url.Values
	Header http.Header
	Body   string
}

// NewMirror starts a Mirror that stops with the test.
func NewMirror(t testing.TB) *Mirror {
	t.Helper()
	m := &Mirror{routes: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(m)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL
	return m
}

// Route answers every target that starts with prefix; the longest prefix wins.
func (m *Mirror) Route(prefix string, handler http.HandlerFunc) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.routes[prefix] = handler
}

// Sync orders all that a test has set up before the requests that come next. Starting the
// process that sends them does not, as far as the memory model and the race detector know.
func (m *Mirror) Sync() {
	m.mu.Lock()
	defer m.mu.Unlock()
}

// Serves reports whether some route answers a target.
func (m *Mirror) Serves(target string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for prefix := range m.routes {
		if strings.HasPrefix(target, prefix) {
			return true
		}
	}
	return false
}

func (m *Mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	target := strings.TrimPrefix(r.URL.EscapedPath(), "/")
	m.mu.Lock()
	m.requests = append(m.requests, Received{Target: target, Query: r.URL.Query(), Header: r.Header, Body: string(body)})
	m.mu.Unlock()
	m.Handler(target)(w, r)
}

// Handler returns the one that answers a target now.
func (m *Mirror) Handler(target string) http.HandlerFunc {
	m.mu.Lock()
	defer m.mu.Unlock()
	handler, longest := Reply(http.StatusServiceUnavailable, "no route"), -1
	for prefix, candidate := range m.routes {
		if strings.HasPrefix(target, prefix) && len(prefix) > longest {
			handler, longest = candidate, len(prefix)
		}
	}
	return handler
}

// Requests returns those received whose target starts with prefix.
func (m *Mirror) Requests(prefix string) []Received {
	m.mu.Lock()
	defer m.mu.Unlock()
	var matching []Received
	for _, request := range m.requests {
		if strings.HasPrefix(request.Target, prefix) {
			matching = append(matching, request)
		}
	}
	return matching
}

// Options returns client options that lead to the Mirror, with no pace for the named sources.
func (m *Mirror) Options(unpaced ...string) httpclient.Options {
	mirror, _ := url.Parse(m.URL)
	options := httpclient.Options{Mirror: mirror, Rates: map[string]httpclient.Rate{}}
	for _, source := range unpaced {
		options.Rates[source] = httpclient.Rate{}
	}
	return options
}

// Reply answers with a status, a body, and headers given as name and value in turn.
func Reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// OK answers 200 with body.
func OK(body string) http.HandlerFunc { return Reply(http.StatusOK, body) }

// Hang answers nothing until the client gives up.
func Hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Drop closes the connection without a byte, as a firewall does.
func Drop(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// InTurn uses each handler once, and the last from then on.
func InTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var mu sync.Mutex
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		next := handlers[0]
		if len(handlers) > 1 {
			handlers = handlers[1:]
		}
		mu.Unlock()
		next(w, r)
	}
}
