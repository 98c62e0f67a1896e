package config

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
)

// OAuth configures logins through an identity provider, which are on when Issuer is set.
type OAuth struct {
	// Issuer is kept as it was typed, because tokens are compared with it letter for letter.
	Issuer   string
	Audience string
	// Scopes must all be in a token.
	Scopes []string
}

const (
	publicURLVariable = "DADOSBR_PUBLIC_URL"
	issuerVariable    = "DADOSBR_OAUTH_ISSUER"
	audienceVariable  = "DADOSBR_OAUTH_AUDIENCE"
	scopesVariable    = "DADOSBR_OAUTH_SCOPES"
)

// publicURL reads the address that users give their clients. Without a path, it gets the server's own.
func (r *reader) publicURL() *url.URL {
	address := r.loginAddress(publicURLVariable)
	if address == nil {
		return nil
	}
	// Clients put the address into this form before they compare it and ask for a token for it.
	host := strings.ToLower(address.Host)
	if address.Scheme == "https" {
		host = strings.TrimSuffix(host, ":443")
	}
	path := cmp.Or(strings.TrimRight(address.Path, "/"), "/mcp")
	return &url.URL{Scheme: address.Scheme, Host: host, Path: path}
}

func (r *reader) oauth(public *url.URL) OAuth {
	var o OAuth
	if r.loginAddress(issuerVariable) != nil {
		o.Issuer, _ = r.lookup(issuerVariable)
	}
	o.Audience = r.text(audienceVariable, "")
	o.Scopes = r.scopes()
	if r.has(issuerVariable) && !r.has(publicURLVariable) {
		r.fail(publicURLVariable, "it is needed when %s is set", issuerVariable)
	}
	if !r.has(issuerVariable) && (o.Audience != "" || len(o.Scopes) > 0) {
		r.fail(issuerVariable, "it is needed when %s or %s is set", audienceVariable, scopesVariable)
	}
	if public != nil {
		o.Audience = cmp.Or(o.Audience, public.String())
	}
	return o
}

// scopeForm is what RFC 6749 allows in a scope, which also makes it safe to quote in a header.
var scopeForm = regexp.MustCompile(`^[!#-\[\]-~]+$`)

func (r *reader) scopes() []string {
	scopes := splitList(r.text(scopesVariable, ""))
	for _, scope := range scopes {
		if !scopeForm.MatchString(scope) {
			r.fail(scopesVariable, "%q is not a scope", scope)
		}
	}
	return scopes
}

// loginAddress reads an address that tokens or keys travel to, and that every client is told.
func (r *reader) loginAddress(name string) *url.URL {
	address := r.base(name)
	switch {
	case address == nil:
	case address.User != nil:
		r.fail(name, "it cannot hold a user name or a password")
	case !IsPrivateLink(address):
		r.fail(name, "it must start with https://, unless its host is loopback")
	}
	return address
}

// IsPrivateLink holds for an address whose traffic nobody on the network can read or change.
func IsPrivateLink(address *url.URL) bool {
	return address.Scheme == "https" || (address.Scheme == "http" && IsLoopback(address.Hostname()))
}
