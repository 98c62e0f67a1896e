package config

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mcp-dadosbr/mcp-dadosbr/httpclient"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/caller"
)

// Service configures the HTTP transport.
type Service struct {
	Host   string
	Port   int
	Tokens []Token
	// PublicURL is the address that users give their clients. It is set whenever OAuth is on.
	PublicURL *url.URL
	OAuth     OAuth
	// Hosts and Origins are allowed besides the loopback ones. Both are in lower case.
	Hosts, Origins []string
	// Rate limits the requests of each fixed token, and of each user who logs in.
	Rate      httpclient.Rate
	IdleLimit time.Duration
	// HasFormerKey is set when MCP_API_KEY is, whose owner may think that it guards the service.
	HasFormerKey bool
}

// AsksForToken is false for a service on which every caller is the local user.
func (s Service) AsksForToken() bool { return len(s.Tokens) > 0 || s.OAuth.Issuer != "" }

// Token is a user's secret. A name may have several, so that one can be replaced without a gap.
type Token struct{ Name, Secret string }

const (
	tokensVariable = "DADOSBR_HTTP_TOKENS" //nolint:gosec // It is the setting's name.
	// minStrongSecret is the length below which a secret may be guessed.
	minStrongSecret = 16
)

// IsLoopback holds for a host that only this machine can reach.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || (err == nil && address.Unmap().IsLoopback())
}

func (r *reader) service() Service {
	var s Service
	s.Host = strings.ToLower(strings.Trim(r.text("MCP_HTTP_HOST", "127.0.0.1"), "[]"))
	s.Port = max(r.number("MCP_HTTP_PORT", "3000", 0), 0)
	s.Tokens = r.tokens()
	s.HasFormerKey = r.has("MCP_API_KEY")
	s.PublicURL = r.publicURL()
	s.OAuth = r.oauth(s.PublicURL)
	s.IdleLimit = time.Duration(r.number("DADOSBR_HTTP_IDLE_TIMEOUT", "3600000", 1)) * time.Millisecond
	if s.Port > 65535 {
		r.fail("MCP_HTTP_PORT", "%d is over 65535", s.Port)
	}
	rate, set := r.rate("DADOSBR_HTTP_RATE")
	if !set && s.AsksForToken() {
		rate = httpclient.PerMinute(600)
	}
	s.Rate = rate
	s.Hosts = r.allowedHosts("DADOSBR_HTTP_ALLOWED_HOSTS")
	if s.PublicURL != nil {
		s.Hosts = append(s.Hosts, s.PublicURL.Hostname())
	}
	s.Origins = r.allowedOrigins("DADOSBR_HTTP_ALLOWED_ORIGINS")
	return s
}

// allowedHosts reads a list of host names, and drops their ports.
func (r *reader) allowedHosts(name string) (hosts []string) {
	for _, host := range r.list(name, "") {
		if strings.ContainsAny(host, "/*") {
			r.fail(name, "%q is not a host name such as mcp.example.com", host)
		}
		address := url.URL{Host: host}
		hosts = append(hosts, address.Hostname())
	}
	return hosts
}

func (r *reader) allowedOrigins(name string) (origins []string) {
	for _, given := range r.list(name, "") {
		origin := strings.TrimSuffix(given, "/")
		address, err := url.Parse(origin)
		if err != nil || address.Host == "" || address.Path != "" || strings.Contains(origin, "*") {
			r.fail(name, "%q is not an origin such as https://app.example.com", given)
		}
		origins = append(origins, origin)
	}
	return origins
}

// UserName is the form of a fixed token's name.
var UserName = regexp.MustCompile(`^[\pL\pN][\pL\pN._@-]*$`)

var tokenForm = regexp.MustCompile(`^[!-~]+$`)

// tokens reads the name:token entries. Its errors give the position of an entry and not its text, which may be a secret.
func (r *reader) tokens() (tokens []Token) {
	text := r.shown(tokensVariable, "", hide)
	entries := strings.FieldsFunc(text, func(c rune) bool { return c == ',' || c == '\n' })
	if text != "" && len(entries) == 0 {
		r.fail(tokensVariable, "the list is empty")
	}
	for i, entry := range entries {
		name, secret, _ := strings.Cut(entry, ":")
		token := Token{strings.TrimSpace(name), strings.TrimSpace(secret)}
		switch {
		case !UserName.MatchString(token.Name) || !tokenForm.MatchString(token.Secret):
			r.fail(tokensVariable, "entry %d is not name:token, with a name of letters, digits and . _ @ -, "+
				"and a token without spaces or accents", i+1)
		case token.Name == caller.Local:
			r.fail(tokensVariable, "the name %q is the command line's own", caller.Local)
		case slices.ContainsFunc(tokens, func(other Token) bool { return other.Secret == token.Secret }):
			r.fail(tokensVariable, "entry %d repeats a token", i+1)
		case len(token.Secret) < minStrongSecret:
			warning := fmt.Sprintf("Token %d of %s is short enough to guess; make one with `openssl rand -hex 24`.", i+1, tokensVariable)
			r.warnings = append(r.warnings, warning)
		}
		tokens = append(tokens, token)
		r.redactChosenSecret(token.Secret)
	}
	return tokens
}

// redactChosenSecret marks a secret that a person chose for removal from messages. A short one is
// left alone, because it may be an ordinary word or number. The program itself prints neither kind.
func (r *reader) redactChosenSecret(secret string) {
	if len(secret) >= minStrongSecret {
		r.secrets = append(r.secrets, secret)
	}
}

func (r *reader) redactPassword(address *url.URL) {
	password, _ := address.User.Password()
	r.redactChosenSecret(password)
}

func (r *reader) database(name string) string {
	return r.shown(name, "", func(text string) string {
		address, err := url.Parse(text)
		if err != nil || address.Opaque != "" || address.Scheme == "" {
			return hidden
		}
		r.redactPassword(address)
		return withoutCredentials(address)
	})
}
