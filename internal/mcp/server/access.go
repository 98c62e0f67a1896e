package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/mcp-dadosbr/mcp-dadosbr/casefile"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/recent"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/mcp/login"
)

// maxPacedLogins bounds the memory for the pace of those who log in. Past it, the least recent user's count starts again.
const maxPacedLogins = 10_000

var (
	errNoToken    = errors.New("a valid bearer token is needed in the Authorization header")
	errWrongToken = errors.New("the bearer token is not one of this server's")
)

// access tells who a request is from, by a fixed token or by the identity provider's.
type access struct {
	settings config.Service
	// provider is nil without OAuth.
	provider *login.Provider
	// local is everybody's pass on a service that asks for no token.
	local pass
	// fixed is keyed by each token's digest, so that the time of a lookup reveals nothing about any token.
	fixed map[[sha256.Size]byte]pass

	mu     sync.Mutex
	logins *recent.Map[string, *rate.Limiter]
}

// pass is what an admitted request carries.
type pass struct {
	user    login.User
	limiter *rate.Limiter
}

func newAccess(settings config.Service, provider *login.Provider) *access {
	a := &access{
		settings: settings,
		provider: provider,
		fixed:    map[[sha256.Size]byte]pass{},
		logins:   recent.New[string, *rate.Limiter](maxPacedLogins),
	}
	a.local = pass{login.User{Owner: caller.Local}, a.newLimiter()}
	for _, token := range settings.Tokens {
		a.fixed[sha256.Sum256([]byte(token.Secret))] = pass{login.User{Owner: token.Name}, a.newLimiter()}
	}
	return a
}

func (a *access) newLimiter() *rate.Limiter {
	pace := a.settings.Rate
	if pace.Requests == 0 {
		return rate.NewLimiter(rate.Inf, 0)
	}
	return rate.NewLimiter(rate.Limit(float64(pace.Requests)/pace.Per.Seconds()), pace.Requests)
}

func (a *access) identify(r *http.Request) (pass, error) {
	if !a.settings.AsksForToken() {
		return a.local, nil
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	token = strings.TrimSpace(token)
	if !strings.EqualFold(scheme, "Bearer") || token == "" {
		return pass{}, errNoToken
	}
	if found, ok := a.fixed[sha256.Sum256([]byte(token))]; ok {
		return found, nil
	}
	if a.provider == nil {
		return pass{}, errWrongToken
	}
	user, err := a.provider.Identify(r.Context(), token)
	if err != nil {
		return pass{}, err
	}
	return pass{user, a.limiterOf(user)}, nil
}

// limiterOf counts by user and not by token, since a new token costs nothing.
func (a *access) limiterOf(user login.User) *rate.Limiter {
	a.mu.Lock()
	defer a.mu.Unlock()
	limiter, ok := a.logins.Get(user.Owner)
	if !ok {
		limiter = a.newLimiter()
	}
	a.logins.Set(user.Owner, limiter)
	return limiter
}

// admittedWith names the context value that holds a request's pass.
type admittedWith struct{}

// passOf returns the pass with which a request came through the gate.
func passOf(ctx context.Context) pass {
	admitted, _ := ctx.Value(admittedWith{}).(pass)
	return admitted
}

func ownerOf(r *http.Request) string { return passOf(r.Context()).user.Owner }

// spend counts requests against the rate limit. If they are over it, spend writes the refusal and returns false.
func (p pass) spend(w http.ResponseWriter, requests int) bool {
	if p.limiter.AllowN(time.Now(), requests) {
		return true
	}
	shortfall := float64(requests) - p.limiter.Tokens()
	seconds := shortfall / float64(p.limiter.Limit())
	retryAfter(w, time.Duration(seconds*float64(time.Second)))
	refuse(w, http.StatusTooManyRequests, casefile.RateLimited, "this token has made too many requests; wait for Retry-After")
	return false
}
