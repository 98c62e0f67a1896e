package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/metrics"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/mcp/login"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/storage/store"
)

const (
	headerLimit = 10 * time.Second
	bodyLimit   = 30 * time.Second
	// drainLimit is longer than any call may take, so a shutdown that waits for it cuts none short that had begun.
	drainLimit  = toolkit.TimeLimit + 10*time.Second
	healthLimit = 3 * time.Second
)

// Listen serves /mcp, /healthz and /metrics until ctx ends, and then finishes the calls in flight.
// provider is nil without OAuth.
func (s *Server) Listen(
	ctx context.Context, settings config.Service, provider *login.Provider, db *store.Store, counters *metrics.Metrics,
) error {
	address := net.JoinHostPort(settings.Host, strconv.Itoa(settings.Port))
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return casefile.Errorf(casefile.Unavailable, "%v; see MCP_HTTP_HOST and MCP_HTTP_PORT", err)
	}
	gate := &gate{settings: settings, access: newAccess(settings, provider), logger: s.options.Logger}
	routes := http.NewServeMux()
	if provider != nil {
		publishMetadata(routes, settings)
	}
	routes.Handle("/mcp", counters.Responses(s.filtering(gate.guard(s.newEndpoint(ctx, db, settings.IdleLimit)))))
	routes.Handle("GET /metrics", s.filtering(gate.guard(counters)))
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), healthLimit)
		defer cancel()
		if db.Ping(ctx) != nil {
			respond(w, http.StatusServiceUnavailable, health{"the store cannot be used"})
		} else {
			respond(w, http.StatusOK, health{"ok"})
		}
	})
	server := &http.Server{
		ReadHeaderTimeout: headerLimit,
		WriteTimeout:      bodyLimit + drainLimit,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.options.Logger.Handler(), slog.LevelWarn),
	}
	// Each body has a time limit of its own, since the server's ReadTimeout would also cancel a long call.
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyLimit)) // Every connection of this server supports deadlines.
		routes.ServeHTTP(w, r)
	})

	s.options.Logger.InfoContext(ctx, "listening", "url", "http://"+listener.Addr().String()+"/mcp", "tokens", len(settings.Tokens))
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.options.Logger.InfoContext(ctx, "finishing the calls in flight")
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainLimit)
	defer cancel()
	if err := server.Shutdown(draining); err != nil {
		// Every call has had its time, so what remains is a client that does not read its answer.
		s.options.Logger.WarnContext(ctx, "closing the connections that did not finish", "error", err)
		return server.Close()
	}
	return nil
}

type health struct {
	Status string `json:"status"`
}
