package server

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"math"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"golang.org/x/time/rate"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/toolkit"
)

// gate admits a request only if its Host and Origin are allowed, its token is valid and it is within the rate limit.
type gate struct {
	settings config.Service
	keys     []accessKey
}

// accessKey is what the gate keeps for one bearer token. With no tokens configured, all callers share one key.
type accessKey struct {
	owner   string
	digest  [sha256.Size]byte
	limiter *rate.Limiter
}

func newGate(settings config.Service) *gate {
	g := &gate{settings: settings}
	limit := rate.Inf
	if settings.Rate.Requests > 0 {
		limit = rate.Limit(float64(settings.Rate.Requests) / settings.Rate.Per.Seconds())
	}
	tokens := settings.Tokens
	if len(tokens) == 0 {
		tokens = []config.Token{{Name: caller.Local}}
	}
	for _, token := range tokens {
		g.keys = append(g.keys, accessKey{
			owner:   token.Name,
			digest:  sha256.Sum256([]byte(token.Secret)),
			limiter: rate.NewLimiter(limit, settings.Rate.Requests),
		})
	}
	return g
}

// admittedWith names the context value that holds a request's accessKey.
type admittedWith struct{}

// keyOf returns the key with which a request passed the gate.
func keyOf(ctx context.Context) accessKey {
	key, _ := ctx.Value(admittedWith{}).(accessKey)
	return key
}

func ownerOf(r *http.Request) string { return keyOf(r.Context()).owner }

// spend counts requests against the key's rate limit. If they are over it, spend writes the refusal and returns false.
func (k accessKey) spend(w http.ResponseWriter, requests int) bool {
	if k.limiter.AllowN(time.Now(), requests) {
		return true
	}
	shortfall := float64(requests) - k.limiter.Tokens()
	seconds := shortfall / float64(k.limiter.Limit())
	retryAfter(w, time.Duration(seconds*float64(time.Second)))
	refuse(w, http.StatusTooManyRequests, casefile.RateLimited, "this token has made too many requests; wait for Retry-After")
	return false
}

func (g *gate) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		listed := slices.Contains(g.settings.Origins, strings.ToLower(origin))
		if listed {
			allowBrowser(w.Header(), origin)
		}
		key, known := g.identify(r)
		switch {
		case !g.knowsHost(r.Host):
			refuse(w, http.StatusForbidden, casefile.InvalidInput, "this Host is not one of DADOSBR_HTTP_ALLOWED_HOSTS")
		case origin != "" && !listed && !isLocalOrigin(origin):
			refuse(w, http.StatusForbidden, casefile.InvalidInput, "this Origin is not one of DADOSBR_HTTP_ALLOWED_ORIGINS")
		case listed && r.Method == http.MethodOptions:
			w.WriteHeader(http.StatusNoContent)
		case !known:
			w.Header().Set("WWW-Authenticate", `Bearer realm="mcp-dadosbr"`)
			refuse(w, http.StatusUnauthorized, casefile.InvalidInput, "a valid bearer token is needed in the Authorization header")
		case key.spend(w, 1):
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), admittedWith{}, key)))
		}
	})
}

// identify finds the key for the request's token. It compares digests, and always all of them,
// so that the time it takes reveals nothing about any token.
func (g *gate) identify(r *http.Request) (found accessKey, known bool) {
	if len(g.settings.Tokens) == 0 {
		return g.keys[0], true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	digest := sha256.Sum256([]byte(strings.TrimSpace(token)))
	match := -1
	for i := range g.keys {
		equal := subtle.ConstantTimeCompare(digest[:], g.keys[i].digest[:])
		match = subtle.ConstantTimeSelect(equal, i, match)
	}
	return g.keys[max(match, 0)], match >= 0 && strings.EqualFold(scheme, "Bearer")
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
	header.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, Retry-After")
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
