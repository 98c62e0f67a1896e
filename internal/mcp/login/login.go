// Package login checks the access tokens of an OAuth identity provider, as a resource server.
// The provider logs users in and issues the tokens; nothing here sees a password.
package login

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"

	"github.com/mcp-dadosbr/mcp-dadosbr/brazil"
	"github.com/mcp-dadosbr/mcp-dadosbr/internal/base/config"
)

// The reasons for which a token is not accepted, other than being invalid.
var (
	// ErrUnavailable means that the token may well be good, so the user must not be sent to log in again.
	ErrUnavailable = errors.New("the identity provider's keys cannot be had, so the token could not be checked; try again")
	ErrScope       = errors.New("the token lacks a scope that this server needs")
)

var errUnsigned = errors.New("the token is neither one of this server's own nor a JWT signed with a public key")

// algorithms leaves out "none", and those that rest on a shared secret.
var algorithms = []jose.SignatureAlgorithm{
	jose.RS256, jose.RS384, jose.RS512, jose.PS256, jose.PS384, jose.PS512, jose.ES256, jose.ES384, jose.ES512, jose.EdDSA,
}

// User is somebody whom the provider vouches for.
type User struct {
	// Owner is the name that the user's data is stored under.
	Owner string
	// Name is what the provider calls the user, if it says. It may change, so it is only for showing.
	Name string
}

// Provider checks one identity provider's tokens. It is safe for concurrent use.
type Provider struct {
	settings config.OAuth
	keys     *keyring
}

// New returns a Provider that has not fetched any key yet.
func New(settings config.OAuth, logger *slog.Logger) *Provider {
	return &Provider{settings: settings, keys: newKeyring(settings.Issuer, logger)}
}

// FetchKeys asks the provider for its keys now. It returns ErrOtherIssuer for a fault that waiting will not mend.
func (p *Provider) FetchKeys(ctx context.Context) error { return p.keys.fetch(ctx) }

// KeepFresh fetches the keys every few minutes until ctx ends, so that a withdrawn key stops being trusted.
func (p *Provider) KeepFresh(ctx context.Context) { p.keys.keepFresh(ctx) }

// Identify returns the user of a token whose signature, issuer, audience, expiry and scopes are right.
func (p *Provider) Identify(ctx context.Context, token string) (User, error) {
	signed, err := jose.ParseSignedCompact(token, algorithms)
	if err != nil {
		return User{}, errUnsigned
	}
	header := signed.Signatures[0].Header
	keys, err := p.keys.named(ctx, header.KeyID)
	if err != nil {
		return User{}, err
	}
	wanted := &oidc.Config{ClientID: p.settings.Audience, SupportedSigningAlgs: []string{header.Algorithm}}
	verified, err := oidc.NewVerifier(p.settings.Issuer, &oidc.StaticKeySet{PublicKeys: keys}, wanted).Verify(ctx, token)
	if err != nil {
		return User{}, fmt.Errorf("the token was refused: %w", err)
	}
	if verified.Subject == "" {
		return User{}, errors.New("the token names no subject")
	}
	var details claims
	if err := verified.Claims(&details); err != nil {
		return User{}, fmt.Errorf("the token's claims cannot be read: %w", err)
	}
	for _, scope := range p.settings.Scopes {
		if !details.grants(scope) {
			return User{}, ErrScope
		}
	}
	return User{Owner: Owner(p.settings.Issuer, verified.Subject), Name: details.shownName()}, nil
}

// OwnerPrefix starts the owner's name of everyone who logs in. No fixed token's name can have a plus sign.
const OwnerPrefix = "oauth+"

// Owner returns the name that a user's data is stored under, so it must never change.
// It is a digest, because it goes into logs and folder names, and a subject may be any text, even a CPF.
func Owner(issuer, subject string) string {
	digest := sha256.Sum256([]byte(issuer + "\x00" + subject))
	return fmt.Sprintf("%s%x", OwnerPrefix, digest[:16])
}

// claims are those that the verifier leaves to its caller.
type claims struct {
	Scope scopeList `json:"scope"`
	// Scp is what Microsoft Entra and Okta call the scopes.
	Scp      scopeList `json:"scp"`
	Email    string    `json:"email"`
	Username string    `json:"preferred_username"`
}

// grants also looks for the part after the last slash, because Entra is asked for api://APP/NAME and grants NAME.
func (c claims) grants(scope string) bool {
	granted := slices.Concat(c.Scope, c.Scp)
	short := scope[strings.LastIndex(scope, "/")+1:]
	return slices.Contains(granted, scope) || slices.Contains(c.Scp, short)
}

func (c claims) shownName() string {
	return brazil.Shorten(brazil.MaskCPFs(cmp.Or(c.Email, c.Username)), 80)
}

// scopeList reads scopes that come as one text with spaces, or as a list.
type scopeList []string

func (s *scopeList) UnmarshalJSON(encoded []byte) error {
	var text string
	if json.Unmarshal(encoded, &text) == nil {
		*s = strings.Fields(text)
		return nil
	}
	return json.Unmarshal(encoded, (*[]string)(s))
}
