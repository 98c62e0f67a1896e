package server

import (
	"context"
	"encoding/json"
	"log/slog"
	"math"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

// gate admits a request only if its Host and Origin are allowed, its token is valid and it is within the rate limit.
type gate struct {
	settings config.Service
	access   *access
	logger   *slog.Logger
}

func (g *gate) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		listed := slices.Contains(g.settings.Origins, strings.ToLower(origin))
		if listed {
			allowBrowser(w.Header(), origin)
		}
		switch {
		case !g.knowsHost(r.Host):
			refuse(w, http.StatusForbidden, casefile.InvalidInput, "this Host is not one of DADOSBR_HTTP_ALLOWED_HOSTS")
		case origin != "" && !listed && !isLocalOrigin(origin):
			refuse(w, http.StatusForbidden, casefile.InvalidInput, "this Origin is not one of DADOSBR_HTTP_ALLOWED_ORIGINS")
		case listed && r.Method == http.MethodOptions:
			w.WriteHeader(http.StatusNoContent)
		default:
			g.admit(w, r, next)
		}
	})
}

func (g *gate) admit(w http.ResponseWriter, r *http.Request, next http.Handler) {
	admitted, err := g.access.identify(r)
	if err != nil {
		// Hosted clients do not show the reason, so an operator who sets logins up needs it here.
		g.logger.DebugContext(r.Context(), "a request was refused", "reason", err)
		refuseToken(w, g.settings, err)
		return
	}
	if admitted.spend(w, 1) {
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), admittedWith{}, admitted)))
	}
}

// knowsHost refuses the names by which a web page could reach the server through DNS rebinding.
// An IP address cannot be rebound, so a server that listens beyond loopback accepts any.
func (g *gate) knowsHost(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	if config.IsLoopback(name) || slices.Contains(g.settings.Hosts, name) {
		return true
	}
	if config.IsLoopback(g.settings.Host) {
		return false
	}
	_, err := netip.ParseAddr(name)
	return err == nil || name == g.settings.Host
}

func isLocalOrigin(origin string) bool {
	address, err := url.Parse(origin)
	return err == nil && (address.Scheme == "http" || address.Scheme == "https") && config.IsLoopback(address.Hostname())
}

func allowBrowser(header http.Header, origin string) {
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Allow-Methods", "POST, DELETE")
	header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Mcp-Session-Id, Mcp-Protocol-Version, Mcp-Method, Mcp-Name")
	header.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, Retry-After, WWW-Authenticate")
	header.Set("Vary", "Origin")
}

func retryAfter(w http.ResponseWriter, wait time.Duration) {
	w.Header().Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(wait.Seconds())))))
}

func refuse(w http.ResponseWriter, status int, code casefile.Code, message string) {
	envelope := json.RawMessage(toolkit.Envelope(nil, casefile.Errorf(code, "%s", message)))
	respond(w, status, mcp.NewJSONRPCError(mcp.RequestId{}, mcp.INVALID_REQUEST, message, envelope))
}

func respond(w http.ResponseWriter, status int, message any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(message) // A write fails only when the client has gone.
}
